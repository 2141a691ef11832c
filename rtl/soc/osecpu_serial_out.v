// SPDX-License-Identifier: MIT
// The transmitter of the programs' UART: 8N1. It is free for the next byte during a stop bit, so
// bytes follow each other without a gap.

`default_nettype none

module osecpu_serial_out (
    input  wire        clk,
    input  wire        reset,
    input  wire [15:0] divider,
    input  wire        waiting,  // there is a byte to come, until it is loaded
    input  wire        load,     // only while free
    input  wire [7:0]  data,
    output wire        free,
    output reg         busy,
    output reg         tx
);

  wire      next_bit;
  reg [9:0] bits;

  assign free = bits == 10'd0;

  always @(posedge clk)
    if (reset) {busy, tx, bits} <= {2'b01, 10'd0};
    else begin
      busy <= waiting || busy && !(next_bit && free);
      if (next_bit) tx <= bits[0] || free;
      if (load) bits <= {1'b1, data, 1'b0};
      else if (next_bit) bits <= bits >> 1;
    end

  osecpu_baud baud (.clk(clk), .runs(busy), .divider(divider), .middle(next_bit));

endmodule
