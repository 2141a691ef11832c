// SPDX-License-Identifier: MIT
// An SPI master: a byte at a time, highest bit first, in any of the four modes. MISO is sampled at
// the end of each bit, at the clock edge that asks for the next. That leaves the way to the slave
// and back a whole bit, not half, which 24 MHz needs.
//
//   half       | 0 | 1 | 2 | 3 |     | 15|
//   mosi       < bit 7 X bit 6 X ...     >
//   phase 0    ____/---\___/---\ ... /---\___
//   phase 1    /---\___/---\___/ ... \_______

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_spi (
    input  wire        clk,
    input  wire        reset,

    input  wire        write,
    input  wire        word,
    input  wire [3:0]  lanes,
    input  wire [31:0] value,
    output wire [8:0]  data,
    output wire [25:0] control,

    output wire [3:0]  rows,
    output wire        sck,
    output wire        mosi,
    input  wire [3:0]  miso  // of each row, straight from the pin
);

  wire        tick;
  reg  [7:0]  bits;
  reg  [3:0]  half;
  reg         busy, active;

  wire starts = write && word == `OSE_SPI_DATA && lanes[0];

  assign rows = control[`OSE_SPI_ROWS];
  assign sck  = active ^ control[`OSE_SPI_POLARITY];
  assign mosi = bits[7];
  assign data = {busy, bits};

  always @(posedge clk)
    if (reset) {busy, active, half, bits} <= 14'd0;
    else if (!busy) begin
      if (starts) {busy, active, bits} <= {1'b1, control[`OSE_SPI_PHASE], value[7:0]};
    end else if (tick) begin
      half   <= half + 4'd1;
      busy   <= half != 4'd15;
      active <= half != 4'd15 && !active;
      if (half[0]) bits <= {bits[6:0], |(miso & rows)};
    end

  osecpu_setting #(.W(26), .KEPT(26'h30f00ff)) settings (
      .clk(clk), .reset(reset), .write(write && word == `OSE_SPI_CONTROL), .lanes(lanes),
      .value(value), .setting(control)
  );

  osecpu_prescaler prescaler (
      .clk(clk), .runs(busy), .divider(control[`OSE_SPI_DIVIDER]), .tick(tick)
  );

endmodule
