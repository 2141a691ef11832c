// SPDX-License-Identifier: MIT
// The core, its data memory and its bus, given any word at each fetch, any answer from each port and
// device, and an interrupt at any time. Every register and memory starts with any contents.
// docs/reference/security.md says what the proofs add up to.

`default_nettype none
`include "osecpu_encoding.vh"

// PROBE names a signal inside the core. WATCH names the one word that one_word.v keeps of a memory,
// and its address. Yosys joins such names when it flattens, if they are declared.
`ifdef YOSYS
`define PROBE(width, name, path) \
  (* hierconn *) wire [width-1:0] path; \
  wire [width-1:0] name = path;
`define WATCH(address_width, address, width, name, path, address_path, word_path) \
  `PROBE(address_width, address, address_path) \
  `PROBE(width, name, word_path)
`else
`define PROBE(width, name, path) wire [width-1:0] name = path;
`define WATCH(address_width, address, width, name, path, address_path, word_path) \
  wire [address_width-1:0] address = 0; \
  wire [width-1:0] name = path[address];
`endif

// A claim must hold in every cycle after the reset, and its example must be reachable. prove.py
// reads three bits: the example is met; the claim or a lemma fails; the claim fails.
`define PROOF(name, claim, example) \
  /* verilator lint_off UNUSEDSIGNAL */ \
  (* proof *) wire [2:0] name = {3{running}} & {example, !((claim) && lemmas), !(claim)}; \
  /* verilator lint_on UNUSEDSIGNAL */

module proofs #(
    parameter TAGS = 1
) (
    input wire        clk,
    input wire [31:0] any_word,
    input wire [31:0] any_answer,    // from a port or a built-in device
    input wire        any_absence,
    input wire [31:0] any_data,      // on Wishbone
    input wire        any_ack,
    input wire        any_error,
    input wire        any_recall,
    input wire        any_interrupt,
    input wire [2:0]  any_source
);

  // The end of a reset, as osecpu_boot makes it. The state before it is free, so this stands for
  // every reset, not only the first.
  reg [2:0] age = 3'd0;
  wire      filling = age < 3'd3, restart = age == 3'd3, running = age == 3'd6;
  always @(posedge clk) age <= age >= 3'd6 ? 3'd6 : age + 3'd1;

  wire [31:0] data_read, write_value, port_write_value, retired_value;
  wire [13:0] code_address, data_address, tag_read_address, tag_write_address, retired_pc;
  wire [7:0]  retired_row;
  wire [6:0]  retired_tag;
  wire [3:0]  data_lanes, unused_port_read_number, port_write_number;
  wire        code_write, data_write, tag_read, tag_write_value, port_read, port_write;
  wire        retired, retired_writes, interrupt_taken;
  wire [31:0] bus_data;
  wire [16:0] bus_address;
  wire [12:0] bus_word;
  wire [5:0]  unused_read_address;
  wire [3:0]  bus_lanes;
  wire        bus_access, bus_stores, bus_posts, bus_commits, bus_ready, bus_fails, bus_timed_out;
  wire        bus_writes, bus_written, was_read, wb_cycle;

  reg [31:0] port_read_value;
  always @(posedge clk) port_read_value <= port_read ? any_answer : 32'd0;

  osecpu_core #(.TAGS(TAGS)) core (
      .recall(any_recall),
      .clk(clk), .restart(restart), .filling(filling), .code_address(code_address),
      .code_read(any_word), .code_write(code_write), .data_address(data_address),
      .data_read(data_read), .data_write(data_write), .data_lanes(data_lanes),
      .write_value(write_value), .tag_read_address(tag_read_address), .tag_read(tag_read),
      .tag_write_address(tag_write_address), .tag_write_value(tag_write_value),
      .bus_access(bus_access), .bus_address(bus_address),
      .bus_stores(bus_stores), .bus_posts(bus_posts), .bus_commits(bus_commits),
      .bus_ready(bus_ready), .bus_fails(bus_fails), .bus_timed_out(bus_timed_out),
      .bus_refuses(any_absence), .bus_read(bus_data), .interrupt(any_interrupt),
      .interrupt_source(any_source), .interrupt_taken(interrupt_taken),
      .port_read(port_read), .port_read_number(unused_port_read_number),
      .port_read_value(port_read_value), .port_write(port_write),
      .port_write_number(port_write_number), .port_write_value(port_write_value),
      .retired(retired), .retired_writes(retired_writes), .retired_pc(retired_pc),
      .retired_row(retired_row), .retired_tag(retired_tag), .retired_value(retired_value)
  );

  osecpu_bus bus (
      .clk(clk), .reset(!running), .bus_access(bus_access),
      .bus_address(bus_address), .bus_lanes(data_lanes), .bus_stores(bus_stores),
      .bus_value(write_value), .bus_posts(bus_posts), .bus_commits(bus_commits),
      .bus_ready(bus_ready), .bus_fails(bus_fails), .bus_timed_out(bus_timed_out),
      .address(bus_word), .lanes(bus_lanes), .writes(bus_writes), .data(bus_data),
      .read_address(unused_read_address), .read_value(any_answer), .read_fails(any_absence),
      .written(bus_written), .was_read(was_read), .wb_cycle(wb_cycle), .wb_data(any_data),
      .wb_ack(any_ack), .wb_err(any_error)
  );

  osecpu_ram data (
      .clk(clk), .address(data_address), .write(data_write), .lanes(data_lanes),
      .value(write_value), .read(data_read)
  );

  osecpu_tag_ram tags (
      .clk(clk), .read_address(tag_read_address), .read(tag_read), .write(data_write),
      .write_address(tag_write_address), .value(tag_write_value)
  );

`include "record.vh"
`include "specification.vh"
`include "lemmas.vh"
`include "state.vh"
`include "guarantees.vh"
`include "words.vh"
`include "division.vh"
`include "devices.vh"
`include "interrupts.vh"
`include "misses.vh"
`include "compartments.vh"

endmodule
