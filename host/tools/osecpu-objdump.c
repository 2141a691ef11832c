// osecpu-objdump: shows what a program is, and what the core would run for it.
#include "back/image/annex.h"
#include "base/command.h"
#include "base/file.h"
#include "program/print.h"
#include "tools/listing/audit.h"
#include "tools/listing/listing.h"
#include "tools/run/load.h"
#include <ar.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

// C, bitcode or an archive, none of which need have a main().
static bool is_for_compiler(const char *path, GBytes *bytes) {
  const char *start = g_bytes_get_data(bytes, NULL);
  return (file_has_ending(path, ".c") && !annex_recognise(bytes)) ||
         g_str_has_prefix(start, "BC\xC0\xDE") || g_str_has_prefix(start, ARMAG) ||
         g_str_has_prefix(start, "!<thin>\n");
}

// Returns only if that fails.
static void become_compiler(const char *path, const char *what, GError **error) {
  g_autofree char *compiler = file_tool("osecpu-cc");
  execl(compiler, compiler, "-O2", "--dump", what, "--", path, NULL);
  fail(error, path, "cannot run osecpu-cc, which reads C and its objects: %s", g_strerror(errno));
}

static bool dump(const char *path, bool as_assembly, ListingView view, GError **error) {
  g_autoptr(GBytes) bytes = file_read(path, LARGEST_PROGRAM_FILE, error);
  if (bytes && is_for_compiler(path, bytes) && !view.stands_alone)
    become_compiler(path, as_assembly ? "assembly" : view.with_runtime ? "runtime" : "code", error);
  if (*error)
    return false;
  LoadedFile file = load_bytes(path, bytes, &(AssembleOptions){0}, error);
  g_autoptr(Program) program = file.program;
  g_autoptr(GString) out = g_string_new(NULL);
  if (program && as_assembly)
    program_print(out, program);
  else if (program)
    listing_append_all(out, program, file.format, view);
  return program && file_print(out->str, out->len, error);
}

static bool audit(const char *path, bool as_json, GError **error) {
  g_autoptr(GBytes) bytes = file_read(path, LARGEST_PROGRAM_FILE, error);
  if (!bytes)
    return false;
  if (is_for_compiler(path, bytes) && !file_has_ending(path, ".c"))
    return fail(error, path, "rights are given when linking, so audit the program, not an object");
  g_autoptr(Program) program = load_bytes(path, bytes, &(AssembleOptions){0}, error).program;
  g_autoptr(GString) out = g_string_new(NULL);
  if (program)
    audit_append(out, program, as_json);
  return program && file_print(out->str, out->len, error);
}

int main(int argc, char **argv) {
  gboolean as_assembly = false, with_runtime = false, stands_alone = false, audits = false,
           as_json = false;
  g_auto(GStrv) inputs = NULL;
  const GOptionEntry options[] = {
      {"assembly", 'S', 0, G_OPTION_ARG_NONE, &as_assembly,
       "Show only the bytecode, as text that assembles again", NULL},
      {"runtime", 0, 0, G_OPTION_ARG_NONE, &with_runtime, "Show the runtime's words too", NULL},
      {"alone", 0, 0, G_OPTION_ARG_NONE, &stands_alone,
       "Show the addresses that the program has when it is stored in the flash", NULL},
      {"audit", 0, 0, G_OPTION_ARG_NONE, &audits,
       "Show only who can call what, and who holds each device and quota", NULL},
      {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Write the audit as JSON", NULL},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs, NULL, NULL},
      {0},
  };
  g_autoptr(GOptionContext) command = command_new("FILE",
                                                  "Shows an image, a .ose, a source, an object or "
                                                  "an archive: labels, bytecode and native words.",
                                                  options);
  if (!command_parse(command, &argc, &argv))
    return EXIT_BAD_USAGE;
  if (!inputs || !inputs[0] || inputs[1]) {
    command_misused("give one file");
    return EXIT_BAD_USAGE;
  }
  if (audits ? as_assembly || with_runtime || stands_alone : as_json) {
    command_misused("--json goes only with --audit, and that with no other view");
    return EXIT_BAD_USAGE;
  }
  g_autoptr(GError) error = NULL;
  if (audits ? audit(inputs[0], as_json, &error)
             : dump(inputs[0], as_assembly, (ListingView){with_runtime, stands_alone}, &error))
    return 0;
  command_report(error);
  return EXIT_BAD_INPUT;
}
