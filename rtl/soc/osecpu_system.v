// SPDX-License-Identifier: MIT
// The core with its memories, loader and devices. It talks to the host in whole bytes; a board puts
// osecpu_uart in front of it.

`default_nettype none
`include "osecpu_encoding.vh"
`include "osecpu_devices.vh"

module osecpu_system #(
    parameter TAGS      = 1,
    parameter WITHOUT   = 0,
    parameter CLOCK_KHZ = 48000
) (
    input  wire        clk,
    input  wire        power_on,        // hold for 8 cycles or more

    input  wire        rx_valid,
    input  wire [7:0]  rx_byte,
    input  wire        terminal_valid,  // the same line, heard at OSE_TERMINAL_BAUD
    input  wire [7:0]  terminal_byte,
    output wire        tx_valid,
    output wire [7:0]  tx_byte,
    input  wire        tx_busy,
    output wire        to_terminal,     // send at OSE_TERMINAL_BAUD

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
    input  wire        wb_irq_i,

    output wire        starved,         // the core is asking for a byte that has not come
    output wire        retired,         // see osecpu_core
    output wire        retired_writes,
    output wire [`OSE_PC] retired_pc,
    output wire [7:0]  retired_row,
    output wire [6:0]  retired_tag,
    output wire [31:0] retired_value
);

  wire [47:0] cycles;
  wire [31:0] code_read, data_read, write_value, boot_word, port_write_value, own_data;
  wire [`OSE_PC] code_address;
  wire [`OSE_DATA_WORD] data_address, tag_read_address, tag_write_address;
  wire [7:0]  oldest, flash_byte;
  wire [3:0]  data_lanes, port_read_number, port_write_number;
  wire        console_recalls, console_has_byte;
  wire        reset, restart, filling, empty, own_written;
  wire        bus_access, bus_stores, bus_posts, bus_commits, bus_ready, bus_fails;
  wire        bus_timed_out;
  wire [`OSE_PTR_ADDRESS] bus_address;
  wire [`OSE_BUS_WORD]    address;
  wire [5:0]  read_address;
  wire [2:0]  interrupt_source;
  wire [1:0]  restart_reason;
  wire        interrupt, interrupt_taken, own_was_read, own_absent, own_unreadable;
  wire        watchdog_bites, restarting, running, wakes, lets_go;
  wire        code_write, data_write, tag_read, tag_write_value, port_read, port_write;
  reg  [31:0] port_read_value;

  wire [15:0] written = {16{port_write}} & 16'd1 << port_write_number;
  wire unused_writes = &{written, port_write_value};

  assign tx_valid = written[`OSE_PORT_SEND];
  assign tx_byte  = port_write_value[7:0];
  assign wb_rst_o = reset;
  assign floating = lets_go || power_on;  // even before the first clock
  assign wb_adr_o = {{16 - `OSE_DATA_BITS{1'b0}}, address};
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
        `OSE_PORT_FLASH:      port_read_value <= {24'd0, flash_byte};
        `OSE_PORT_CONSOLE:    port_read_value <= {31'd0, to_terminal};
        `OSE_PORT_CONTROL:    port_read_value <= {31'd0, wakes};
        `OSE_PORT_RESTART:    port_read_value <= {30'd0, restart_reason};
        default:              port_read_value <= 32'd0;
      endcase
  end

  osecpu_core #(.TAGS(TAGS), .PREDICTOR(!WITHOUT[`OSE_PART_PREDICTOR])) core (
      .clk(clk), .restart(restart), .filling(filling), .code_address(code_address),
      .code_read(code_read), .code_write(code_write), .data_address(data_address),
      .data_read(data_read), .data_write(data_write), .data_lanes(data_lanes),
      .write_value(write_value), .tag_read_address(tag_read_address), .tag_read(tag_read),
      .tag_write_address(tag_write_address), .tag_write_value(tag_write_value),
      .bus_access(bus_access), .bus_address(bus_address),
      .bus_stores(bus_stores), .bus_posts(bus_posts), .bus_commits(bus_commits),
      .bus_ready(bus_ready), .bus_fails(bus_fails), .bus_timed_out(bus_timed_out),
      .bus_read(wb_dat_o), .bus_refuses(own_absent), .recall(console_recalls),
      .interrupt(interrupt),
      .interrupt_source(interrupt_source), .interrupt_taken(interrupt_taken), .port_read(port_read),
      .port_read_number(port_read_number), .port_read_value(port_read_value),
      .port_write(port_write), .port_write_number(port_write_number),
      .port_write_value(port_write_value), .retired(retired), .retired_writes(retired_writes),
      .retired_pc(retired_pc), .retired_row(retired_row), .retired_tag(retired_tag),
      .retired_value(retired_value)
  );

  osecpu_ram #(`OSE_CODE_BITS) code (
      .clk(clk), .address(code_address), .write(filling || code_write), .lanes(4'hf),
      .value(filling ? boot_word : write_value), .read(code_read)
  );

  osecpu_ram #(`OSE_DATA_BITS - 2) data (
      .clk(clk), .address(data_address), .write(data_write), .lanes(data_lanes),
      .value(write_value), .read(data_read)
  );

  osecpu_tag_ram #(`OSE_DATA_BITS - 2) tags (
      .clk(clk), .read_address(tag_read_address), .read(tag_read), .write(data_write),
      .write_address(tag_write_address), .value(tag_write_value)
  );

  osecpu_boot boot (
      .clk(clk), .reset(reset), .restart(restart), .filling(filling), .word(boot_word)
  );

  osecpu_receiver receiver (
      .clk(clk), .power_on(power_on), .restarting(restarting), .rx_valid(rx_valid),
      .rx_byte(rx_byte),
      .terminal_valid(terminal_valid), .terminal_byte(terminal_byte), .reset(reset),
      .to_terminal(to_terminal), .empty(empty), .oldest(oldest), .drop(written[`OSE_PORT_RECEIVE])
  );

  osecpu_clock clock (
      .clk(clk), .start(written[`OSE_PORT_CLOCK_LOW]),
      .stop(written[`OSE_PORT_CLOCK_HIGH] || reset),
      .running(running), .cycles(cycles)
  );

  osecpu_standalone standalone (
      .clk(clk), .reset(reset), .set_flash(written[`OSE_PORT_FLASH]),
      .set_console(written[`OSE_PORT_CONSOLE]), .set_lamp(written[`OSE_PORT_LAMP]),
      .value(port_write_value[2:0]), .flash_select(flash_select), .flash_clock(flash_clock),
      .flash_out(flash_out), .flash_in(flash_in), .flash_byte(flash_byte), .empty(empty),
      .console_recalls(console_recalls), .console_has_byte(console_has_byte), .trapped(trapped)
  );

  osecpu_bus bus (
      .clk(clk), .reset(reset), .bus_access(bus_access),
      .bus_address(bus_address), .bus_lanes(data_lanes), .bus_stores(bus_stores),
      .bus_value(write_value), .bus_posts(bus_posts), .bus_commits(bus_commits),
      .bus_ready(bus_ready), .bus_fails(bus_fails), .bus_timed_out(bus_timed_out),
      .address(address), .lanes(wb_sel_o), .writes(wb_we_o), .data(wb_dat_o),
      .read_address(read_address), .read_value(own_data), .read_fails(own_unreadable),
      .written(own_written), .was_read(own_was_read), .wb_cycle(wb_cyc_o), .wb_data(wb_dat_i),
      .wb_ack(wb_ack_i), .wb_err(wb_err_i)
  );

  osecpu_restart restarts (
      .clk(clk), .power_on(power_on), .reset(reset), .program_starts(written[`OSE_PORT_CLOCK_LOW]),
      .write(written[`OSE_PORT_RESTART]), .value(port_write_value[3:0]), .reason(restart_reason),
      .trapped(trapped), .watchdog_bites(watchdog_bites), .restarting(restarting),
      .floating(lets_go)
  );

  // A host may take its time over a program that has ended, so the watchdog then stands still.
  osecpu_devices #(.CLOCK_KHZ(CLOCK_KHZ), .WITHOUT(WITHOUT)) devices (
      .clk(clk), .reset(reset), .floating(lets_go), .program_starts(written[`OSE_PORT_CLOCK_LOW]),
      .next_address(tag_read_address[5:0]), .read_address(read_address), .read(own_data),
      .absent(own_absent), .unreadable(own_unreadable), .written(own_written),
      .was_read(own_was_read), .address(address[5:0]), .lanes(wb_sel_o), .value(wb_dat_o),
      .console_interrupt(console_has_byte), .wishbone_interrupt(wb_irq_i), .wakes(wakes),
      .interrupt(interrupt), .interrupt_source(interrupt_source), .interrupt_taken(interrupt_taken),
      .watchdog_runs(running || to_terminal), .watchdog_bites(watchdog_bites), .leds(leds),
      .buttons(buttons), .pmod_in(pmod_in), .pmod_out(pmod_out), .pmod_drives(pmod_drives)
  );

endmodule
