// SPDX-License-Identifier: MIT
// The machine: its geometry, latencies, traps and ports. The core, the runtime, the vm, the
// compiler and the translator all derive theirs from this file, from which the host's C header is
// made. Keep to comments and one-line `defines.

`ifndef OSE_REVISION
// Raise this with any change that a translated program could notice.
`define OSE_REVISION 3

// The geometry. A build may choose a smaller one.
`ifndef OSE_CODE_BITS
`define OSE_CODE_BITS 14 // of a code word's address; at most a branch's 14
`endif
`ifndef OSE_DATA_BITS
`define OSE_DATA_BITS 16 // of a data byte's offset; 15 or 16
`endif
`ifndef OSE_DESCRIPTOR_BITS
`define OSE_DESCRIPTOR_BITS 10 // of a descriptor's number; the generation has the rest of a pointer
`endif
`define OSE_ADDRESS_BITS (`OSE_DATA_BITS + 1)
`define OSE_PC           (`OSE_CODE_BITS - 1):0
`define OSE_DATA_WORD    (`OSE_DATA_BITS - 3):0 // a word's place in the data memory,
`define OSE_PTR_WORD     (`OSE_DATA_BITS - 1):2 // and the bits of an address that give it

// The cycles that a word waits, if it uses the result of the very word before it
`define OSE_LATENCY_ADD         0 // also logic, constants, advance, move and point
`define OSE_LATENCY_SHIFT       1
`define OSE_LATENCY_LOAD        1
`define OSE_LATENCY_SIGNED_LOAD 2 // of a byte or a half
`define OSE_LATENCY_INDEX       1
`define OSE_LATENCY_SET         1 // a comparison to 0 or 1
`define OSE_LATENCY_MASK        2 // to 0 or -1
`define OSE_LATENCY_SET_TAG     1
`define OSE_LATENCY_MULTIPLY    2
`define OSE_LATENCY_READ        2 // of high, the divider, a tag, a descriptor, the fault or a port
`define OSE_REDIRECT_CYCLES     3 // lost when the fetch has gone the wrong way
`define OSE_PREDICTOR_BITS      11 // of a branch's address, which choose its entry in the predictor

// A register's tag, a pointer, and the two words of a descriptor
`define OSE_TAG_POINTER           6:6
`define OSE_TAG_WIDTH             5:0
`define OSE_PTR_GENERATION        31:(`OSE_ADDRESS_BITS + `OSE_DESCRIPTOR_BITS)
`define OSE_PTR_DESCRIPTOR        (`OSE_ADDRESS_BITS + `OSE_DESCRIPTOR_BITS - 1):`OSE_ADDRESS_BITS
`define OSE_PTR_NAME              31:`OSE_ADDRESS_BITS // those two together
`define OSE_PTR_ADDRESS           `OSE_DATA_BITS:0
`define OSE_PTR_QUARTER           `OSE_DATA_BITS:(`OSE_DATA_BITS - 1) // 0: built-in devices; 3: Wishbone
`define OSE_DESCRIPTOR_TYPE       4:0
`define OSE_DESCRIPTOR_READ_ONLY  5:5
`define OSE_DESCRIPTOR_STACK      6:6 // leaving its bounds is a stack overflow
`define OSE_DESCRIPTOR_MINUS_BASE 31:(34 - `OSE_ADDRESS_BITS) // in words
`define OSE_DESCRIPTOR_MINUS_END  `OSE_DATA_BITS:0

// Code addresses, and the first kernel register that a program may use as a base
`define OSE_VECTOR_RESET   2'd0
`define OSE_VECTOR_FAULT   2'd1
`define OSE_VECTOR_WRITTEN 2'd2
`define OSE_FIRST_GATE 14'd256
`define OSE_GATES      64
`define OSE_FIRST_HANDLER      14'd352 // four words for each source of interrupts
`define OSE_FIRST_HANDLER_GATE 14'd384 // where the gates lead in a handler
`define OSE_FIRST_BASE 6'd60

// What GET_FAULT reads. The core raises the first eight traps and the bus's, and the kernel the
// others.
`define OSE_FAULT_PC         13:0
`define OSE_FAULT_TRAP       18:14
`define OSE_FAULT_JUMPED     30:30 // the word is a jump, and its pointer has the mark
`define OSE_FAULT_PRIVILEGED 31:31 // the word's mode
`define OSE_TRAP_ILLEGAL_WORD      5'd1
`define OSE_TRAP_BAD_BITS          5'd2
`define OSE_TRAP_BITS_RANGE_OVER   5'd3
`define OSE_TRAP_TYP_MISMATCH      5'd4
`define OSE_TRAP_DEAD_PTR          5'd5
`define OSE_TRAP_PTR_RANGE_OVER    5'd6
`define OSE_TRAP_BAD_ACCESS        5'd7
`define OSE_TRAP_STACK_ALLOC_ERROR 5'd8
`define OSE_TRAP_STACK_FREE_ERROR  5'd9
`define OSE_TRAP_BAD_R2            5'd10
`define OSE_TRAP_DIVISION_BY_ZERO  5'd11
`define OSE_TRAP_MALLOC_ERROR      5'd12
`define OSE_TRAP_MFREE_ERROR       5'd13
`define OSE_TRAP_ALLOC_PTRCTRL_ERR 5'd14
`define OSE_TRAP_API_ERROR         5'd15
`define OSE_TRAP_ABORT             5'd16
`define OSE_TRAP_NOT_IN_HANDLER    5'd17
`define OSE_TRAP_NOT_GRANTED       5'd18
`define OSE_TRAP_HEAP_QUOTA        5'd19
`define OSE_TRAP_OBJECT_QUOTA      5'd20
`define OSE_TRAP_CYCLE_QUOTA       5'd21
`define OSE_TRAP_RESTARTED         5'd22
`define OSE_TRAP_DEADLOCK          5'd23
`define OSE_TRAP_BUS_TIMEOUT       5'd24
`define OSE_TRAP_BUS_ERROR         5'd25
`define OSE_TRAP_WATCHDOG          5'd26
`define OSE_TRAP_FLASH_DAMAGED     5'd27

// Faults that are no traps
`define OSE_HELD   5'd30 // the word has not run: an interrupt, a recall, or a handler's division
`define OSE_STORED 5'd31 // the word has run, and stored a pointer while OSE_CONTROL_SWEEPING is set

`define OSE_BUS_WORD (`OSE_DATA_BITS - 4):0 // an address within a quarter, in words
`define OSE_BUS_TIMEOUT_BITS 16 // of the cycles that a peripheral may take

// Ports of the system, for IN and OUT
`define OSE_PORT_RECEIVE    4'd0 // reads the oldest byte, with bit 8 set if none; a write drops it
`define OSE_PORT_SEND       4'd1 // reads 1 while busy; a write sends a byte
`define OSE_PORT_CLOCK_LOW  4'd2 // a write restarts the count of cycles
`define OSE_PORT_CLOCK_HIGH 4'd3 // a write stops it
`define OSE_PORT_CLOCK_KHZ  4'd4
`define OSE_PORT_CONTROL    4'd8 // reads 1 while an enabled interrupt is pending, masked or not.
// A write sets these bits, and clears those that it has 4 higher:
`define OSE_CONTROL_INTERRUPTS 0:0 // they may be taken
`define OSE_CONTROL_RECALL     1:1 // hold every unprivileged word of the first file
`define OSE_CONTROL_DIVIDER    2:2 // a handler may divide
`define OSE_CONTROL_SWEEPING   3:3 // report each pointer that a handler stores

// The shift register that makes the key with which a host resets the system: its second tap, and
// its state after the last byte
`define OSE_KEY_TAP 4
`define OSE_KEY_END 9'd256
`endif
