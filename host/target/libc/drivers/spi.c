// The SPI master.
#include "driver.h"

enum { LONGEST_HALF_BIT = 256, MODES = 4, FILLER = 0xFF };

// A part's rate is a limit, so the clock is never quicker than was asked.
int ose_spi_open(unsigned row, unsigned hertz, unsigned mode) {
  unsigned half_bit = hertz ? divide_up(clock_hertz() / 2, hertz) : -1U;
  if (row >= ROWS || mode >= MODES || half_bit > LONGEST_HALF_BIT)
    return refuse(EINVAL);
  ose_spi.control = OSE_SPI_MODE(mode) | OSE_ROW(row) | (half_bit - 1);
  return 0;
}

void ose_spi_close(void) {
  ose_spi.control = 0;
}

INLINED static inline unsigned await_byte(void) {
  unsigned data;
  while (__builtin_expect((data = ose_spi.data) & OSE_SPI_BUSY, 0))
    ;
  return data;
}

// Memory is read and written while the next byte is on the wire.
void ose_spi_transfer(const void *sent, void *received, size_t size) {
  const unsigned char *from = sent;
  unsigned char *to = received;
  if (!size)
    return;
  ose_spi.data = from ? from[0] : FILLER;
  for (size_t i = 1; i <= size; i++) {
    unsigned next = from && i < size ? from[i] : FILLER, last = await_byte();
    if (i < size)
      ose_spi.data = next;
    if (to)
      to[i - 1] = (unsigned char)last;
  }
}
