// SPDX-License-Identifier: MIT
// Queues 511 bytes: a terminal's from power-on, and the link's once a host has reset the system. A
// byte that finds the queue full is lost.
//
// A host resets the system with the key: 510 bytes of 0xFE or 0xFF, whose lowest bits come from a
// shift register with feedback. That is longer than any packet, and no data holds it by chance. The
// reset lasts until the next byte.

`default_nettype none
`include "osecpu_encoding.vh"

module osecpu_receiver (
    input  wire       clk,
    input  wire       power_on,
    input  wire       restarting,
    input  wire       rx_valid,
    input  wire [7:0] rx_byte,
    input  wire       terminal_valid,
    input  wire [7:0] terminal_byte,

    output reg        reset,
    output reg        to_terminal,
    output reg        empty,
    output reg  [7:0] oldest,
    input  wire       drop
);

  reg [8:0] key;
  reg       heard, follows_key, has_key;

  always @(posedge clk) begin
    heard       <= rx_valid || power_on;
    follows_key <= rx_byte == {7'h7f, key[0]} && !power_on;
    if (heard) key <= follows_key ? {key[7:0], key[8] == key[`OSE_KEY_TAP]} : 9'd0;
    has_key     <= key == `OSE_KEY_END;
    reset       <= power_on || restarting || has_key;
    to_terminal <= power_on || to_terminal && !has_key;
  end

  // `oldest` is not used while the queue is empty.
  (* no_rw_check *) reg [7:0] queue[0:511];

  reg [8:0] head, tail;
  reg       full;  // a cycle late, so bytes may not come in successive cycles

  wire [8:0] next_head = head + 9'd1;
  wire       arrives   = to_terminal ? terminal_valid : rx_valid;

  always @(posedge clk) begin
    queue[head] <= to_terminal ? terminal_byte : rx_byte;
    oldest      <= queue[tail];
    empty       <= head == tail;
    full        <= next_head == tail;
    if (reset) begin
      head <= 9'd0;
      tail <= 9'd0;
    end else begin
      if (arrives && !full) head <= next_head;
      if (drop) tail <= tail + 9'd1;
    end
  end

endmodule
