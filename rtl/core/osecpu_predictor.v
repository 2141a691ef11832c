// SPDX-License-Identifier: MIT
// Learns which branches have a wrong hint. An entry says whether to overrule the hint, and changes
// its mind after two mistakes in a row. Branches that share an entry seldom disturb each other, since
// nearly all hints are right. The kernel and the handlers keep their hints, and so their exact times.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_predictor (
    input  wire           clk,
    input  wire           advance,
    input  wire           predicts,
    input  wire [`OSE_PC] code_address,
    input  wire           f_branch,
    input  wire [2:0]     f_cond,
    output wire           f_overrules,
    output reg            d_overrules,
    input  wire           x_branches,  // and is neither dropped nor held
    input  wire           m_redirect,
    input  wire           w_fault,
    input  wire [`OSE_PC] w_pc
);

  wire f_disagrees, f_doubts;
  reg  d_doubts, x_overrules, x_doubts, m_overrules, m_doubts, m_learns;
  reg  w_overrules, w_doubts, w_learns;
  wire unused_upper = &{code_address, w_pc};

  osecpu_predictor_ram ram (
      .clk(clk), .read_address(code_address[`OSE_PREDICTOR_BITS-1:0]),
      .read({f_disagrees, f_doubts}), .write(w_learns),
      .write_address(w_pc[`OSE_PREDICTOR_BITS-1:0]), .value({w_overrules, w_doubts})
  );

  // The fetch uses the hint's bit of other words too.
  wire f_would_overrule, f_may_overrule;
  wire f_would_overrule_uncut = f_disagrees && f_cond != `OSE_COND_DIRECT;
  wire f_may_overrule_uncut   = f_branch && predicts;
  osecpu_cut cut_f_would_overrule (f_would_overrule_uncut, f_would_overrule);
  osecpu_cut cut_f_may_overrule (f_may_overrule_uncut, f_may_overrule);
  assign f_overrules = f_would_overrule && f_may_overrule;

  always @(posedge clk) begin
    if (advance) {d_overrules, d_doubts} <= {f_overrules, f_doubts};
    {x_overrules, x_doubts} <= {d_overrules, d_doubts};
    {m_overrules, m_doubts} <= {x_overrules, x_doubts};
    m_learns    <= x_branches && predicts;
    w_overrules <= m_overrules ^ (m_doubts && m_redirect);
    w_doubts    <= m_redirect;
    w_learns    <= m_learns && !w_fault;
  end

endmodule
