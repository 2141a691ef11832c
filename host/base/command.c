#include "base/command.h"

#include <locale.h>
#include <stdio.h>
#include <stdlib.h>

static gboolean print_version(void) {
  printf("%s %s\n", g_get_prgname(), OSECPU_VERSION);
  exit(EXIT_SUCCESS);
}

GOptionContext *command_new(const char *operands, const char *summary,
                            const GOptionEntry *options) {
  static const GOptionEntry version[] = {
      {"version", 0, G_OPTION_FLAG_NO_ARG, G_OPTION_ARG_CALLBACK, print_version, "Show the version",
       NULL},
      {0},
  };
  setlocale(LC_CTYPE, "");
  GOptionContext *command = g_option_context_new(operands);
  g_option_context_set_summary(command, summary);
  g_option_context_add_main_entries(command, options, NULL);
  g_option_context_add_main_entries(command, version, NULL);
  return command;
}

bool command_parse(GOptionContext *command, int *argc, char ***argv) {
  g_autoptr(GError) error = NULL;
  if (g_option_context_parse(command, argc, argv, &error))
    return true;
  command_misused("%s", error->message);
  return false;
}

void command_misused(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *message = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fprintf(stderr, "%s: error: %s\nTry '%s --help'.\n", g_get_prgname(), message, g_get_prgname());
}

void command_report(const GError *error) {
  fprintf(stderr, "%s\n", error->message);
}
