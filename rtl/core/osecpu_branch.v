// SPDX-License-Identifier: MIT
// Conditions, and every reason to fetch from somewhere else: a wrong hint, an indirect jump, a
// gate, a device, a fault, an interrupt or a restart. The fetch is redirected from M, which costs
// three cycles, and privilege changes only then.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_branch (
    input  wire           clk,
    input  wire           restart,
    input  wire           w_fault,
    input  wire           w_interrupted,
    input  wire [2:0]     interrupt_source,
    input  wire           handling,
    output wire           diverted,

    input  wire           x_valid,
    input  wire           x_illegal,
    input  wire [31:0]    x_a,
    input  wire [31:0]    x_b,          // inverted
    input  wire [`OSE_PC] x_other,
    input  wire [2:0]     x_cond,
    input  wire           x_branches,
    input  wire           x_followed,
    input  wire           x_sets,
    input  wire           x_enters,
    input  wire           x_jumps,
    input  wire           x_leaves,
    input  wire           x_switches,
    input  wire           x_sets_code,
    input  wire           x_collects,
    input  wire           x_splits,     // see osecpu_bus_access
    input  wire           x_stays,
    output wire           x_invert_carry,
    output wire           x_killed,

    input  wire           m_carry,
    output wire           m_set,        // a SET's condition holds
    output wire           m_redirect,
    output reg  [`OSE_PC] m_target,
    output wire           m_code_write, // to m_target
    output reg            m_switches,
    output reg            privileged
);

  wire is_equality = x_cond == `OSE_COND_EQ || x_cond == `OSE_COND_NE;
  wire is_signed   = x_cond == `OSE_COND_LT || x_cond == `OSE_COND_GE;
  wire is_ordering = is_signed || x_cond == `OSE_COND_LTU || x_cond == `OSE_COND_GEU;
  wire is_odd      = x_cond == `OSE_COND_ODD;

  // A followed branch redirects when its condition fails.
  wire negated = x_cond[0] ^ x_followed;
  assign x_invert_carry = !negated ^ (is_signed && x_a[31] == x_b[31]);

  reg m_on_carry, m_jumps, m_set_on_carry, m_set_on_equal, m_sets_code, m_enters, m_leaves;
  reg w_restarts, w_wrote_code;

  wire m_redirect_uncut = m_jumps || m_on_carry && m_carry;
  osecpu_cut cut_m_redirect (m_redirect_uncut, m_redirect);
  assign m_set        = m_set_on_equal || m_set_on_carry && m_carry;
  assign m_code_write = m_sets_code && !w_fault;

  // Writing code spoils the word being fetched, so the core carries on from a vector.
  assign diverted = w_fault || w_restarts || w_wrote_code;
  wire [13:0] vector = w_restarts    ? {12'd0, `OSE_VECTOR_RESET} :
                       w_wrote_code  ? {12'd0, `OSE_VECTOR_WRITTEN} :
                       w_interrupted ? `OSE_FIRST_HANDLER | {9'd0, interrupt_source, 2'd0} :
                                       {12'd0, `OSE_VECTOR_FAULT};
  wire [13:0] gates  = x_enters && handling ? `OSE_FIRST_HANDLER_GATE : 14'd0;
  wire unused_upper  = &{vector, gates};
  assign x_killed = m_redirect || diverted;

  wire live     = x_valid && !x_killed;
  wire indirect = x_jumps || x_sets_code;
  wire jumps    = indirect || x_enters || x_branches && is_odd && (x_a[0] ^ x_b[0]) == x_followed;

  wire [15:0] pairs_equal;
  wire [31:0] bits_equal = x_a ^ x_b;
  wire        equal, jumps_if_equal, jumps_if_unequal;
  wire [15:0] pairs_equal_uncut      = bits_equal[31:16] & bits_equal[15:0];
  wire        equal_uncut            = &pairs_equal;
  wire        jumps_if_equal_uncut   = x_splits ||
                                       x_valid && (jumps || x_branches && is_equality && !negated);
  wire        jumps_if_unequal_uncut = x_splits ||
                                       x_valid && (jumps || x_branches && is_equality && negated);
  osecpu_cut #(16) cut_pairs_equal (pairs_equal_uncut, pairs_equal);
  osecpu_cut cut_equal (equal_uncut, equal);
  osecpu_cut cut_jumps_if_equal (jumps_if_equal_uncut, jumps_if_equal);
  osecpu_cut cut_jumps_if_unequal (jumps_if_unequal_uncut, jumps_if_unequal);

  always @(posedge clk) begin
    if (diverted || x_stays) m_jumps <= 1'b1;
    else m_jumps <= !m_redirect && (equal ? jumps_if_equal : jumps_if_unequal);
    if (diverted) m_target <= vector[`OSE_PC];
    else if (!x_collects) m_target <= indirect ? x_a[`OSE_PC] : x_other | gates[`OSE_PC];
    m_on_carry     <= live && x_branches && is_ordering;
    m_set_on_carry <= x_sets && is_ordering;
    m_set_on_equal <= x_sets && is_equality && equal != negated;
    m_sets_code    <= live && x_sets_code && !x_illegal;
    m_enters       <= diverted || live && x_enters;
    m_leaves       <= live && x_leaves;
    m_switches     <= live && x_switches && !x_illegal;

    privileged   <= m_enters || privileged && !m_leaves;
    w_restarts   <= restart;
    w_wrote_code <= m_code_write;
  end

  // Privilege changes only with a redirect, and code is written only with privilege.
  `OSE_ASSERT(m_redirect || !(m_enters || m_leaves))
  `OSE_ASSERT(privileged || !m_code_write)

endmodule
