// SPDX-License-Identifier: MIT
// Collects the checks of M. A word that failed one is in W when w_fault rises: it writes nothing,
// and neither does any word behind it. The cause and the address stay until the next fault, and
// the pointer that it used until they have been read.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_faults (
    input  wire           clk,
    input  wire           privileged,
    input  wire           x_illegal,
    input  wire           x_bus_fails,
    input  wire           bus_timed_out,
    input  wire           x_difference,

    input  wire           m_valid,
    input  wire           m_writes,
    input  wire [31:0]    m_pointer,
    input  wire           m_held,
    input  wire           m_answers,
    input  wire           m_refused,
    input  wire           m_reported,  // a store that is written, and then faults
    input  wire           m_too_narrow,
    input  wire           m_undefined,
    input  wire           m_out_of_range,
    output reg            m_illegal,
    output wire           m_live,

    input  wire           w_product_fits,
    input  wire           w_bad_pointer,
    input  wire           w_jumps,
    input  wire [4:0]     w_pointer_trap,
    input  wire [`OSE_PC] w_pc,
    output wire           w_fault,
    output reg            w_may_write, // as far as the checks of M's operands and result go
    input  wire           fault_unread,
    output wire [31:0]    fault,
    output reg  [31:0]    pointer
);

  reg m_difference;
  reg w_bad_operand, w_out_of_range, w_illegal, w_too_narrow, w_difference;
  reg w_privileged, w_held, w_answers, w_refused, w_reported;

  // Each of M's late answers stands in the last LUT.
  wire undefined, out_of_range, would_write;
  wire would_write_uncut = m_writes && !w_fault && !m_illegal;
  osecpu_cut cut_undefined (m_undefined, undefined);
  osecpu_cut cut_out_of_range (m_out_of_range, out_of_range);
  osecpu_cut cut_would_write (would_write_uncut, would_write);

  wire w_fault_uncut = w_bad_operand || w_out_of_range || !w_product_fits || w_bad_pointer;
  osecpu_cut cut_w_fault (w_fault_uncut, w_fault);
  assign m_live = m_valid && !w_fault;

  wire [4:0] bus_trap = bus_timed_out ? `OSE_TRAP_BUS_TIMEOUT : `OSE_TRAP_BUS_ERROR;
  wire [4:0] trap = w_illegal && w_answers ? bus_trap :
                    w_illegal && w_held    ? `OSE_HELD :
                    w_illegal              ? `OSE_TRAP_ILLEGAL_WORD :
                    w_too_narrow           ? `OSE_TRAP_BAD_BITS :
                    w_bad_pointer          ? w_pointer_trap :
                    w_refused              ? `OSE_TRAP_BUS_ERROR :
                    w_reported             ? `OSE_STORED :
                    w_bad_operand || w_difference ? `OSE_TRAP_BAD_BITS : `OSE_TRAP_BITS_RANGE_OVER;

  reg [`OSE_PC] fault_pc;
  reg [4:0]     fault_trap;
  reg           fault_privileged, fault_jumped;
  assign fault = {fault_privileged, fault_jumped, 11'd0,
                  fault_trap, {14 - `OSE_CODE_BITS{1'b0}}, fault_pc};

  always @(posedge clk) begin
    m_illegal    <= x_illegal || x_bus_fails;
    m_difference <= x_difference;

    w_bad_operand  <= m_live && (m_illegal || m_refused || m_reported || m_too_narrow || undefined);
    w_out_of_range <= m_live && out_of_range;
    w_may_write    <= would_write && !m_too_narrow && !undefined && !out_of_range;
    w_illegal      <= m_illegal;
    w_too_narrow   <= m_too_narrow;
    w_difference   <= m_difference;
    w_privileged   <= privileged;
    w_held         <= m_held;
    w_answers      <= m_answers;
    w_refused      <= m_refused;
    w_reported     <= m_reported;

    if (!w_fault && !fault_unread) pointer <= m_pointer;
    if (w_fault) begin
      {fault_privileged, fault_trap, fault_pc} <= {w_privileged, trap, w_pc};
      fault_jumped <= w_jumps && !w_illegal;
    end
  end

  // What is about to fault writes no register.
  `OSE_ASSERT(!(w_may_write && (w_bad_operand || w_out_of_range)))

endmodule
