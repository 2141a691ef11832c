// Numbers and times, as the bench's options give them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define TIME_FORMS "milliseconds, as in 2.5, or cycles, as in 1200c"

// In decimal, or in hexadecimal behind 0x.
bool parse_number(const char *text, uint64_t most, uint64_t *number);
bool parse_time(const char *text, uint64_t *cycles);
