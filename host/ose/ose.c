#include "ose/ose.h"

#include "ose/backend.h"

enum { SIGNATURE = 0x05, REVISION_1 = 0xE1, REVISION_2 = 0xE2 };

bool ose_recognise(GBytes *file) {
  size_t size;
  const uint8_t *bytes = g_bytes_get_data(file, &size);
  return size >= 2 && bytes[0] == SIGNATURE && (bytes[1] == REVISION_1 || bytes[1] == REVISION_2);
}

// The original's assembler puts LIDR 0 with the line number before the code of each source line.
static void follow_line_markers(Program *program) {
  int32_t line = 0;
  for (int i = 0; i < program_length(program); i++) {
    Instruction *instruction = program_at(program, i);
    if (instruction->op == OP_LIDR && instruction->dest == 0)
      line = MAX(instruction->value, 0);
    instruction->line = line;
  }
}

static bool read_file(Program *program, const char *path, GBytes *file, GError **error) {
  size_t size;
  const uint8_t *bytes = g_bytes_get_data(file, &size);
  if (!ose_recognise(file))
    return fail(error, path, "not an OSECPU program: it does not start with 05 E2");
  if (bytes[1] == REVISION_1)
    return fail(error, path, "this is an OSECPU revision 1 program; only revision 2 is supported");
  if (size < 3)
    return fail(error, path, "the file is cut off after its signature");
  if (bytes[2])
    return fail(error, path, "layer %02X is not supported", bytes[2]);
  BitReader in = bit_reader(bytes + 3, size - 3);
  return backend_read(program, &in, path, error);
}

Program *ose_read(const char *path, GBytes *file, GError **error) {
  g_autoptr(Program) program = program_new(path, NULL);
  if (!read_file(program, path, file, error))
    return NULL;
  follow_line_markers(program);
  return g_steal_pointer(&program);
}
