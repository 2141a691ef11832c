#include "machines/bench/values.h"

#include <glib.h>

#define LATEST_CYCLE 1e17

bool parse_number(const char *text, uint64_t most, uint64_t *number) {
  bool is_hex = g_str_has_prefix(text, "0x");
  return g_ascii_string_to_unsigned(text + 2 * is_hex, is_hex ? 16 : 10, 0, most, number, NULL);
}

bool parse_time(const char *text, uint64_t *cycles) {
  char *unit;
  double amount = g_ascii_strtod(text, &unit);
  if (!g_ascii_isdigit(*text) || (*unit && !g_str_equal(unit, "c")))
    return false;
  *cycles = (uint64_t)MIN(amount * (*unit ? 1 : CLOCK_KHZ) + 0.5, LATEST_CYCLE);
  return true;
}
