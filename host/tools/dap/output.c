#include "tools/dap/output.h"

#include <string.h>
#include <unistd.h>

enum { LARGEST_EVENT = 1 << 16, LONGEST_CHARACTER = 4 };

static size_t whole_characters(const GString *bytes) {
  for (size_t tail = 1; tail < LONGEST_CHARACTER && tail <= bytes->len; tail++) {
    const char *start = bytes->str + bytes->len - tail;
    if (*start && g_utf8_get_char_validated(start, (gssize)tail) == (gunichar)-2)
      return bytes->len - tail;
  }
  return bytes->len;
}

static void send_unsent(Output *output, bool is_last) {
  gssize length = (gssize)(is_last ? output->unsent->len : whole_characters(output->unsent));
  if (length)
    wire_send_event(output->wire, "output",
                    json_pack("{ss so}", "category", output->category, "output",
                              json_text(output->unsent->str, length)));
  g_string_erase(output->unsent, 0, length);
}

void output_add(Output *output, const char *category, const void *bytes, size_t length) {
  if (g_strcmp0(category, output->category) != 0)
    send_unsent(output, true);
  output->category = category;
  g_string_append_len(output->unsent, bytes, (gssize)length);
  if (output->unsent->len >= LARGEST_EVENT)
    send_unsent(output, false);
}

char *output_take_messages(Output *output) {
  GString *text = g_string_new(NULL);
  char block[4096];
  for (ssize_t size; (size = pread(output->messages, block, sizeof block, output->messages_at)) > 0;
       output->messages_at += size)
    g_string_append_len(text, block, size);
  return g_string_free(text, false);
}

void output_flush(Output *output, bool is_last) {
  g_autofree char *messages = output_take_messages(output);
  if (*messages)
    output_add(output, "console", messages, strlen(messages));
  send_unsent(output, is_last);
}
