#include "tools/dap/launch.h"

#include "base/file.h"
#include "tools/run/on_board.h"
#include "tools/run/on_vm.h"
#include <errno.h>
#include <unistd.h>

enum { LARGEST_INPUT = 64 << 20 };

typedef struct {
  const char *program, *port, *model, *folder, *input;
  json_t *arguments, *options;
  int baud, stops_on_entry, is_plain;
} Launch;

char *launch_program(const Session *s) {
  return g_canonicalize_filename(
      json_string_value(json_object_get(json_object_get(s->launch, "arguments"), "program")), NULL);
}

static bool add_words(GPtrArray *words, json_t *array, const char *name, GError **error) {
  json_t *word;
  size_t index;
  bool are_words = !array || json_is_array(array);
  json_array_foreach(array, index, word) {
    are_words &= json_is_string(word);
    g_ptr_array_add(words, (char *)json_string_value(word));
  }
  return are_words || debugger_fail(error, "'%s' must be an array of strings.", name);
}

static bool read_launch(json_t *arguments, Launch *launch, GError **error) {
  if (!json_object_get(arguments, "program"))
    return debugger_fail(error, "Give the file to run as 'program'.");
  if (!json_take(arguments, error, "{ss s?s s?s s?s s?s s?o s?o s?i s?b s?b}", "program",
                 &launch->program, "port", &launch->port, "model", &launch->model, "cwd",
                 &launch->folder, "input", &launch->input, "args", &launch->arguments, "options",
                 &launch->options, "baud", &launch->baud, "stopOnEntry", &launch->stops_on_entry,
                 "noDebug", &launch->is_plain))
    return false;
  if (launch->model && launch->port)
    return debugger_fail(error, "Give a 'model' or a 'port', not both.");
  if (launch->model && !g_strv_contains((const char *[]){"rtl", "vm", NULL}, launch->model))
    return debugger_fail(error, "There is no model '%s'; the models are rtl and vm.",
                         launch->model);
  return !launch->folder || !chdir(launch->folder) ||
         debugger_fail(error, "Cannot work in '%s': %s.", launch->folder, g_strerror(errno));
}

static int run_words(Session *s, const Launch *launch, GPtrArray *words, GError **error) {
  g_autoptr(GOptionContext) command = g_option_context_new(NULL);
  g_option_context_set_help_enabled(command, false);
  BenchOptions bench = {0};
  if (!launch->port)
    bench_add_options(command, &bench);
  g_auto(RunOptions) options = {.front_end = &s->front_end,
                                .bench = launch->port ? NULL : &bench,
                                .debug = !launch->is_plain};
  BoardMachine board =
      board_machine(g_strcmp0(launch->port, "auto") ? launch->port : NULL, launch->baud);
  bool is_right =
      run_options_parse(&options, command, (int)words->len - 1, (char **)words->pdata) &&
      (!*options.operands || debugger_fail(error, "'%s' is no option.", *options.operands)) &&
      (launch->port || bench_check_usage(&bench, error));
  int status = !is_right ? EXIT_NOT_RUN
                         : run_program(&options, launch->port                     ? &board.machine
                                                 : g_strcmp0(launch->model, "vm") ? s->simulator
                                                                                  : &vm_machine);
  bench_options_clear(&bench);
  return status;
}

int launch_run(Session *s, GError **error) {
  Launch launch = {0};
  if (!read_launch(json_object_get(s->launch, "arguments"), &launch, error))
    return EXIT_NOT_RUN;
  g_autoptr(GError) unread = NULL;
  if (launch.input && !(s->input = file_read(launch.input, LARGEST_INPUT, &unread))) {
    command_report(unread);
    return EXIT_NOT_RUN;
  }
  s->stops_on_entry = launch.stops_on_entry;
  G_GNUC_UNUSED g_autoptr(json_t) strings = json_incref(s->launch);
  g_autofree char *program = launch_program(s);
  g_autoptr(GPtrArray) words = g_ptr_array_new();
  g_ptr_array_add(words, "osecpu-dap");
  g_ptr_array_add(words, program);
  if (!add_words(words, launch.options, "options", error))
    return EXIT_NOT_RUN;
  g_ptr_array_add(words, "--");
  if (!add_words(words, launch.arguments, "args", error))
    return EXIT_NOT_RUN;
  g_ptr_array_add(words, NULL);
  return run_words(s, &launch, words, error);
}
