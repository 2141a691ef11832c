// SPDX-License-Identifier: MIT
// Shifts by 0 to 31, as a rotation to the right and a mask. The last step of the rotation is in M.
// With another mask the same steps rotate, extract a field, or extend a sign.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_shifter (
    input  wire        clk,
    input  wire        x_shifts,
    input  wire        x_shift_left,
    input  wire        x_shift_signed,
    input  wire        x_rotates,
    input  wire        x_drops,
    input  wire [31:0] x_a,
    input  wire [12:0] x_b,

    output wire [31:0] m_shifted,      // both are zero for any other word
    output wire [31:1] m_sign_fill
);

  wire [4:0] x_count = x_b[4:0];
  wire       unused_function = &x_b[7:5];

  // The count negated, written so that no carry chain is made for it.
  wire [4:0] below = {|x_count[3:0], |x_count[2:0], |x_count[1:0], x_count[0], 1'b0};
  wire [4:0] turn;
  wire [4:0] turn_uncut = x_count ^ {5{x_shift_left}} & below;
  osecpu_cut #(5) cut_turn (turn_uncut, turn);

  function [31:0] rotated(input [31:0] bits, input [3:0] by);
    begin
      rotated = by[0] ? {bits[0], bits[31:1]} : bits;
      rotated = by[1] ? {rotated[1:0], rotated[31:2]} : rotated;
      rotated = by[2] ? {rotated[3:0], rotated[31:4]} : rotated;
      rotated = by[3] ? {rotated[7:0], rotated[31:8]} : rotated;
    end
  endfunction

  // A right shift keeps the bits that did not wrap round, and a left shift those that did.
  wire [4:0]  dropped;
  wire [4:0]  dropped_uncut = x_rotates ? {5{x_drops}} & x_b[`OSE_SHIFT_DROPPED] : turn;
  osecpu_cut #(5) cut_dropped (dropped_uncut, dropped);
  wire [31:0] unwrapped     = {32{1'b1}} >> dropped;
  wire        keeps_wrapped = !x_rotates && x_shift_left && x_count != 5'd0;
  wire        sign          = !x_rotates ? x_a[31] : x_b[`OSE_SHIFT_OF_BYTE] ? x_a[7] : x_a[15];

  reg [31:0] m_rotated, m_kept;
  reg        m_swap, m_negative;

  always @(posedge clk) begin
    if (x_shifts) m_rotated <= rotated(x_a, turn[3:0]);
    m_swap     <= turn[4];
    m_kept     <= x_shifts ? unwrapped ^ {32{keeps_wrapped}} : 32'd0;
    m_negative <= x_shifts && x_shift_signed && sign;
  end

  wire [31:0] m_shifted_uncut = m_kept & (m_swap ? {m_rotated[15:0], m_rotated[31:16]} : m_rotated);
  osecpu_cut #(32) cut_m_shifted (m_shifted_uncut, m_shifted);
  assign m_sign_fill = ~m_kept[31:1] & {31{m_negative}};

endmodule
