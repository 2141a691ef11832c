// Opening, flushing and closing streams.
#include "../descriptors.h"
#include "../runtime.h"
#include "stream.h"
#include <errno.h>
#include <stdlib.h>
#include <string.h>

// Each transfer is a round trip to the host.
enum { FILE_BUFFER_SIZE = 512 };

// Whoever needs both takes this guard before a stream's.
static Guard list_guard;
static FILE *first_open;

static int flush(FILE *file) {
  GUARD(&file->guard);
  if (__has_files)
    __return_input(file);
  __drain(file);
  // Output that was sent at once failed earlier than a program expects.
  return __end_output(file) && (file->keeps_output || !file->room || !file->has_failed) ? 0 : EOF;
}

int fflush(FILE *file) {
  if (file)
    return flush(file);
  GUARD(&list_guard);
  int result = 0;
  for (file = first_open; file; file = file->next_open)
    result |= file->held ? flush(file) : 0;
  return result;
}

static void flush_all(void) {
  fflush(NULL);
}

static void delist(const FILE *file) {
  GUARD(&list_guard);
  for (FILE **link = &first_open; *link; link = &(*link)->next_open)
    if (*link == file) {
      *link = file->next_open;
      return;
    }
}

FILE *__enlist(FILE *file) {
  GUARD(&list_guard);
  delist(file);
  file->next_open = first_open;
  __close_files = flush_all;
  return first_open = file;
}

static bool set_mode(FILE *file, const char *mode) {
  if (*mode != 'r' && *mode != 'w' && *mode != 'a')
    return errno = EINVAL, false;
  bool updates = strchr(mode, '+');
  file->reads = *mode == 'r' || updates;
  file->writes = *mode != 'r' || updates;
  file->appends = *mode == 'a';
  __has_files = true;
  return true;
}

FILE *__new_stream(const char *mode, size_t buffer_size, size_t extra) {
  FILE *file = calloc(1, sizeof *file + extra + buffer_size);
  if (!file || !set_mode(file, mode))
    return free(file), NULL;
  file->is_allocated = true;
  file->cookie = (Cookie *)(file + 1);
  file->buffer = (char *)(file + 1) + extra;
  file->size = buffer_size;
  return file;
}

static void discard(FILE *file) {
  delist(file);
  if (file->is_allocated)
    free(file);
  else
    file->reads = file->writes = file->room = file->next = file->end = file->unread_count = 0;
}

static FILE *attach(FILE *file, int descriptor) {
  if (descriptor < 0)
    return discard(file), NULL;
  int error = errno;
  if (file->appends && !file->reads && __seek(descriptor, 0, SEEK_END) < 0)
    errno = error;
  file->descriptor = descriptor;
  file->keeps_output = descriptor > STDERR_FILENO && file != stderr;
  return __enlist(file);
}

static FILE *open_named(FILE *file, const char *name, const char *mode) {
  int flags = !file->writes ? O_RDONLY : file->reads ? O_RDWR : O_WRONLY;
  if (*mode != 'r')
    flags |= O_CREAT | (file->appends ? O_APPEND : O_TRUNC) | (strchr(mode, 'x') ? O_EXCL : 0);
  return attach(file, __open(name, flags));
}

FILE *fopen(const char *name, const char *mode) {
  FILE *file = __new_stream(mode, FILE_BUFFER_SIZE, 0);
  return file ? open_named(file, name, mode) : NULL;
}

FILE *fdopen(int descriptor, const char *mode) {
  if (descriptor < 0)
    return errno = EBADF, NULL;
  FILE *file = __new_stream(mode, FILE_BUFFER_SIZE, 0);
  return file ? attach(file, descriptor) : NULL;
}

static int close_device(FILE *file) {
  if (!__has_cookies || file->descriptor != TO_COOKIE)
    return __has_files ? __close(file->descriptor) : 0;
  const Cookie *cookie = file->cookie;
  return cookie->functions.close ? cookie->functions.close(cookie->context) : 0;
}

int fclose(FILE *file) {
  int result = flush(file);
  result |= close_device(file);
  discard(file);
  return result ? EOF : 0;
}

// Without a name, the stream can only keep or lose its directions.
FILE *freopen(const char *name, const char *mode, FILE *file) {
  flush(file);
  FILE old = *file;
  *file = (FILE){old.buffer,
                 old.size,
                 .descriptor = old.descriptor,
                 .is_allocated = old.is_allocated,
                 .keeps_output = old.keeps_output,
                 .sends_lines = old.sends_lines,
                 .next_open = old.next_open,
                 .cookie = old.cookie,
                 .guard = old.guard,
                 .user_locks = old.user_locks};
  bool is_valid = set_mode(file, mode);
  if (is_valid && !name && file->reads <= old.reads && file->writes <= old.writes)
    return file;
  close_device(file);
  if (is_valid && !name)
    errno = EBADF;
  return is_valid && name ? open_named(file, name, mode) : attach(file, -1);
}

// Only a file waits for the end of a line: a prompt must show, and a trap must lose nothing.
static void set_keeping(FILE *file, int mode) {
  GUARD(&file->guard);
  __drain(file);
  file->sends_lines = mode == _IOLBF && file->descriptor > STDERR_FILENO;
  file->keeps_output = mode == _IOFBF || file->sends_lines;
  if (file->sends_lines)
    __keeps_lines = true;
}

// The stream keeps its own buffer, which lives as long as it does.
int setvbuf(FILE *file, char *buffer, int mode, size_t size) {
  (void)buffer, (void)size;
  if (mode < _IOFBF || mode > _IONBF)
    return errno = EINVAL, EOF;
  set_keeping(file, mode);
  if (file->keeps_output)
    __enlist(file);
  return 0;
}

void setbuf(FILE *file, char *buffer) {
  setvbuf(file, buffer, buffer ? _IOFBF : _IONBF, BUFSIZ);
}
void setlinebuf(FILE *file) {
  setvbuf(file, NULL, _IOLBF, 0);
}
