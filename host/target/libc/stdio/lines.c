// With no host, nothing stands between the terminal and the program. So the functions that read
// lines do what a host's terminal driver would: they echo, obey backspace, and take Enter's
// carriage return for a line feed. Those that read bytes leave them alone.
#include "../descriptors.h"
#include "../runtime.h"
#include "stream.h"
#include <osecpu_console.h>
#include <string.h>

enum { DELETE = 127 };

static bool is_mid_line; // the buffer of stdin holds the start of a line

static bool is_console(const FILE *file) {
  return file->descriptor == STDIN_FILENO;
}

static bool device_has_byte(void) {
  int byte = (int)SYSTEM(NULL, CALL_INKEY, INKEY_CONSOLE | INKEY_PEEK | INKEY_POLL);
  if (byte != '\n' || !__follows_return)
    return byte != INKEY_NOTHING_YET;
  __follows_return = false;
  SYSTEM(NULL, CALL_INKEY, INKEY_CONSOLE);
  return device_has_byte();
}

// A character of UTF-8 goes as a whole.
static void rub_out(FILE *file) {
  if (file->end == file->next)
    return;
  while (--file->end > file->next && (file->buffer[file->end] & 0xC0) == 0x80)
    ;
  _write(STDOUT_FILENO, "\b \b", 3);
}

// Takes the byte that has been put after the buffer's end.
static void edit(FILE *file) {
  char *byte = &file->buffer[file->end];
  if ((__follows_return = *byte == '\r'))
    *byte = '\n';
  is_mid_line = *byte != '\n';
  if (*byte == '\b' || *byte == DELETE) {
    rub_out(file);
  } else {
    _write(STDOUT_FILENO, byte, 1);
    file->end++;
  }
}

// Adds to the buffer. False if no more will come, or there is no room.
static bool read_on(FILE *file) {
  file->end -= file->next;
  for (size_t i = 0; i < file->end; i++)
    file->buffer[i] = file->buffer[file->next + i];
  file->next = 0;
  size_t room = file->size - file->end;
  size_t count = room ? __receive(file, file->buffer + file->end, room) : 0;
  is_mid_line = false;
  if (count && __is_typed)
    edit(file);
  else
    file->end += count;
  return count;
}

int __get_from_line(FILE *file) {
  if ((file->next == file->end || is_mid_line) && is_console(file) && !file->unread_count)
    while (read_on(file) && is_mid_line)
      ;
  return fgetc(file);
}

int ose_byte_ready(void) {
  GUARD(&stdin->guard);
  return !is_console(stdin) || stdin->unread_count || stdin->next != stdin->end ||
         stdin->has_ended || device_has_byte();
}

int ose_line_ready(void) {
  FILE *file = stdin;
  GUARD(&file->guard);
  while (is_console(file) && !file->has_ended && file->end - file->next < file->size &&
         !memchr(file->unread, '\n', file->unread_count) &&
         !memchr(file->buffer + file->next, '\n', file->end - file->next)) {
    if (!device_has_byte())
      return false;
    if (!read_on(file))
      break;
  }
  return true;
}

int ose_console_take(void) {
  int byte = __osecpu_input();
  return byte < 0 ? -1 : byte;
}
