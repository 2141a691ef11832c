// SPDX-License-Identifier: MIT
// The ports and addresses of the board's devices, for the system and for the host tools, whose C
// header is made from this file too. Keep to comments and one-line `defines.

`ifndef OSE_PORT_FLASH
// More ports, for IN and OUT
`define OSE_PORT_FLASH    4'd5
`define OSE_PORT_LAMP     4'd6 // a write lights the trap LED until the next reset
`define OSE_PORT_BUS      4'd7 // a write starts or abandons a cycle
`define OSE_PORT_BUS_DATA 4'd8

// Written to the flash port
`define OSE_FLASH_OUT      0:0
`define OSE_FLASH_CLOCK    1:1
`define OSE_FLASH_SELECT   2:2
`define OSE_FLASH_TERMINAL 3:3 // send at OSE_TERMINAL_BAUD
// Read from it
`define OSE_FLASH_IN   0:0
`define OSE_FLASH_COLD 1:1 // the port has not been written since power-on

`define OSE_TERMINAL_BAUD 115200

// Written to the bus port. The address counts words.
`define OSE_BUS_ADDRESS  12:0
`define OSE_BUS_BUILT_IN 13:13 // or else the Wishbone port
`define OSE_BUS_WRITE    14:14
`define OSE_BUS_CYCLE    15:15
// Read from it
`define OSE_BUS_BUSY  0:0
`define OSE_BUS_ERROR 1:1

// More traps that the runtime raises
`define OSE_TRAP_BUS_TIMEOUT 5'd24
`define OSE_TRAP_BUS_ERROR   5'd25

// The built-in devices. A PMOD has its levels, its outputs and its directions.
`define OSE_AT_PMOD0   4'd0
`define OSE_AT_LEDS    4'd3
`define OSE_AT_PMOD1   4'd4
`define OSE_AT_BUTTONS 4'd7
`define OSE_AT_TIMER   4'd8
`endif
