// SPDX-License-Identifier: MIT
// The five-stage pipeline; docs/internals/pipeline.md has the picture. A signal's prefix is its
// stage:
//
//   f_  the word leaves the code memory       m_  checks; load data; a store is written
//   d_  operands are read and bypassed        w_  a register is written, or a fault is taken
//   x_  arithmetic, addresses, conditions
//
// All three memories answer in the cycle after the address.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_core #(
    parameter TAGS      = 1, // 0 leaves out width tags and range checks
    parameter PREDICTOR = 1  // 0 leaves every branch to its hint
) (
    input  wire                  clk,
    input  wire                  restart,          // start again, privileged, at the reset vector
    input  wire                  filling, // run nothing, and step code_address up from there

    output wire [`OSE_PC]        code_address,
    input  wire [31:0]           code_read,
    output wire                  code_write,

    output wire [`OSE_DATA_WORD] data_address,
    input  wire [31:0]           data_read,
    output wire                  data_write,
    output wire [3:0]            data_lanes,
    output wire [31:0]           write_value,      // for code and data

    output wire [`OSE_DATA_WORD] tag_read_address, // one bit for each data word
    input  wire                  tag_read,
    output wire [`OSE_DATA_WORD] tag_write_address,
    output wire                  tag_write_value,  // written with data_write

    // A device's word shows its address, data_lanes and write_value while it is checked.
    output wire                  bus_access,
    output wire [`OSE_PTR_ADDRESS] bus_address,
    output wire                  bus_stores,
    output wire                  bus_posts,        // a store to a built-in device has passed
    output wire                  bus_commits,      // any other access passed, a cycle ago
    input  wire                  bus_refuses,      // that store, which then traps
    input  wire                  bus_ready,        // from bus_access on: the word may end,
    input  wire                  bus_fails,        // with a trap
    input  wire                  bus_timed_out,    // two cycles later: which
    input  wire [31:0]           bus_read,         // a cycle after bus_ready

    input  wire                  recall,           // the program, into the kernel
    input  wire                  interrupt,
    input  wire [2:0]            interrupt_source,
    output wire                  interrupt_taken,  // of the source in this cycle

    output wire                  port_read,
    output wire [3:0]            port_read_number,
    input  wire [31:0]           port_read_value,  // a cycle later; zero if there was no read
    output reg                   port_write,
    output reg  [3:0]            port_write_number,
    output wire [31:0]           port_write_value,

    output wire                  retired,          // the word in W, for tracing
    output wire                  retired_writes,
    output wire [`OSE_PC]        retired_pc,
    output wire [7:0]            retired_row,
    output wire [6:0]            retired_tag,
    output wire [31:0]           retired_value
);

  wire        advance, privileged, handling, dividing, diverted, fault_unread;
  wire [7:0]  read_a_row, read_b_row;
  wire [31:0] high, quotient, remainder, fault, pointer;

  wire [`OSE_PC]          f_next, x_other, m_target, w_pc;
  wire [`OSE_PTR_NAME]    m_a;
  wire [`OSE_PTR_ADDRESS] d_index, x_address, m_last_byte;

  wire [7:0]  f_a_row, f_b_row;
  wire        f_uses_a, f_uses_b, f_indexed, f_loads, f_stores, f_waits, f_starts, f_writes;
  wire        f_interrupted, f_overrules;

  wire [31:0] d_word, d_constant, d_a_read, d_b_read;
  wire [10:0] d_offset;
  wire [7:0]  d_dest_row;
  wire [6:0]  d_a_tag, d_b_tag;
  wire [3:0]  d_a_from, d_b_from;
  wire [2:0]  d_scale;
  wire        d_adds, d_slow, d_subtracts, d_multiplies, d_uses_a, d_uses_b, d_indexed;
  wire        d_starts, d_held, d_overrules;

  wire [31:0] x_a, x_b, x_sum, x_logic;
  wire [15:0] x_misc;
  wire [5:0]  x_width, x_result_width;
  wire [4:0]  x_type;
  wire [3:0]  x_argument;
  wire [2:0]  x_cond;
  wire [1:0]  x_operation, x_size;
  wire        x_valid, x_killed, x_illegal, x_slowest, x_adds, x_subtracts, x_no_alu;
  wire        x_multiplies, x_shifts, x_shift_left, x_shift_signed, x_rotates, x_drops;
  wire        x_check_a, x_check_b, x_check_range, x_difference, x_invert_carry;
  wire        x_branches, x_followed, x_points, x_enters, x_jumps, x_leaves, x_moves;
  wire        x_loads, x_stores, x_advances, x_indexed, x_typed, x_strict, x_signed;
  wire        x_switches, x_device, x_splits, x_collects, x_answered, x_stays;

  wire [31:0] m_alu, m_b, m_early, m_shifted, m_loaded, m_product, m_attributes, m_bounds;
  wire [31:0] m_answer;
  wire [1:0]  m_answer_sign;
  wire [31:1] m_shift_fill;
  wire [31:8] m_load_fill;
  wire [7:0]  m_loaded_high;
  wire [6:0]  m_a_tag;
  wire        m_valid, m_writes, m_live, m_illegal, m_redirect, m_carry, m_set, m_multiplies;
  wire        m_out_of_range, m_far_too_large, m_too_narrow, m_b_not_32, m_undefined;
  wire        m_wrapped, m_long_step, m_misaligned;
  wire        m_loaded_pointer, m_still_pointer, m_b_is_pointer;
  wire        m_stores, m_device, m_posts, m_answers, m_held, m_switches, m_guards_stores, m_fault;

  wire [31:0] w_value;
  wire [7:0]  w_dest_row;
  wire [6:0]  w_tag;
  wire [4:0]  w_pointer_trap;
  wire [1:0]  w_vetoed;
  wire        w_jumps;
  wire        w_valid, w_writes, w_fault, w_may_write, w_bad_pointer, w_product_fits;

  // MISC words that act in M or W. None of them has a check that could fail later.
  reg       m_divides, m_sets_descriptor, m_outputs;
  reg [3:0] m_port;
  wire      x_allowed = x_valid && !x_killed && !x_illegal;
  wire      unused_misc = &x_misc;

  always @(posedge clk) begin
    m_divides         <= x_allowed && x_misc[`OSE_MISC_DIVIDE];
    m_sets_descriptor <= x_allowed && x_misc[`OSE_MISC_SET_DESCRIPTOR];
    m_outputs         <= x_allowed && x_misc[`OSE_MISC_OUT];
    m_port            <= x_argument;
    port_write        <= m_outputs && !w_fault;
    port_write_number <= m_port;
  end

  assign write_value       = m_b;
  assign tag_write_address = m_last_byte[`OSE_PTR_WORD];
  assign tag_write_value   = m_b_is_pointer && &data_lanes;
  assign port_read         = x_misc[`OSE_MISC_IN];
  assign port_read_number  = x_argument;
  assign port_write_value  = w_value;

  assign bus_access  = m_valid && m_device;
  assign bus_address = m_last_byte;
  assign bus_stores  = m_stores;

  assign retired        = w_valid && !w_fault;
  assign retired_writes = w_writes && !w_fault;
  assign retired_pc     = w_pc;
  assign retired_row    = w_dest_row;
  assign retired_tag    = w_tag;
  assign retired_value  = w_value;

  osecpu_fetch fetch (
      .clk(clk), .advance(advance), .filling(filling), .m_redirect(m_redirect), .m_target(m_target),
      .code_address(code_address), .f_branch(code_read[`OSE_BRANCH]),
      .f_hint(code_read[`OSE_FOLLOW]), .f_overrules(f_overrules), .f_target(code_read[`OSE_PC]),
      .f_next(f_next), .x_collects(x_collects), .x_other(x_other), .w_pc(w_pc)
  );

  osecpu_predictor predictor (
      .clk(clk), .advance(advance), .predicts(PREDICTOR != 0 && !privileged && !handling),
      .code_address(code_address), .f_branch(code_read[`OSE_BRANCH]), .f_cond(code_read[`OSE_COND]),
      .f_overrules(f_overrules), .d_overrules(d_overrules), .x_branches(x_allowed && x_branches),
      .m_redirect(m_redirect), .w_fault(w_fault), .w_pc(w_pc)
  );

  osecpu_predecode predecode (
      .clk(clk), .advance(advance), .privileged(privileged), .f_word(code_read), .f_next(f_next),
      .f_a_row(f_a_row), .f_b_row(f_b_row), .f_uses_a(f_uses_a), .f_uses_b(f_uses_b),
      .f_indexed(f_indexed), .f_loads(f_loads), .f_stores(f_stores), .f_waits(f_waits),
      .f_starts(f_starts), .f_writes(f_writes), .d_word(d_word), .d_constant(d_constant),
      .d_dest_row(d_dest_row), .d_adds(d_adds), .d_slow(d_slow), .d_subtracts(d_subtracts),
      .d_multiplies(d_multiplies)
  );

  osecpu_hazards hazards (
      .clk(clk), .filling(filling), .m_redirect(m_redirect), .x_killed(x_killed), .w_fault(w_fault),
      .f_interrupted(f_interrupted), .d_held(d_held), .x_splits(x_splits), .x_collects(x_collects),
      .x_answered(x_answered), .d_starts(d_starts),
      .dividing(dividing), .f_a_row(f_a_row), .f_b_row(f_b_row), .f_uses_a(f_uses_a),
      .f_uses_b(f_uses_b), .f_indexed(f_indexed), .f_loads(f_loads), .f_stores(f_stores),
      .f_waits(f_waits), .f_starts(f_starts), .f_writes(f_writes), .d_dest_row(d_dest_row),
      .d_adds(d_adds), .d_slow(d_slow), .d_multiplies(d_multiplies), .x_slowest(x_slowest),
      .advance(advance), .read_a_row(read_a_row), .read_b_row(read_b_row), .d_uses_a(d_uses_a),
      .d_uses_b(d_uses_b), .d_indexed(d_indexed), .d_a_from(d_a_from), .d_b_from(d_b_from),
      .x_valid(x_valid), .m_valid(m_valid), .m_writes(m_writes), .w_valid(w_valid),
      .w_writes(w_writes), .w_dest_row(w_dest_row)
  );

  osecpu_registers registers_a (
      .clk(clk), .read_file(handling), .read_row(read_a_row), .read({d_a_tag, d_a_read}),
      .write(w_may_write), .allowed(w_product_fits), .vetoed(w_vetoed), .write_row(w_dest_row),
      .value({w_tag, w_value})
  );

  osecpu_registers registers_b (
      .clk(clk), .read_file(handling), .read_row(read_b_row), .read({d_b_tag, d_b_read}),
      .write(w_may_write), .allowed(w_product_fits), .vetoed(w_vetoed), .write_row(w_dest_row),
      .value({w_tag, w_value})
  );

  osecpu_bypass bypass (
      .clk(clk), .d_uses_a(d_uses_a), .d_uses_b(d_uses_b), .d_a_from(d_a_from), .d_b_from(d_b_from),
      .d_subtracts(d_subtracts), .d_a_read(d_a_read), .d_b_read(d_b_read), .d_constant(d_constant),
      .x_sum(x_sum), .x_logic(x_logic), .m_alu(m_alu[`OSE_PTR_ADDRESS]), .m_early(m_early),
      .w_value(w_value), .d_index(d_index), .x_a(x_a), .x_b(x_b)
  );

  osecpu_decode #(.TAGS(TAGS)) decode (
      .clk(clk), .privileged(privileged), .d_word(d_word), .d_dest_row(d_dest_row), .d_adds(d_adds),
      .d_slow(d_slow), .d_subtracts(d_subtracts), .d_multiplies(d_multiplies), .d_uses_b(d_uses_b),
      .d_indexed(d_indexed), .d_scale(d_scale), .d_offset(d_offset), .x_illegal(x_illegal),
      .x_slowest(x_slowest), .x_argument(x_argument), .x_misc(x_misc), .x_adds(x_adds),
      .x_subtracts(x_subtracts), .x_operation(x_operation), .x_no_alu(x_no_alu),
      .x_multiplies(x_multiplies), .x_shifts(x_shifts), .x_shift_left(x_shift_left),
      .x_shift_signed(x_shift_signed), .x_width(x_width), .x_result_width(x_result_width),
      .x_check_a(x_check_a), .x_check_b(x_check_b), .x_check_range(x_check_range),
      .x_difference(x_difference), .x_branches(x_branches), .x_cond(x_cond),
      .x_followed(x_followed), .x_points(x_points), .x_enters(x_enters), .x_jumps(x_jumps),
      .x_leaves(x_leaves), .x_moves(x_moves), .x_loads(x_loads), .x_stores(x_stores),
      .x_advances(x_advances), .x_indexed(x_indexed), .x_typed(x_typed), .x_strict(x_strict),
      .x_type(x_type), .x_size(x_size), .x_signed(x_signed), .x_switches(x_switches),
      .x_rotates(x_rotates), .x_drops(x_drops), .d_held(d_held), .d_overrules(d_overrules),
      .d_blanked(x_splits || x_collects)
  );

  osecpu_alu alu (
      .clk(clk), .x_a(x_a), .x_b(x_b), .x_adds(x_adds), .x_subtracts(x_subtracts),
      .x_operation(x_operation), .x_no_alu(x_no_alu), .x_indexed(x_indexed), .x_address(x_address),
      .x_check_range(x_check_range), .x_width(x_width), .x_invert_carry(x_invert_carry),
      .x_sum(x_sum), .x_logic(x_logic), .m_alu(m_alu), .m_carry(m_carry),
      .m_out_of_range(m_out_of_range)
  );

  osecpu_branch branch (
      .clk(clk), .restart(restart), .w_fault(w_fault), .x_valid(x_valid), .x_illegal(x_illegal),
      .x_a(x_a), .x_b(x_b), .x_other(x_other), .x_cond(x_cond), .x_branches(x_branches),
      .x_followed(x_followed), .x_sets(x_misc[`OSE_MISC_SET]), .x_enters(x_enters),
      .x_jumps(x_jumps), .x_leaves(x_leaves), .x_sets_code(x_misc[`OSE_MISC_SET_CODE]),
      .x_invert_carry(x_invert_carry), .x_killed(x_killed), .m_carry(m_carry), .m_set(m_set),
      .m_redirect(m_redirect), .m_target(m_target), .m_code_write(code_write),
      .x_switches(x_switches), .x_collects(x_collects), .x_splits(x_splits), .x_stays(x_stays),
      .m_switches(m_switches), .w_interrupted(interrupt_taken), .interrupt_source(interrupt_source),
      .handling(handling), .diverted(diverted), .privileged(privileged)
  );

  osecpu_interrupts interrupts (
      .clk(clk), .restart(restart), .privileged(privileged), .interrupt(interrupt),
      .recall(recall),
      .sets_control(port_write && port_write_number == `OSE_PORT_CONTROL),
      .control_value(w_value[7:0]), .f_interrupted(f_interrupted), .d_divides(d_starts),
      .d_held(d_held), .x_collects(x_collects), .m_live(m_live), .m_illegal(m_illegal),
      .m_switches(m_switches), .m_gets_fault(m_fault), .m_held(m_held),
      .m_guards_stores(m_guards_stores), .w_fault(w_fault), .w_interrupted(interrupt_taken),
      .fault_unread(fault_unread), .handling(handling)
  );

  osecpu_shifter shifter (
      .clk(clk), .x_shifts(x_shifts), .x_shift_left(x_shift_left), .x_shift_signed(x_shift_signed),
      .x_rotates(x_rotates), .x_drops(x_drops), .x_a(x_a), .x_b(x_b[12:0]), .m_shifted(m_shifted),
      .m_sign_fill(m_shift_fill)
  );

  osecpu_multiplier multiplier (
      .clk(clk), .x_multiplies(x_multiplies), .x_check_range(x_check_range), .x_a(x_a), .x_b(x_b),
      .m_live(m_live), .m_multiplies(m_multiplies), .m_product(m_product),
      .m_far_too_large(m_far_too_large), .w_fits(w_product_fits), .high(high)
  );

  osecpu_divider divider (
      .clk(clk), .start(m_divides && !w_fault), .dividend(m_alu), .not_divisor(m_b),
      .busy(dividing), .quotient(quotient), .remainder(remainder)
  );

  osecpu_memory memory (
      .clk(clk), .d_index(d_index), .d_scale(d_scale), .d_offset(d_offset), .x_valid(x_valid),
      .x_base(x_a[`OSE_PTR_ADDRESS]), .x_b(x_b), .x_loads(x_loads), .x_stores(x_stores),
      .x_indexed(x_indexed), .x_strict(x_strict && !x_device), .x_size(x_size),
      .x_signed(x_signed), .x_address(x_address), .m_last_byte(m_last_byte), .m_wrapped(m_wrapped),
      .m_long_step(m_long_step), .m_misaligned(m_misaligned), .m_b(m_b),
      .m_loaded(m_loaded), .m_loaded_high(m_loaded_high),
      .m_sign_fill(m_load_fill), .m_loaded_pointer(m_loaded_pointer), .m_undefined(m_undefined),
      .data_address(data_address), .data_lanes(data_lanes), .data_read(data_read),
      .tag_read_address(tag_read_address), .tag_read(tag_read)
  );

  osecpu_bus_access devices (
      .clk(clk), .diverted(diverted), .x_valid(x_valid), .x_killed(x_killed), .x_a(x_a),
      .x_byte(x_address[1:0]), .x_loads(x_loads), .x_stores(x_stores), .x_size(x_size),
      .x_signed(x_signed), .x_device(x_device), .x_splits(x_splits), .x_collects(x_collects),
      .x_answered(x_answered), .x_stays(x_stays), .m_device(m_device), .m_posts(m_posts),
      .m_answers(m_answers), .m_answer(m_answer), .m_answer_sign(m_answer_sign), .m_live(m_live),
      .w_fault(w_fault), .bus_ready(bus_ready), .bus_read(bus_read), .bus_commits(bus_commits)
  );

  osecpu_descriptors descriptors (
      .clk(clk), .x_a(x_a[`OSE_PTR_NAME]), .x_loads(x_loads), .x_stores(x_stores),
      .x_advances(x_advances), .x_jumps(x_jumps), .x_indexed(x_indexed), .x_typed(x_typed),
      .x_device(x_device), .x_type(x_type), .m_valid(m_valid), .w_fault(w_fault),
      .m_store_refused(m_illegal || m_b_not_32), .m_is_pointer(m_a_tag[`OSE_TAG_POINTER]),
      .m_last_byte(m_last_byte), .m_wrapped(m_wrapped), .m_misaligned(m_misaligned),
      .m_long_step(m_long_step), .m_advanced(m_alu[`OSE_ADDRESS_BITS]),
      .m_still_pointer(m_still_pointer), .m_stores(m_stores), .m_device(m_device),
      .m_posts(m_posts), .m_writes_memory(data_write), .m_writes_device(bus_posts),
      .m_sets_descriptor(m_sets_descriptor && !w_fault), .m_new_attributes(m_alu[6:0]),
      .m_new_bounds(m_b), .m_attributes(m_attributes), .m_bounds(m_bounds),
      .handling(handling), .w_bad_pointer(w_bad_pointer), .w_vetoed(w_vetoed),
      .m_a(m_a), .w_jumps(w_jumps), .w_pointer_trap(w_pointer_trap)
  );

  osecpu_tags #(.TAGS(TAGS)) tags (
      .clk(clk), .privileged(privileged), .d_a_tag(d_a_tag), .d_b_tag(d_b_tag),
      .d_a_from(d_a_from[3:1]), .d_b_from(d_b_from[3:1]), .x_width(x_width),
      .x_result_width(x_result_width), .x_check_a(x_check_a), .x_check_b(x_check_b),
      .x_points(x_points), .x_moves(x_moves), .x_advances(x_advances),
      .x_sets_tag(x_misc[`OSE_MISC_SET_TAG]), .x_new_tag(x_b[6:0]),
      .m_still_pointer(m_still_pointer), .m_loaded_pointer(m_loaded_pointer), .m_a_tag(m_a_tag),
      .m_b_is_pointer(m_b_is_pointer), .m_b_not_32(m_b_not_32), .m_too_narrow(m_too_narrow),
      .w_tag(w_tag)
  );

  osecpu_result result (
      .clk(clk), .x_argument(x_argument), .x_reads(x_misc[`OSE_MISC_READ]),
      .x_gets_tag(x_misc[`OSE_MISC_GET_TAG]), .x_gets_descriptor(x_misc[`OSE_MISC_GET_DESCRIPTOR]),
      .x_gets_fault(x_misc[`OSE_MISC_GET_FAULT]), .m_alu(m_alu), .m_set(m_set),
      .m_shifted(m_shifted), .m_shift_fill(m_shift_fill), .m_loaded(m_loaded),
      .m_loaded_high(m_loaded_high), .m_load_fill(m_load_fill), .m_multiplies(m_multiplies),
      .m_product(m_product), .m_a_tag(m_a_tag), .m_attributes(m_attributes), .m_bounds(m_bounds),
      .m_port(port_read_value), .high(high), .quotient(quotient), .remainder(remainder),
      .fault(fault), .pointer(pointer), .m_answer(m_answer), .m_answer_sign(m_answer_sign),
      .m_fault(m_fault), .m_early(m_early), .w_value(w_value)
  );

  osecpu_faults faults (
      .clk(clk), .x_illegal(x_illegal), .x_difference(x_difference), .m_valid(m_valid),
      .m_writes(m_writes), .m_too_narrow(m_too_narrow), .m_undefined(m_undefined),
      .m_out_of_range(m_out_of_range || m_far_too_large), .m_illegal(m_illegal), .m_live(m_live),
      .w_product_fits(w_product_fits), .w_bad_pointer(w_bad_pointer),
      .w_pointer_trap(w_pointer_trap), .w_pc(w_pc), .w_fault(w_fault),
      .privileged(privileged), .x_bus_fails(x_collects && bus_fails), .bus_timed_out(bus_timed_out),
      .m_held(m_held), .m_answers(m_answers),
      .m_refused(m_posts && bus_refuses),
      .m_reported(m_guards_stores && m_stores && m_b_is_pointer && !m_device),
      .m_pointer({m_a, m_last_byte}), .fault_unread(fault_unread), .pointer(pointer),
      .w_jumps(w_jumps), .w_may_write(w_may_write), .fault(fault)
  );

endmodule
