// SPDX-License-Identifier: MIT
// What the kernel counts on when it fills a shared descriptor, or reads a constant for a word. That
// the word has had no effect is g6_effects, and that its address is reported is g6_traps.

wire may_be_miss = trap == `OSE_TRAP_DEAD_PTR || trap == `OSE_TRAP_PTR_RANGE_OVER;
wire is_absent_access = is_access && a_is_pointer && !is_alive && !is_held &&
                        !violations[`OSE_TRAP_ILLEGAL_WORD] && !too_narrow;

reg        has_missed;
reg [14:0] missed_name;
always @(posedge clk) begin
  has_missed <= running && (w_fault ? faults && may_be_miss && !was_unread : has_missed && fault_unread);
  if (w_fault) missed_name <= a[31:17];
end

// Only a real pointer can look like a miss, and the kernel then reads its name. An access through
// one whose descriptor has another generation always does, whatever else that descriptor holds.
`PROOF(misses,
       (!(faults && may_be_miss) || a_is_pointer && (is_access || is_advance)) &&
       (!(has_missed && fault_unread) || fault_pointer[31:17] == missed_name) &&
       (!(ends && is_absent_access) || faults && trap == `OSE_TRAP_DEAD_PTR),
       faults && may_be_miss && is_advance && !is_alive)
