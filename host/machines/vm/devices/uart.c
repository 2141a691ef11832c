#include "machines/vm/devices/uart.h"

#include <glib.h>

enum { TX_PIN = 1, RX_PIN = 2, ROOM = OSE_UART_QUEUE + 1 };

Uart uart_at_reset(void) {
  return (Uart){.out = frame_idle(), .in = frame_idle()};
}

static void put(Uart *uart, UartQueue *queue, uint8_t byte) {
  if (queue->count < ROOM)
    queue->bytes[(queue->first + queue->count++) % ROOM] = byte;
  else
    uart->has_lost = true;
}

static uint8_t take(UartQueue *queue) {
  uint8_t byte = queue->bytes[queue->first];
  queue->first = (queue->first + 1) % ROOM;
  queue->count--;
  return byte;
}

void uart_write(Uart *uart, uint64_t cycle, uint8_t byte) {
  put(uart, &uart->to_send, byte);
  if (uart->out.due == NEVER)
    uart->out.due = cycle + 1;
}

uint32_t uart_read(Uart *uart, bool drops) {
  UartQueue *queue = &uart->received;
  return !queue->count ? PUT(OSE_UART_EMPTY, 1) : drops ? take(queue) : queue->bytes[queue->first];
}

uint32_t uart_status(const Uart *uart) {
  return PUT(OSE_UART_RECEIVED, uart->received.count > 0) |
         PUT(OSE_UART_ROOM, uart->to_send.count < ROOM) |
         PUT(OSE_UART_SENT, uart->out.due == NEVER) | PUT(OSE_UART_OVERRUN, uart->has_lost);
}

static double bit_cycles(uint32_t control) {
  return MAX(GET(OSE_UART_DIVIDER, control), 2);
}

void uart_send(Uart *uart, uint32_t control, uint64_t cycle) {
  if (!frame_send_bit(&uart->out) && uart->to_send.count)
    frame_send(&uart->out, cycle, bit_cycles(control), take(&uart->to_send));
}

void uart_listen(Uart *uart, uint32_t control, uint64_t cycle, uint16_t levels) {
  bool is_high = !(~levels & pins_of_rows(GET(OSE_UART_ROWS, control), RX_PIN));
  int byte = frame_listen(&uart->in, cycle, bit_cycles(control), is_high);
  if (byte >= 0)
    put(uart, &uart->received, byte);
}

void uart_drive(const Uart *uart, uint32_t control, Pins *pins) {
  pins_drive(pins, pins_of_rows(GET(OSE_UART_ROWS, control), TX_PIN), uart->out.level);
}
