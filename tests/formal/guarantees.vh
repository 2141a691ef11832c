// SPDX-License-Identifier: MIT
// The first six guarantees of docs/reference/security.md, as claims about each word that ends.

wire program_passes = passes && !kernel;
wire gives_pointer  = passes && retired_writes && retired_tag[`OSE_TAG_POINTER];
wire [31:0] result   = retired_value;

// 1. An access stays inside a live object of the right type.
`PROOF(g1_bounds,
       (!(passes && is_access) || is_permitted) &&
       (!stored || is_store && is_permitted && stored_lanes == lanes &&
                   stored_at == address[15:2] && tagged_at == address[15:2]),
       program_passes && stored && address + size == limit)

// 2. A program gets a pointer only by copying or moving one, or from a link.
wire is_copied = is_move && a_is_pointer && result == a ||
                 is_load && is_word && cell_tag && result == cell_value;
wire is_moved  = is_advance && a_is_pointer && result[31:17] == a[31:17] &&
                 {19'd0, result[`OSE_PTR_ADDRESS]} == address;
wire is_linked = is_direct && result == {18'd0, goes ? after : target};

`PROOF(g2_no_forgery,
       !(program_passes && gives_pointer) || is_copied || is_moved || is_linked,
       program_passes && gives_pointer && is_index && step < 0)

// 3. A pointer of another generation is of no use, and a program can change neither generation.
`PROOF(g3_freed,
       (!(passes && (is_access || is_jump) || stored) || is_alive) &&
       (!(gives_pointer && is_advance) || result[31:17] == a[31:17]) &&
       (!wrote_descriptor || kernel),
       faults && !kernel && is_store && trap == `OSE_TRAP_DEAD_PTR && type_agrees && is_inside)

// 4. Jumps go only by code pointers, which cannot be moved. Code is written only with privilege.
wire is_code = is_alive && attributes[`OSE_DESCRIPTOR_TYPE] == `OSE_TYPE_CODE;

`PROOF(g4_jumps,
       (!(passes && is_jump) || a_is_pointer && is_code) &&
       !(gives_pointer && is_advance && is_code),
       program_passes && is_jump)

`PROOF(g4_code, !wrote_code || passes && kernel && is_set_code, wrote_code)

// Each word is the one that the word before it chose, in the mode that it chose.
`PROBE(14, m_target, core.m_target)
reg [13:0] due_pc;
reg        due_kernel, was_program, had_fault;

always @(posedge clk) begin
  if (!running) {due_kernel, due_pc} <= {1'b1, 12'd0, `OSE_VECTOR_RESET};
  else if (interrupt_taken) {due_kernel, due_pc} <= {1'b1, handler_vector};
  else if (w_fault) {due_kernel, due_pc} <= {1'b1, 12'd0, `OSE_VECTOR_FAULT};
  else if (passes) {due_kernel, due_pc} <= {successor_is_kernel, successor};
  if (!running || ends || answered) {was_program, had_fault} <= {2{running}} & {!kernel, w_fault};
end

`PROOF(g4_flow,
       (!ends || {kernel, pc} == {due_kernel, due_pc} && retired_pc == pc) &&
       (!d_is_first || d_fetched[46:32] == {due_kernel, due_pc}) &&
       (!(x_collects && w_answers) || {privileged, m_target} == {due_kernel, due_pc}),
       passes && kernel && was_program && !had_fault)

`PROOF(g4_gates,
       !(program_passes && successor_is_kernel) || is_gate_address && successor == gate,
       program_passes && is_gate)

// 5. If no register outside the kernel bank and no data word holds a pointer with some descriptor,
// no word of a program changes that. Nor does one use the kernel bank beyond its last four
// registers.
reg [9:0] secret;
always @(posedge clk) secret <= secret;

wire a_is_secret = a_is_pointer && a[`OSE_PTR_DESCRIPTOR] == secret;
wire was_kept    = secret != 10'd0 && !(a_is_secret && !in_kernel_bank(a_row)) &&
                   !(cell_tag && cell_value[`OSE_PTR_DESCRIPTOR] == secret);
wire gives_secret = gives_pointer && result[`OSE_PTR_DESCRIPTOR] == secret;

`PROOF(g5_stack,
       !program_passes || (!(was_kept && gives_secret) || in_kernel_bank(retired_row)) &&
                           !(reads_a && off_limits(a_row)) && !in_kernel_bank(b_row) &&
                           !(retired_writes && off_limits(retired_row)),
       program_passes && was_kept && gives_secret)

// 6. Only a word that passes has an effect, and the fault word says which did not, and in what mode.
// By g4_flow, the word after a fault is the handler's.
`PROBE(32, last_fault, core.fault)
reg [31:0] due_fault;
wire       jumped = is_jump && a_is_pointer && trap == `OSE_TRAP_TYP_MISMATCH;
always @(posedge clk)
  due_fault <= w_fault ? {kernel, jumped, 11'd0, trap, retired_pc} : last_fault;

`PROOF(g6_effects,
       stored == stores && wrote_descriptor == (passes && is_set_descriptor) &&
       wrote_code == (passes && is_set_code) && started_divider == (passes && is_divide) &&
       port_write == (passes && is_out) && (!retired_writes || retired) && !(retired && w_fault) &&
       (!port_write || kernel && port_write_number == word[`OSE_ARGUMENT] &&
                       port_write_value == a) &&
       last_fault == due_fault && (!(x_collects && m_answers) || w_fault || kernel == privileged),
       faults && !kernel && m_valid && m_fetched[31:26] == {4'b0100, `OSE_FORM_STORE})

// A word faults just when it has a violation, and names one that it has; or is held, refused or
// reported.
wire traps_rightly = is_held                ? faults && trap == `OSE_HELD :
                     violations != 32'd0    ? faults && violations[trap] :
                     is_posted && is_absent ? faults && trap == `OSE_TRAP_BUS_ERROR :
                     is_reported            ? faults && trap == `OSE_STORED : passes;

`PROOF(g6_traps,
       !(ends && (is_control || is_based || is_misc)) || traps_rightly,
       faults && !kernel && trap == `OSE_TRAP_STACK_ALLOC_ERROR)
