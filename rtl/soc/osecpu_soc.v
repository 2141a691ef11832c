// SPDX-License-Identifier: MIT
// What a board instantiates: the system behind a serial port, held in reset until the clock has
// been steady for 65,536 cycles, since block RAM reads zero just after configuration.

`default_nettype none

module osecpu_soc #(
    parameter TAGS      = 1,
    parameter WITHOUT   = 0,
    parameter CLOCK_KHZ = 48000,
    parameter BAUD      = 3000000
) (
    input  wire        clk,
    input  wire        clock_steady,
    input  wire        rx,
    output wire        tx,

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
    output wire        floating,        // whatever else drives pins must let go

    output wire        wb_rst_o,
    output wire        wb_cyc_o,        // also STB
    output wire        wb_we_o,
    output wire [12:0] wb_adr_o,
    output wire [3:0]  wb_sel_o,
    output wire [31:0] wb_dat_o,
    input  wire [31:0] wb_dat_i,
    input  wire        wb_ack_i,
    input  wire        wb_err_i,
    input  wire        wb_irq_i
);

  reg [16:0] age;
  reg [1:0]  steady;
  reg        power_on;

  initial {age, steady, power_on} = {17'd0, 2'b00, 1'b1};

  always @(posedge clk) begin
    steady   <= {steady[0], clock_steady};
    age      <= steady[1] ? age + {16'd0, !age[16]} : 17'd0;
    power_on <= !age[16];
  end

  wire [7:0]  rx_byte, terminal_byte, tx_byte;
  wire        rx_valid, terminal_valid, tx_valid, tx_busy, to_terminal;
  wire [63:0] unused;

  osecpu_uart #(.CLOCK_KHZ(CLOCK_KHZ), .BAUD(BAUD)) uart (
      .clk(clk), .power_on(power_on), .rx(rx), .tx(tx), .rx_valid(rx_valid), .rx_byte(rx_byte),
      .terminal_valid(terminal_valid), .terminal_byte(terminal_byte),
      .tx_valid(tx_valid), .tx_byte(tx_byte), .to_terminal(to_terminal), .tx_busy(tx_busy)
  );

  osecpu_system #(.TAGS(TAGS), .WITHOUT(WITHOUT), .CLOCK_KHZ(CLOCK_KHZ)) system (
      .clk(clk), .power_on(power_on), .rx_valid(rx_valid), .rx_byte(rx_byte), .tx_valid(tx_valid),
      .terminal_valid(terminal_valid), .terminal_byte(terminal_byte),
      .tx_byte(tx_byte), .tx_busy(tx_busy), .to_terminal(to_terminal),
      .flash_select(flash_select), .flash_clock(flash_clock), .flash_out(flash_out),
      .flash_in(flash_in), .trapped(trapped), .leds(leds), .buttons(buttons), .pmod_in(pmod_in),
      .pmod_out(pmod_out), .pmod_drives(pmod_drives), .floating(floating),
      .wb_rst_o(wb_rst_o), .wb_cyc_o(wb_cyc_o), .wb_we_o(wb_we_o), .wb_adr_o(wb_adr_o),
      .wb_sel_o(wb_sel_o), .wb_dat_o(wb_dat_o), .wb_dat_i(wb_dat_i), .wb_ack_i(wb_ack_i),
      .wb_err_i(wb_err_i), .wb_irq_i(wb_irq_i), .starved(unused[63]), .retired(unused[62]),
      .retired_writes(unused[61]), .retired_pc(unused[60:47]), .retired_row(unused[46:39]),
      .retired_tag(unused[38:32]), .retired_value(unused[31:0])
  );

endmodule
