// SPDX-License-Identifier: MIT
// The result, the tag and the traps of each kind of word, in either mode.

function gives(input [6:0] tag, input [31:0] value);
  gives = traps_rightly && (faults || {retired_tag, result} == as_read({tag, value}));
endfunction

localparam [6:0] INTEGER = 7'd32, POINTER = 7'd96;

wire [6:0] computed_tag = has_checks && word[`OSE_PROBE] ? INTEGER : {1'b0, width};
wire       is_exact     = gives(computed_tag, exact[31:0]);
wire       is_too_large = ends && !fits && !too_narrow && checks_range;

`PROOF(add, !(ends && is_add) || is_exact, is_add && is_too_large && width == 6'd32)

`PROOF(sub, !(ends && is_sub) || is_exact, is_difference && is_too_large && width == 6'd5)

`PROOF(bitwise, !(ends && is_logic) || is_exact, is_logic && is_too_large)

// No word is both a left shift and a signed one.
`PROOF(shift,
       !(ends && is_shift && !is_rotation) ||
           (word[`OSE_SHIFT_LEFT] && word[`OSE_SHIFT_SIGNED] ? traps_rightly : gives(INTEGER, shifted)),
       passes && is_shift && !is_rotation && shifted == 32'hfffffff0 && a == 32'h80000000)

`PROOF(rotate,
       !(ends && is_rotation) || gives(INTEGER, extends_ones ? rotated | ~field : rotated & field),
       passes && is_rotation && result == 32'hffffff81 && a == 32'h00000181)

`PROOF(multiply,
       !(ends && is_mul) || factors == {a, a, {2{right[31:0]}}} &&
                            gives(computed_tag, product[31:0]),
       is_mul && is_too_large && signed_bit32 == product[31])

// `high` takes each product's upper word, even that of a word that faults, and nothing else.
`PROBE(32, high, core.high)
reg [31:0] due_high;
always @(posedge clk) due_high <= ends && is_mul ? product[63:32] : high;

`PROOF(high_word,
       high == due_high &&
       (!(ends && is_read && word[`OSE_ARGUMENT] == 4'd1) || gives(INTEGER, high)),
       passes && is_read && word[`OSE_ARGUMENT] == 4'd1 && result == 32'd5)

`PROOF(compare,
       !(ends && is_compare && condition <= `OSE_COND_GEU) ||
           gives(INTEGER, !is_true ? 32'd0 : word[`OSE_SET_MASK] ? -32'd1 : 32'd1),
       passes && is_compare && condition == `OSE_COND_LT && is_true && a > b)

`PROOF(constant,
       !(ends && is_constant) ||
           (&word[`OSE_UPPER] ? gives(INTEGER, {word[`OSE_UPPER_BITS], target, 14'd0}) :
                                gives({1'b0, word[`OSE_A]}, right[31:0])),
       passes && is_constant && word[`OSE_A] == 6'd8 && result == -32'd3)

`PROOF(tag_words,
       (!(ends && is_set_tag) || gives({kernel && b[`OSE_TAG_POINTER], b[`OSE_TAG_WIDTH]}, a)) &&
       (!(ends && is_get_tag) || gives(INTEGER, {25'd0, a_tag})) &&
       (!(ends && is_move) || gives(a_tag, a)),
       program_passes && is_set_tag && b[`OSE_TAG_POINTER])

`PROOF(load,
       !(ends && is_load && !is_device) ||
           gives(is_word && cell_tag ? POINTER : INTEGER, loaded),
       passes && is_load && !is_device && log_size == 2'd1 && result[31] && address[1])

// A raw word that may not move its pointer gives an integer, of no promised value.
`PROOF(pointer_words,
       (!(ends && is_advance) ||
            (may_move && !strays ? gives(POINTER, {a[31:17], address[16:0]}) :
                                   gives(INTEGER, result))) &&
       (!(ends && is_direct) || gives(POINTER, {18'd0, goes ? after : target})),
       passes && is_advance && a_is_pointer && !gives_pointer)
