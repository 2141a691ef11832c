// Devices and interrupts for assembly and ASKA. A program names each device that it uses with
// DEVICE(). See docs/guide/peripherals.md and docs/guide/interrupts.md.
#ifndef OSECPU_BOARD_H_
#define OSECPU_BOARD_H_

// A register is a device and a word's number in it. These change R3B, R3F and P3B.
#define DEVICE_READ(to, ...)       POINT_AT_(__VA_ARGS__); LMEM(32, to, SINT32, P3B)
#define DEVICE_WRITE(...)          DEVICE_WRITE_(__VA_ARGS__)
#define DEVICE_WRITE_(device, word, value) \
  POINT_AT_(device, word); R3B = (value); SMEM(32, R3B, SINT32, P3B)
#define POINT_AT_(device, word) PLIMM(P3B, device); PADD(32, P3B, SINT32, P3B, word)

#define LEDS          leds, 0
#define BUTTONS       buttons, 0
#define PMOD0_LEVELS  pmod0, 0
#define PMOD0_OUTPUTS pmod0, 1
#define PMOD0_DRIVES  pmod0, 2
#define PMOD1_LEVELS  pmod1, 0
#define PMOD1_OUTPUTS pmod1, 1
#define PMOD1_DRIVES  pmod1, 2
#define TIMER         timer, 0
#define TIMER0        timer0, 0
#define TIMER1        timer1, 0
#define WATCHDOG      watchdog, 0

#define PIN(number)    (1 << (number))
#define BUTTON(number) (1 << 16 << (number))
#define ROW(number)    (1 << 16 << (number))

#define EDGES_RISING  edges, 0
#define EDGES_FALLING edges, 1
#define EDGES_SEEN    edges, 2

#define UART_DATA     uart, 0
#define UART_STATUS   uart, 1
#define UART_CONTROL  uart, 2
#define UART_EMPTY    0x100
#define UART_RECEIVED 1
#define UART_ROOM     2
#define UART_SENT     4
#define UART_OVERRUN  8
#define UART_INTERRUPT(conditions) ((conditions) << 24)

#define SPI_DATA       spi, 0
#define SPI_CONTROL    spi, 1
#define SPI_BUSY       0x100
#define SPI_MODE(mode) ((mode) << 24)

#define PWM_PINS          pwm, 0
#define PWM_DIVIDER       pwm, 1
#define PWM_PERIOD        pwm, 2
#define PWM_DUTY(channel) pwm, (4 + (channel))

#define INTERRUPTS_ENABLED interrupts, 0
#define INTERRUPTS_PENDING interrupts, 1
#define INTERRUPTS_MASKED  interrupts, 2

#define SOURCE_EDGES    0
#define SOURCE_TIMER0   1
#define SOURCE_TIMER1   2
#define SOURCE_CONSOLE  3
#define SOURCE_UART     4
#define SOURCE_WISHBONE 5

// These need no device but the part of the flash. They may change R30 to R33, P31, P32 and P3B. See
// docs/guide/alone.md and docs/guide/storage.md.
#define CONSOLE_GET(to)  R31 = 2; SYSTEM_CALL(0x0D); to = R30
#define CONSOLE_POLL(to) R31 = 2 | 16; SYSTEM_CALL(0x0D); to = R30
#define CONSOLE_TAKE(to) WRUNTIME(SERVICE_INPUT); to = R30
#define NOTHING_YET      (-2)
#define CONSOLE_WRITE(bytes, size) PCP(P31, bytes); R32 = size; R31 = 0x20001; SYSTEM_CALL(0x7D0)

#define STORAGE_READ(part, offset, bytes, size)  PCP(P31, bytes); STORAGE_(0, part, offset, size)
#define STORAGE_WRITE(part, offset, bytes, size) PCP(P31, bytes); STORAGE_(1, part, offset, size)
#define STORAGE_ERASE(part, offset, size)        STORAGE_(2, part, offset, size)
#define STORAGE_(operation, part, offset, size) \
  R33 = offset; R32 = size; R31 = operation; PLIMM(P32, part); SYSTEM_CALL(0x7D4)

#define RESTART_ON_TRAP() R31 = 1; SYSTEM_CALL(0x7D5)
#define WHY_STARTED(to)   R31 = 0; SYSTEM_CALL(0x7D5); to = R30
#define STARTED_BY_POWER    0
#define STARTED_BY_TRAP     1
#define STARTED_BY_WATCHDOG 2
#define STARTED_BY_HOST     3

// The rest need DEVICE(interrupts). They may also change R30, R31, R39 and R3A.
#define CLOCK_KHZ(to)        WRUNTIME(SERVICE_KHZ); to = R30
#define WAIT_FOR_INTERRUPT() WRUNTIME(SERVICE_WAIT)

#define MASK_INTERRUPTS(were_masked) \
  DEVICE_READ(were_masked, INTERRUPTS_MASKED); DEVICE_WRITE(INTERRUPTS_MASKED, 1)
#define RESTORE_INTERRUPTS(were_masked) DEVICE_WRITE(INTERRUPTS_MASKED, were_masked)

#define ON_INTERRUPT(source, handler) \
  R30 = source; WADDR(R31, handler); WRUNTIME(SERVICE_HANDLE); CHANGE_ENABLED_(| 1 << (source))
#define STOP_INTERRUPT(source) CHANGE_ENABLED_(& ~(1 << (source)))
#define CHANGE_ENABLED_(change) \
  MASK_INTERRUPTS(R39); DEVICE_READ(R3A, INTERRUPTS_ENABLED); \
  DEVICE_WRITE(INTERRUPTS_ENABLED, R3A change); RESTORE_INTERRUPTS(R39)

#endif
