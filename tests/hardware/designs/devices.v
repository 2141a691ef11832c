// SPDX-License-Identifier: MIT
// Plays a script to osecpu_devices, with the timing of osecpu_bus, for test_modules.py. Each line is
// the inputs in hexadecimal, and for how many cycles they last. It prints each value that is read,
// and the outputs whenever they change.

`default_nettype none

module devices #(
    parameter WITHOUT = 0
);

  reg [31:0] cycle = 0, cycles, next_value, value, late_value;
  reg [19:0] outside;
  reg [5:0]  next_address, read_address, address;
  reg [3:0]  next_lanes, read_lanes, lanes;
  reg [2:0]  loads = 3'd0;
  reg [1:0]  stores = 2'd0, levels;
  reg        clk = 1'b0, load, store, reset, floating, taken;

  wire [31:0] read;
  wire [15:0] pmod_out, pmod_drives;
  wire [7:0]  unused_leds;
  wire [2:0]  source;
  wire        absent, unreadable, wakes, interrupt, bites;

  wire [37:0] outputs = {bites, wakes, interrupt, source, pmod_drives, pmod_out & pmod_drives};
  reg  [37:0] shown;

  integer script;
  initial begin
    script = $fopen("script", "r");
    while ($fscanf(script, "%h %h %h %h %h %h %h %h %h %h %h\n", reset, floating, load, store,
                   next_address, next_lanes, next_value, outside, levels, taken, cycles) == 11)
      repeat (cycles) begin
        #1 clk = 1'b1;
        #1 clk = 1'b0;
      end
    $finish;
  end

  always @(posedge clk) begin
    cycle                                  <= cycle + 1;
    {loads, stores}                        <= {loads[1:0], load, stores[0], store};
    {read_address, read_lanes, late_value} <= {next_address, next_lanes, next_value};
    if (loads[0] || stores[0]) {address, lanes, value} <= {read_address, read_lanes, late_value};
    if (reset) value <= 32'd0;

    if (loads[0]) $display("read %0d %h %b%b", cycle, read, absent, unreadable);
    if (!reset && outputs !== shown) $display("outputs %0d %h", cycle, outputs);
    if (!reset) shown <= outputs;
  end

  osecpu_devices #(.CLOCK_KHZ(6000), .WITHOUT(WITHOUT)) devices (
      .clk(clk), .reset(reset), .floating(floating), .program_starts(1'b0),
      .next_address(next_address), .read_address(read_address), .read(read), .absent(absent),
      .unreadable(unreadable), .written(stores[1]), .was_read(loads[2]), .address(address),
      .lanes(lanes), .value(value), .console_interrupt(levels[0]), .wishbone_interrupt(levels[1]),
      .wakes(wakes), .interrupt(interrupt), .interrupt_source(source), .interrupt_taken(taken),
      .watchdog_runs(1'b1), .watchdog_bites(bites), .leds(unused_leds), .buttons(outside[19:16]),
      .pmod_in(pmod_out & pmod_drives | outside[15:0] & ~pmod_drives), .pmod_out(pmod_out),
      .pmod_drives(pmod_drives)
  );

endmodule
