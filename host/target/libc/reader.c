#include "reader.h"
#include "stdio/stream.h"
#include <ctype.h>

static bool has_stream(const Reader *reader) {
  return __scans_streams && reader->file;
}

static int get(const Reader *reader) {
  return __scans_wide_streams && reader->is_wide ? fgetwc(reader->file)
                                                 : __get_from_line(reader->file);
}

int __peek(Reader *reader) {
  if (reader->taken == reader->limit)
    return EOF;
  if (has_stream(reader))
    return __scans_wide_streams && reader->is_wide ? ungetwc(get(reader), reader->file)
                                                   : ungetc(get(reader), reader->file);
  int c = character_at(reader->text, reader->taken, reader->is_wide);
  return c ? c : EOF;
}

void __take(Reader *reader) {
  reader->taken++;
  if (has_stream(reader))
    get(reader);
}

__attribute__((noinline)) bool __accept(Reader *reader, int c) {
  if (tolower(__peek(reader)) != c)
    return false;
  __take(reader);
  return true;
}

void __skip_spaces(Reader *reader) {
  reader->limit = SIZE_MAX;
  while (isspace(__peek(reader)))
    __take(reader);
}

bool __read_sign(Reader *reader) {
  return !__accept(reader, '+') && __accept(reader, '-');
}

int __read_digit(Reader *reader, int base) {
  int c = __peek(reader), value = isdigit(c) ? c - '0' : isalpha(c) ? (c | 0x20) - 'a' + 10 : base;
  if (value >= base)
    return -1;
  __take(reader);
  reader->matched = reader->taken;
  return value;
}
