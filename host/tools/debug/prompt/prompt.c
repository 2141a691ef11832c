#include "tools/debug/prompt/prompt.h"

#include "machines/outcome/describe.h"
#include "tools/debug/c_format.h"
#include "tools/debug/prompt/contexts.h"
#include "tools/debug/prompt/control.h"
#include "tools/debug/prompt/data.h"
#include "tools/debug/prompt/input.h"
#include "tools/debug/prompt/source.h"
#include "tools/debug/prompt/stack.h"
#include <string.h>
#include <unistd.h>

struct Prompt {
  Console console;
  Input input;
  Services *services;
};

// Any start of a name will do, and the first that matches wins.
typedef struct {
  const char *name;
  Command *run;
  const char *operands, *help; // no help for a second name
  bool repeats;                // on an empty line
} Entry;

#define SUBJECTS "registers, locals, args, frame, breakpoints, threads or compartments"

static Command command_info, command_help, command_quit;

static const Entry commands[] = {
    {"break", command_break, "[PLACE] [if TEST]", "Pause at a LINE, FILE:LINE, function or label",
     false},
    {"tbreak", command_tbreak, "[PLACE]", "The same, but only once", false},
    {"delete", command_delete, "[N]", "Remove one breakpoint, or all", false},
    {"continue", command_continue, "", "Run on; Ctrl-C pauses", true},
    {"run", command_continue, "", NULL, false},
    {"step", command_step, "[N]", "Run to another line", true},
    {"next", command_next, "[N]", "The same, but over calls", true},
    {"frame", command_frame, "[N]", "Select a frame", false},
    {"finish", command_finish, "", "Run until the selected frame returns", true},
    {"up", command_up, "[N]", "Select the caller", true},
    {"down", command_down, "[N]", "Select the callee", true},
    {"backtrace", command_backtrace, "[N]", "Show the calls under way; also bt", false},
    {"bt", command_backtrace, "", NULL, false},
    {"where", command_backtrace, "", NULL, false},
    {"print", command_print, "[/x] VALUE", "Show a register, a variable or an expression", false},
    {"set", command_set, "TARGET = VALUE", "Change a register, an element or a variable", false},
    {"thread", command_thread, "[N]", "Select a thread", false},
    {"whatis", command_whatis, "VALUE", "Show its type in C", false},
    {"watch", command_watch, "VALUE", "Pause when it changes", false},
    {"display", command_display, "VALUE", "Show it at every pause", false},
    {"undisplay", command_undisplay, "", "Show none of those any more", false},
    {"x", command_examine, "[/N] POINTER", "Show elements from a pointer or a data label on",
     false},
    {"info", command_info, "WHAT", "Show " SUBJECTS, false},
    {"list", command_list, "[PLACE]", "Show the source", true},
    {"disassemble", command_disassemble, "[PLACE]", "Show a function's code", false},
    {"mode", command_mode, "[safe|fast]", "Turn the width checks on or off", false},
    {"help", command_help, "", "Show this", false},
    {"quit", command_quit, "", "Stop the program, and leave", false},
    {0},
};

static const Entry subjects[] = {
    {"registers", .run = info_registers},
    {"locals", .run = info_locals},
    {"args", .run = info_arguments},
    {"frame", .run = info_frame},
    {"breakpoints", .run = info_breakpoints},
    {"threads", .run = info_threads},
    {"compartments", .run = info_compartments},
    {0},
};

// Takes the line's first word. NULL if that is not in the table.
static const Entry *take_entry(const Entry *table, const char **line) {
  size_t length = strcspn(*line, " \t/");
  for (const Entry *entry = table; entry->name && length; entry++)
    if (!strncmp(entry->name, *line, length)) {
      *line += length + strspn(*line + length, " \t");
      return entry;
    }
  return NULL;
}

static bool command_info(Console *console, const char *argument, GError **error) {
  const Entry *subject = take_entry(subjects, &argument);
  return subject ? subject->run(console, argument, error)
                 : debugger_fail(error, "There is info on " SUBJECTS ".");
}

static bool command_help(Console *console, const char *argument, GError **error) {
  (void)console, (void)argument, (void)error;
  for (const Entry *entry = commands; entry->name; entry++)
    if (entry->help)
      SAY("%s %-*s %s\n", entry->name, 23 - (int)strlen(entry->name), entry->operands, entry->help);
  return true;
}

static bool command_quit(Console *console, const char *argument, GError **error) {
  return console->quits = parse_nothing(argument, error);
}

static void obey(Prompt *prompt, const char *line) {
  if (!*line || *line == '#')
    return;
  const Entry *entry = take_entry(commands, &line);
  g_autoptr(GError) error = NULL;
  if (!entry)
    SAY("There is no such command; try 'help'.\n");
  else if (!entry->run(&prompt->console, line, &error))
    SAY("%s\n", error_cause(error));
  prompt->input.repeated = entry && entry->repeats ? entry->name : NULL;
}

static void show_hits(const Hits *hits) {
  for (guint i = 0; i < hits->changes->len; i++) {
    const Change *change = &g_array_index(hits->changes, Change, i);
    if (change->after)
      SAY("%s was %s, and is %s\n", change->expression, change->before, change->after);
    else
      SAY("The frame of watchpoint %d has returned, so it is deleted.\n", change->number);
  }
  if (hits->bad_test)
    SAY("%s\n", error_cause(hits->bad_test));
}

static void announce(const Console *console, const Pause *pause) {
  const Debuggee *d = console->d;
  if (pause->cause == PAUSE_TRAP) {
    g_autofree char *message = describe_trap(d->program, d->halt->outcome);
    SAY("%s\n", message);
    return;
  }
  if (pause->is_in_other_activity)
    show_activity(d->halted);
  show_hits(&pause->hits);
  if (pause->number)
    SAY("%s %d, ", pause->cause == PAUSE_WATCHPOINT ? "Watchpoint" : "Breakpoint", pause->number);
  else if (pause->cause != PAUSE_STEP)
    SAY(pause->cause == PAUSE_REMARK ? "Breakpoint in the program, " : "Interrupted, ");
  if (pause->cause != PAUSE_STEP || pause->is_in_other_frame)
    show_call(d, 0);
  show_line(console);
  if (pause->has_result) {
    GString *out = g_string_new("Value returned is ");
    c_append_value(out, d, &pause->result, 0);
    say_line(out);
  }
}

static void on_pause(void *context, const Pause *pause) {
  Prompt *prompt = context;
  Console *console = &prompt->console;
  const Halt *halt = console->d->halt;
  console->selected = console->list_line = 0;
  services_finish(prompt->services, halt->outcome, NULL);
  if (services_in_mid_line(prompt->services) && isatty(STDOUT_FILENO))
    SAY("\n");
  if (pause->is_first && console->d->is_fast)
    command_mode(console, "", NULL);
  announce(console, pause);
  show_displays(console);
  while (!console->debugger->runs_on && !console->quits && !halt->is_lost(halt)) {
    g_autofree char *line = input_read(&prompt->input);
    services_restart_timeout(prompt->services);
    obey(prompt, line ? line : "quit");
  }
}

Prompt *prompt_new(Debugger *debugger, Services *services) {
  Prompt *prompt = g_new(Prompt, 1);
  *prompt =
      (Prompt){{debugger, &debugger->debuggee, .displays = g_ptr_array_new_with_free_func(g_free)},
               {.interrupted = debugger->handler.wants_pause},
               services};
  debugger->on_pause = on_pause;
  debugger->context = prompt;
  return prompt;
}

void prompt_free(Prompt *prompt) {
  g_ptr_array_unref(prompt->console.displays);
  input_clear(&prompt->input);
  g_free(prompt);
}
