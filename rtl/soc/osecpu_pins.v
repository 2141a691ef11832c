// SPDX-License-Identifier: MIT
// Pins that float unless they are driven.

`default_nettype none

module osecpu_pins #(
    parameter COUNT = 8
) (
    inout wire [COUNT-1:0] pins,
    input wire [COUNT-1:0] levels,
    input wire [COUNT-1:0] drives
);

  genvar n;
  generate
    for (n = 0; n < COUNT; n = n + 1) begin : each
      assign pins[n] = drives[n] ? levels[n] : 1'bz;
    end
  endgenerate

endmodule
