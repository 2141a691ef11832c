"""For each proof, a bug to catch: a module, a text in it, and what replaces that."""

BUGS = {
    # state.vh
    "operand_a": ("tags", "x_a_from[M] ? w_tag : x_a_tag", "x_a_tag"),
    "operand_b": ("hazards", "(a_writer[1] || b_writer[1]) && x_slowest",
                  "a_writer[1] && x_slowest"),
    "destination": ("predecode", "is_pointer && !f_loads ? bank", "is_pointer ? bank"),
    "memory_reads": ("hazards", "f_loads && d_stores ||", ""),
    "memory_writes": ("core", "m_b_is_pointer && &data_lanes", "m_b_is_pointer"),
    "descriptor_table": ("core", "x_allowed && x_misc[`OSE_MISC_SET_DESCRIPTOR]",
                         "x_valid && !x_killed && x_misc[`OSE_MISC_SET_DESCRIPTOR]"),
    # guarantees.vh
    "g1_bounds": ("memory", "address[1:0] | within_word", "address[1:0]"),
    "g2_no_forgery": ("descriptors", "m_long_step || m_advanced", "m_advanced"),
    "g3_freed": ("descriptors", "may_store && alive &&", "may_store &&"),
    "g4_jumps": ("descriptors", "m_accesses || m_jumps;", "m_accesses;"),
    "g4_code": ("branch", "x_sets_code && !x_illegal", "x_sets_code"),
    "g4_flow": ("branch", "diverted || live && x_enters", "diverted || x_enters"),
    "g4_gates": ("decode", "target / `OSE_GATES != `OSE_FIRST_GATE / `OSE_GATES",
                 "target < `OSE_FIRST_GATE"),
    "g5_stack": ("decode", "(is_move || !reads_base)", "!reads_base"),
    "g6_effects": ("descriptors", "right_type && !w_fault", "right_type"),
    "g6_traps": ("memory", "|| m_check_tag && tag_read", ""),
    # words.vh
    "add": ("alu", "x_adds && x_a[31] == x_b[31]", "x_adds && x_a[31] && x_b[31]"),
    "sub": ("decode", "d_subtracts && d_word[`OSE_PROBE]", "1'b0"),
    "bitwise": ("tags", "|| x_check_b && x_b_from[X]", ""),
    "shift": ("shifter", "x_shift_left && x_count != 5'd0", "x_shift_left"),
    "rotate": ("shifter", "{5{x_drops}} & ", ""),
    "multiply": ("multiplier", "below = below | below >> 16;", ""),
    "high_word": ("multiplier", " + {31'd0, w_carry}", ""),
    "compare": ("branch", "(is_signed && x_a[31] == x_b[31])", "is_signed"),
    "constant": ("predecode", "uses_literal && literal[13]", "uses_literal && literal[12]"),
    "tag_words": ("tags", "{privileged, 6'h3f}", "7'h7f"),
    "load": ("memory", "negative && m_byte", "negative"),
    "pointer_words": ("descriptors", "(right_type || !alive)", "right_type"),
    # division.vh
    "divider": ("divider", "!fitted && !start", "!fitted"),
    "divide": ("hazards", "d_waits && unit_busy", "1'b0"),
    # devices.vh
    "bus_once": ("interrupts", "x_interrupted && !x_collects", "x_interrupted"),
    "bus_lines": ("bus", "wb_cycle && !writes)", "wb_cycle)"),
    "bus_answer": ("bus", "!wb_ack || wb_err;", "!wb_ack;"),
    # interrupts.vh
    "interrupts": ("interrupts", "!(m_live && m_gets_fault)", "!m_gets_fault"),
    "fault_words": ("faults", "!w_fault && !fault_unread", "!w_fault"),
    "files": ("interrupts", "(w_fault ? w_switched : m_switches)", "(m_switches && !w_fault)"),
    "latency": ("hazards", "dividing) && !f_interrupted", "dividing)"),
    # misses.vh
    "misses": ("descriptors", "!w_is_pointer ? `OSE_TRAP_TYP_MISMATCH :",
               "!w_is_pointer && !w_dead ? `OSE_TRAP_TYP_MISMATCH :"),
    # compartments.vh
    "g7_authority": ("decode", "(is_move || !writes_base)", "!writes_base"),
    "g7_no_leak": ("shifter", "if (x_shifts) m_rotated",
                   "if (x_shifts && !(x_shift_left && x_shift_signed)) m_rotated"),
}
