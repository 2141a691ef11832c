// SPDX-License-Identifier: MIT
// Loads and stores. A load enters the memory unchecked at the end of X, and a fault discards what
// it read. A store is written at the end of M, and only if osecpu_labels allows it.

`default_nettype none

module osecpu_memory (
    input  wire        clk,
    input  wire [16:0] d_index,
    input  wire [2:0]  d_scale,
    input  wire [10:0] d_offset,

    input  wire        x_valid,
    input  wire [16:0] x_base,
    input  wire [31:0] x_b,
    input  wire        x_loads,
    input  wire        x_stores,
    input  wire        x_indexed,
    input  wire        x_strict,
    input  wire [1:0]  x_size,
    input  wire        x_signed,
    output wire [16:0] x_address,

    output reg  [16:0] m_last_byte,
    output reg         m_wrapped,        // the exact address is outside a pointer's 17 bits
    output reg         m_long_step,      // b alone would carry a pointer out of them
    output reg         m_misaligned,
    output reg  [31:0] m_b,              // repeated to fill the word, in a narrow store
    output wire [31:0] m_loaded,         // all of these are zero unless the word is a load
    output wire [7:0]  m_loaded_high,    // the other half of the low byte's multiplexer
    output wire [31:8] m_sign_fill,
    output wire        m_loaded_pointer,
    output wire        m_undefined,

    output wire [13:0] data_address,
    output reg  [3:0]  data_lanes,
    input  wire [31:0] data_read,
    output wire [13:0] tag_read_address,
    input  wire        tag_read
);

  wire [18:0] scaled_index = {19{d_scale[0]}} & {{2{d_index[16]}}, d_index} |
                             {19{d_scale[1]}} & {d_index[16], d_index, 1'b0} |
                             {19{d_scale[2]}} & {d_index, 2'b00};
  reg  [18:0] x_offset;

  wire [19:0] address = {3'd0, x_base} + {x_offset[18], x_offset};
  assign x_address = address[16:0];

  wire b_has_ones, b_is_ones, index_too_large;
  osecpu_cut #(2) cut_upper ({|x_b[31:17], &x_b[31:17]}, {b_has_ones, b_is_ones});
  osecpu_cut cut_index (x_indexed && (x_b[16] ? !b_is_ones : b_has_ones), index_too_large);

  wire       is_word = x_size[1], is_half = x_size == 2'd1;
  wire [1:0] within_word = {is_word, is_word || is_half};
  wire [3:0] first_lane  = 4'd1 << address[1:0];
  wire [3:0] last_lane   = is_half ? {address[1], 1'b0, !address[1], 1'b0} : first_lane;

  reg       m_holds_port, m_word, m_byte, m_check_tag;
  reg [3:0] m_low_from, m_sign_from, m_mark_from;
  reg [1:0] m_second_from;

  always @(posedge clk) begin
    x_offset <= (d_scale == 3'd0 ? 19'd0 : scaled_index) | {{8{d_offset[10]}}, d_offset};

    m_last_byte  <= {address[16:2], address[1:0] | within_word};
    m_wrapped    <= |address[19:17] || index_too_large;
    m_long_step  <= b_has_ones && !b_is_ones;
    m_misaligned <= |(address[1:0] & within_word);

    m_holds_port <= x_valid && x_stores;
    m_b          <= is_word ? x_b : is_half ? {2{x_b[15:0]}} : {4{x_b[7:0]}};
    data_lanes   <= {4{is_word}} | first_lane | last_lane;
    m_byte       <= !within_word[0];

    {m_low_from, m_second_from, m_word, m_sign_from, m_mark_from, m_check_tag} <= 16'd0;
    if (x_loads) begin
      m_low_from    <= first_lane;
      m_second_from <= {2{within_word[0]}} & {address[1], !address[1]};
      m_word        <= is_word;
      m_sign_from   <= {4{x_signed && !is_word}} & last_lane;
      m_mark_from   <= {4{x_strict && !is_word}} & last_lane;
      m_check_tag   <= x_strict && is_word;
    end
  end

  assign data_address     = m_holds_port ? m_last_byte[15:2] : address[15:2];
  assign tag_read_address = address[15:2];

  wire [7:0] lane0 = data_read[7:0], lane1 = data_read[15:8];
  wire [7:0] lane2 = data_read[23:16], lane3 = data_read[31:24];

  assign m_loaded[31:16] = {16{m_word}} & data_read[31:16];
  osecpu_cut #(24) cut_lanes (
      {{8{m_second_from[0]}} & lane1 | {8{m_second_from[1]}} & lane3,
       {8{m_low_from[0]}} & lane0 | {8{m_low_from[1]}} & lane1,
       {8{m_low_from[2]}} & lane2 | {8{m_low_from[3]}} & lane3}, {m_loaded[15:0], m_loaded_high});

  // A never-written element is a tagged word, or a narrow slot whose top two bits are 10.
  wire [3:0] top_bits  = {lane3[7], lane2[7], lane1[7], lane0[7]};
  wire [3:0] next_bits = {lane3[6], lane2[6], lane1[6], lane0[6]};
  wire       negative  = |(m_sign_from & top_bits);

  assign m_sign_fill      = {{16{negative}}, {8{negative && m_byte}}};
  assign m_loaded_pointer = m_word && tag_read;
  assign m_undefined      = |(m_mark_from & top_bits & ~next_bits) || m_check_tag && tag_read;

endmodule
