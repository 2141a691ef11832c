#pragma once

// The console, with a host or with none; see docs/guide/alone.md.

#include <stddef.h>

// Whether getchar() would return at once.
int ose_byte_ready(void);

// Whether fgets() would. With no host, it first echoes and edits what has been typed.
int ose_line_ready(void);

// A byte that has come, or -1. It passes stdin's buffer by, and alone of these suits a handler.
int ose_console_take(void);

// Sends binary data: unlike stdout with no host, it puts no carriage return before a line feed.
void ose_console_write(const void *bytes, size_t size);
