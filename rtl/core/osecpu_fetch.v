// SPDX-License-Identifier: MIT
// The program counter. A branch holds its target and a "follow" hint, so the word that is leaving
// the code memory steers the very next fetch. The path not taken travels with it as `other`.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_fetch (
    input  wire        clk,
    input  wire        advance,
    input  wire        filling,      // count upward, whatever the memory says
    input  wire        m_redirect,
    input  wire [13:0] m_target,

    output wire [13:0] code_address,
    input  wire        f_branch,
    input  wire        f_follow,
    input  wire [13:0] f_target,
    output wire [13:0] f_next,

    output reg  [13:0] x_other,
    output reg  [13:0] w_pc
);

  reg [13:0] f_pc, d_pc, x_pc, m_pc, d_other;

  // A stall fetches the same word again, so the memory need not hold its output.
  assign f_next = f_pc + {13'd0, advance};

  wire        follows, jumps;
  wire [13:0] jump_target;
  osecpu_cut cut_follows (f_branch && f_follow && advance && !filling, follows);
  osecpu_cut #(14) cut_target (m_redirect ? m_target : f_target, jump_target);
  assign jumps        = follows || m_redirect;
  assign code_address = jumps ? jump_target : f_next;

  always @(posedge clk) begin
    f_pc <= code_address;
    if (advance) begin
      d_pc    <= f_pc;
      d_other <= f_follow ? f_next : f_target;
    end
    x_other <= d_other;
    x_pc    <= d_pc;
    m_pc    <= x_pc;
    w_pc    <= m_pc;
  end

endmodule
