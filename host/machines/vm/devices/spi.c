#include "machines/vm/devices/spi.h"

enum { MOSI_PIN = 1, MISO_PIN = 2, SCK_PIN = 3 };

void spi_write(Spi *spi, uint32_t control, uint64_t cycle, uint8_t byte) {
  if (!spi->halves_left)
    *spi = (Spi){cycle + GET(OSE_SPI_DIVIDER, control) + 1, 16, byte};
}

uint32_t spi_read(const Spi *spi) {
  return PUT(OSE_SPI_BUSY, spi->halves_left > 0) | spi->bits;
}

// MISO is sampled at the end of each bit.
void spi_step(Spi *spi, uint32_t control, uint16_t levels) {
  if (--spi->halves_left % 2 == 0)
    spi->bits = spi->bits << 1 | !!(levels & pins_of_rows(GET(OSE_SPI_ROWS, control), MISO_PIN));
  spi->due = spi->halves_left ? spi->due + GET(OSE_SPI_DIVIDER, control) + 1 : NEVER;
}

void spi_drive(const Spi *spi, uint32_t control, Pins *pins) {
  unsigned rows = GET(OSE_SPI_ROWS, control);
  bool is_active = spi->halves_left && (spi->halves_left & 1) != GET(OSE_SPI_PHASE, control);
  pins_drive(pins, pins_of_rows(rows, MOSI_PIN), spi->bits >> 7);
  pins_drive(pins, pins_of_rows(rows, SCK_PIN), is_active != GET(OSE_SPI_POLARITY, control));
}
