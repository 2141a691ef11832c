// SPDX-License-Identifier: MIT
// Turns the word in D into the controls of X, and finds the words that a program may not run.
// The controls mean something only together with x_valid.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_decode #(
    parameter TAGS = 1  // 0 leaves out width tags and range checks
) (
    input  wire        clk,
    input  wire        privileged,
    input  wire [31:0] d_word,
    input  wire [7:0]  d_dest_row,
    input  wire        d_adds,
    input  wire        d_slow,
    input  wire        d_subtracts,
    input  wire        d_multiplies,
    input  wire        d_uses_b,
    input  wire        d_indexed,
    input  wire        d_held,
    input  wire        d_overrules,
    input  wire        d_blanked,      // X is to do nothing but give a device's answer

    output wire [2:0]  d_scale,        // one-hot factor of the index: 1, 2, 4; or none
    output wire [10:0] d_offset,

    output reg         x_illegal,
    output reg         x_slowest,
    output reg  [3:0]  x_argument,
    output reg  [15:0] x_misc,         // one-hot

    output reg         x_adds,
    output reg         x_subtracts,
    output reg  [1:0]  x_operation,    // AND, OR, XOR, a
    output reg         x_no_alu,       // another unit makes the result
    output reg         x_multiplies,
    output reg         x_shifts,
    output reg         x_shift_left,
    output reg         x_shift_signed,
    output reg         x_rotates,
    output reg         x_drops,        // it rotates by a constant

    output reg  [5:0]  x_width,        // of the checks
    output reg  [5:0]  x_result_width,
    output reg         x_check_a,
    output reg         x_check_b,
    output reg         x_check_range,
    output reg         x_difference,   // a comparison's subtraction

    output reg         x_branches,
    output reg  [2:0]  x_cond,
    output reg         x_followed,
    output reg         x_points,
    output reg         x_enters,
    output reg         x_jumps,
    output reg         x_leaves,
    output reg         x_switches,
    output reg         x_moves,

    output reg         x_loads,
    output reg         x_stores,
    output reg         x_advances,
    output reg         x_indexed,
    output reg         x_typed,
    output reg         x_strict,       // typed and not quiet
    output reg  [4:0]  x_type,
    output reg  [1:0]  x_size,
    output reg         x_signed
);

  wire [2:0] cond = d_word[`OSE_COND];
  wire [2:0] alu  = d_word[`OSE_ALU];
  wire [3:0] misc = d_word[`OSE_MISC];
  wire [1:0] bank = d_word[`OSE_BANK];
  wire [1:0] form = d_word[`OSE_FORM];
  wire [1:0] used = d_word[`OSE_USE];

  wire is_branch  = d_word[`OSE_BRANCH];
  wire is_direct    = is_branch && cond == `OSE_COND_DIRECT;
  wire is_gate    = is_direct && d_word[`OSE_DIRECT_GATE];
  wire is_odd     = is_branch && cond == `OSE_COND_ODD;
  wire is_integer = !is_branch && !d_word[`OSE_POINTER];
  wire has_imm    = d_word[`OSE_HAS_IMM];
  wire is_const   = is_integer && alu == `OSE_ALU_MISC && has_imm;
  wire is_misc    = is_integer && alu == `OSE_ALU_MISC && !has_imm;
  wire is_set     = is_misc && misc == `OSE_MISC_SET;
  wire is_shift   = is_integer && alu == `OSE_ALU_SHIFT;
  wire is_alu     = is_integer && alu != `OSE_ALU_MISC && alu != `OSE_ALU_SHIFT;
  wire has_width  = is_alu && !has_imm;
  wire is_pointer = !is_branch && d_word[`OSE_POINTER];
  wire is_ptr_reg = is_pointer && form == `OSE_FORM_REGISTER;
  wire is_load    = is_pointer && form == `OSE_FORM_LOAD || is_ptr_reg && used == `OSE_USE_LOAD;
  wire is_store   = is_pointer && form == `OSE_FORM_STORE;
  wire is_move    = is_ptr_reg && used == `OSE_USE_MOVE;
  wire is_jump    = is_move && d_word[`OSE_MOVE_JUMPS];
  wire is_advance = is_pointer && !is_load && !is_store && !is_move;

  wire unused_b = &d_word[`OSE_B];

  wire [5:0] access = form == `OSE_FORM_REGISTER ? d_word[`OSE_ACCESS] : d_word[`OSE_DEST];
  wire [1:0] size   = access[`OSE_ACCESS_SIZE];
  wire       typed  = ^bank;
  wire       strict = typed && !access[`OSE_ACCESS_QUIET];

  wire [1:0] scale = typed ? d_word[`OSE_ACCESS_SIZE] : d_word[`OSE_ACCESS_SCALE];
  wire [7:0] typed_offset = d_word[`OSE_TYPED_OFFSET];
  assign d_scale  = {3{d_indexed}} & {scale[1], scale == 2'd1, scale == 2'd0};
  assign d_offset = form == `OSE_FORM_REGISTER ? 11'd0 :
                    typed ? {{3{typed_offset[7]}}, typed_offset} : d_word[`OSE_RAW_OFFSET];

  wire [5:0] width = has_width ? {d_word[`OSE_WIDTH] == 5'd0, d_word[`OSE_WIDTH]} : 6'd32;
  wire checks_tags = has_width ? d_word[`OSE_CHECK_TAGS] :
                     is_alu || is_shift || is_set || is_branch && !is_direct;

  // Of the kernel bank a program may name only the base registers, and never move one.
  wire [`OSE_IMM] target = d_word[`OSE_IMM];
  wire reads_kernel  = is_pointer && bank == `OSE_BANK_KERNEL;
  wire writes_kernel = d_dest_row[7:6] == `OSE_BANK_KERNEL;
  wire reads_base    = (d_word[`OSE_A] & `OSE_FIRST_BASE) == `OSE_FIRST_BASE;
  wire writes_base   = (d_dest_row[5:0] & `OSE_FIRST_BASE) == `OSE_FIRST_BASE;
  wire is_switch     = is_jump && d_word[`OSE_MOVE_SWITCHES];
  wire needs_privilege = is_misc && misc[3] || is_switch ||
                         reads_kernel && (is_move || !reads_base) ||
                         writes_kernel && !is_store && (!is_branch || is_direct) &&
                             (is_move || !writes_base);
  wire malformed = is_direct && !d_word[`OSE_B_IS_IMM] ||
                   is_gate && (d_word[`OSE_FOLLOW] ||
                               target / `OSE_GATES != `OSE_FIRST_GATE / `OSE_GATES) ||
                   is_advance && typed && access[`OSE_ACCESS_TYPE] == `OSE_TYPE_CODE;

  // These pass a through the ALU, to the register file or to a unit in M.
  wire passes_a = misc[0] || misc == `OSE_MISC_SET_TAG;

  always @(posedge clk) begin
    x_illegal  <= malformed || needs_privilege && !privileged || d_held;
    x_slowest  <= d_multiplies || is_load && access[`OSE_ACCESS_SIGNED] && !size[1] ||
                  is_misc && !passes_a && (!is_set || d_word[`OSE_SET_MASK]);
    x_argument <= d_word[`OSE_ARGUMENT];
    x_misc     <= {15'd0, is_misc} << misc;

    x_adds         <= d_adds;
    x_subtracts    <= d_subtracts;
    x_operation    <= is_const || is_branch ? 2'd1 : is_integer ? alu[1:0] : 2'd3;
    x_no_alu       <= d_slow && !is_advance && !(is_misc && passes_a);
    x_multiplies   <= d_multiplies;
    x_shifts       <= is_shift;
    x_shift_left   <= d_word[`OSE_SHIFT_LEFT];
    x_shift_signed <= d_word[`OSE_SHIFT_SIGNED];
    x_rotates      <= d_word[`OSE_SHIFT_ROTATES];
    x_drops        <= d_word[`OSE_SHIFT_ROTATES] && has_imm;

    x_width        <= is_odd ? 6'd1 : width;
    x_result_width <= is_const && !(&d_word[`OSE_UPPER]) ? d_word[`OSE_A] :
                      d_word[`OSE_PROBE] ? 6'd32 : width;
    x_check_a      <= TAGS != 0 && checks_tags;
    x_check_b      <= TAGS != 0 && d_uses_b &&
                      (checks_tags || is_load || is_advance || is_store && strict);
    x_check_range  <= TAGS != 0 &&
                      (has_width ? d_word[`OSE_CHECK_RANGE] : is_alu && alu != `OSE_ALU_SUB);
    x_difference   <= d_subtracts && d_word[`OSE_PROBE];

    x_branches <= is_branch && !is_direct;
    x_cond     <= is_branch ? cond : d_word[`OSE_SET_COND];
    x_followed <= is_branch && (d_word[`OSE_FOLLOW] ^ d_overrules);
    x_points   <= is_direct;
    x_enters   <= is_gate;
    x_jumps    <= is_jump;
    x_leaves   <= is_jump && d_word[`OSE_MOVE_LEAVES];
    x_switches <= is_switch;
    x_moves    <= is_move;

    x_loads    <= is_load;
    x_stores   <= is_store;
    x_advances <= is_advance;
    x_indexed  <= d_indexed;
    x_typed    <= typed;
    x_strict   <= strict;
    x_type     <= is_move ? `OSE_TYPE_CODE : typed ? access[`OSE_ACCESS_TYPE] : `OSE_TYPE_RAW;
    x_size     <= is_jump ? 2'd0 : is_pointer ? size : 2'd2;
    x_signed   <= access[`OSE_ACCESS_SIGNED];

    if (d_blanked) begin
      {x_illegal, x_check_a, x_check_b, x_check_range, x_multiplies, x_shifts} <= 6'd0;
      {x_points, x_jumps, x_moves, x_loads, x_stores, x_advances}              <= 6'd0;
      {x_misc, x_no_alu, x_result_width} <= {16'd0, 1'b1, 6'd32};
    end
  end

endmodule
