// SPDX-License-Identifier: MIT
// A Wishbone B4 master for classic single cycles, which the runtime starts through a port. The
// runtime also keeps the time, and abandons a cycle that gets no answer.

`default_nettype none
`include "osecpu_encoding.vh"
`include "osecpu_devices.vh"

module osecpu_bus (
    input  wire        clk,
    input  wire        reset,

    input  wire        set_command,
    input  wire        set_data,
    input  wire [31:0] value,
    output wire        busy,
    output reg         error,

    output reg  [12:0] address,
    output reg         write,
    output reg  [31:0] data,

    output reg         own_strobe,  // the built-in devices take one cycle, and answer in the next
    input  wire [31:0] own_data,

    output reg         wb_cycle,
    input  wire [31:0] wb_data,
    input  wire        wb_ack,
    input  wire        wb_err
);

  reg own_answers;

  assign busy = wb_cycle || own_strobe || own_answers;

  // A read copies the bus in every cycle, so that ACK need not reach 32 enables.
  always @(posedge clk) begin
    if (set_data || own_answers || wb_cycle && !write)
      data <= wb_cycle ? wb_data : own_answers ? own_data : value;

    own_strobe  <= 1'b0;
    own_answers <= own_strobe;
    if (set_command) begin
      address    <= value[`OSE_BUS_ADDRESS];
      write      <= value[`OSE_BUS_WRITE];
      own_strobe <= value[`OSE_BUS_CYCLE] && value[`OSE_BUS_BUILT_IN];
      wb_cycle   <= value[`OSE_BUS_CYCLE] && !value[`OSE_BUS_BUILT_IN];
      error      <= 1'b0;
    end else if (wb_cycle) begin
      wb_cycle <= !wb_ack && !wb_err;
      error    <= wb_err;
    end
    if (reset) wb_cycle <= 1'b0;
  end

endmodule
