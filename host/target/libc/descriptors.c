// The console, the files named on the command line, and the host's scratch files.
#include "descriptors.h"
#include "threads/guard.h"
#include <errno.h>
#include <osecpu_console.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

// How the name of a scratch file ends. The last letter says which one it is.
static const char scratch_ending[] = "_ose_a";
enum { ENDING_LENGTH = sizeof scratch_ending - 1 };

static int fail(int error) {
  errno = error;
  return -1;
}

static int checked(int result) {
  return result < 0 ? fail(-result) : result;
}

static bool is_console(int descriptor) {
  return (unsigned)descriptor <= STDERR_FILENO;
}

// The host reads 16 bits of a descriptor.
static int narrowed(int descriptor) {
  return descriptor >> 15 ? -1 : descriptor;
}

static int ask(int operation, int target, int first, int second) {
  return checked((int)SYSTEM(NULL, CALL_FILE, operation, 0, target, first, second));
}

bool __is_typed, __follows_return;

static uint64_t read_call(int descriptor, void *bytes, size_t size) {
  size = size < LONGEST_READ ? size : LONGEST_READ;
  return size ? SYSTEM(bytes, CALL_READ, narrowed(descriptor), size) : 0;
}

static ssize_t read_host(int descriptor, void *bytes, size_t size) {
  return checked((int)read_call(descriptor, bytes, size));
}

ssize_t _read(int descriptor, void *bytes, size_t size) {
  uint64_t result = read_call(descriptor, bytes, size);
  __is_typed = result >> 32 != (unsigned)descriptor;
  if (__follows_return && (int)result > 0) {
    __follows_return = false;
    if (*(char *)bytes == '\n')
      result = read_call(descriptor, bytes, size);
  }
  return checked((int)result);
}

// No thread is switched during a call, and at a terminal's rate this many bytes take 0.35 ms.
enum { PIECE_AMONG_THREADS = 4 };

static void write_in_pieces(int descriptor, const char *bytes, size_t size) {
  for (size_t piece; size; bytes += piece, size -= piece) {
    piece = size < PIECE_AMONG_THREADS ? size : PIECE_AMONG_THREADS;
    SYSTEM(bytes, CALL_WRITE, descriptor, piece);
  }
}

static ssize_t write_console(int descriptor, const void *bytes, size_t size) {
  size = size < LONGEST_TEXT ? size : LONGEST_TEXT;
  if (__has_threads)
    write_in_pieces(descriptor, bytes, size);
  else
    SYSTEM(bytes, CALL_WRITE, descriptor, size);
  return size;
}

ssize_t _write(int descriptor, const void *bytes, size_t size) {
  return write_console(descriptor, bytes, size);
}

void ose_console_write(const void *bytes, size_t size) {
  for (size_t done = 0; done < size;)
    done += write_console(STDOUT_FILENO | WRITE_BINARY, (const char *)bytes + done, size - done);
}

ssize_t __read(int descriptor, void *bytes, size_t size) {
  if (descriptor == STDIN_FILENO)
    return _read(descriptor, bytes, size);
  return is_console(descriptor) ? fail(EBADF) : read_host(descriptor, bytes, size);
}

ssize_t __write(int descriptor, const void *bytes, size_t size) {
  if (is_console(descriptor))
    return descriptor == STDIN_FILENO ? fail(EBADF) : _write(descriptor, bytes, size);
  size = size < LONGEST_TEXT ? size : LONGEST_TEXT;
  return checked((int)SYSTEM(bytes, CALL_FILE, FILE_WRITE, size, narrowed(descriptor)));
}

off_t __seek(int descriptor, off_t offset, int origin) {
  if (is_console(descriptor) || (unsigned)origin > SEEK_END)
    return fail(is_console(descriptor) ? ESPIPE : EINVAL);
  return ask(FILE_SEEK, narrowed(descriptor), offset, origin);
}

int __close(int descriptor) {
  return is_console(descriptor) ? 0 : ask(FILE_CLOSE, narrowed(descriptor), 0, 0);
}

static int scratch_names; // how many have been given

static char *ending_of(const char *name) {
  size_t length = strlen(name);
  return length < ENDING_LENGTH ? NULL : (char *)name + length - ENDING_LENGTH;
}

// 0 if the name is out of the program's reach.
static int file_number(const char *name) {
  for (int i = 1; __arguments()[i]; i++)
    if (!strcmp(__arguments()[i], name))
      return i;
  const char *ending = scratch_names ? ending_of(name) : NULL;
  if (!ending || strncmp(ending, scratch_ending, ENDING_LENGTH - 1) != 0)
    return 0;
  unsigned index = ending[ENDING_LENGTH - 1] - 'a';
  return index < TMP_MAX ? -1 - (int)index : 0;
}

static int ask_by_name(int operation, const char *name, int detail) {
  int number = file_number(name);
  return number ? ask(operation, number, detail, 0) : fail(ENOENT);
}

int __open(const char *name, int flags) {
  return ask_by_name(FILE_OPEN, name, flags);
}

int remove(const char *name) {
  return ask_by_name(FILE_REMOVE, name, 0);
}

int rename(const char *name, const char *new_name) {
  int number = file_number(new_name);
  return number ? ask_by_name(FILE_RENAME, name, number) : fail(ENOENT);
}

// Fills in the six letters X that end the name.
static bool name_scratch(char *name) {
  static Guard guard;
  GUARD(&guard);
  char *ending = ending_of(name);
  if (!ending || strcmp(ending, "XXXXXX") != 0)
    return errno = EINVAL, false;
  strcpy(ending, scratch_ending);
  for (int tries = 0, error = errno; tries < TMP_MAX; tries++) {
    ending[ENDING_LENGTH - 1] = (char)('a' + scratch_names++ % TMP_MAX);
    if (scratch_names <= TMP_MAX || ask_by_name(FILE_ACCESS, name, F_OK))
      return errno = error, true;
  }
  return errno = EEXIST, false;
}

char *tmpnam(char *name) {
  static char own[L_tmpnam];
  name = strcpy(name ? name : own, "/tmp/XXXXXX");
  return name_scratch(name) ? name : NULL;
}

int mkstemp(char *name) {
  return name_scratch(name) ? __open(name, O_RDWR | O_CREAT | O_EXCL) : -1;
}

static int describe(int operation, int target, struct stat *status) {
  uint64_t result = SYSTEM(NULL, CALL_FILE, operation, 0, target);
  if (checked((int)result) < 0)
    return -1;
  *status = (struct stat){.st_mode = (mode_t)result, .st_size = (off_t)(result >> 32)};
  return 0;
}

int fstat(int descriptor, struct stat *status) {
  if (!is_console(descriptor))
    return describe(FILE_DESCRIBE, narrowed(descriptor), status);
  *status = (struct stat){.st_mode = S_IFCHR | S_IRUSR | S_IWUSR};
  return 0;
}

int stat(const char *name, struct stat *status) {
  int number = file_number(name);
  return number ? describe(FILE_STATUS, number, status) : fail(ENOENT);
}

int isatty(int descriptor) {
  int is_redirected = ask(FILE_REDIRECTED, narrowed(descriptor), 0, 0);
  if (is_redirected > 0)
    errno = ENOTTY;
  return !is_redirected;
}

int open(const char *name, int flags, ...) {
  return __open(name, flags);
}
int creat(const char *name, mode_t mode) {
  (void)mode;
  return __open(name, O_WRONLY | O_CREAT | O_TRUNC);
}
int close(int descriptor) {
  return __close(descriptor);
}
ssize_t read(int descriptor, void *bytes, size_t size) {
  return __read(descriptor, bytes, size);
}
ssize_t write(int descriptor, const void *bytes, size_t size) {
  return __write(descriptor, bytes, size);
}
off_t lseek(int descriptor, off_t offset, int origin) {
  return __seek(descriptor, offset, origin);
}
int ftruncate(int descriptor, off_t size) {
  return is_console(descriptor) ? fail(EINVAL) : ask(FILE_TRUNCATE, narrowed(descriptor), size, 0);
}
int access(const char *name, int mode) {
  return ask_by_name(FILE_ACCESS, name, mode);
}
int unlink(const char *name) {
  return ask_by_name(FILE_REMOVE, name, 0);
}
