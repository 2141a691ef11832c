// SPDX-License-Identifier: MIT
// The core with its memories and its bus. The test stands in for the ports and the devices, and sees
// all that a word did by the cycle in which the word ends.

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

    input  wire        recalls,
    input  wire        interrupts,
    input  wire [2:0]  interrupt_source,
    output wire        interrupt_taken,
    output wire        in_second_file,

    output wire [`OSE_BUS_WORD] address,
    output wire [3:0]  lanes,
    output wire        is_write,
    output wire [31:0] value,
    output wire [5:0]  read_address,
    input  wire [31:0] read_value,
    input  wire        read_fails,
    output wire        written,
    output wire        was_read,
    output wire        wb_cycle,
    input  wire [31:0] wb_data,
    input  wire        wb_ack,
    input  wire        wb_err,

    output reg         wrote_code,
    output reg  [3:0]  wrote_lanes,
    output reg         wrote_mark,
    output reg  [13:0] wrote_address,
    output reg  [31:0] wrote_value,

    output wire        faulted,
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
  wire        bus_access, bus_stores, bus_posts, bus_commits, bus_ready, bus_fails, bus_timed_out;
  wire [`OSE_PTR_ADDRESS] bus_address;

  // Yosys, which judges mutants, cannot name what is inside a module.
`ifndef YOSYS
  assign faulted        = core.w_fault;
  assign in_second_file = core.handling;
`endif

  // The bus's lines mean something only with a strobe, and its data only in a write.
  wire [`OSE_BUS_WORD] bus_word;
  wire [31:0] bus_data;
  wire [3:0]  bus_lanes;
  wire        bus_writes;
  assign {address, lanes} = written || was_read || wb_cycle ? {bus_word, bus_lanes} : 0;
  assign is_write         = written || wb_cycle && bus_writes;
  assign value            = is_write ? bus_data : 32'd0;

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
      .recall(recalls),
      .clk(clk), .restart(restart), .filling(1'b0), .code_address(code_address),
      .code_read(code_read), .code_write(code_write), .data_address(data_address),
      .data_read(data_read), .data_write(data_write), .data_lanes(data_lanes),
      .write_value(write_value), .tag_read_address(tag_read_address), .tag_read(tag_read),
      .tag_write_address(tag_write_address), .tag_write_value(tag_write_value),
      .bus_access(bus_access), .bus_address(bus_address),
      .bus_stores(bus_stores), .bus_posts(bus_posts), .bus_commits(bus_commits),
      .bus_ready(bus_ready), .bus_fails(bus_fails), .bus_timed_out(bus_timed_out),
      .bus_refuses(read_fails), .bus_read(bus_data), .interrupt(interrupts),
      .interrupt_source(interrupt_source), .interrupt_taken(interrupt_taken), .port_read(port_read),
      .port_read_number(port_read_number), .port_read_value(port_read_value),
      .port_write(port_write), .port_write_number(port_write_number),
      .port_write_value(port_write_value), .retired(retired), .retired_writes(retired_writes),
      .retired_pc(retired_pc), .retired_row(retired_row), .retired_tag(retired_tag),
      .retired_value(retired_value)
  );

  osecpu_bus bus (
      .clk(clk), .reset(restarts), .bus_access(bus_access),
      .bus_address(bus_address), .bus_lanes(data_lanes), .bus_stores(bus_stores),
      .bus_value(write_value), .bus_posts(bus_posts), .bus_commits(bus_commits),
      .bus_ready(bus_ready), .bus_fails(bus_fails), .bus_timed_out(bus_timed_out),
      .address(bus_word), .lanes(bus_lanes), .writes(bus_writes), .data(bus_data),
      .read_address(read_address), .read_value(read_value), .read_fails(read_fails),
      .written(written), .was_read(was_read), .wb_cycle(wb_cycle), .wb_data(wb_data),
      .wb_ack(wb_ack), .wb_err(wb_err)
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
