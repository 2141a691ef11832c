// A word with byte lanes at wishbone0. It interrupts while its top bit is set, and always drives
// pmod1 with its low byte.
module osecpu_peripherals (
    input clk_i, input rst_i, input cyc_i, input stb_i, input we_i, input [12:0] adr_i,
    input [3:0] sel_i, input [31:0] dat_i, output reg [31:0] dat_o, output reg ack_o, output err_o,
    output irq_o, output [15:0] pmod_o, output [15:0] pmod_oe);
  integer n;
  assign {err_o, irq_o, pmod_o, pmod_oe} = {1'b0, dat_o[31], dat_o[7:0], 8'd0, 16'hff00};
  always @(posedge clk_i) begin
    ack_o <= cyc_i && stb_i && !ack_o;
    for (n = 0; n < 4; n = n + 1) if (cyc_i && we_i && sel_i[n]) dat_o[8*n+:8] <= dat_i[8*n+:8];
    if (rst_i) dat_o <= 0;
  end
endmodule
