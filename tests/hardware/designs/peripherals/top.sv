// A peripheral in styles that are not ours: SystemVerilog, an include file, another timescale and
// careless widths. What is written goes to pmod0's first four pins, and a read gives pmod1.
`timescale 10ns / 1fs
`include "widths.svh"

module osecpu_peripherals (
    input logic clk_i, rst_i, cyc_i, stb_i, we_i,
    input logic [12:0] adr_i,
    input logic [31:0] dat_i,
    output logic [31:0] dat_o,
    output logic ack_o, err_o,
    input logic [15:0] pmod_i,
    output logic [15:0] pmod_o, pmod_oe,
    output logic stray);

  typedef enum logic {IDLE, ANSWERING} state_t;
  state_t state;

  always_ff @(posedge clk_i) state <= cyc_i && stb_i && state == IDLE ? ANSWERING : IDLE;
  always_comb ack_o = state == ANSWERING;
`ifdef VERILATOR
  always @(posedge clk_i) if (ack_o && we_i) $display("written at %0d", $time);
`endif
  assign {err_o, stray} = '0;
  assign dat_o = pmod_i >> 8;

  old_register #(`PINS) levels (clk_i, rst_i, ack_o & we_i, dat_i, pmod_o[`PINS-1:0]);
  assign pmod_o[15:`PINS] = 0;
  assign pmod_oe = (1 << `PINS) - 1;
endmodule
