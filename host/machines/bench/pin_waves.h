// A VCD file of the board's pins alone, as a logic analyser would record them.
#pragma once

#include "base/error.h"
#include <stdint.h>

typedef struct PinWaves PinWaves;

PinWaves *pin_waves_open(const char *path, GError **error);

// The file's time starts at the first call.
void pin_waves_record(PinWaves *waves, uint64_t cycle, uint16_t pins, uint8_t leds,
                      uint8_t buttons);

// The file takes its name, unless nothing was recorded. `waves` may be NULL.
bool pin_waves_close(PinWaves *waves, GError **error);
