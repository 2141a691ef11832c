#include "front/cc/driver/command_line.h"

#include "base/command.h"
#include "front/cc/driver/flags.h"
#include "tools/run/options.h"

static const char more_options[] =
    "Compartments:\n"
    "  -fcompartment=NAME       Put the files that follow in that compartment\n"
    "  --grant NAME:RIGHT,...   Let it use these devices and system calls\n"
    "  --quota NAME:KIND=N,...  Limit its heap, objects, stack or cycles\n"
    "  --guest NAME=FILE        Link a .ose or ASKA program as the compartment int NAME(void)\n"
    "\n"
    "As with cc:\n"
    "  -I FOLDER, -D NAME[=VALUE], -U NAME, -include FILE, -x c, -M, -MD and their kin\n"
    "  -O0 (default), -O1, -O2, -O3, -Os, -std=..., -W..., -w, -pedantic, -fstack-usage\n"
    "  -fprofile-use[=FILE], which reads what osecpu-sim --profile wrote\n"
    "  -g for the debugger's variables; source lines are always there\n"
    "  -L FOLDER, -l NAME, -shared, -Wl,... for libraries and the linker\n"
    "  @FILE for more options\n"
    "Options that cannot matter here, such as -fPIC and -lm, are accepted.\n";

static const char *keep(char *text) {
  g_autofree char *owned = text;
  return g_intern_string(owned);
}

static bool parse_own_options(Request *request, GPtrArray *words) {
  char *output = NULL, *mode = NULL, *map = NULL, *dump = NULL;
  gboolean compile = false, join = false, list = false, preprocess = false, strip = false,
           clangd = false, as_clang = false, runnable = false, for_vm = false;
  const GOptionEntry entries[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write to FILE (default app.bin)", "FILE"},
      {"compile", 'c', 0, G_OPTION_ARG_NONE, &compile, "Make an object file of each source", NULL},
      {"join", 'r', 0, G_OPTION_ARG_NONE, &join, "Make one object file of all the inputs", NULL},
      {"assembly", 'S', 0, G_OPTION_ARG_NONE, &list, "Write assembly", NULL},
      {"preprocess", 'E', 0, G_OPTION_ARG_NONE, &preprocess, "Only preprocess", NULL},
      {"strip", 's', 0, G_OPTION_ARG_NONE, &strip,
       "Leave the source text and the variables out of the image", NULL},
      {"mode", 0, 0, G_OPTION_ARG_STRING, &mode,
       "A core built with TAGS=0 needs fast (default: safe)", "safe|fast"},
      {"map", 0, 0, G_OPTION_ARG_FILENAME, &map,
       "Write the code, data and objects that each file and function takes; - prints it", "FILE"},
      {"runnable", 0, 0, G_OPTION_ARG_NONE, &runnable,
       "Make an image that starts the simulator when it is executed, for `make test`", NULL},
      {"for-vm", 0, 0, G_OPTION_ARG_NONE, &for_vm,
       "Make an image that need not fit the core, for osecpu-sim --model vm", NULL},
      {"clangd", 0, 0, G_OPTION_ARG_NONE, &clangd, "Print a .clangd file for editors", NULL},
      {"as-clang", 0, 0, G_OPTION_ARG_NONE, &as_clang,
       "Give clang's version as this tool's, for Meson", NULL},
      {"dump", 0, G_OPTION_FLAG_HIDDEN, G_OPTION_ARG_STRING, &dump, NULL, NULL}, // osecpu-objdump
      {0},
  };
  g_autoptr(GOptionContext) command = command_new(
      "FILE...",
      "Compiles C (.c), with object files (.o), archives (.a) and assembly (.oas, .ask), to an "
      "image.",
      entries);
  g_option_context_set_description(command, more_options);
  bool parsed = command_parse(command, &(int){(int)words->len}, &(char **){(char **)words->pdata});
  request->output = keep(output);
  request->mode = keep(mode);
  request->dump = keep(dump);
  request->map = map ? keep(map) : request->map;
  request->strips |= strip;
  request->is_runnable = runnable;
  request->is_for_vm = for_vm;
  request->question = clangd ? "--clangd" : request->question;
  request_goal(request, preprocess      ? GOAL_PREPROCESSED
                        : request->dump ? GOAL_DUMP
                        : list          ? GOAL_ASSEMBLY
                        : compile       ? GOAL_OBJECTS
                        : join          ? GOAL_JOINED
                                        : GOAL_PROGRAM);
  return parsed && run_options_check_mode(request->mode);
}

static bool has_word(GPtrArray *words, const char *word) {
  return g_ptr_array_find_with_equal_func(words, word, g_str_equal, NULL);
}

// Makefiles may put their flags last. For a program that would be ambiguous.
static void place_last_compartment(Request *request) {
  GArray *inputs = request->inputs;
  if (!request->compartment || !inputs->len ||
      request_input_at(request, inputs->len - 1)->compartment == request->compartment)
    return;
  if (request->goal == GOAL_PROGRAM || request->goal == GOAL_ASSEMBLY)
    command_say(g_get_prgname(), "warning", "no file follows -fcompartment, so it has no effect");
  else
    for (Input *input = &g_array_index(inputs, Input, 0);
         input < &g_array_index(inputs, Input, inputs->len); input++)
      input->compartment = input->compartment ? input->compartment : request->compartment;
}

static const char *misuse_of(const Request *request) {
  int files = 0, libraries = 0;
  for (guint i = 0; i < request->inputs->len; i++) {
    files += request_input_at(request, i)->kind <= INPUT_C;
    libraries += request_input_at(request, i)->kind == INPUT_LIBRARY;
  }
  bool is_for_each = request->goal <= GOAL_PREPROCESSED || request->goal == GOAL_OBJECTS;
  if (!files && (is_for_each || !libraries))
    return "give at least one input file";
  bool links = request->goal == GOAL_PROGRAM || request->goal == GOAL_ASSEMBLY;
  if (!links && request->link.grants->len + request->link.quotas->len + request->guests->len)
    return "--grant, --quota and --guest are for linking a program; an object cannot hold them";
  if (request->output && files > 1 && is_for_each)
    return "-o names one file, so -c, -E and -M can take only one with it";
  return NULL;
}

bool command_line_parse(Request *request, char **argv) {
  g_ptr_array_add(request->for_clang, "-Wno-error=unknown-warning-option"); // it may be GCC's
  g_autofree char *name = g_path_get_basename(*argv);
  g_set_prgname(name);
  g_auto(Words) words = {.taken = request->words};
  words_append(&words, argv + 1);
  g_autoptr(GPtrArray) own = g_ptr_array_new_null_terminated(1, NULL, true);
  g_ptr_array_add(own, *argv);
  g_autoptr(GError) error = NULL;
  if (!cc_flags_read(request, &words, own, &error)) {
    command_report(error);
    return false;
  }
  if (has_word(own, "--as-clang") && has_word(own, "--version")) {
    request->question = "--as-clang";
    return true;
  }
  if (!parse_own_options(request, own))
    return false;
  place_last_compartment(request);
  if (request->is_verbose && !request->inputs->len && !request->question)
    request->question = "-v";
  if (!request->question && misuse_of(request))
    command_misused("%s", misuse_of(request));
  return request->question || !misuse_of(request);
}
