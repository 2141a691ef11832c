// The second UART, a bit at a time. `control` is its register.
#pragma once

#include "machines/bench/frame.h"
#include "machines/vm/devices/pins.h"

typedef struct {
  uint8_t bytes[OSE_UART_QUEUE + 1];
  int first, count;
} UartQueue;

typedef struct {
  UartQueue to_send, received;
  Frame out, in;
  bool has_lost;
} Uart;

Uart uart_at_reset(void);
void uart_write(Uart *uart, uint64_t cycle, uint8_t byte);
uint32_t uart_read(Uart *uart, bool drops);
uint32_t uart_status(const Uart *uart);

// Call these when the frame is due, and the second also when the pins change.
void uart_send(Uart *uart, uint32_t control, uint64_t cycle);
void uart_listen(Uart *uart, uint32_t control, uint64_t cycle, uint16_t levels);

void uart_drive(const Uart *uart, uint32_t control, Pins *pins);
