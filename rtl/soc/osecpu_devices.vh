// SPDX-License-Identifier: MIT
// The ports and addresses of the board's devices, for the system and for the host tools, whose C
// header is made from this file too. Keep to comments and one-line `defines.

`ifndef OSE_PORT_FLASH
// More ports, for IN and OUT
`define OSE_PORT_FLASH    4'd5
`define OSE_PORT_LAMP     4'd6 // a write lights the trap LED until the next reset
`define OSE_PORT_RESTART  4'd12
`define OSE_PORT_CONSOLE  4'd13 // reads 1 from power-on until a host resets the system

// Written to the restart port. A read gives the reason, until the next program starts.
`define OSE_RESTART_REASON 1:0 // kept only with NOW
`define OSE_RESTART_NOW    2:2
`define OSE_RESTART_FLOAT  3:3 // let go of every pin until the next reset
`define OSE_REASON_TRAP     2'd1
`define OSE_REASON_WATCHDOG 2'd2

// Written to the flash port. From the fourth cycle after a pulse, a read gives the last eight bits.
`define OSE_FLASH_OUT      0:0
`define OSE_FLASH_CLOCK    1:1 // one pulse
`define OSE_FLASH_SELECT   2:2

// Written to the console port: the state of the kernel's buffer of input
`define OSE_CONSOLE_HAS_BYTE 0:0
`define OSE_CONSOLE_HAS_ROOM 1:1

`define OSE_TERMINAL_BAUD 115200

// The built-in devices. A PMOD has its levels, its outputs and its directions.
`define OSE_AT_PMOD0      6'd0
`define OSE_AT_LEDS       6'd3
`define OSE_AT_PMOD1      6'd4
`define OSE_AT_BUTTONS    6'd7
`define OSE_AT_TIMER      6'd8
`define OSE_AT_INTERRUPTS 6'd12
`define OSE_AT_EDGES      6'd16
`define OSE_AT_TIMER0     6'd20
`define OSE_AT_TIMER1     6'd21
`define OSE_AT_WATCHDOG   6'd22
`define OSE_AT_UART       6'd24
`define OSE_AT_SPI        6'd28
`define OSE_AT_PWM        6'd32

// The bits of the parameter WITHOUT, which leaves parts out
`define OSE_PART_EDGES    0
`define OSE_PART_TIMER0   1
`define OSE_PART_TIMER1   2
`define OSE_PART_WATCHDOG 3
`define OSE_PART_UART     4
`define OSE_PART_SPI      5
`define OSE_PART_PWM      6
`define OSE_PART_PREDICTOR 7

// The words of `interrupts`, and the sources, first the most urgent
`define OSE_INTERRUPTS_ENABLED 2'd0
`define OSE_INTERRUPTS_PENDING 2'd1
`define OSE_INTERRUPTS_MASKED  2'd2
`define OSE_SOURCE_EDGES    3'd0
`define OSE_SOURCE_TIMER0   3'd1
`define OSE_SOURCE_TIMER1   3'd2
`define OSE_SOURCE_CONSOLE  3'd3
`define OSE_SOURCE_UART     3'd4
`define OSE_SOURCE_WISHBONE 3'd5
`define OSE_SOURCE_TICK     3'd6

// The words of `edges`: bits 0 to 15 are the pins, and 16 to 19 the buttons
`define OSE_EDGES_RISING  2'd0
`define OSE_EDGES_FALLING 2'd1
`define OSE_EDGES_SEEN    2'd2

// The words of `uart`, and their fields. A row is four pins, from pin 4 * n.
`define OSE_UART_DATA    2'd0
`define OSE_UART_STATUS  2'd1
`define OSE_UART_CONTROL 2'd2
`define OSE_UART_EMPTY       8:8 // of DATA
`define OSE_UART_RECEIVED    0:0 // of STATUS
`define OSE_UART_ROOM        1:1
`define OSE_UART_SENT        2:2
`define OSE_UART_OVERRUN     3:3
`define OSE_UART_DIVIDER     15:0 // of CONTROL
`define OSE_UART_ROWS        19:16
`define OSE_UART_ON_RECEIVED 24:24
`define OSE_UART_ON_ROOM     25:25
`define OSE_UART_ON_SENT     26:26
`define OSE_UART_QUEUE 256 // bytes, each way

// Of `spi`
`define OSE_SPI_DATA    1'd0
`define OSE_SPI_CONTROL 1'd1
`define OSE_SPI_BUSY     8:8 // of DATA
`define OSE_SPI_DIVIDER  7:0 // of CONTROL
`define OSE_SPI_ROWS     19:16
`define OSE_SPI_PHASE    24:24
`define OSE_SPI_POLARITY 25:25

// Of `pwm`
`define OSE_PWM_PINS    3'd0
`define OSE_PWM_DIVIDER 3'd1
`define OSE_PWM_PERIOD  3'd2
`define OSE_PWM_DUTY    3'd4 // and the next three
`define OSE_PWM_CHANNELS 4
`define OSE_PWM_BITS     12
`endif
