// SPDX-License-Identifier: MIT
// Pulse-width modulation. One counter runs from the period down to 1 for all channels. A channel
// rises once the count is down to its duty, and falls only when the period ends, so a new duty
// never splits a pulse. With no pin chosen, it rests at the start of a period.

`default_nettype none
`include "osecpu_devices.vh"

module osecpu_pwm (
    input  wire        clk,
    input  wire        reset,

    input  wire        write,
    input  wire [2:0]  word,
    input  wire [3:0]  lanes,
    input  wire [31:0] value,
    output wire [7:0]  divider,
    output wire [`OSE_PWM_BITS-1:0] period,
    output wire [`OSE_PWM_BITS*`OSE_PWM_CHANNELS-1:0] duties,

    output wire [15:0] pins,
    output reg  [`OSE_PWM_CHANNELS-1:0] channels
);

  localparam N = `OSE_PWM_CHANNELS, W = `OSE_PWM_BITS;

  wire [W-1:0] inverted_duty[0:N-1];  // so that a bare carry chain compares it
  wire [W-1:0] left;
  wire         step, unused_more;
  reg          runs, begins;

  wire ends = left[W-1:1] == 0;


  function carries(input [W-1:0] a, input [W-1:0] b);
    carries = |({1'b0, a} + {1'b0, b} >> W);
  endfunction

  integer channel;
  always @(posedge clk) begin
    runs   <= pins != 16'd0;
    begins <= step && ends;
    if (!runs || left == 0) channels <= 0;
    else
      for (channel = 0; channel < N; channel = channel + 1)
        channels[channel] <= !carries(left, inverted_duty[channel]) || channels[channel] && !begins;
  end

  osecpu_prescaler prescaler (.clk(clk), .runs(runs), .divider(divider), .tick(step));

  osecpu_countdown #(W) steps (
      .clk(clk), .counts(runs && !(step && ends)), .holds(!step), .start(period), .count(left),
      .more(unused_more)
  );

  osecpu_setting #(16) chosen_pins (
      .clk(clk), .reset(reset), .write(write && word == `OSE_PWM_PINS), .lanes(lanes),
      .value(value), .setting(pins)
  );

  osecpu_setting #(8) step_length (
      .clk(clk), .reset(reset), .write(write && word == `OSE_PWM_DIVIDER), .lanes(lanes),
      .value(value), .setting(divider)
  );

  osecpu_setting #(W) period_length (
      .clk(clk), .reset(reset), .write(write && word == `OSE_PWM_PERIOD), .lanes(lanes),
      .value(value), .setting(period)
  );

  genvar n;
  generate
    for (n = 0; n < N; n = n + 1) begin : each
      assign duties[W*n +: W] = ~inverted_duty[n];
      osecpu_setting #(.W(W), .AT_RESET({W{1'b1}})) duty (
          .clk(clk), .reset(reset), .write(write && word == `OSE_PWM_DUTY + n), .lanes(lanes),
          .value(~value), .setting(inverted_duty[n])
      );
    end
  endgenerate

endmodule
