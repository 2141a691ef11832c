// SPDX-License-Identifier: MIT
// Carries to W what the word there was given, and what it did on the way. Nothing here is trusted:
// state.vh proves that the inputs are the machine's, and g4_flow that the word is the right one.

`PROBE(1, advance, core.advance)
`PROBE(1, privileged, core.privileged)
`PROBE(32, x_a, core.x_a)
`PROBE(32, x_b, core.x_b)
`PROBE(1, x_inverted, core.x_subtracts)
`PROBE(7, m_a_tag, core.tags.m_a_tag)
`PROBE(7, m_b_tag, core.tags.m_b_tag)
`PROBE(44, m_descriptor, core.descriptors.m_descriptor)
`PROBE(1, m_starts_divider, core.divider.start)
`PROBE(1, m_writes_descriptor, core.descriptors.m_sets_descriptor)
`PROBE(1, w_fault, core.w_fault)
`PROBE(5, trap, core.faults.trap)
`PROBE(1, handling, core.handling)
`PROBE(4, control, core.interrupts.control)
`PROBE(1, fault_unread, core.interrupts.fault_unread)
`PROBE(1, x_collects, core.x_collects)
`PROBE(1, m_answers, core.m_answers)
`PROBE(1, w_answers, core.faults.w_answers)

// A word *ends* when its checks are over. One that goes on to the bus is *answered* later, and the
// record stays with it until then.
wire passes   = retired && !w_answers || bus_commits;
wire faults   = w_fault && !w_answers;
wire ends     = passes || faults;
wire answered = (retired || w_fault) && w_answers;

// An interrupt or a recall stops the word that would end four cycles later.
wire      is_wanted = any_interrupt && control[`OSE_CONTROL_INTERRUPTS] && !handling && !fault_unread;
reg [2:0] was_wanted, was_recalled;
reg       is_interrupted, is_recalled;

always @(posedge clk) begin
  {is_interrupted, was_wanted} <= {was_wanted, is_wanted};
  {is_recalled, was_recalled}  <= {was_recalled, any_recall};
end

// The word, the address that it was fetched from, and the mode and the file at that time
reg  [13:0] f_pc;
reg  [47:0] d_fetched, x_fetched, m_fetched;
wire [47:0] next_fetched = advance ? {handling, privileged, f_pc, any_word} : d_fetched;
reg  [31:0] word;
reg  [13:0] pc;
reg         kernel, file;

// Its inputs: two registers, the descriptor that `a` names, and the data word at its address
reg [63:0] m_operands;
reg [31:0] a, b, cell_value;
reg [6:0]  a_tag, b_tag;
reg [43:0] descriptor;
reg        cell_tag, is_absent;  // the built-in device there, if it is one

// Its effects in M
reg [13:0] stored_at, tagged_at;
reg [3:0]  stored_lanes;
reg        stored, wrote_descriptor, wrote_code, started_divider;

always @(posedge clk) begin
  f_pc <= code_address;
  {d_fetched, x_fetched, m_fetched} <= {next_fetched, d_fetched, x_fetched};
  m_operands <= {x_a, x_b ^ {32{x_inverted}}};
  if (!m_answers) begin
    {file, kernel, pc, word}         <= m_fetched;
    {a, b, a_tag, b_tag, descriptor} <= {m_operands, m_a_tag, m_b_tag, m_descriptor};
  end
  {cell_tag, cell_value, is_absent} <= {tag_read, data_read, any_absence};

  {stored, stored_at, stored_lanes} <= {data_write, data_address, data_lanes};
  tagged_at <= tag_write_address;
  {wrote_descriptor, wrote_code, started_divider} <=
      {m_writes_descriptor, code_write, m_starts_divider};
end

// Solvers cannot compare multipliers, so the four 16-bit products are free values here, and the
// proofs check what goes into them and what is made of them.
`PROBE(16, x_ll_a, core.multiplier.mul_low_low.a)
`PROBE(16, x_ll_b, core.multiplier.mul_low_low.b)
`PROBE(16, x_lh_a, core.multiplier.mul_low_high.a)
`PROBE(16, x_lh_b, core.multiplier.mul_low_high.b)
`PROBE(16, x_hl_a, core.multiplier.mul_high_low.a)
`PROBE(16, x_hl_b, core.multiplier.mul_high_low.b)
`PROBE(16, x_hh_a, core.multiplier.mul_high_high.a)
`PROBE(16, x_hh_b, core.multiplier.mul_high_high.b)
`PROBE(32, m_low_low, core.multiplier.mul_low_low.product)
`PROBE(32, m_low_high, core.multiplier.mul_low_high.product)
`PROBE(32, m_high_low, core.multiplier.mul_high_low.product)
`PROBE(32, high_high, core.multiplier.mul_high_high.product)

reg [127:0] m_factors, factors;
reg [31:0]  low_low, low_high, high_low;

always @(posedge clk) begin
  m_factors <= {x_hh_a, x_ll_a, x_hl_a, x_lh_a, x_hh_b, x_ll_b, x_lh_b, x_hl_b};
  {factors, low_low, low_high, high_low} <= {m_factors, m_low_low, m_low_high, m_high_low};
end
