#include "front/cc/clang.h"

#include "base/child.h"
#include "base/file.h"
#include "base/memory_file.h"
#include "base/syntax/scanner.h"
#include "front/cc/comments.h"
#include <glib/gstdio.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
  LARGEST_OUTPUT = 64 << 20,
  LEAST_MEMORY = 128 << 20,
  MEMORY_PER_BYTE = 64, // of the source
  LEAST_SECONDS = 5,
  BYTES_PER_EXTRA_SECOND = 512 << 10,
};

// The data layout is that of 32-bit x86, without its 80-bit floats. The library's functions must
// stay ordinary ones, since LLVM would drop a malloc with its free. The sanitiser's option only
// marks the locals' blocks, at -O0 too. Elision would put a local in the caller's object for the
// result. Names tell a subscript from a cast. __builtin_constant_p is settled before its operand
// can be run.
// clang-format off
static const char *const fixed_options[] = {
  "--target=i386-unknown-none-elf", "-march=pentium4", "-mfpmath=sse", "-mlong-double-64",
  "-U__i386__", "-U__i386", "-Ui386", "-U__SSE__", "-U__SSE2__", "-U__MMX__", "-U__SSE_MATH__",
  "-U__SSE2_MATH__", "-U__GCC_ASM_FLAG_OUTPUTS__", "-U__FLT16_MANT_DIG__", "-U__FLT16_MAX__",
  "-U__FLT16_MIN__", "-U__FLT16_EPSILON__", "-U__FLOAT128__", "-U__SIZEOF_FLOAT128__",
  "-D__OSECPU__",
  "-D__STDC_NO_THREADS__", "-nostdlibinc", "-fno-builtin", "-ffp-contract=off", "-fno-pic",
  "-fno-delete-null-pointer-checks", "-fno-stack-protector", "-freg-struct-return",
  "-emit-llvm",
  "-gdwarf-5", "-gembed-source", "-gline-tables-only", "-fdebug-compilation-dir=.",
  "-Xclang", "-disable-llvm-passes", "-Xclang", "-fsanitize-address-use-after-scope",
  "-Xclang", "-ftrivial-auto-var-init=zero", "-Xclang", "-fno-elide-constructors",
  "-fno-discard-value-names",
  "-D__builtin_constant_p(x)=__builtin_choose_expr(__builtin_constant_p(x),1,0)",
  "-Xclang", "-no-enable-noundef-analysis", "-Qunused-arguments", "-fno-crash-diagnostics",
  "-Wno-error=implicit-function-declaration", "-Wno-error=implicit-int",
  "-Wno-error=int-conversion", "-Wno-error=incompatible-function-pointer-types", NULL};
// clang-format on

typedef struct {
  const char *source, *action;
  char *const *options;
  Copies copies;
  ChildLimits limits;
  GString *messages;
} Job;

static bool is_standard_input(const char *source) {
  return g_str_equal(source, "-");
}

// clang may run twice, and a pipe can be read only once.
static bool keep_standard_input(GError **error) {
  g_autoptr(GBytes) text = file_read("/dev/stdin", LARGEST_SOURCE, error);
  int copy = text ? memory_file(g_bytes_get_data(text, NULL), g_bytes_get_size(text), error) : -1;
  if (copy < 0)
    return false;
  dup2(copy, STDIN_FILENO);
  close(copy);
  return true;
}

// clang reads any word @FILE as a file of options, and passes these words on to itself.
static const char *word_with_options(const Job *job, const char *name) {
  for (char *const *word = job->options; *word; word++) {
    const char *value = *word + (**word == '-' && strchr("IDU", (*word)[1]) ? 2 : 0);
    if (*value == '@' && g_file_test(value + 1, G_FILE_TEST_EXISTS))
      return value;
  }
  return *name == '@' && g_file_test(name + 1, G_FILE_TEST_EXISTS) ? name : NULL;
}

// Tools such as bear record clang's command line for an editor, whose own clang may be of another
// version. So the options that are particular to this version go through the environment.
static void add_fixed_options(GStrvBuilder *words, GString *edits, bool warnings_are_errors) {
  for (const char *const *word = fixed_options; *word; word++)
    if (g_str_equal(*word, "-Xclang"))
      g_string_append_printf(edits, " +-Xclang +%s", *++word);
    else if (!warnings_are_errors || !g_str_has_prefix(*word, "-Wno-error="))
      g_strv_builder_add(words, *word);
}

static void add_headers(GStrvBuilder *words) {
  g_autofree char *headers = file_shipped("libc/include");
  g_strv_builder_add_many(words, "-isystem", headers, NULL);
}

GStrv clang_editor_options(void) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_autoptr(GString) edits = g_string_new(NULL);
  add_fixed_options(words, edits, false);
  add_headers(words);
  return g_strv_builder_end(words);
}

static bool has_option(const Job *job, const char *option) {
  return g_strv_contains((const char *const *)job->options, option);
}

bool clang_has_colours(void) {
  return g_log_writer_supports_color(STDERR_FILENO);
}

static GStrv command_line(const Job *job, GString *edits) {
  bool looks_like_option = strchr("-@", *job->source) && !is_standard_input(job->source);
  g_autofree char *path = g_strconcat(looks_like_option ? "./" : "", job->source, NULL);
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  g_strv_builder_add_many(words, CLANG, job->action, "-o", "-", NULL);
  if (clang_has_colours())
    g_strv_builder_add(words, "-fcolor-diagnostics");
  add_fixed_options(words, edits, has_option(job, "-Werror"));
  g_strv_builder_addv(words, (const char **)job->copies.options->pdata);
  g_strv_builder_addv(words, (const char **)job->options);
  if (!has_option(job, "-nostdinc"))
    add_headers(words);
  g_strv_builder_add_many(words, "-xc", path, NULL);
  return g_strv_builder_end(words);
}

static bool run_once(Job *job, Child *clang, GPtrArray *paths_read, GError **error) {
  int header_list = memory_file("", 0, error);
  if (header_list < 0)
    return false;
  g_autoptr(GString) edits = g_string_new("#"); // quietly
  g_string_append_printf(edits, " +-Xclang +-header-include-file +-Xclang +" MEMORY_FILE "%d",
                         header_list);
  g_auto(GStrv) words = command_line(job, edits);
  g_auto(GStrv) environment =
      g_environ_setenv(g_get_environ(), "CCC_OVERRIDE_OPTIONS", edits->str, true);
  if (is_standard_input(job->source))
    lseek(STDIN_FILENO, 0, SEEK_SET);
  bool ran = child_run(clang, words, environment, job->limits, error);
  g_autoptr(GBytes) list = memory_file_take(header_list, ran ? error : NULL);
  g_auto(GStrv) lines = g_strsplit(list ? g_bytes_get_data(list, NULL) : "", "\n", -1);
  for (char **line = lines; ran && *line && **line; line++) {
    char *path = g_strcompress(*line);
    g_ptr_array_add(paths_read, path);
    ran = copies_consider(&job->copies, path, error);
  }
  return ran && list;
}

static GBytes *result_of(const Job *job, Child *clang, GError **error) {
  const char *messages = g_bytes_get_data(clang->messages, NULL);
  if (!WIFEXITED(clang->status) || WEXITSTATUS(clang->status) > 1 ||
      (clang->status && strstr(messages, "PLEASE submit a bug report"))) {
    fail(error, job->source,
         "clang stopped: macros, nesting or initialisers are past the limit of its stack, %zu MiB "
         "of memory or %d s of processor time",
         job->limits.memory >> 20, job->limits.seconds);
    return NULL;
  }
  g_string_append(job->messages, messages);
  if (clang->status)
    fail_as(error, ERROR_REPORTED, (Place){.path = job->source}, "it did not compile");
  return clang->status ? NULL : g_steal_pointer(&clang->output);
}

// Only a run tells which headers there are, so clang runs again if one of them needs a copy.
static GBytes *run_job(Job *job, GPtrArray *paths_read, GError **error) {
  g_autofree char *name = g_path_get_basename(job->source);
  const char *word = word_with_options(job, name);
  bool goes_on = word ? fail(error, word,
                             "clang would read options from '%s'; rename one of the two", word + 1)
                      : copies_consider(&job->copies, job->source, error);
  while (goes_on) {
    guint copies = job->copies.descriptors->len;
    g_auto(Child) clang = {0};
    goes_on = run_once(job, &clang, paths_read, error);
    if (goes_on && copies == job->copies.descriptors->len)
      return result_of(job, &clang, error);
  }
  return NULL;
}

GBytes *clang_run(const char *source, const char *action, char *const *options,
                  GPtrArray *paths_read, GString *messages, GError **error) {
  if (is_standard_input(source) && !keep_standard_input(error))
    return NULL;
  GStatBuf file = {0};
  g_stat(is_standard_input(source) ? "/dev/stdin" : source, &file);
  Job job = {source,
             action,
             options,
             copies_new(),
             {LARGEST_OUTPUT, LEAST_MEMORY + MEMORY_PER_BYTE * file.st_size,
              LEAST_SECONDS + file.st_size / BYTES_PER_EXTRA_SECOND},
             messages};
  GBytes *result = run_job(&job, paths_read, error);
  copies_clear(&job.copies);
  return result;
}
