#include "front/cc/driver/dump.h"

#include "base/file.h"
#include "front/cc/driver/sources.h"
#include "front/cc/link/archive.h"
#include "front/cc/link/part.h"
#include "program/print.h"
#include "tools/listing/listing.h"

static bool dump_bitcode(const Request *request, const char *path, GBytes *bitcode, bool is_source,
                         GString *out, GError **error) {
  g_autoptr(Linker) linker = linker_new(path, request->link);
  if (!linker_add_bitcode(linker, path, bitcode, NULL, error))
    return false;
  bool is_part = true;
  g_autoptr(Program) program =
      is_source ? linker_program_or_part(linker, &is_part, error) : linker_part(linker, error);
  if (program && g_str_equal(request->dump, "assembly"))
    (is_part ? part_print : program_print)(out, program);
  else if (program)
    listing_append_all(out, program,
                       !is_source ? "object, compiled alone"
                       : is_part  ? "C source, compiled alone"
                                  : "C source",
                       (ListingView){.with_runtime = g_str_equal(request->dump, "runtime")});
  return program;
}

static bool dump_members(Job *job, const char *path, GBytes *archive, GString *out,
                         GError **error) {
  g_autoptr(GPtrArray) members = archive_members(path, archive, job->paths_read, error);
  for (guint i = 0; members && i < members->len; i++) {
    const Member *member = members->pdata[i];
    append_printable(g_string_append(out, i ? "\n// " : "// "), member->path, -1);
    if (!dump_bitcode(job->request, member->path, member->bytes, false,
                      g_string_append_c(out, '\n'), error))
      return false;
  }
  return members;
}

bool dump_input(Job *job, GError **error) {
  const Input *input = request_input_at(job->request, 0);
  const char *path = input->name;
  if (input->kind > INPUT_C)
    return fail(error, g_get_prgname(), "give at least one input file");
  g_autoptr(GBytes) bytes = input_is_c(input) ? source_compile(job, input, "-", error)
                                              : file_read(path, LARGEST_OBJECT_FILE, error);
  g_autoptr(GString) out = g_string_new(NULL);
  return bytes &&
         (archive_recognise(bytes)
              ? dump_members(job, path, bytes, out, error)
              : dump_bitcode(job->request, path, bytes, input_is_c(input), out, error)) &&
         file_print(out->str, out->len, error);
}
