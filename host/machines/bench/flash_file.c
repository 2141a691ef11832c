#include "machines/bench/flash_file.h"

#include "base/file.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

struct FlashFile {
  Flash *flash;
  char *path;
  FILE *stream;
  size_t size;
  int write_errno;
};

// A gap would read as zeros, so the write starts no later than the file's end.
static void save(void *context, uint32_t address, size_t size) {
  FlashFile *file = context;
  size_t start = MIN(address, file->size), end = address + size;
  g_autofree uint8_t *bytes = g_malloc(end - start);
  flash_get(file->flash, start, bytes, end - start);
  if (fseek(file->stream, (long)start, SEEK_SET) || !fwrite(bytes, end - start, 1, file->stream) ||
      fflush(file->stream))
    file->write_errno = errno;
  else
    file->size = MAX(file->size, end);
}

static GBytes *claim(int descriptor, const char *path, GError **error) {
  if (descriptor < 0)
    fail(error, path, "cannot open: %s", g_strerror(errno));
  else if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    fail(error, path, "a flash must be kept in an ordinary file");
  else if (flock(descriptor, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
    fail(error, path, "another simulated flash is using this file");
  else
    return file_read(path, FLASH_CHIP_BYTES, error);
  return NULL;
}

FlashFile *flash_file_open(Flash *flash, const char *path, GError **error) {
  int descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  g_autoptr(GBytes) contents = claim(descriptor, path, error);
  if (!contents) {
    if (descriptor >= 0)
      close(descriptor);
    return NULL;
  }
  FlashFile *file = g_new(FlashFile, 1);
  *file = (FlashFile){flash, g_strdup(path), fdopen(descriptor, "r+"),
                      .size = g_bytes_get_size(contents)};
  flash_put(flash, 0, g_bytes_get_data(contents, NULL), file->size);
  flash_watch(flash, save, file);
  return file;
}

bool flash_file_close(FlashFile *file, GError **error) {
  if (!file)
    return true;
  flash_watch(file->flash, NULL, NULL);
  int cause = fclose(file->stream) ? errno : file->write_errno;
  if (cause)
    fail(error, file->path, "cannot write: %s", g_strerror(cause));
  g_free(file->path);
  g_free(file);
  return !cause;
}
