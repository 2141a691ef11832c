// SPDX-License-Identifier: MIT
// The registers, the data and the descriptors behave as if words ran one at a time. Each word is
// given what the words before it left, and nothing changes but by a word that passes. Each claim
// is about one place, but the solver chooses which.

`WATCH(9, a_watched, 39, a_register, core.registers_a.rows,
       core.registers_a.rows.address, core.registers_a.rows.word)
`WATCH(9, b_watched, 39, b_register, core.registers_b.rows,
       core.registers_b.rows.address, core.registers_b.rows.word)
`WATCH(14, data_watched, 32, data_word, data.words, data.words.address, data.words.word)
`WATCH(14, tag_watched, 1, data_tag, tags.bits, tags.bits.address, tags.bits.word)
`WATCH(10, descriptor_watched, 44, descriptor_entry, core.descriptors.entries,
       core.descriptors.entries.address, core.descriptors.entries.word)

wire [38:0] written    = {retired_tag, retired_value};
wire [8:0]  written_at = {file, retired_row};
wire        keeps_file = !(x_collects && m_answers) || file == handling;

reg [38:0] a_expected, b_expected;
reg [31:0] old_word;
reg [43:0] old_entry;
reg        old_tag;

always @(posedge clk) begin
  a_expected <= retired_writes && written_at == a_watched ? written : a_register;
  b_expected <= retired_writes && written_at == b_watched ? written : b_register;
  {old_word, old_tag, old_entry} <= {data_word, data_tag, descriptor_entry};
end

function [38:0] as_read(input [38:0] register);
  as_read = TAGS != 0 ? register : {register[38], 6'd32, register[31:0]};
endfunction

wire a_is_watched = ends && reads_a && {file, a_row} == a_watched;
wire b_is_watched = ends && reads_b && {file, b_row} == b_watched;

reg just_written;
always @(posedge clk) just_written <= retired_writes && written_at == a_watched;

`PROOF(operand_a,
       keeps_file && a_register == a_expected &&
       (!a_is_watched || {a_tag, a} == as_read(a_register)),
       a_is_watched && just_written && a_is_pointer)

`PROOF(operand_b,
       keeps_file && b_register == b_expected &&
       (!b_is_watched || {b_tag, b} == as_read(b_register)),
       b_is_watched && just_written && a_watched == b_watched && b_is_pointer)

`PROOF(destination,
       answered || retired_writes == (passes && writes && !is_device) &&
                   (!retired_writes || retired_row == dest_row),
       passes && retired_writes && !kernel && in_kernel_bank(retired_row))

wire        word_is_watched = address[15:2] == data_watched;
wire        tag_is_watched  = address[15:2] == tag_watched;
wire        stores          = is_store && !is_device && (passes || faults && trap == `OSE_STORED);
wire [31:0] changed = {{8{lanes[3]}}, {8{lanes[2]}}, {8{lanes[1]}}, {8{lanes[0]}}};
wire [31:0] merged  = old_word & ~changed | b << {address[1:0], 3'd0} & changed;

`PROOF(memory_reads,
       !(ends && is_load && !strays) ||
       (!word_is_watched || cell_value == data_word) &&
                                        (!tag_is_watched || cell_tag == data_tag),
       passes && is_load && word_is_watched && tag_is_watched && cell_tag)

`PROOF(memory_writes,
       data_word == (stores && word_is_watched ? merged : old_word) &&
       data_tag == (stores && tag_is_watched ? is_word && b_is_pointer : old_tag),
       stores && !kernel && word_is_watched && tag_is_watched && old_tag && !data_tag)

// The word straight after a set_descriptor is privileged too, and may read that descriptor wrongly.
wire descriptor_is_watched = ends && reads_a && a[`OSE_PTR_DESCRIPTOR] == descriptor_watched;
reg  follows_set_descriptor;
always @(posedge clk)
  follows_set_descriptor <= passes && is_set_descriptor && descriptor_is_watched;

`PROOF(descriptor_table,
       descriptor_entry == (descriptor_is_watched && passes && kernel && is_set_descriptor ?
                       {a[`OSE_PTR_GENERATION], a[6:0], b} : old_entry) &&
       (!descriptor_is_watched || descriptor == old_entry || kernel && follows_set_descriptor),
       descriptor_entry != old_entry)
