// What the program and the tools print, as the client's output events.
#pragma once

#include "tools/dap/wire.h"

typedef struct {
  Wire *wire;
  int messages;      // a file that has this process's standard error, or -1
  off_t messages_at; // how much of that has been taken
  GString *unsent;
  const char *category; // of that
} Output;

// The category is "stdout", "stderr" or "console".
void output_add(Output *output, const char *category, const void *bytes, size_t length);

// The messages that have come since the last call. The caller frees them.
char *output_take_messages(Output *output);

// Sends the messages too. Unless it is the `last`, half a character waits for its other half.
void output_flush(Output *output, bool is_last);
