// SPDX-License-Identifier: MIT
// The divider, at all 32 bits. `multiple` follows the quotient's bits as they come, doubling and
// adding the divisor, so it is their product with no multiplier for the solver to face.

`PROBE(32, quotient, core.quotient)
`PROBE(32, remainder, core.remainder)
`PROBE(32, m_dividend, core.divider.dividend)
`PROBE(32, not_divisor, core.divider.subtrahend)
`PROBE(32, difference, core.divider.difference)
`PROBE(5, divider_step, core.divider.step)
`PROBE(1, shifting, core.divider.shifting)
`PROBE(3, leaps, core.divider.leaps)
`PROBE(1, tried, core.divider.tried)
`PROBE(1, borrowed, core.divider.borrowed)

wire [31:0] divisor = ~not_divisor;
wire [5:0]  stride  = leaps[0] ? 6'd8 : 6'd1;
wire        unused_leaps = &leaps[2:1];

reg        has_divided = 1'b0;
reg [5:0]  steps;
reg [31:0] dividend, old_divisor, factor;  // multiple = factor * divisor
reg [32:0] multiple;
reg [31:0] brought, to_bring;              // the dividend's bits, as in long division

always @(posedge clk) begin
  old_divisor <= divisor;
  if (m_starts_divider) begin
    {has_divided, steps, factor, multiple} <= {running, 6'd0, 32'd0, 33'd0};
    {dividend, brought, to_bring} <= {m_dividend, 32'd0, m_dividend};
  end else if (tried && !borrowed) begin
    {factor, multiple} <= {factor + 32'd1, multiple + {1'b0, divisor}};
  end else if (shifting) begin
    {steps, factor, multiple} <= {steps + stride, factor << stride, multiple << stride};
    {brought, to_bring} <= {brought, to_bring} << stride;
  end
end

wire is_long_division =
    steps <= 6'd32 && {!shifting, divider_step} == steps && factor >> steps == 32'd0 &&
    {brought, to_bring} == {32'd0, dividend} << steps && quotient == (to_bring | factor) &&
    {1'b0, multiple} + {2'd0, remainder} == {2'd0, brought} &&
    (!tried || steps != 6'd0 && !factor[0] && borrowed == remainder < divisor &&
               (borrowed || difference == remainder - divisor)) &&
    (divisor == 32'd0 || (tried ? remainder >> 1 : remainder) < divisor);

wire is_divided = quotient == factor && {1'b0, multiple} + {2'd0, remainder} == {2'd0, dividend} &&
                  (divisor == 32'd0 || remainder < divisor);
wire is_idle    = !shifting && !tried;

`PROOF(divider,
       !has_divided || is_long_division && (!is_idle || is_divided),
       has_divided && is_idle && dividend == 32'd7 && divisor == 32'd3)

`PROOF(divide,
       (passes && is_divide ? has_divided && {dividend, divisor} == {a, b} :
                               divisor == old_divisor) &&
       (!(passes && is_read && word[`OSE_ARGUMENT] == 4'd2) || is_idle && gives(INTEGER, quotient)) &&
       (!(passes && is_read && word[`OSE_ARGUMENT] == 4'd4) || is_idle && gives(INTEGER, remainder)),
       passes && is_read && word[`OSE_ARGUMENT] == 4'd4)
