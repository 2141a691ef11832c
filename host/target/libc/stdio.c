// Bytes to and from streams.
#include "file.h"
#include "runtime.h"
#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

enum { INKEY_CONSOLE = 2 };

static Buffer console = {(char[BUFSIZ]){0}, 0, BUFSIZ};

FILE *const stdin = &(FILE){.kind = STREAM_INPUT, .reads = true};
FILE *const stdout = &(FILE){.kind = STREAM_OUTPUT, .buffer = &console, .writes = true};
FILE *const stderr = &(FILE){.kind = STREAM_ERRORS, .buffer = &console, .writes = true};

void __end_output(FILE *file) {
  if (file->buffer != &console || !file->position)
    return;
  SYSTEM(console.bytes, CALL_WRITE, file->kind, file->position);
  file->position = 0;
}

static bool grow(Buffer *buffer, size_t needed) {
  needed = needed > buffer->size ? needed : buffer->size;
  size_t room = needed + needed / 2 + BUFSIZ;
  char *bytes = __osecpu_allocate(room);
  if (!bytes && !(bytes = __osecpu_allocate(room = needed + BUFSIZ)))
    return false;
  memcpy(bytes, buffer->bytes, buffer->size);
  if (buffer->room)
    __osecpu_free(buffer->bytes);
  buffer->bytes = bytes;
  buffer->room = room;
  return true;
}

static bool make_room(FILE *file) {
  __end_output(file);
  return file->buffer == &console ||
         (file->kind == STREAM_FILE && grow(file->buffer, file->position));
}

__attribute__((noinline)) void __put(FILE *file, char byte) {
  Buffer *buffer = file->buffer;
  if (file->appends)
    file->position = buffer->size;
  if (!file->writes || (file->position >= buffer->room && !make_room(file))) {
    file->has_failed = file->kind != STREAM_STRING;
    return;
  }
  buffer->bytes[file->position++] = byte;
  if (buffer->size < file->position)
    buffer->size = file->position;
}

size_t fwrite(const void *bytes, size_t size, size_t count, FILE *file) {
  for (size_t i = 0; i < size * count; i++)
    __put(file, ((const char *)bytes)[i]);
  __end_output(file);
  return file->has_failed || !size ? 0 : count;
}

int fputc(int c, FILE *file) {
  __put(file, (char)c);
  __end_output(file);
  return file->has_failed ? EOF : (unsigned char)c;
}

int fputs(const char *text, FILE *file) {
  fwrite(text, 1, strlen(text), file);
  return file->has_failed ? EOF : 0;
}

int puts(const char *text) {
  for (size_t i = 0, length = strlen(text); i < length; i++)
    __put(stdout, text[i]);
  return fputc('\n', stdout);
}

int putc(int c, FILE *file) {
  return fputc(c, file);
}
int putchar(int c) {
  return fputc(c, stdout);
}

int fgetc(FILE *file) {
  int c = file->unread - 1;
  file->unread = 0;
  file->has_failed |= !file->reads;
  if (c != EOF || !file->reads)
    return c;
  if (file->kind == STREAM_INPUT)
    c = (int)SYSTEM(NULL, CALL_INKEY, INKEY_CONSOLE);
  else if (file->position < file->buffer->size)
    c = (unsigned char)file->buffer->bytes[file->position++];
  file->has_ended |= c == EOF;
  return c;
}

int getc(FILE *file) {
  return fgetc(file);
}
int getchar(void) {
  return fgetc(stdin);
}

int ungetc(int c, FILE *file) {
  if (c == EOF || file->unread)
    return EOF;
  file->has_ended = false;
  file->unread = (unsigned char)c + 1;
  return (unsigned char)c;
}

char *fgets(char *line, int size, FILE *file) {
  int length = 0;
  for (int c = 0; length + 1 < size && c != '\n' && (c = fgetc(file)) != EOF;)
    line[length++] = (char)c;
  if (!length && size != 1)
    return NULL;
  line[length] = '\0';
  return line;
}

size_t fread(void *bytes, size_t size, size_t count, FILE *file) {
  size_t done = 0;
  for (int c; done < size * count && (c = fgetc(file)) != EOF;)
    ((char *)bytes)[done++] = (char)c;
  return size ? done / size : 0;
}

int feof(FILE *file) {
  return file->has_ended;
}
int ferror(FILE *file) {
  return file->has_failed;
}
void clearerr(FILE *file) {
  file->has_ended = file->has_failed = false;
}

// Buffering cannot be seen, so there is nothing to set.
int setvbuf(FILE *file, char *buffer, int mode, size_t size) {
  (void)file, (void)buffer, (void)size;
  return mode < _IOFBF || mode > _IONBF;
}

void setbuf(FILE *file, char *buffer) {
  setvbuf(file, buffer, _IOFBF, BUFSIZ);
}

void perror(const char *prefix) {
  if (prefix && *prefix)
    fputs(prefix, stderr), fputs(": ", stderr);
  fputs(strerror(errno), stderr), fputc('\n', stderr);
}

void __assert_failed(const char *condition) {
  fputs("assertion failed: ", stderr), fputs(condition, stderr), fputc('\n', stderr);
  __osecpu_abort();
}
