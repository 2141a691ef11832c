// SPDX-License-Identifier: MIT
// The core with its memories, loader and ports. It talks to the host in whole bytes; a board puts
// osecpu_uart in front of it.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_system #(
    parameter CLOCK_KHZ = 48000
) (
    input  wire        clk,
    input  wire        power_on,        // hold for 8 cycles or more

    input  wire        rx_valid,
    input  wire [7:0]  rx_byte,
    output wire        tx_valid,
    output wire [7:0]  tx_byte,
    input  wire        tx_busy,

    output wire        starved,         // the core is asking for a byte that has not come
    output wire        retired,         // see osecpu_core
    output wire        retired_writes,
    output wire [13:0] retired_pc,
    output wire [7:0]  retired_row,
    output wire [6:0]  retired_tag,
    output wire [31:0] retired_value
);

  wire [47:0] cycles;
  wire [31:0] code_read, data_read, write_value, boot_word, port_write_value;
  wire [13:0] code_address, data_address, tag_read_address, tag_write_address;
  wire [7:0]  oldest;
  wire [3:0]  data_lanes, port_read_number, port_write_number;
  wire        reset, restart, filling, empty;
  wire        code_write, data_write, tag_read, tag_write_value, port_read, port_write;
  reg  [31:0] port_read_value;

  wire [15:0] written = {15'd0, port_write} << port_write_number;
  wire unused_writes = &{written, port_write_value};

  assign tx_valid = written[`OSE_PORT_SEND];
  assign tx_byte  = port_write_value[7:0];
  assign starved  = port_read && port_read_number == `OSE_PORT_RECEIVE && empty;

  always @(posedge clk) begin
    port_read_value <= 32'd0;
    if (port_read)
      case (port_read_number)
        `OSE_PORT_RECEIVE:    port_read_value <= {23'd0, empty, oldest};
        `OSE_PORT_SEND:       port_read_value <= {31'd0, tx_busy};
        `OSE_PORT_CLOCK_LOW:  port_read_value <= cycles[31:0];
        `OSE_PORT_CLOCK_HIGH: port_read_value <= {16'd0, cycles[47:32]};
        `OSE_PORT_CLOCK_KHZ:  port_read_value <= CLOCK_KHZ;
        default:              port_read_value <= 32'd0;
      endcase
  end

  osecpu_core core (
      .clk(clk), .restart(restart), .filling(filling), .code_address(code_address),
      .code_read(code_read), .code_write(code_write), .data_address(data_address),
      .data_read(data_read), .data_write(data_write), .data_lanes(data_lanes),
      .write_value(write_value), .tag_read_address(tag_read_address), .tag_read(tag_read),
      .tag_write_address(tag_write_address), .tag_write_value(tag_write_value),
      .port_read(port_read), .port_read_number(port_read_number), .port_read_value(port_read_value),
      .port_write(port_write), .port_write_number(port_write_number),
      .port_write_value(port_write_value), .retired(retired), .retired_writes(retired_writes),
      .retired_pc(retired_pc), .retired_row(retired_row), .retired_tag(retired_tag),
      .retired_value(retired_value)
  );

  osecpu_ram code (
      .clk(clk), .address(code_address), .write(filling || code_write), .lanes(4'hf),
      .value(filling ? boot_word : write_value), .read(code_read)
  );

  osecpu_ram data (
      .clk(clk), .address(data_address), .write(data_write), .lanes(data_lanes),
      .value(write_value), .read(data_read)
  );

  osecpu_tag_ram tags (
      .clk(clk), .read_address(tag_read_address), .read(tag_read), .write(data_write),
      .write_address(tag_write_address), .value(tag_write_value)
  );

  osecpu_boot boot (
      .clk(clk), .reset(reset), .restart(restart), .filling(filling), .word(boot_word)
  );

  osecpu_receiver receiver (
      .clk(clk), .power_on(power_on), .rx_valid(rx_valid), .rx_byte(rx_byte), .reset(reset),
      .empty(empty), .oldest(oldest), .drop(written[`OSE_PORT_RECEIVE])
  );

  osecpu_clock clock (
      .clk(clk), .start(written[`OSE_PORT_CLOCK_LOW]),
      .stop(written[`OSE_PORT_CLOCK_HIGH] || reset),
      .cycles(cycles)
  );

endmodule
