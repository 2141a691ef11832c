// SPDX-License-Identifier: MIT
// Loads and stores of devices. A pointer of the last generation is a device's, so X knows of one
// before it has the address. The word is checked in M like any other, but goes to the bus.
//
// A store to a built-in device is posted, and costs nothing more. Any other access passes M twice:
// once for its checks, and again when the bus has answered. Meanwhile the fetch is held at the
// next word, so nothing follows it, and no interrupt can come between the two.
//
//   cycle      1        2          3          4
//   X          word     collects   -          -       `collects` lasts until the bus is ready
//   M          -        checks     answer     -
//   W          -        -          commits    result

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_bus_access (
    input  wire        clk,
    input  wire        diverted,
    input  wire        x_valid,
    input  wire        x_killed,
    input  wire [31:0] x_a,
    input  wire [1:0]  x_byte,      // of the address
    input  wire        x_loads,
    input  wire        x_stores,
    input  wire [1:0]  x_size,
    input  wire        x_signed,

    output wire        x_device,
    output wire        x_splits,    // the word will pass M twice
    output reg         x_collects,  // X holds its second pass,
    output wire        x_answered,  // which now moves on,
    output wire        x_stays,     // or stays
    output reg         m_device,
    output reg         m_posts,
    output reg         m_answers,
    output wire [31:0] m_answer,    // zero in any other word
    output wire [1:0]  m_answer_sign,  // to fill its upper half, and its second byte

    input  wire        m_live,
    input  wire        w_fault,
    input  wire        bus_ready,
    input  wire [31:0] bus_read,
    output wire        bus_commits
);

  // A store's offset is too short to lead from one kind of device to the other.
  wire x_posts  = x_stores && x_a[`OSE_PTR_QUARTER] == 2'd0;
  wire unused_a = &x_a;

  // Three LUTs side by side, since much of D waits for x_splits.
  wire [2:0] splits;
  wire [2:0] splits_uncut = {x_loads || x_stores && !x_posts, x_valid && x_a[31],
                             &x_a[30:`OSE_ADDRESS_BITS + `OSE_DESCRIPTOR_BITS]};
  osecpu_cut #(3) cut_splits (splits_uncut, splits);

  assign x_device   = &x_a[`OSE_PTR_GENERATION];
  assign x_splits   = &splits;
  assign x_answered = x_collects && !diverted && bus_ready;
  assign x_stays    = x_collects && !bus_ready;

  reg [3:0] m_low_from;
  reg [1:0] first_byte, size, m_second_from;
  reg       is_signed, m_word, m_byte_sign, m_half_sign, w_checked;

  wire is_half = size == 2'd1;

  always @(posedge clk) begin
    x_collects <= x_splits && !x_killed || x_stays && !diverted;
    if (!x_collects) {first_byte, size, is_signed} <= {x_byte, x_size, x_signed};

    m_device  <= x_device && (x_loads || x_stores);
    m_posts   <= x_device && x_posts;
    m_answers <= x_collects;
    w_checked <= x_collects && m_live;

    {m_low_from, m_second_from, m_word, m_byte_sign, m_half_sign} <= 9'd0;
    if (x_collects) begin
      m_low_from    <= 4'd1 << first_byte;
      m_second_from <= {2{size != 2'd0}} & {first_byte[1], !first_byte[1]};
      m_word        <= size[1];
      m_byte_sign   <= is_signed && size == 2'd0;
      m_half_sign   <= is_signed && is_half;
    end
  end

  assign bus_commits = w_checked && !w_fault;

  wire [7:0] low = {8{m_low_from[0]}} & bus_read[7:0] | {8{m_low_from[1]}} & bus_read[15:8] |
                   {8{m_low_from[2]}} & bus_read[23:16] | {8{m_low_from[3]}} & bus_read[31:24];
  wire [7:0] second = {8{m_second_from[0]}} & bus_read[15:8] |
                      {8{m_second_from[1]}} & bus_read[31:24];
  wire byte_fill = m_byte_sign && low[7];
  wire half_fill = byte_fill || m_half_sign && second[7];

  assign m_answer      = {{16{m_word}} & bus_read[31:16], second, low};
  assign m_answer_sign = {half_fill, byte_fill};

endmodule
