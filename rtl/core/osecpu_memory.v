// SPDX-License-Identifier: MIT
// Loads and stores. A load enters the memory unchecked at the end of X, and a fault discards what
// it read. A store is written at the end of M, and only if osecpu_descriptors allows it.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_memory (
    input  wire                    clk,
    input  wire [`OSE_PTR_ADDRESS] d_index,
    input  wire [2:0]              d_scale,
    input  wire [10:0]             d_offset,

    input  wire                    x_valid,
    input  wire [`OSE_PTR_ADDRESS] x_base,
    input  wire [31:0]             x_b,
    input  wire                    x_loads,
    input  wire                    x_stores,
    input  wire                    x_indexed,
    input  wire                    x_strict,
    input  wire [1:0]              x_size,
    input  wire                    x_signed,
    output wire [`OSE_PTR_ADDRESS] x_address,

    output reg  [`OSE_PTR_ADDRESS] m_last_byte,
    output reg                     m_wrapped,     // the exact address is outside a pointer's field
    output reg                     m_long_step,   // b alone would carry a pointer out of them
    output reg                     m_misaligned,
    output reg  [31:0]             m_b,           // repeated to fill the word, in a narrow store
    output wire [31:0]             m_loaded,      // all of these are zero unless the word is a load
    output wire [7:0]              m_loaded_high, // the other half of the low byte's multiplexer
    output wire [31:8]             m_sign_fill,
    output wire                    m_loaded_pointer,
    output wire                    m_undefined,

    output wire [`OSE_DATA_WORD]   data_address,
    output reg  [3:0]              data_lanes,
    input  wire [31:0]             data_read,
    output wire [`OSE_DATA_WORD]   tag_read_address,
    input  wire                    tag_read
);

  localparam A = `OSE_ADDRESS_BITS;

  wire [A+1:0] scaled_index = {A+2{d_scale[0]}} & {{2{d_index[A-1]}}, d_index} |
                              {A+2{d_scale[1]}} & {d_index[A-1], d_index, 1'b0} |
                              {A+2{d_scale[2]}} & {d_index, 2'b00};
  reg  [A+1:0] x_offset;

  wire [A+2:0] address = {3'd0, x_base} + {x_offset[A+1], x_offset};
  assign x_address = address[`OSE_PTR_ADDRESS];

  wire b_has_ones, b_is_ones, index_too_large;
  wire b_has_ones_uncut      = |x_b[31:A];
  wire b_is_ones_uncut       = &x_b[31:A];
  wire index_too_large_uncut = x_indexed && (x_b[A-1] ? !b_is_ones : b_has_ones);
  osecpu_cut cut_b_has_ones (b_has_ones_uncut, b_has_ones);
  osecpu_cut cut_b_is_ones (b_is_ones_uncut, b_is_ones);
  osecpu_cut cut_index_too_large (index_too_large_uncut, index_too_large);

  wire       is_word = x_size[1], is_half = x_size == 2'd1;
  wire [1:0] within_word = {is_word, is_word || is_half};
  wire [3:0] first_lane  = 4'd1 << address[1:0];
  wire [3:0] last_lane   = is_half ? {address[1], 1'b0, !address[1], 1'b0} : first_lane;

  reg       m_holds_port, m_word, m_byte, m_check_tag;
  reg [3:0] m_low_from, m_sign_from, m_mark_from;
  reg [1:0] m_second_from;

  always @(posedge clk) begin
    x_offset <= (d_scale == 3'd0 ? {A+2{1'b0}} : scaled_index) | {{A-9{d_offset[10]}}, d_offset};

    m_last_byte  <= {address[A-1:2], address[1:0] | within_word};
    m_wrapped    <= |address[A+2:A] || index_too_large;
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

  assign data_address     = m_holds_port ? m_last_byte[`OSE_PTR_WORD] : address[`OSE_PTR_WORD];
  assign tag_read_address = address[`OSE_PTR_WORD];

  // The memory has one port, and the hazards keep a load off it while a store has it.
  `OSE_ASSERT(!(m_holds_port && x_valid && x_loads))

  wire [7:0] lane0 = data_read[7:0], lane1 = data_read[15:8];
  wire [7:0] lane2 = data_read[23:16], lane3 = data_read[31:24];

  wire [7:0] first_byte, second_byte;
  wire [7:0] second_byte_uncut   = {8{m_second_from[0]}} & lane1 | {8{m_second_from[1]}} & lane3;
  wire [7:0] first_byte_uncut    = {8{m_low_from[0]}} & lane0 | {8{m_low_from[1]}} & lane1;
  wire [7:0] m_loaded_high_uncut = {8{m_low_from[2]}} & lane2 | {8{m_low_from[3]}} & lane3;
  osecpu_cut #(8) cut_second_byte (second_byte_uncut, second_byte);
  osecpu_cut #(8) cut_first_byte (first_byte_uncut, first_byte);
  osecpu_cut #(8) cut_m_loaded_high (m_loaded_high_uncut, m_loaded_high);
  assign m_loaded = {{16{m_word}} & data_read[31:16], second_byte, first_byte};

  // A never-written element is a tagged word, or a narrow slot whose top two bits are 10.
  wire [3:0] top_bits  = {lane3[7], lane2[7], lane1[7], lane0[7]};
  wire [3:0] next_bits = {lane3[6], lane2[6], lane1[6], lane0[6]};
  wire       negative  = |(m_sign_from & top_bits);

  wire marked;
  wire marked_uncut = |(m_mark_from & top_bits & ~next_bits);
  osecpu_cut cut_marked (marked_uncut, marked);

  assign m_sign_fill      = {{16{negative}}, {8{negative && m_byte}}};
  assign m_loaded_pointer = m_word && tag_read;
  assign m_undefined      = marked || m_check_tag && tag_read;

endmodule
