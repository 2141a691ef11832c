// SPDX-License-Identifier: MIT
// What every board has in common: the system, the user's peripherals and the PMOD pins.

`default_nettype none

module osecpu_chip #(
    parameter TAGS      = 1,
    parameter WITHOUT   = 0,
    parameter CLOCK_KHZ = 48000,
    parameter BAUD      = 3000000
) (
    input  wire        clk,
    input  wire        clock_steady,
    input  wire        rx,
    output wire        tx,
    output wire        flash_cs_n,
    output wire        flash_clock,
    output wire        flash_out,
    input  wire        flash_in,
    output wire        trapped,
    output wire [7:0]  leds,
    input  wire [3:0]  buttons,
    inout  wire [15:0] pmod
);

  wire [31:0] wb_written, wb_read;
  wire [15:0] program_out, program_drives, pmod_out, pmod_drives;
  wire [12:0] wb_adr;
  wire [3:0]  wb_sel;
  wire        wb_rst, wb_cyc, wb_we, wb_ack, wb_err, wb_irq, floating, flash_select;

  assign flash_cs_n = !flash_select;

  osecpu_soc #(.TAGS(TAGS), .WITHOUT(WITHOUT), .CLOCK_KHZ(CLOCK_KHZ), .BAUD(BAUD)) soc (
      .clk(clk), .clock_steady(clock_steady), .rx(rx), .tx(tx), .flash_select(flash_select),
      .flash_clock(flash_clock), .flash_out(flash_out), .flash_in(flash_in), .trapped(trapped),
      .leds(leds), .buttons(buttons), .pmod_in(pmod), .pmod_out(program_out),
      .pmod_drives(program_drives), .floating(floating),
      .wb_rst_o(wb_rst), .wb_cyc_o(wb_cyc), .wb_we_o(wb_we), .wb_adr_o(wb_adr), .wb_sel_o(wb_sel),
      .wb_dat_o(wb_written), .wb_dat_i(wb_read), .wb_ack_i(wb_ack), .wb_err_i(wb_err),
      .wb_irq_i(wb_irq)
  );

  osecpu_socket socket (
      .clk(clk), .wb_rst(wb_rst), .wb_cyc(wb_cyc), .wb_we(wb_we), .wb_adr(wb_adr), .wb_sel(wb_sel),
      .wb_written(wb_written), .wb_read(wb_read), .wb_ack(wb_ack), .wb_err(wb_err), .wb_irq(wb_irq),
      .floating(floating), .program_out(program_out), .program_drives(program_drives),
      .pmod_in(pmod), .pmod_out(pmod_out), .pmod_drives(pmod_drives)
  );

  osecpu_pins #(.COUNT(16)) pmod_pins (.pins(pmod), .levels(pmod_out), .drives(pmod_drives));

endmodule
