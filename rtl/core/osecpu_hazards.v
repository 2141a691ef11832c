// SPDX-License-Identifier: MIT
// Follows each word's destination down the pipeline. While a word is in F, it decides where the
// operands will come from, and whether the word must wait in D. Nothing behind D ever waits,
// except alone, for a device.
//
//   result                    bubbles before a user   before a use as an index
//   at the end of X                    0                         1
//   early in M (slow)                  1                         2
//   at the end of M (slowest)          2                         2

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_hazards (
    input  wire       clk,
    input  wire       filling,
    input  wire       m_redirect,
    input  wire       x_killed,
    input  wire       w_fault,
    input  wire       dividing,
    input  wire       f_interrupted,
    input  wire       d_held,
    input  wire       x_splits,
    input  wire       x_collects,
    input  wire       x_answered,

    input  wire [7:0] f_a_row,
    input  wire [7:0] f_b_row,
    input  wire       f_uses_a,
    input  wire       f_uses_b,
    input  wire       f_indexed,
    input  wire       f_loads,
    input  wire       f_stores,
    input  wire       f_waits,
    input  wire       f_starts,
    input  wire       f_writes,
    input  wire [7:0] d_dest_row,
    input  wire       d_adds,
    input  wire       d_slow,
    input  wire       d_multiplies,
    input  wire       x_slowest,

    output reg        advance,     // the word in D does not wait
    output wire [7:0] read_a_row,
    output wire [7:0] read_b_row,
    output reg        d_uses_a,
    output reg        d_uses_b,
    output reg        d_indexed,
    output reg        d_starts,
    output reg  [3:0] d_a_from,    // the register's writer is in {W, M, X, X and adds}
    output reg  [3:0] d_b_from,
    output reg        x_valid,
    output reg        m_valid,
    output reg        m_writes,
    output reg        w_valid,
    output reg        w_writes,
    output reg  [7:0] w_dest_row
);

  reg [7:0] d_a_row, d_b_row, x_dest_row, m_dest_row;
  reg d_valid, d_writes, d_stores, d_waits;
  reg x_writes, x_slow, x_starts, m_starts, w_starts, answer_writes;

  wire stall = !advance;
  wire unused_but_in_assertions = d_held;

  // A word that waits reads its registers again.
  assign read_a_row = stall ? d_a_row : f_a_row;
  assign read_b_row = stall ? d_b_row : f_b_row;

  // The path from the code memory to `advance` is five LUTs: one to the pairs of bits, two to the
  // banks and the uses, and one to each later cut.
  function [8:0] same_pairs(input [5:0] number, input [17:0] numbers);
    reg [17:0] same;
    begin
      same       = {3{number}} ~^ numbers;
      same_pairs = {same[17:15] & same[14:12], same[11:9] & same[8:6], same[5:3] & same[2:0]};
    end
  endfunction

  function [2:0] same_number(input [8:0] pairs, input [2:0] writes);
    same_number = writes & {&pairs[8:6], &pairs[5:3], &pairs[2:0]};
  endfunction

  function [2:0] same_bank(input [1:0] bank, input [5:0] banks);
    same_bank = {bank == banks[5:4], bank == banks[3:2], bank == banks[1:0]};
  endfunction

  // An event-driven simulator calls a function again only when an argument changes.
  wire [2:0]  writers      = {m_writes, x_writes, d_writes};
  wire [17:0] dest_numbers = {m_dest_row[5:0], x_dest_row[5:0], d_dest_row[5:0]};
  wire [5:0]  dest_banks   = {m_dest_row[7:6], x_dest_row[7:6], d_dest_row[7:6]};

  wire [8:0] a_pairs, b_pairs;
  wire [2:0] a_number, a_bank, b_number, b_bank, a_writer, b_writer;
  wire       uses_a, uses_b;
  wire [8:0] a_pairs_uncut  = same_pairs(f_a_row[5:0], dest_numbers);
  wire [8:0] b_pairs_uncut  = same_pairs(f_b_row[5:0], dest_numbers);
  wire [2:0] a_number_uncut = same_number(a_pairs, writers);
  wire [2:0] b_number_uncut = same_number(b_pairs, writers);
  wire [2:0] a_bank_uncut   = same_bank(f_a_row[7:6], dest_banks);
  wire [2:0] b_bank_uncut   = same_bank(f_b_row[7:6], dest_banks);
  wire [2:0] a_writer_uncut = {3{uses_a}} & a_number & a_bank;
  wire [2:0] b_writer_uncut = {3{uses_b}} & b_number & b_bank;
  osecpu_cut #(9) cut_a_pairs (a_pairs_uncut, a_pairs);
  osecpu_cut #(9) cut_b_pairs (b_pairs_uncut, b_pairs);
  osecpu_cut #(3) cut_a_number (a_number_uncut, a_number);
  osecpu_cut #(3) cut_b_number (b_number_uncut, b_number);
  osecpu_cut #(3) cut_a_bank (a_bank_uncut, a_bank);
  osecpu_cut #(3) cut_b_bank (b_bank_uncut, b_bank);
  osecpu_cut cut_uses_a (f_uses_a, uses_a);
  osecpu_cut cut_uses_b (f_uses_b, uses_b);
  osecpu_cut #(3) cut_a_writer (a_writer_uncut, a_writer);
  osecpu_cut #(3) cut_b_writer (b_writer_uncut, b_writer);

  // A word that will be interrupted need not wait for a result that it will never get.
  wire unit_busy = (x_starts || m_starts || w_starts || dividing) && !f_interrupted;

  wire f_dropped = m_redirect || filling;
  wire d_issues  = advance && !m_redirect;

  wire indexed, slow_index, waits_for_d, waits_for_x;
  wire slow_index_uncut  = f_indexed && x_slow;
  wire waits_for_d_uncut = (a_writer[0] || b_writer[0]) && d_slow || b_writer[0] && indexed;
  wire waits_for_x_uncut = (a_writer[1] || b_writer[1]) && x_slowest || b_writer[1] && slow_index;
  osecpu_cut cut_indexed (f_indexed, indexed);
  osecpu_cut cut_slow_index (slow_index_uncut, slow_index);
  osecpu_cut cut_waits_for_d (waits_for_d_uncut, waits_for_d);
  osecpu_cut cut_waits_for_x (waits_for_x_uncut, waits_for_x);

  wire still_waits = (d_a_from[1] || d_b_from[1]) && x_slowest ||
                     d_indexed && d_b_from[1] && x_slow ||
                     d_waits && unit_busy;

  // A store holds the data memory in M, just when a load behind it would need it.
  wire waits_for_unit = f_loads && d_stores || f_waits && (d_multiplies || d_starts || unit_busy);

  wire f_enters, waits_anyway;
  wire f_enters_uncut     = advance && !f_dropped;
  wire waits_anyway_uncut = !f_dropped && (stall ? still_waits : waits_for_unit);
  osecpu_cut cut_f_enters (f_enters_uncut, f_enters);
  osecpu_cut cut_waits_anyway (waits_anyway_uncut, waits_anyway);

  always @(posedge clk) begin
    advance  <= !(waits_anyway || f_enters && (waits_for_d || waits_for_x));
    d_a_from <= stall ? {d_a_from[2:1], 2'b00} : {a_writer, a_writer[0] && d_adds};
    d_b_from <= stall ? {d_b_from[2:1], 2'b00} : {b_writer, b_writer[0] && d_adds};
    if (advance) begin
      d_a_row   <= f_a_row;
      d_b_row   <= f_b_row;
      d_uses_a  <= f_uses_a;
      d_uses_b  <= f_uses_b;
      d_indexed <= f_indexed;
      d_waits   <= f_waits;
    end

    d_valid  <= !f_dropped;
    d_writes <= !f_dropped && (stall ? d_writes : f_writes);
    d_stores <= !f_dropped && (stall ? d_stores : f_stores);
    d_starts <= !f_dropped && (stall ? d_starts : f_starts);

    x_valid    <= d_issues && d_valid;
    x_writes   <= d_issues && d_writes;
    x_starts   <= d_issues && d_starts;
    x_slow     <= d_slow;
    x_dest_row <= d_dest_row;

    // The first pass of a device's word writes nothing, and does not retire.
    m_valid  <= x_valid && !x_killed || x_answered;
    m_writes <= x_writes && !x_killed && !x_splits || x_answered && answer_writes;
    m_starts <= x_starts;
    if (!x_collects) {answer_writes, m_dest_row} <= {x_writes, x_dest_row};

    w_valid    <= m_valid && !w_fault && !x_collects;
    w_writes   <= m_writes && !w_fault;
    w_starts   <= m_starts;
    w_dest_row <= m_dest_row;
  end

  // No word leaves D with an operand that is not ready, or while its unit is busy.
  `OSE_ASSERT(!(d_issues && d_valid && (d_a_from[1] || d_b_from[1]) && x_slow))
  `OSE_ASSERT(!(d_issues && d_valid && d_indexed && d_b_from[1]))
  `OSE_ASSERT(!(d_issues && d_valid && d_waits && (x_starts || dividing)) || d_held)
  // A bubble writes nothing.
  `OSE_ASSERT(x_valid || !x_writes)
  `OSE_ASSERT(m_valid || !m_writes)
  `OSE_ASSERT(w_valid || !w_writes)

endmodule
