// SPDX-License-Identifier: MIT
// Gathers the result in M. Each unit gives zero unless the word is its own, so this is an OR. What
// is ready early can be bypassed from M; the rest only from W.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_result (
    input  wire        clk,
    input  wire [3:0]  x_argument,
    input  wire        x_reads,
    input  wire        x_gets_tag,
    input  wire        x_gets_descriptor,
    input  wire        x_gets_fault,

    input  wire [31:0] m_alu,
    input  wire        m_set,
    input  wire [31:0] m_shifted,
    input  wire [31:1] m_shift_fill,
    input  wire [31:0] m_loaded,
    input  wire [7:0]  m_loaded_high,
    input  wire [31:8] m_load_fill,
    input  wire        m_multiplies,
    input  wire [31:0] m_product,
    input  wire [6:0]  m_a_tag,
    input  wire [31:0] m_attributes,
    input  wire [31:0] m_bounds,
    input  wire [31:0] m_port,
    input  wire [31:0] m_answer,
    input  wire [1:0]  m_answer_sign,
    input  wire [31:0] high,
    input  wire [31:0] quotient,
    input  wire [31:0] remainder,
    input  wire [31:0] fault,
    input  wire [31:0] pointer,

    output reg         m_fault,
    output wire [31:0] m_early,
    output reg  [31:0] w_value
);

  reg m_high, m_quotient, m_remainder, m_tag, m_of_bounds, m_of_attributes, m_pointer, m_mask;

  wire [31:0] computed, read, late;
  wire [31:0] computed_uncut = m_alu | {m_shift_fill, m_set};
  wire [31:0] m_early_uncut  = computed | m_shifted | m_loaded | {24'd0, m_loaded_high};
  osecpu_cut #(32) cut_computed (computed_uncut, computed);
  osecpu_cut #(32) cut_m_early (m_early_uncut, m_early);

  wire [31:0] read_uncut = {32{m_high}} & high | {32{m_quotient}} & quotient |
                           {32{m_remainder}} & remainder | {32{m_of_bounds}} & m_bounds |
                           {32{m_of_attributes}} & m_attributes | m_port |
                           {25'd0, {7{m_tag}} & m_a_tag} | {32{m_fault}} & fault |
                           {32{m_pointer}} & pointer | m_answer;
  wire [2:0]  ones;
  wire [2:0]  ones_uncut = {m_answer_sign, 1'b0} | {3{m_mask && m_set}};
  wire [31:0] late_uncut = read | {m_load_fill, 8'd0} | {{16{ones[2]}}, {8{ones[1]}}, {8{ones[0]}}};
  osecpu_cut #(3) cut_ones (ones_uncut, ones);
  osecpu_cut #(32) cut_read (read_uncut, read);
  osecpu_cut #(32) cut_late (late_uncut, late);

  // At most one unit gives a result.
  `OSE_ASSERT(m_alu == 32'd0 || m_shifted == 32'd0 && m_loaded == 32'd0)
  `OSE_ASSERT(m_shifted == 32'd0 || m_loaded == 32'd0)

  always @(posedge clk) begin
    m_high          <= x_reads && x_argument[`OSE_READ_HIGH] ||
                       x_gets_fault && x_argument[`OSE_GET_HIGH];
    m_quotient      <= x_reads && x_argument[`OSE_READ_QUOTIENT];
    m_remainder     <= x_reads && x_argument[`OSE_READ_REMAINDER];
    m_of_bounds     <= x_gets_descriptor && x_argument[`OSE_GET_BOUNDS];
    m_of_attributes <= x_gets_descriptor && x_argument[`OSE_GET_ATTRIBUTES];
    m_tag           <= x_gets_tag;
    m_fault         <= x_gets_fault && !x_argument[`OSE_GET_HIGH] && !x_argument[`OSE_GET_POINTER];
    m_pointer       <= x_gets_fault && x_argument[`OSE_GET_POINTER];
    m_mask          <= x_argument[`OSE_SET_MASK];

    w_value <= m_multiplies ? m_product : m_early | late;
  end

endmodule
