// The UART's and SPI's outputs are wired to their inputs.
#include <assert.h>
#include <errno.h>
#include <osecpu_board.h>
#include <string.h>

enum { BYTES = 1000 };

static unsigned char sent[BYTES], received[BYTES];
static volatile unsigned count;

static void receive(void) {
  received[count++] = (unsigned char)ose_uart_poll();
}

static void try_the_uart(void) {
  assert(ose_uart_open(4, 9600) && ose_uart_open(1, 0) && ose_uart_open(1, 300));
  assert(ose_uart_open(1, 5600000) && ose_uart_open(1, -1U) && errno == EINVAL);
  assert(!ose_uart_open(1, 3000000) && ose_uart_poll() == -1);
  ose_on_uart(OSE_UART_RECEIVED, receive);
  ose_uart_write(sent, BYTES);
  while (count < BYTES)
    ose_wait_for_interrupt();
  assert(!memcmp(sent, received, BYTES) && !ose_uart_has_lost());
  ose_on_uart(0, NULL);
  ose_uart_write(sent, 300);
  ose_uart_flush();
  assert(ose_uart_has_lost() && !ose_uart_has_lost());
  for (int i = 0; i < 256; i++)
    assert(ose_uart_get() == sent[i]);
  ose_uart_close();
}

static void try_spi(void) {
  assert(ose_spi_open(1, 93749, 0) && ose_spi_open(1, 0, 0) && ose_spi_open(1, 1000000, 4));
  for (unsigned mode = 0; mode < 4; mode++) {
    memset(received, 0, BYTES);
    assert(!ose_spi_open(1, mode ? 7000000 : 99000000, mode));
    assert((ose_spi.control & 0xFF) == (mode ? 3 : 0));
    ose_spi_transfer(sent, received, 100);
    ose_spi_transfer(sent, NULL, 3);
    ose_spi_transfer(NULL, received + 100, 1);
    assert(!memcmp(sent, received, 100) && received[100] == 0xFF && !received[101]);
  }
  ose_spi_close();
}

int main(void) {
  for (int i = 0; i < BYTES; i++)
    sent[i] = (unsigned char)(i * 37 + i / 256);
  try_the_uart();
  try_spi();
  assert(ose_pwm_open(45) < 0 && ose_pwm_open(0) < 0 && ose_pwm_open(40000000) < 0);
  assert(ose_pwm_open(46) > 4000 && ose_pwm_open(24000000) == 2);
}
