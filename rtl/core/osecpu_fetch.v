// SPDX-License-Identifier: MIT
// The program counter. A branch holds its target and a "follow" hint, so the word that is leaving
// the code memory steers the very next fetch. The path not taken travels with it as `other`.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_fetch (
    input  wire           clk,
    input  wire           advance,
    input  wire           filling, // count upward, whatever the memory says
    input  wire           m_redirect,
    input  wire [`OSE_PC] m_target,

    output wire [`OSE_PC] code_address,
    input  wire           f_branch,
    input  wire           f_hint,
    input  wire           f_overrules, // see osecpu_predictor
    input  wire [`OSE_PC] f_target,
    output wire [`OSE_PC] f_next,

    input  wire           x_collects,
    output reg  [`OSE_PC] x_other,
    output reg  [`OSE_PC] w_pc
);

  reg [`OSE_PC] f_pc, d_pc, x_pc, m_pc, d_other;

  // A stall fetches the same word again, so the memory need not hold its output.
  assign f_next = f_pc + {{`OSE_CODE_BITS - 1{1'b0}}, advance};

  wire           f_follow = f_hint ^ f_overrules;
  wire           may_follow, follows, jumps;
  wire [`OSE_PC] jump_target;
  wire           may_follow_uncut  = f_branch && advance && !filling;
  wire           follows_uncut     = may_follow && f_follow;
  wire [`OSE_PC] jump_target_uncut = m_redirect ? m_target : f_target;
  osecpu_cut cut_may_follow (may_follow_uncut, may_follow);
  osecpu_cut cut_follows (follows_uncut, follows);
  osecpu_cut #(`OSE_CODE_BITS) cut_jump_target (jump_target_uncut, jump_target);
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
    if (!x_collects) m_pc <= x_pc;
    w_pc <= m_pc;
  end

endmodule
