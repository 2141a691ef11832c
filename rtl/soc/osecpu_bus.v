// SPDX-License-Identifier: MIT
// Takes the core's accesses to the built-in devices, or makes a single cycle of Wishbone B4.
// Nothing outside has an effect before the core commits to it.
//
// A built-in device gives its value for `read_address` at once, with no side effect. `written`
// comes a cycle later and `was_read` two, with `address`, `lanes` and `data`.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_bus (
    input  wire                 clk,
    input  wire                 reset,

    input  wire                 bus_access,  // see osecpu_core
    input  wire [`OSE_PTR_ADDRESS] bus_address,
    input  wire [3:0]           bus_lanes,
    input  wire                 bus_stores,
    input  wire [31:0]          bus_value,
    input  wire                 bus_posts,
    input  wire                 bus_commits,
    output wire                 bus_ready,
    output wire                 bus_fails,
    output reg                  bus_timed_out,

    output reg  [`OSE_BUS_WORD] address,
    output reg  [3:0]           lanes,
    output reg                  writes,
    output reg  [31:0]          data,        // written or read; zero after a reset

    output wire [5:0]           read_address,
    input  wire [31:0]          read_value,
    input  wire                 read_fails,  // that word cannot be read
    output reg                  written,
    output reg                  was_read,

    output reg                  wb_cycle,
    input  wire [31:0]          wb_data,
    input  wire                 wb_ack,
    input  wire                 wb_err
);

  reg [`OSE_BUS_TIMEOUT_BITS:0] waited;
  reg                           was_built_in, ended, failed;

  wire is_built_in = bus_access && bus_address[`OSE_PTR_QUARTER] == 2'd0;
  wire expires     = waited[`OSE_BUS_TIMEOUT_BITS];
  wire ends        = wb_ack || wb_err || expires;
  wire unused_byte = &bus_address[1:0];

  assign read_address = bus_address[7:2];
  assign bus_ready    = is_built_in || ended;
  assign bus_fails    = ended ? failed : read_fails;

  // A read copies the bus in every cycle, so that ACK need not reach 32 enables.
  always @(posedge clk) begin
    if (bus_access)
      {address, lanes, writes} <= {bus_address[`OSE_DATA_BITS - 2:2], bus_lanes, bus_stores};
    if (reset) data <= 32'd0;
    else if (bus_access || wb_cycle && !writes)
      data <= wb_cycle ? wb_data : bus_stores ? bus_value : read_value;

    was_built_in <= is_built_in;
    written      <= bus_posts;
    was_read     <= bus_commits && was_built_in && !writes;

    wb_cycle      <= !reset && (wb_cycle ? !ends : bus_commits && !was_built_in);
    waited        <= wb_cycle ? waited + 1'd1 : 1;
    ended         <= wb_cycle && ends;
    failed        <= !wb_ack || wb_err;
    bus_timed_out <= wb_cycle ? !wb_ack && !wb_err : bus_timed_out && !bus_access;
  end

endmodule
