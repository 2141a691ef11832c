// SPDX-License-Identifier: MIT
// A word can wait in D for longer than the induction looks back, so the induction must be told what
// holds meanwhile. Every proof proves these along with its claim; none assumes them.

`PROBE(1, d_valid, core.hazards.d_valid)
`PROBE(1, x_valid, core.x_valid)
`PROBE(1, m_valid, core.m_valid)
`PROBE(1, m_redirect, core.m_redirect)
`PROBE(14, core_d_pc, core.fetch.d_pc)
`PROBE(14, core_d_other, core.fetch.d_other)
`PROBE(1, d_overrules, core.d_overrules)
`PROBE(32, core_d_word, core.d_word)
`PROBE(32, core_d_constant, core.d_constant)
`PROBE(8, core_d_dest_row, core.d_dest_row)
`PROBE(8, core_d_a_row, core.hazards.d_a_row)
`PROBE(8, core_d_b_row, core.hazards.d_b_row)
`PROBE(1, core_d_adds, core.d_adds)
`PROBE(1, core_d_slow, core.d_slow)
`PROBE(1, core_d_subtracts, core.d_subtracts)
`PROBE(1, core_d_multiplies, core.d_multiplies)
`PROBE(1, core_d_uses_a, core.d_uses_a)
`PROBE(1, core_d_uses_b, core.d_uses_b)
`PROBE(1, core_d_indexed, core.d_indexed)
`PROBE(1, core_d_stores, core.hazards.d_stores)
`PROBE(1, core_d_waits, core.hazards.d_waits)
`PROBE(1, core_d_starts, core.hazards.d_starts)
`PROBE(1, core_d_writes, core.hazards.d_writes)

// D holds what predecoding its word afresh would give.
wire [75:0] fresh;
wire [22:0] f_fresh;
reg  [22:0] d_fresh;
wire        unused_loads;

osecpu_predecode afresh (
    .clk(clk), .advance(1'b1), .privileged(next_fetched[46]), .f_word(next_fetched[31:0]),
    .f_next(next_fetched[45:32] + 14'd1), .f_a_row(f_fresh[22:15]), .f_b_row(f_fresh[14:7]),
    .f_uses_a(f_fresh[6]), .f_uses_b(f_fresh[5]), .f_indexed(f_fresh[4]), .f_loads(unused_loads),
    .f_stores(f_fresh[3]), .f_waits(f_fresh[2]), .f_starts(f_fresh[1]), .f_writes(f_fresh[0]),
    .d_word(fresh[75:44]), .d_constant(fresh[43:12]), .d_dest_row(fresh[11:4]), .d_adds(fresh[3]),
    .d_slow(fresh[2]), .d_subtracts(fresh[1]), .d_multiplies(fresh[0])
);

always @(posedge clk) d_fresh <= f_fresh;

wire [13:0] d_pc    = d_fetched[45:32];
wire [13:0] d_after = d_pc + 14'd1;
wire        d_follows = d_fetched[`OSE_FOLLOW] ^ d_overrules;

wire d_is_decoded =
    fresh == {core_d_word, core_d_constant, core_d_dest_row, core_d_adds, core_d_slow,
              core_d_subtracts, core_d_multiplies} &&
    d_fresh == {core_d_a_row, core_d_b_row, core_d_uses_a, core_d_uses_b, core_d_indexed,
                core_d_stores, core_d_waits, core_d_starts, core_d_writes};

wire d_is_placed =
    (m_redirect || d_fetched[47] == handling) && d_fetched[46] == privileged &&
    core_d_pc == d_pc &&
    (!d_overrules || d_fetched[`OSE_BRANCH] && d_fetched[`OSE_COND] != `OSE_COND_DIRECT) &&
    core_d_other == (d_follows ? d_after : d_fetched[`OSE_IMM]) &&
    f_pc == (d_fetched[`OSE_BRANCH] && d_follows ? d_fetched[`OSE_IMM] : d_after);

wire lemmas     = d_valid ? d_is_decoded && d_is_placed : advance && !core_d_writes;
wire d_is_first = d_valid && !x_valid && !m_valid && !m_redirect && !ends && !answered;
