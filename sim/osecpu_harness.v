// SPDX-License-Identifier: MIT
// The system as the simulator drives it: through the UART's pins, or, for speed, in whole bytes.

`default_nettype none

module osecpu_harness #(
    parameter CLOCK_KHZ = 48000,
    parameter BAUD      = 3000000
) (
    input  wire        clk,
    input  wire        power_on,
    input  wire        uses_pins,

    input  wire        rx,
    output wire        tx,
    input  wire        byte_in_valid,
    input  wire [7:0]  byte_in,
    output wire        tx_valid,
    output wire [7:0]  tx_byte,

    output wire        flash_select,
    output wire        flash_clock,
    output wire        flash_out,
    input  wire        flash_in,

    output wire        trapped,
    output wire [7:0]  leds,
    input  wire [3:0]  buttons,
    input  wire [15:0] pmod_in,
    output wire [15:0] pmod_out,
    output wire [15:0] pmod_drives,

    output wire        starved,
    output wire        retired,
    output wire        retired_writes,
    output wire [13:0] retired_pc,
    output wire [7:0]  retired_row,
    output wire [6:0]  retired_tag,
    output wire [31:0] retired_value
);

  wire [31:0] wb_written, wb_read;
  wire [12:0] wb_adr;
  wire        wb_rst, wb_cyc, wb_we, wb_ack, wb_err;
  wire [7:0]  uart_byte;
  wire        uart_valid, uart_busy, to_terminal;

  // Registered, so that no logic hangs on an input and has to be evaluated twice a cycle.
  reg [7:0] rx_byte;
  reg       rx_valid, paced;

  always @(posedge clk) begin
    paced    <= uses_pins;
    rx_valid <= paced ? uart_valid : byte_in_valid;
    rx_byte  <= paced ? uart_byte : byte_in;
  end

  osecpu_uart #(.CLOCK_KHZ(CLOCK_KHZ), .BAUD(BAUD)) uart (
      .clk(clk), .power_on(power_on), .rx(rx), .tx(tx), .rx_valid(uart_valid), .rx_byte(uart_byte),
      .tx_valid(tx_valid && paced), .tx_byte(tx_byte), .to_terminal(to_terminal),
      .tx_busy(uart_busy)
  );

  osecpu_system #(.CLOCK_KHZ(CLOCK_KHZ)) system (
      .clk(clk), .power_on(power_on), .rx_valid(rx_valid), .rx_byte(rx_byte), .tx_valid(tx_valid),
      .tx_byte(tx_byte), .tx_busy(uart_busy), .to_terminal(to_terminal),
      .flash_select(flash_select), .flash_clock(flash_clock), .flash_out(flash_out),
      .flash_in(flash_in), .trapped(trapped), .leds(leds), .buttons(buttons), .pmod_in(pmod_in),
      .pmod_out(pmod_out), .pmod_drives(pmod_drives),
      .wb_rst_o(wb_rst), .wb_cyc_o(wb_cyc), .wb_we_o(wb_we), .wb_adr_o(wb_adr),
      .wb_dat_o(wb_written), .wb_dat_i(wb_read), .wb_ack_i(wb_ack), .wb_err_i(wb_err),
      .starved(starved), .retired(retired),
      .retired_writes(retired_writes), .retired_pc(retired_pc), .retired_row(retired_row),
      .retired_tag(retired_tag), .retired_value(retired_value)
  );

  osecpu_peripherals peripherals (
      .clk_i(clk), .rst_i(wb_rst), .cyc_i(wb_cyc), .stb_i(wb_cyc), .we_i(wb_we), .adr_i(wb_adr),
      .dat_i(wb_written), .dat_o(wb_read), .ack_o(wb_ack), .err_o(wb_err)
  );

endmodule
