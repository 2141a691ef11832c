// SPDX-License-Identifier: MIT
// Runs a program on an event-driven simulator, where nothing has a value at power-on.
//
//   +program=FILE  the output of osecpu-as --format hex
//   +pins          sends it through the UART, which takes longer than in whole bytes
//   +waves=FILE    records every signal, while the program runs
//
// It prints what the board does. It ends in $finish after "[exit 0]", and in $stop after any other
// ending, or if an unknown value reaches an output.

`timescale 1ns / 1ps
`default_nettype none

module osecpu_testbench #(
    parameter TAGS      = 1,
    parameter WITHOUT   = 0,
    parameter CLOCK_KHZ = 48000
);

  localparam BAUD = CLOCK_KHZ * 1000 / 8;
  localparam real CYCLE_NS = 1e6 / CLOCK_KHZ;
  localparam STDERR = 32'h8000_0002, IDLE_POLLS = 50;

  reg       clk = 1'b0, power_on = 1'b1, uses_pins = 1'b0, sends = 1'b0, is_resetting = 1'b1;
  reg [7:0] sent = 8'd0;

  wire [15:0] pmod_out, pmod_drives;
  wire [7:0]  whole_byte, pin_byte, leds;
  wire        rx, tx, whole_valid, pin_valid, uart_busy, starved, trapped, retired, starts;
  wire        running;

  /* verilator lint_off PINCONNECTEMPTY */
  osecpu_harness #(.TAGS(TAGS), .WITHOUT(WITHOUT), .CLOCK_KHZ(CLOCK_KHZ), .BAUD(BAUD)) harness (
      .clk(clk), .power_on(power_on), .uses_pins(uses_pins), .rx(rx), .tx(tx),
      .byte_in_valid(sends), .byte_in(sent), .tx_valid(whole_valid), .tx_byte(whole_byte),
      .changed(), .running(running), .program_starts(starts),
      .flash_select(), .flash_clock(), .flash_out(), .flash_in(1'b1),
      .trapped(trapped), .leds(leds), .buttons(4'd0), .pmod_in(pmod_out & pmod_drives),
      .pmod_out(pmod_out), .pmod_drives(pmod_drives),
      .bus_cycle(), .bus_writes(), .bus_address(), .bus_lanes(), .bus_written(), .uses_bus(1'b0),
      .bus_read(32'd0), .bus_ack(1'b0), .bus_err(1'b0), .bus_interrupt(1'b0),
      .starved(starved), .retired(retired),
      .retired_writes(), .retired_pc(), .retired_row(), .retired_tag(), .retired_value()
  );

  osecpu_uart #(.CLOCK_KHZ(CLOCK_KHZ), .BAUD(BAUD)) host (
      .clk(clk), .power_on(power_on), .rx(tx), .tx(rx), .rx_valid(pin_valid), .rx_byte(pin_byte),
      .tx_valid(sends && uses_pins), .tx_byte(sent), .to_terminal(1'b0), .tx_busy(uart_busy),
      .terminal_valid(), .terminal_byte()
  );
  /* verilator lint_on PINCONNECTEMPTY */

  initial forever #(CYCLE_NS / 2) clk = !clk;

  task fail(input [8*64-1:0] cause);
    begin
      $fdisplay(STDERR, "error: %0s, in cycle %0d", cause, $rtoi($realtime / CYCLE_NS));
      $stop(0);
    end
  endtask

  wire [8:0] queued = harness.system.receiver.head - harness.system.receiver.tail;

  // The reset sequence needs no room in the queue, which is not read while the flash is tried.
  task send(input [7:0] value);
    begin
      while (uses_pins ? uart_busy : queued >= 9'd256 && !is_resetting) @(negedge clk);
      {sends, sent} = {1'b1, value};
      if (value < 8'hfe) is_resetting = 1'b0;
      @(negedge clk) sends = 1'b0;
      repeat (3) @(negedge clk);
    end
  endtask

  wire       has_byte = uses_pins ? pin_valid : whole_valid;
  wire [7:0] received = uses_pins ? pin_byte : whole_byte;

  reg [8*9-1:0] tail;
  reg           has_started;
  integer       count, loader_bytes, idle_polls;

  initial {tail, has_started, count, loader_bytes, idle_polls} = 0;

  always @(posedge clk)
    if (!power_on) begin
      if (^{tx, has_byte, has_byte ? received : 8'd0, retired, trapped, leds, pmod_drives} === 1'bx)
        fail("an output of the core is unknown");
      if (has_byte || sends || uart_busy) idle_polls <= 0;
      else if (starved) idle_polls <= idle_polls + 1;
      if (has_byte) count <= count + 1;
      if (starts) has_started <= 1'b1;
      if (whole_valid && !has_started) loader_bytes <= loader_bytes + 1;
      if (has_byte && has_started && count >= loader_bytes && received != 8'h0d) begin
        $write("%c", received);
        $fflush;
        tail <= {tail[8*8-1:0], received};
      end
    end

  reg [8*4096-1:0] path, waves;
  reg [31:0]       word;
  integer          file, i;

  initial
    if ($value$plusargs("waves=%s", waves)) begin
      wait (has_started) $dumpfile(waves);
      $dumpvars(0, harness);
      wait (!running) $dumpoff;
    end

  initial begin
    uses_pins = $test$plusargs("pins");
    file = 0;
    if ($value$plusargs("program=%s", path)) file = $fopen(path, "r");
    if (file == 0) fail("give a file to read, as +program=FILE");
    repeat (16) @(negedge clk);
    power_on = 1'b0;
    while ($fscanf(file, "%h", word) == 1) for (i = 0; i < 32; i = i + 8) send(word[i+:8]);
    @(negedge clk) wait (idle_polls > IDLE_POLLS);
    if (tail == "[exit 0]\n") $finish(0);
    else if (!has_started) fail("the program did not start; assemble it again");
    else $stop(0);
  end

endmodule
