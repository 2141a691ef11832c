// Where a stream is in its file.
#include "stream.h"

static long input_ahead(const FILE *file) {
  return (long)(file->end - file->next) + file->unread_count;
}

long ftell(FILE *file) {
  GUARD(&file->guard);
  long position = __seek_device(file, 0, file->appends && file->held ? SEEK_END : SEEK_CUR);
  return position < 0 ? -1 : position + (long)file->held - input_ahead(file);
}

int fseek(FILE *file, long offset, int origin) {
  GUARD(&file->guard);
  __drain(file);
  if (!__end_output(file) ||
      __seek_device(file, origin == SEEK_CUR ? offset - input_ahead(file) : offset, origin) < 0)
    return -1;
  file->room = file->next = file->end = file->unread_count = file->has_ended = 0;
  return 0;
}

void rewind(FILE *file) {
  GUARD(&file->guard);
  fseek(file, 0, SEEK_SET);
  clearerr(file);
}

int fgetpos(FILE *file, fpos_t *position) {
  return (*position = ftell(file)) < 0 ? -1 : 0;
}
int fsetpos(FILE *file, const fpos_t *position) {
  return fseek(file, *position, SEEK_SET);
}
off_t ftello(FILE *file) {
  return ftell(file);
}
int fseeko(FILE *file, off_t offset, int origin) {
  return fseek(file, offset, origin);
}
