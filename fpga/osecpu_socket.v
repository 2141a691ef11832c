// SPDX-License-Identifier: MIT
// Where the user's osecpu_peripherals meets the Wishbone port and the PMOD pins. The build defines
// OSECPU_HAS_port for each port that the module declares.

`default_nettype none

module osecpu_socket (
    input  wire        clk,
    input  wire        wb_rst,
    input  wire        wb_cyc,
    input  wire        wb_we,
    input  wire [12:0] wb_adr,
    input  wire [3:0]  wb_sel,
    input  wire [31:0] wb_written,
    output wire [31:0] wb_read,
    output wire        wb_ack,
    output wire        wb_err,
    output wire        wb_irq,

    input  wire        floating,
    input  wire [15:0] program_out,
    input  wire [15:0] program_drives,
    input  wire [15:0] pmod_in,
    output wire [15:0] pmod_out,
    output wire [15:0] pmod_drives
);

  wire [15:0] levels, enables;
  wire        refused, err;
  wire        unused_pins = &pmod_in;

  wire [15:0] drives = floating ? 16'd0 : enables;
  wire        cyc    = wb_cyc && !refused;

  assign wb_err = err || wb_cyc && refused;

  assign pmod_out    = drives & levels | ~drives & program_out;
  assign pmod_drives = drives | program_drives;

`ifndef OSECPU_HAS_pmod_o
  assign {levels, enables} = 32'd0;
`endif
`ifndef OSECPU_HAS_irq_o
  assign wb_irq = 1'b0;
`endif

  // A module that cannot see the lanes would take a narrow write for a whole word.
`ifdef OSECPU_HAS_sel_i
  assign refused = 1'b0;
`else
  assign refused = wb_we && wb_sel != 4'hf;
`endif

  osecpu_peripherals peripherals (
`ifdef OSECPU_HAS_sel_i
      .sel_i(wb_sel),
`endif
`ifdef OSECPU_HAS_irq_o
      .irq_o(wb_irq),
`endif
`ifdef OSECPU_HAS_pmod_i
      .pmod_i(pmod_in),
`endif
`ifdef OSECPU_HAS_pmod_o
      .pmod_o(levels), .pmod_oe(enables),
`endif
      .clk_i(clk), .rst_i(wb_rst), .cyc_i(cyc), .stb_i(cyc), .we_i(wb_we), .adr_i(wb_adr),
      .dat_i(wb_written), .dat_o(wb_read), .ack_o(wb_ack), .err_o(err)
  );

endmodule
