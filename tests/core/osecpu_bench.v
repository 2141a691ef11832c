// SPDX-License-Identifier: MIT
// The core with its memories and nothing else. The test stands in for the ports, and sees all that
// a word did in the cycle in which the word retires.

`ifdef OSE_ASSERTIONS
`define OSE_ASSERT(holds) always @(posedge clk) if (osecpu_bench.settled && !(holds)) $stop;
`endif

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_bench #(
    parameter TAGS = 1
) (
    input  wire        clk,
    input  wire        restarts,

    output wire [3:0]  port_read_number,
    input  wire [31:0] port_value,
    output wire        port_write,
    output wire [3:0]  port_write_number,
    output wire [31:0] port_write_value,

    output reg         wrote_code,
    output reg  [3:0]  wrote_lanes,
    output reg         wrote_mark,
    output reg  [13:0] wrote_address,
    output reg  [31:0] wrote_value,

    output wire        retired,
    output wire        retired_writes,
    output wire [`OSE_PC] retired_pc,
    output wire [7:0]  retired_row,
    output wire [6:0]  retired_tag,
    output wire [31:0] retired_value
);

  wire [31:0] code_read, data_read, write_value;
  wire [`OSE_PC] code_address;
  wire [`OSE_DATA_WORD] data_address, tag_read_address, tag_write_address;
  wire [3:0]  data_lanes;
  wire        code_write, data_write, tag_read, tag_write_value, port_read;
  reg  [31:0] port_read_value;
  reg         restart;
  wire [5:0]  unused;
  wire [`OSE_PTR_ADDRESS] unused_address;

  always @(posedge clk) begin
    restart         <= restarts;
    port_read_value <= port_read ? port_value : 32'd0;
    wrote_code      <= code_write;
    wrote_lanes     <= data_write ? data_lanes : 4'd0;
    wrote_mark      <= tag_write_value;
    wrote_address   <= code_write ? {{14 - `OSE_CODE_BITS{1'b0}}, code_address} :
                                    {{16 - `OSE_DATA_BITS{1'b0}}, data_address};
    wrote_value     <= write_value;
  end

`ifdef OSE_ASSERTIONS
  // The first reset is longer than the pipeline.
  reg [2:0] age = 3'd0;
  wire      settled = &age;
  always @(posedge clk) if (!settled) age <= age + 3'd1;
`endif

  osecpu_core #(.TAGS(TAGS)) core (
      .clk(clk), .restart(restart), .filling(1'b0), .code_address(code_address),
      .code_read(code_read), .code_write(code_write), .data_address(data_address),
      .data_read(data_read), .data_write(data_write), .data_lanes(data_lanes),
      .write_value(write_value), .tag_read_address(tag_read_address), .tag_read(tag_read),
      .tag_write_address(tag_write_address), .tag_write_value(tag_write_value),
      .bus_access(unused[0]), .bus_faulted(unused[1]), .bus_address(unused_address),
      .bus_stores(unused[2]), .bus_posts(unused[3]), .bus_commits(unused[4]), .bus_ready(1'b1),
      .bus_fails(1'b0), .bus_timed_out(1'b0), .bus_read(32'd0), .interrupt(1'b0),
      .interrupt_source(3'd7), .interrupt_taken(unused[5]),
      .port_read(port_read), .port_read_number(port_read_number), .port_read_value(port_read_value),
      .port_write(port_write), .port_write_number(port_write_number),
      .port_write_value(port_write_value), .retired(retired), .retired_writes(retired_writes),
      .retired_pc(retired_pc), .retired_row(retired_row), .retired_tag(retired_tag),
      .retired_value(retired_value)
  );

  osecpu_ram #(`OSE_CODE_BITS) code (
      .clk(clk), .address(code_address), .write(code_write), .lanes(4'hf), .value(write_value),
      .read(code_read)
  );

  osecpu_ram #(`OSE_DATA_BITS - 2) data (
      .clk(clk), .address(data_address), .write(data_write), .lanes(data_lanes),
      .value(write_value), .read(data_read)
  );

  osecpu_tag_ram #(`OSE_DATA_BITS - 2) tags (
      .clk(clk), .read_address(tag_read_address), .read(tag_read), .write(data_write),
      .write_address(tag_write_address), .value(tag_write_value)
  );

endmodule
