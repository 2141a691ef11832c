// The first fault that a watcher of the core has found.
#pragma once

#include <glib.h>
#include <stdint.h>

typedef char Finding[200]; // empty while there is none

G_GNUC_PRINTF(4, 5)
void finding_note(Finding finding, int address, uint64_t cycle, const char *format, ...);
