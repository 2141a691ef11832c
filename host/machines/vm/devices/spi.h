// The SPI master, half a bit at a time. `control` is its register.
#pragma once

#include "machines/vm/devices/pins.h"

typedef struct {
  uint64_t due; // NEVER unless it is busy
  int halves_left;
  uint8_t bits;
} Spi;

void spi_write(Spi *spi, uint32_t control, uint64_t cycle, uint8_t byte);
uint32_t spi_read(const Spi *spi);
void spi_step(Spi *spi, uint32_t control, uint16_t levels); // when it is due
void spi_drive(const Spi *spi, uint32_t control, Pins *pins);
