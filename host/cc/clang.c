#include "cc/clang.h"

#include "base/file.h"
#include <glib/gstdio.h>

enum { LARGEST_OUTPUT = 256 << 20 };

// The data layout is that of 32-bit x86, without its 80-bit floats. The library's functions must
// stay ordinary ones, since LLVM would drop a malloc with its free.
// clang-format off
static const char *const fixed_options[] = {
  "--target=i386-unknown-none-elf", "-march=pentium4", "-mfpmath=sse", "-mlong-double-64",
  "-U__i386__", "-U__i386", "-Ui386", "-U__SSE__", "-U__SSE2__", "-U__MMX__", "-D__OSECPU__",
  "-D__STDC_NO_THREADS__", "-nostdlibinc", "-fno-builtin", "-ffp-contract=off", "-fno-pic",
  "-fno-delete-null-pointer-checks", "-fno-stack-protector", "-freg-struct-return",
  "-D__STDC_NO_COMPLEX__", "-emit-llvm",
  "-gdwarf-5", "-gembed-source", "-gline-tables-only", "-fdebug-compilation-dir=.",
  "-Xclang", "-disable-llvm-passes", "-Xclang", "-disable-lifetime-markers",
  "-Xclang", "-no-enable-noundef-analysis", "-Qunused-arguments",
  "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
  "-Wno-error=int-conversion", "-Wno-error=incompatible-function-pointer-types", NULL};
// clang-format on

static bool spawn(char **command, GError **error) {
  int status;
  g_autoptr(GError) cause = NULL;
  if (!g_spawn_sync(NULL, command, NULL,
                    G_SPAWN_CHILD_INHERITS_STDIN | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, NULL,
                    NULL, &status, &cause))
    return fail(error, CLANG, "%s", cause->message);
  if (status)
    g_set_error_literal(error, G_SPAWN_ERROR, G_SPAWN_ERROR_FAILED, "");
  return !status;
}

GBytes *clang_run(const char *source, const char *action, char *const *options, GError **error) {
  g_autofree char *output = NULL, *headers = file_shipped("libc/include");
  int descriptor = g_file_open_tmp("osecpu-cc-XXXXXX", &output, error);
  if (descriptor < 0)
    return NULL;
  g_close(descriptor, NULL);
  g_autofree char *path =
      g_strconcat(source[0] == '-' || source[0] == '@' ? "./" : "", source, NULL);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, CLANG, action, "-isystem", headers, "-o", output, NULL);
  g_strv_builder_addv(words, (const char **)fixed_options);
  g_strv_builder_addv(words, (const char **)options);
  g_strv_builder_add_many(words, "-xc", path, NULL);
  g_auto(GStrv) command = g_strv_builder_end(words);
  GBytes *result = spawn(command, error) ? file_read(output, LARGEST_OUTPUT, error) : NULL;
  g_unlink(output);
  return result;
}
