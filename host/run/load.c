#include "run/load.h"

#include "assemble/assemble.h"
#include "base/file.h"
#include "ose/ose.h"
#include "program/verify.h"

enum { LARGEST_PROGRAM_FILE = 64 << 20 };

static Program *read_program(const RunOptions *options, GString *warnings, GError **error) {
  g_autoptr(GBytes) file = file_read(options->program, LARGEST_PROGRAM_FILE, error);
  if (!file)
    return NULL;
  if (ose_recognise(file))
    return ose_read(options->program, file, error);
  AssembleOptions assembly = {options->include_folders, options->definitions, warnings};
  return assemble_bytes(options->program, file, &assembly, error);
}

Program *load_program(const RunOptions *options, GString *warnings, GError **error) {
  g_autoptr(Program) program = read_program(options, warnings, error);
  return program && program_verify(program, error) ? g_steal_pointer(&program) : NULL;
}
