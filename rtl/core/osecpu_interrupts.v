// SPDX-License-Identifier: MIT
// Every reason to stop a word that has done nothing wrong. The word is marked in D, and then faults
// as an illegal one would: it has no effect, and can run again.
//
// A handler runs in the second register file, so it can interrupt the kernel too. Only its own
// return, a `switch`, leads back to the first.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_interrupts (
    input  wire       clk,
    input  wire       restart,
    input  wire       privileged,
    input  wire       interrupt,
    input  wire       recall,          // as the control bit, from outside
    input  wire       sets_control,
    input  wire [7:0] control_value,   // bits to clear, above bits to set

    output wire       f_interrupted,   // the word that will next leave D
    input  wire       d_divides,
    output wire       d_held,
    input  wire       x_collects,      // a word that has been on the bus must not run again
    input  wire       m_live,
    input  wire       m_illegal,
    input  wire       m_switches,
    input  wire       m_gets_fault,
    output reg        m_held,
    output reg        m_guards_stores,
    input  wire       w_fault,
    output reg        w_interrupted,
    output reg        fault_unread,    // an interrupt would overwrite it
    output reg        handling         // the second file is in use
);

  reg [3:0] control;
  reg       d_interrupted, d_recalled, d_guards_divider;
  reg       x_held, x_interrupted, m_interrupted, w_switched;

  wire in_program = !privileged && !handling, in_handler = !privileged && handling;

  assign f_interrupted = interrupt && control[`OSE_CONTROL_INTERRUPTS] && !handling &&
                         !fault_unread;
  assign d_held        = d_interrupted || d_recalled || d_divides && d_guards_divider;

  always @(posedge clk) begin
    if (restart) control <= 4'd0;
    else if (sets_control) control <= (control | control_value[3:0]) & ~control_value[7:4];
    fault_unread <= w_fault || fault_unread && !(m_live && m_gets_fault) && !restart;

    // A switch acts before its pointer has been judged, so its fault takes it back.
    w_switched <= m_switches && !w_fault;
    handling   <= !restart && (w_interrupted || handling != (w_fault ? w_switched : m_switches));

    d_interrupted    <= f_interrupted;
    d_recalled       <= in_program && (recall || control[`OSE_CONTROL_RECALL]);
    d_guards_divider <= in_handler && !control[`OSE_CONTROL_DIVIDER];
    m_guards_stores  <= in_handler && control[`OSE_CONTROL_SWEEPING];

    {x_held, x_interrupted} <= {d_held, d_interrupted};
    {m_held, m_interrupted} <= {x_held, x_interrupted && !x_collects};
    w_interrupted           <= m_live && m_illegal && m_interrupted;
  end

  // An interrupt is a fault, and never comes in a handler.
  `OSE_ASSERT(!w_interrupted || w_fault && !handling)

endmodule
