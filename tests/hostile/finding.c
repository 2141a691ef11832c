#include "tests/hostile/finding.h"

void finding_note(Finding finding, int address, uint64_t cycle, const char *format, ...) {
  if (*finding)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *text = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_snprintf(finding, sizeof(Finding), "%s, at word 0x%04X in cycle %" G_GUINT64_FORMAT, text,
             address, cycle);
}
