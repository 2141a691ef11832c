// SPDX-License-Identifier: MIT
// The iCESugar. Its 12 MHz clock is on the PLL's own pad; the build sets the parameters
// from board.mk.

`default_nettype none

module osecpu_board #(
    parameter TAGS         = 1,
    parameter CLOCK_KHZ    = 48000,
    parameter BAUD         = 3000000,
    parameter DIVR         = 0,
    parameter DIVF         = 63,
    parameter DIVQ         = 4,
    parameter FILTER_RANGE = 1
) (
    input  wire        oscillator,
    input  wire        rx,
    output wire        tx,
    output wire        flash_cs_n,
    output wire        flash_clock,
    output wire        flash_out,
    input  wire        flash_in,
    output wire        flash_wp_n,
    output wire        flash_hold_n,
    output wire        red_n,
    output wire        green_n,
    output wire        blue_n,
    input  wire [3:0]  switches,
    inout  wire [15:0] pmod
);

  wire [31:0] wb_written, wb_read;
  wire [12:0] wb_adr;
  wire        wb_rst, wb_cyc, wb_we, wb_ack, wb_err;
  wire [15:0] pmod_out, pmod_drives;
  wire [7:0]  leds;
  wire        clk, clock_steady, flash_select, trapped;

  assign {flash_cs_n, flash_wp_n, flash_hold_n} = {!flash_select, 2'b11};
  assign {red_n, blue_n, green_n} = ~{trapped, leds[1:0]};
  wire unused_leds = &leds[7:2];

  osecpu_pins #(.COUNT(16)) pmod_pins (.pins(pmod), .levels(pmod_out), .drives(pmod_drives));

  /* verilator lint_off PINMISSING */
  SB_PLL40_PAD #(
      .FEEDBACK_PATH("SIMPLE"), .DIVR(DIVR[3:0]), .DIVF(DIVF[6:0]), .DIVQ(DIVQ[2:0]),
      .FILTER_RANGE(FILTER_RANGE[2:0])
  ) pll (
      .PACKAGEPIN(oscillator), .PLLOUTGLOBAL(clk), .LOCK(clock_steady), .RESETB(1'b1),
      .BYPASS(1'b0)
  );
  /* verilator lint_on PINMISSING */

  osecpu_soc #(.TAGS(TAGS), .CLOCK_KHZ(CLOCK_KHZ), .BAUD(BAUD)) soc (
      .clk(clk), .clock_steady(clock_steady), .rx(rx), .tx(tx), .flash_select(flash_select),
      .flash_clock(flash_clock), .flash_out(flash_out), .flash_in(flash_in), .trapped(trapped),
      .leds(leds), .buttons(switches), .pmod_in(pmod), .pmod_out(pmod_out),
      .pmod_drives(pmod_drives),
      .wb_rst_o(wb_rst), .wb_cyc_o(wb_cyc), .wb_we_o(wb_we), .wb_adr_o(wb_adr),
      .wb_dat_o(wb_written), .wb_dat_i(wb_read), .wb_ack_i(wb_ack), .wb_err_i(wb_err)
  );

  osecpu_peripherals peripherals (
      .clk_i(clk), .rst_i(wb_rst), .cyc_i(wb_cyc), .stb_i(wb_cyc), .we_i(wb_we), .adr_i(wb_adr),
      .dat_i(wb_written), .dat_o(wb_read), .ack_o(wb_ack), .err_o(wb_err)
  );

endmodule
