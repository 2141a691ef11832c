#include "tools/run/compile.h"

#include "base/file.h"
#include "base/memory_file.h"

static bool run_compiler(const char *path, int image, int rule, const AssembleOptions *options,
                         GError **error) {
  g_autofree char *compiler = file_tool("osecpu-cc");
  if (!g_file_test(compiler, G_FILE_TEST_IS_EXECUTABLE))
    return fail(error, path,
                "C needs osecpu-cc, which is built only with clang and LLVM 16 to 19 installed");
  if (!g_file_test(path, G_FILE_TEST_IS_REGULAR))
    return fail(error, path, "a C source must be a regular file, since it is read twice");
  g_autofree char *output = memory_file_path(image), *dependencies = memory_file_path(rule);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, compiler, "-o", output, options->is_debugged ? "-g" : "-O2", NULL);
  g_strv_builder_add(words, options->is_for_vm ? "--for-vm" : "-Wl,--fatal-warnings");
  for (char **folder = options->include_folders; folder && *folder; folder++)
    g_strv_builder_add_many(words, "-I", *folder, NULL);
  for (char **define = options->defines; define && *define; define++)
    g_strv_builder_add_many(words, "-D", *define, NULL);
  g_strv_builder_add_many(words, "-MMD", "-MF", dependencies, "--", path, NULL);
  g_auto(GStrv) command = g_strv_builder_end(words);
  int status;
  return g_spawn_sync(NULL, command, NULL, G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, NULL, NULL,
                      &status, error) &&
         (!status || fail(error, path, "it did not compile"));
}

// The rule for make is "TARGET: SOURCE HEADER...", in which a backslash protects a space.
static void note_headers(GBytes *rule, GPtrArray *paths_read) {
  g_auto(GStrv) words =
      g_regex_split_simple("(?<!\\\\)\\s+", g_bytes_get_data(rule, NULL), G_REGEX_RAW, 0);
  for (char **word = words; *word; word++) {
    GString *path = g_string_new(*word);
    g_string_replace(path, "\\", "", 0);
    g_string_replace(path, "$$", "$", 0);
    g_ptr_array_add(paths_read, g_string_free(path, false));
  }
}

GBytes *compile_c(const char *path, const AssembleOptions *options, GError **error) {
  int image = memory_file("", 0, error), rule = image < 0 ? -1 : memory_file("", 0, error);
  bool compiled = rule >= 0 && run_compiler(path, image, rule, options, error);
  g_autoptr(GBytes) bytes = image < 0 ? NULL : memory_file_take(image, compiled ? error : NULL);
  g_autoptr(GBytes) headers = rule < 0 ? NULL : memory_file_take(rule, NULL);
  if (headers && options->paths_read)
    note_headers(headers, options->paths_read);
  return compiled ? g_steal_pointer(&bytes) : NULL;
}
