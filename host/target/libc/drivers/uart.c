// The second UART. Its queues are the hardware's, so it needs no handler.
#include "driver.h"
#include <stdio.h>

enum { SHORTEST_BIT = 8, LONGEST_BIT = 0xFFFF };
enum { CONDITIONS = OSE_UART_RECEIVED | OSE_UART_ROOM | OSE_UART_SENT };

// The two ends together may be about 4% apart, and we take half of that.
enum { TOLERANCE = 50 };

static void change_control(unsigned kept, unsigned set) {
  unsigned were_masked = ose_mask_interrupts();
  ose_uart.control = (ose_uart.control & kept) | set;
  ose_restore_interrupts(were_masked);
}

void ose_uart_flush(void) {
  while (!(ose_uart.status & OSE_UART_SENT))
    __pause();
}

// It waits only for what is queued, since a handler or a thread may go on writing for ever.
static void drain(void) {
  unsigned were_masked = ose_mask_interrupts();
  while (!(ose_uart.status & OSE_UART_SENT))
    ;
  ose_restore_interrupts(were_masked);
}

int ose_uart_open(unsigned row, unsigned baud) {
  unsigned clock = clock_hertz(), cycles = baud ? divide_to_nearest(clock, baud) : 0;
  int error = (int)(cycles * baud - clock);
  if (row >= ROWS || cycles < SHORTEST_BIT || cycles > LONGEST_BIT ||
      (unsigned)__builtin_abs(error) > clock / TOLERANCE)
    return refuse(EINVAL);
  ose_uart_flush();
  __drain_uart = drain;
  change_control(OSE_UART_INTERRUPT(CONDITIONS), OSE_ROW(row) | cycles);
  return 0;
}

void ose_uart_close(void) {
  ose_uart_flush();
  change_control(LONGEST_BIT, 0);
}

// A handler that writes too could take the room between the test and the store.
static bool put(unsigned char byte) {
  unsigned were_masked = ose_mask_interrupts();
  bool has_room = ose_uart.status & OSE_UART_ROOM;
  if (has_room)
    ose_uart.data = byte;
  ose_restore_interrupts(were_masked);
  return has_room;
}

void ose_uart_write(const void *bytes, size_t size) {
  for (size_t i = 0; i < size; i++)
    while (!put(((const unsigned char *)bytes)[i]))
      __pause();
}

INLINED int ose_uart_poll(void) {
  unsigned data = ose_uart.data;
  return data & OSE_UART_EMPTY ? -1 : (int)data;
}

int ose_uart_get(void) {
  int byte;
  while ((byte = ose_uart_poll()) < 0)
    __pause();
  return byte;
}

bool ose_uart_has_lost(void) {
  unsigned overrun = ose_uart.status & OSE_UART_OVERRUN;
  ose_uart.status = overrun;
  return overrun;
}

void ose_on_uart(unsigned conditions, void (*handler)(void)) {
  require(conditions <= CONDITIONS);
  unsigned were_masked = ose_mask_interrupts();
  change_control(~OSE_UART_INTERRUPT(CONDITIONS), OSE_UART_INTERRUPT(conditions));
  ose_on_interrupt(OSE_SOURCE_UART, handler);
  ose_restore_interrupts(were_masked);
}

// A stream drops what it has read ahead when it turns to writing, so this never reads ahead.
static ssize_t read_stream(void *cookie, char *bytes, size_t size) {
  (void)cookie, (void)size;
  *bytes = (char)ose_uart_get();
  return 1;
}

static ssize_t write_stream(void *cookie, const char *bytes, size_t size) {
  (void)cookie;
  ose_uart_write(bytes, size);
  return (ssize_t)size;
}

FILE *ose_uart_fopen(const char *mode) {
  return fopencookie(NULL, mode, (cookie_io_functions_t){read_stream, write_stream, NULL, NULL});
}
