// Bytes from streams.
#include "stream.h"
#include <errno.h>
#include <stdlib.h>

int fgetc(FILE *file) {
  GUARD(&file->guard);
  if (file->unread_count)
    return file->unread[--file->unread_count];
  if (file->next == file->end) {
    file->next = file->end = 0;
    if (!(file->end = __receive(file, file->buffer, file->size)))
      return EOF;
  }
  return (unsigned char)file->buffer[file->next++];
}

int getc(FILE *file) {
  return fgetc(file);
}
int getchar(void) {
  return fgetc(stdin);
}
int getc_unlocked(FILE *file) {
  return fgetc(file);
}
int getchar_unlocked(void) {
  return fgetc(stdin);
}

int ungetc(int c, FILE *file) {
  GUARD(&file->guard);
  if (c == EOF || !file->reads || file->unread_count == sizeof file->unread)
    return EOF;
  if (__has_files && file->room)
    __drain(file), file->room = 0;
  file->has_ended = false;
  return file->unread[file->unread_count++] = c;
}

char *fgets(char *line, int size, FILE *file) {
  GUARD(&file->guard);
  int length = 0, c = 0;
  while (length + 1 < size && c != '\n' && (c = __get_from_line(file)) != EOF)
    line[length++] = (char)c;
  if (size < 1 || (c == EOF && (!length || !file->has_ended)))
    return NULL;
  line[length] = '\0';
  return line;
}

size_t fread(void *to, size_t size, size_t count, FILE *file) {
  GUARD(&file->guard);
  char *bytes = to;
  size_t total = product(size, count), done = 0;
  for (size_t part = 1; part && done < total; done += part)
    if (!file->unread_count && file->next == file->end && total - done >= file->size) {
      part = __receive(file, bytes + done, total - done);
    } else if (!__for_size && !file->unread_count && file->next != file->end) {
      const char *next = file->buffer + file->next;
      part = file->end - file->next < total - done ? file->end - file->next : total - done;
      __copy_text(bytes + done, next, next + part);
      file->next += part;
    } else {
      int c = fgetc(file);
      if ((part = c != EOF))
        bytes[done] = (char)c;
    }
  return size ? done / size : 0;
}

static ssize_t read_until(char **line, size_t *size, int delimiter, FILE *file) {
  GUARD(&file->guard);
  if (!line || !size)
    return errno = EINVAL, -1;
  size_t length = 0;
  for (int c = EOF; c != (unsigned char)delimiter; (*line)[length++] = (char)c) {
    if (!*line || length + 2 > *size) {
      size_t larger = length + length / 2 + 32;
      char *moved = realloc(*line, larger);
      if (!moved)
        return file->has_failed = true, -1;
      *line = moved, *size = larger;
    }
    if ((c = __get_from_line(file)) == EOF)
      break;
  }
  (*line)[length] = '\0';
  return length ? (ssize_t)length : -1;
}

ssize_t getdelim(char **line, size_t *size, int delimiter, FILE *file) {
  return read_until(line, size, delimiter, file);
}
ssize_t getline(char **line, size_t *size, FILE *file) {
  return read_until(line, size, '\n', file);
}
