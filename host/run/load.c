#include "run/load.h"

#include "base/file.h"
#include "ose/ose.h"
#include "program/verify.h"

enum { LARGEST_PROGRAM_FILE = 64 << 20 };

static Program *read_program(const RunOptions *options, GError **error) {
  g_autoptr(GBytes) file = file_read(options->program, LARGEST_PROGRAM_FILE, error);
  return file ? ose_read(options->program, file, error) : NULL;
}

Program *load_program(const RunOptions *options, GError **error) {
  g_autoptr(Program) program = read_program(options, error);
  return program && program_verify(program, error) ? g_steal_pointer(&program) : NULL;
}
