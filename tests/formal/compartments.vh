// SPDX-License-Identifier: MIT
// The hardware's part of the seventh guarantee: code has no authority. What a word of a program can
// reach follows from its operands alone, wherever the word lies.

// A word whose base does not name some descriptor does not reach that object, and gets a pointer to it
// only by loading one. The kernel bank's pointers come only from each other, or are code pointers.
wire loads_secret = is_load && !is_device && cell_tag && cell_value[`OSE_PTR_DESCRIPTOR] == secret;
wire has_effect   = passes || stored;

`PROOF(g7_authority,
       kernel || !ends ||
           (!(has_effect && is_access) || a_is_pointer && is_permitted) &&
           (!gives_secret || secret == 10'd0 || reads_a && a_is_secret || loads_secret) &&
           (!(retired_writes && in_kernel_bank(retired_row)) ||
                is_direct || is_advance && in_kernel_bank(a_row)),
       program_passes && gives_secret && loads_secret && secret != 10'd0)

// The words whose results words.vh leaves open bring in nothing but their operands, `high` and the
// divider's answers. So those are all that the kernel must clear.
wire [31:0] vacated = ~(32'hffffffff << right[4:0]);
wire [31:0] chosen  = {32{word[`OSE_READ_HIGH]}} & high | {32{word[`OSE_READ_QUOTIENT]}} & quotient |
                      {32{word[`OSE_READ_REMAINDER]}} & remainder;
wire [31:0] strayed = is_index ? {a[31:17], address[16:0]} : a + step[31:0];

`PROOF(g7_no_leak,
       !(program_passes && retired_writes) ||
           (!(is_shift && !is_rotation && word[`OSE_SHIFT_LEFT] && word[`OSE_SHIFT_SIGNED]) ||
                gives(INTEGER, shifted | {{31{a[31]}}, 1'b0} & vacated)) &&
           (!(is_compare && condition > `OSE_COND_GEU) || gives(INTEGER, 32'd0)) &&
           (!is_read || gives(INTEGER, chosen)) &&
           (!(is_advance && !gives_pointer) || result == strayed),
       program_passes && is_index && a_is_pointer && !gives_pointer)
