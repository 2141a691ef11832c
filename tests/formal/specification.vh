// SPDX-License-Identifier: MIT
// docs/internals/native-encoding.md as logic: what one word must do, given the inputs in record.vh.
// It has no pipeline, and its sums are wide enough to be exact.

// Which word it is

wire [2:0] operation = word[`OSE_ALU];
wire [3:0] misc      = word[`OSE_MISC];

wire is_control = word[`OSE_BRANCH];
wire is_direct    = is_control && word[`OSE_COND] == `OSE_COND_DIRECT;
wire is_gate    = is_direct && word[`OSE_DIRECT_GATE];
wire is_branch  = is_control && !is_direct;

wire is_integer  = !is_control && !word[`OSE_POINTER];
wire is_add      = is_integer && (operation == `OSE_ALU_ADD ||
                                  operation == `OSE_ALU_SUB && word[`OSE_HAS_IMM]);
wire is_sub      = is_integer && operation == `OSE_ALU_SUB && !word[`OSE_HAS_IMM];
wire is_mul      = is_integer && operation == `OSE_ALU_MUL;
wire is_shift    = is_integer && operation == `OSE_ALU_SHIFT;
wire is_rotation = is_shift && word[`OSE_SHIFT_ROTATES];
wire is_logic    = is_integer && operation >= `OSE_ALU_AND && operation <= `OSE_ALU_XOR;
wire is_constant = is_integer && operation == `OSE_ALU_MISC && word[`OSE_HAS_IMM];
wire is_misc     = is_integer && operation == `OSE_ALU_MISC && !word[`OSE_HAS_IMM];

wire is_compare   = is_misc && misc == `OSE_MISC_SET;
wire is_divide    = is_misc && misc == `OSE_MISC_DIVIDE;
wire is_read      = is_misc && misc == `OSE_MISC_READ;
wire is_get_tag   = is_misc && misc == `OSE_MISC_GET_TAG;
wire is_set_tag   = is_misc && misc == `OSE_MISC_SET_TAG;
wire is_set_descriptor = is_misc && misc == `OSE_MISC_SET_DESCRIPTOR;
wire is_set_code  = is_misc && misc == `OSE_MISC_SET_CODE;
wire is_get_fault = is_misc && misc == `OSE_MISC_GET_FAULT;
wire is_out       = is_misc && misc == `OSE_MISC_OUT;

wire is_based   = !is_control && word[`OSE_POINTER];
wire has_b      = word[`OSE_FORM] == `OSE_FORM_REGISTER;
wire is_store   = is_based && word[`OSE_FORM] == `OSE_FORM_STORE;
wire is_load    = is_based && (has_b ? word[`OSE_USE] == `OSE_USE_LOAD :
                                       word[`OSE_FORM] == `OSE_FORM_LOAD);
wire is_index   = is_based && has_b && word[`OSE_USE] == `OSE_USE_INDEX;
wire is_advance = is_index || is_based && (has_b ? word[`OSE_USE] == `OSE_USE_ADVANCE :
                                                   word[`OSE_FORM] == `OSE_FORM_ADVANCE);
wire is_copy    = is_based && has_b && word[`OSE_USE] == `OSE_USE_MOVE;
wire is_move    = is_copy && !word[`OSE_MOVE_JUMPS];
wire is_jump    = is_copy && word[`OSE_MOVE_JUMPS];
wire is_switch  = is_jump && word[`OSE_MOVE_SWITCHES];
wire is_access  = is_load || is_store;

// Its registers

function [7:0] row(input [1:0] bank, input [5:0] number);
  row = {kernel ? ~bank : bank, number};
endfunction

wire names_three = is_integer && !word[`OSE_HAS_IMM] || is_based && has_b;
wire reads_a     = !is_direct && !is_constant;
wire reads_b     = names_three || is_store || is_branch && !word[`OSE_B_IS_IMM];
wire writes      = is_direct ? word[`OSE_DIRECT_WRITES] :
                   !(is_branch || is_store || is_jump || is_misc && misc[0]);

wire [7:0] a_row    = row(is_based ? word[`OSE_BANK] : `OSE_BANK_R, word[`OSE_A]);
wire [7:0] b_row    = row(`OSE_BANK_R, word[`OSE_B]);
wire [7:0] dest_row = row(is_direct    ? word[`OSE_DIRECT_BANK] :
                          is_copy    ? word[`OSE_MOVE_BANK] :
                          is_advance ? word[`OSE_BANK] : `OSE_BANK_R,
                          names_three ? word[`OSE_DEST] : word[`OSE_B]);

function in_kernel_bank(input [7:0] of);
  in_kernel_bank = of >= {`OSE_BANK_KERNEL, 6'd0};
endfunction

function off_limits(input [7:0] of);
  off_limits = in_kernel_bank(of) && (is_copy || of < {`OSE_BANK_KERNEL, `OSE_FIRST_BASE});
endfunction

// Integers

function signed [35:0] signed_bits(input [31:0] bits, input [5:0] count);
  signed_bits = $signed({4'd0, bits} << 6'd36 - count) >>> 6'd36 - count;
endfunction

wire [13:0] target = word[`OSE_IMM];

wire signed [35:0] left  = signed_bits(a, 32);
wire signed [35:0] right = reads_b   ? signed_bits(b, 32) :
                           is_branch ? signed_bits({26'd0, word[`OSE_B]}, 6) :
                                       signed_bits(word, 14);

wire signed [35:0] exact = is_add                    ? left + right :
                           is_sub                    ? left - right :
                           operation == `OSE_ALU_AND ? left & right :
                           operation == `OSE_ALU_OR  ? left | right : left ^ right;

wire [31:0] arithmetic_shift = $signed(a) >>> right[4:0];
wire [31:0] shifted = word[`OSE_SHIFT_LEFT]   ? a << right[4:0] :
                      word[`OSE_SHIFT_SIGNED] ? arithmetic_shift : a >> right[4:0];

wire [31:0] rotated = word[`OSE_SHIFT_LEFT] ? a << right[4:0] | a >> -right[4:0] :
                                              a >> right[4:0] | a << -right[4:0];
wire [31:0] field   = 32'hffffffff >> (reads_b ? 5'd0 : word[`OSE_SHIFT_DROPPED]);
wire        extends_ones = word[`OSE_SHIFT_SIGNED] && (word[`OSE_SHIFT_OF_BYTE] ? a[7] : a[15]);

wire [2:0] condition = is_branch ? word[`OSE_COND] : word[`OSE_SET_COND];
reg        is_true;
always @* case (condition)
  `OSE_COND_EQ:  is_true = left == right;
  `OSE_COND_NE:  is_true = left != right;
  `OSE_COND_LT:  is_true = left < right;
  `OSE_COND_GE:  is_true = left >= right;
  `OSE_COND_LTU: is_true = a < right[31:0];
  `OSE_COND_GEU: is_true = a >= right[31:0];
  default:       is_true = a[0] != right[0];
endcase

// Long multiplication in 16-bit digits. Bit 32 of the signed product takes high_high's lowest bit
// from its factors, since high_high is free here, and a correction for each sign.
wire [63:0] product = {high_high, low_low} + {16'd0, low_high, 16'd0} + {16'd0, high_low, 16'd0};
wire        signed_bit32 = product[32] ^ high_high[0] ^ (a[16] & right[16]) ^
                           (a[31] & right[0]) ^ (right[31] & a[0]);

function [5:0] significant_bits(input [31:0] value);
  integer n;
  begin
    significant_bits = 6'd0;
    for (n = 0; n < 31; n = n + 1) if (value[n] != value[31]) significant_bits = n[5:0] + 6'd1;
  end
endfunction

// tests/hardware/test_formal.py shows that this is true just when the signed product fits 32 bits.
wire product_fits = significant_bits(a) + significant_bits(right[31:0]) <= 6'd32 &&
                    signed_bit32 == product[31];

// Widths

wire       computes   = is_add || is_sub || is_mul || is_logic;
wire       has_checks = computes && reads_b;
wire [5:0] width      = has_checks && word[`OSE_WIDTH] != 5'd0 ? {1'b0, word[`OSE_WIDTH]} : 6'd32;

wire [5:0] a_needs = has_checks ? (word[`OSE_CHECK_TAGS] ? width : 6'd0) :
                     is_branch && condition == `OSE_COND_ODD ? 6'd1 :
                     computes || is_shift || is_compare || is_branch ? 6'd32 : 6'd0;

wire       is_typed = word[`OSE_BANK] == `OSE_BANK_P || word[`OSE_BANK] == `OSE_BANK_EXTRA;
wire [5:0] access   = has_b ? word[`OSE_ACCESS] : word[`OSE_DEST];
wire       is_loud  = is_typed && !access[`OSE_ACCESS_QUIET];
wire [5:0] b_needs  = is_load || is_advance || is_store && is_loud ? 6'd32 : a_needs;

wire too_narrow = TAGS != 0 && (a_tag[`OSE_TAG_WIDTH] < a_needs ||
                                reads_b && b_tag[`OSE_TAG_WIDTH] < b_needs);

wire signed [35:0] half_range = 36'sd1 << width - 6'd1;
wire checks_range = has_checks ? word[`OSE_CHECK_RANGE] : computes && operation != `OSE_ALU_SUB;
wire fits         = is_mul ? product_fits : exact >= -half_range && exact < half_range;
wire overflows    = TAGS != 0 && checks_range && !fits;

// Pointers

wire [4:0]  descriptor_generation = descriptor[43:39];
wire [6:0]  attributes       = descriptor[38:32];
wire [31:0] bounds           = descriptor[31:0];

wire signed [35:0] base  = 36'h20000 - {19'd0, bounds[`OSE_DESCRIPTOR_MINUS_BASE], 2'd0};
wire signed [35:0] limit = 36'h20000 - {19'd0, bounds[`OSE_DESCRIPTOR_MINUS_END]};

function [1:0] at_most_2(input [1:0] log);
  at_most_2 = log == 2'd3 ? 2'd2 : log;
endfunction

wire [1:0] log_size  = at_most_2(access[`OSE_ACCESS_SIZE]);
wire [1:0] log_scale = is_typed ? log_size : at_most_2(access[`OSE_ACCESS_SCALE]);
wire       is_word   = log_size == 2'd2;
wire       is_scaled = is_index || is_load && has_b;

wire signed [35:0] size    = 36'sd1 << log_size;
wire signed [35:0] step    = is_scaled  ? right <<< log_scale :
                             has_b      ? right :
                             is_typed   ? signed_bits(word, 8) :
                             is_advance ? signed_bits(word, 14) : signed_bits(word, 11);
wire signed [35:0] address = $signed({19'd0, a[`OSE_PTR_ADDRESS]}) + step;

wire strays = address < 0 || address >= 36'sh20000 ||
              is_scaled && (right < -36'sh10000 || right >= 36'sh10000);

wire [4:0] named_type = is_jump ? `OSE_TYPE_CODE :
                        is_typed ? access[`OSE_ACCESS_TYPE] : `OSE_TYPE_RAW;

wire a_is_pointer = a_tag[`OSE_TAG_POINTER];
wire b_is_pointer = b_tag[`OSE_TAG_POINTER];
wire is_alive     = a[`OSE_PTR_GENERATION] == descriptor_generation;
wire type_agrees  = attributes[`OSE_DESCRIPTOR_TYPE] == named_type;
wire is_inside    = address >= base && address + size <= limit;
wire is_aligned   = (address & size - 1) == 0;
wire may_move     = a_is_pointer && (type_agrees || !is_alive);

wire is_permitted = a_is_pointer && is_alive && type_agrees && is_inside && is_aligned &&
                    !(is_store && attributes[`OSE_DESCRIPTOR_READ_ONLY]);
wire is_device    = is_access && &a[`OSE_PTR_GENERATION];
wire is_posted    = is_device && is_store && a[`OSE_PTR_QUARTER] == 2'd0;

wire extends_sign = access[`OSE_ACCESS_SIGNED];

function [31:0] loaded_from(input [31:0] whole);
  reg [31:0] part;
  begin
    part        = whole >> {address[1:0], 3'd0};
    loaded_from = is_word          ? part :
                  log_size == 2'd1 ? {{16{extends_sign && part[15]}}, part[15:0]} :
                                     {{24{extends_sign && part[7]}}, part[7:0]};
  end
endfunction

wire [31:0] loaded = loaded_from(cell_value);

// No element of a narrow slot has 10 as its top bits, so those two are the mark.
wire [1:0] top_bits     = log_size == 2'd1 ? loaded[15:14] : loaded[7:6];
wire       is_unwritten = is_word ? cell_tag : top_bits == 2'b10;

wire [3:0] lanes = (is_word ? 4'b1111 : log_size == 2'd1 ? 4'b0011 : 4'b0001) << address[1:0];

// Violations, as one bit for each trap. A word with several may report any of them, but
// learns nothing of an element that it may not load.

wire is_gate_address = target >= `OSE_FIRST_GATE && target < `OSE_FIRST_GATE + `OSE_GATES;
wire is_malformed = is_direct && !word[`OSE_B_IS_IMM] ||
                    is_gate && (word[`OSE_FOLLOW] || !is_gate_address) ||
                    is_advance && named_type == `OSE_TYPE_CODE;
wire needs_privilege = is_misc && misc >= 4'd8 || is_switch || is_based && off_limits(a_row) ||
                       (is_direct || is_copy || is_advance) && off_limits(dest_row);
wire is_difference = is_sub && word[`OSE_PROBE];
wire must_stay     = is_advance && (is_typed || a_is_pointer && &a[`OSE_PTR_GENERATION]);
wire is_outside    = is_access && (strays || !is_inside) || must_stay && strays;

reg [31:0] violations;
always @* begin
  violations = 32'd0;
  violations[`OSE_TRAP_ILLEGAL_WORD] = is_malformed || needs_privilege && !kernel;
  violations[`OSE_TRAP_BAD_BITS] = too_narrow || overflows && is_difference ||
                                   is_load && is_loud && is_unwritten && !is_device &&
                                   is_permitted && !strays;
  violations[`OSE_TRAP_BITS_RANGE_OVER] = overflows && !is_difference;
  violations[`OSE_TRAP_TYP_MISMATCH] = is_access && !(a_is_pointer && type_agrees) ||
                                       is_jump && !(a_is_pointer && type_agrees && is_alive) ||
                                       must_stay && !may_move && (is_typed || strays);
  violations[`OSE_TRAP_DEAD_PTR] = is_access && !is_alive;
  violations[`OSE_TRAP_PTR_RANGE_OVER] = is_outside && !attributes[`OSE_DESCRIPTOR_STACK];
  violations[`OSE_TRAP_STACK_ALLOC_ERROR] = is_outside && attributes[`OSE_DESCRIPTOR_STACK];
  violations[`OSE_TRAP_BAD_ACCESS] = is_access && !is_aligned ||
                                     is_store && attributes[`OSE_DESCRIPTOR_READ_ONLY];
end

// Faults that are no violations. An `out` counts as a division here.

wire is_held     = is_interrupted ||
                   !kernel && (file ? (is_divide || is_out) && !control[`OSE_CONTROL_DIVIDER] :
                                      is_recalled || control[`OSE_CONTROL_RECALL]);
wire is_reported = is_store && !is_device && b_is_pointer && !kernel && file &&
                   control[`OSE_CONTROL_SWEEPING];

wire [13:0] handler_vector = `OSE_FIRST_HANDLER + {9'd0, any_source, 2'd0};

// The next word, if this one has no violation

wire [13:0] after     = pc + 14'd1;
wire        goes      = is_direct ? word[`OSE_FOLLOW] || is_gate : is_branch && is_true;
wire [13:0] gate      = file ? target + (`OSE_FIRST_HANDLER_GATE - `OSE_FIRST_GATE) : target;
wire [13:0] successor = is_set_code ? {12'd0, `OSE_VECTOR_WRITTEN} :
                        is_jump ? a[13:0] : is_gate ? gate : goes ? target : after;
wire        successor_is_kernel = is_gate || kernel && !(is_jump && word[`OSE_MOVE_LEAVES]);
