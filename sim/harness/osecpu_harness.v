// SPDX-License-Identifier: MIT
// The system as the simulator drives it: through the UART's pins, or, for speed, in whole bytes.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_harness #(
    parameter TAGS      = 1,
    parameter WITHOUT   = 0,
    parameter HAS_UART  = 1,  // or else `uses_pins` must be low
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

    output wire        changed,         // one of the outputs from here to bus_cycle has
    output reg         program_starts,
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

    output wire        bus_cycle,
    output wire        bus_writes,
    output wire [12:0] bus_address,
    output wire [3:0]  bus_lanes,
    output wire [31:0] bus_written,
    input  wire        uses_bus,        // the simulator answers, in the peripherals' place
    input  wire [31:0] bus_read,
    input  wire        bus_ack,
    input  wire        bus_err,
    input  wire        bus_interrupt,

    output wire        running,         // a program has started, and not yet ended
    output wire        starved,
    output wire        retired,
    output wire        retired_writes,
    output wire [`OSE_PC] retired_pc,
    output wire [7:0]  retired_row,
    output wire [6:0]  retired_tag,
    output wire [31:0] retired_value
);

  wire [31:0] own_read;
  wire [15:0] program_out, program_drives;
  wire        reset, own_ack, own_err, own_irq, floating;
  wire [7:0]  uart_byte, typed_byte;
  wire        uart_valid, typed_valid, uart_busy, to_terminal;

  // Registered, so that no logic hangs on an input and has to be evaluated twice a cycle.
  reg [31:0] other_read;
  reg [7:0]  rx_byte, terminal_byte;
  reg        rx_valid, terminal_valid, paced, other_bus, other_ack, other_err, other_irq;

  wire [45:0] watched = {program_starts, flash_select, flash_clock, flash_out, trapped, leds,
                         pmod_out, pmod_drives, bus_cycle};
  reg  [45:0] last_watched;
  assign changed = watched != last_watched;
  assign running = system.clock.running;

  always @(posedge clk) begin
    paced    <= uses_pins;
    rx_valid <= paced ? uart_valid : byte_in_valid;
    rx_byte  <= paced ? uart_byte : byte_in;

    terminal_valid <= paced ? typed_valid : byte_in_valid;
    terminal_byte  <= paced ? typed_byte : byte_in;

    other_bus      <= uses_bus;
    other_read     <= bus_read;
    other_ack      <= bus_ack;
    other_err      <= bus_err;
    other_irq      <= bus_interrupt;
    program_starts <= system.written[`OSE_PORT_CLOCK_LOW];
    last_watched   <= watched;
  end

  generate
    if (HAS_UART != 0) begin : with_uart
      osecpu_uart #(.CLOCK_KHZ(CLOCK_KHZ), .BAUD(BAUD)) uart (
          .clk(clk), .power_on(power_on), .rx(rx), .tx(tx), .rx_valid(uart_valid),
          .rx_byte(uart_byte), .terminal_valid(typed_valid), .terminal_byte(typed_byte),
          .tx_valid(tx_valid && paced), .tx_byte(tx_byte), .to_terminal(to_terminal),
          .tx_busy(uart_busy)
      );
    end else begin : without_uart
      wire unused_line = &{rx, to_terminal};
      assign {tx, uart_valid, uart_byte, typed_valid, typed_byte, uart_busy} = {1'b1, 19'd0};
    end
  endgenerate

  osecpu_system #(.TAGS(TAGS), .WITHOUT(WITHOUT), .CLOCK_KHZ(CLOCK_KHZ)) system (
      .clk(clk), .power_on(power_on), .rx_valid(rx_valid), .rx_byte(rx_byte), .tx_valid(tx_valid),
      .terminal_valid(terminal_valid), .terminal_byte(terminal_byte),
      .tx_byte(tx_byte), .tx_busy(uart_busy), .to_terminal(to_terminal),
      .flash_select(flash_select), .flash_clock(flash_clock), .flash_out(flash_out),
      .flash_in(flash_in), .trapped(trapped), .leds(leds), .buttons(buttons), .pmod_in(pmod_in),
      .pmod_out(program_out), .pmod_drives(program_drives), .floating(floating),
      .wb_rst_o(reset), .wb_cyc_o(bus_cycle), .wb_we_o(bus_writes), .wb_adr_o(bus_address),
      .wb_sel_o(bus_lanes), .wb_dat_o(bus_written), .wb_dat_i(other_bus ? other_read : own_read),
      .wb_ack_i(other_bus ? other_ack : own_ack), .wb_err_i(other_bus ? other_err : own_err),
      .wb_irq_i(other_bus ? other_irq : own_irq), .starved(starved), .retired(retired),
      .retired_writes(retired_writes), .retired_pc(retired_pc), .retired_row(retired_row),
      .retired_tag(retired_tag), .retired_value(retired_value)
  );

  osecpu_socket socket (
      .clk(clk), .wb_rst(reset), .wb_cyc(bus_cycle), .wb_we(bus_writes), .wb_adr(bus_address),
      .wb_sel(bus_lanes), .wb_written(bus_written), .wb_read(own_read), .wb_ack(own_ack),
      .wb_err(own_err), .wb_irq(own_irq), .floating(floating),
      .program_out(program_out), .program_drives(program_drives), .pmod_in(pmod_in),
      .pmod_out(pmod_out), .pmod_drives(pmod_drives)
  );

endmodule
