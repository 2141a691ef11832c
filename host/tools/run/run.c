#include "tools/run/run.h"

#include "base/draft.h"
#include "machines/outcome/describe.h"
#include "machines/services/picture.h"
#include "program/device.h"
#include "program/fast.h"
#include "tools/debug/prompt/prompt.h"
#include "tools/run/load.h"
#include "tools/run/report.h"
#include <stdio.h>
#include <string.h>
#include <unistd.h>

// A signal handler can reach nothing but a global.
static volatile sig_atomic_t caught_signal, wants_pause;

static void catch_signal(int number) {
  caught_signal = number;
}

static void ask_for_pause(int number) {
  wants_pause = number;
}

void run_interrupt(void) {
  catch_signal(SIGTERM);
}

// Without SA_RESTART, so that a blocked read or write gives way. An ignored signal stays ignored.
static void take_over_signals(void) {
  static const int stopping[] = {SIGINT, SIGTERM, SIGHUP};
  for (size_t i = 0; i < G_N_ELEMENTS(stopping); i++) {
    struct sigaction old;
    if (!sigaction(stopping[i], NULL, &old) && old.sa_handler != SIG_IGN)
      sigaction(stopping[i], &(struct sigaction){.sa_handler = catch_signal}, NULL);
  }
  signal(SIGPIPE, SIG_IGN);
}

// Prints an error, and keeps the first one for the report.
static void note_failure(GError **first, GError **error) {
  command_report(*error);
  if (!*first)
    *first = g_steal_pointer(error);
  g_clear_error(error);
}

// The program's name with .png, in the current folder, and never that of an existing file.
static char *unused_picture_name(const char *program) {
  g_autofree char *stem = g_path_get_basename(program);
  char *dot = strrchr(stem, '.');
  if (dot && dot != stem)
    *dot = '\0';
  char *name = g_strconcat(stem, ".png", NULL);
  for (int number = 2; g_file_test(name, G_FILE_TEST_EXISTS | G_FILE_TEST_IS_SYMLINK); number++) {
    g_free(name);
    name = g_strdup_printf("%s-%d.png", stem, number);
  }
  return name;
}

static bool save_picture(const RunOptions *options, const Services *services, GError **error) {
  const Canvas *canvas = services_canvas(services);
  if (canvas && options->frame)
    return picture_save(canvas, options->frame, error);
  if (!canvas || options->headless || services_has_window(services))
    return true;
  g_autofree char *name = unused_picture_name(options->program);
  if (!picture_save(canvas, name, error))
    return false;
  command_say(name, "note", "the picture is saved here, as no window opened");
  return true;
}

static void print_ending(const RunOptions *options, const Program *program,
                         const Services *services, const Outcome *outcome) {
  if (services_in_mid_line(services) && isatty(STDOUT_FILENO) && isatty(STDERR_FILENO))
    fputc('\n', stderr);
  if (outcome->status == STATUS_TRAP) {
    g_autofree char *message = describe_trap(program, outcome);
    fprintf(stderr, "%s\n", message);
  } else if (outcome->status == STATUS_STOPPED && *outcome->detail) {
    command_say(options->program, "stopped", "%s", outcome->detail);
  }
  if (options->debug && outcome->status == STATUS_EXIT)
    fprintf(stderr, "[exit status %d]\n", outcome->exit_code);
  else if (options->stats && outcome->status == STATUS_EXIT)
    fprintf(stderr, "[exit status %d after %" G_GUINT64_FORMAT " cycles]\n", outcome->exit_code,
            outcome->cycles);
}

static Services *start_services(const RunOptions *options, const char *title, Debugger *debugger) {
  return services_new(&(ServicesOptions){.title = title,
                                         .arguments = options->arguments,
                                         .headless = options->headless,
                                         .seed = options->seed,
                                         .stop_call = options->stop_call,
                                         .stop_count = options->stop_count,
                                         .most_restarts = options->most_restarts,
                                         .timeout = options->timeout,
                                         .interrupted = &caught_signal,
                                         .debugger = debugger ? &debugger->handler : NULL,
                                         .embedder = (Embedder *)options->front_end});
}

static int exit_status(const Outcome *outcome) {
  switch (outcome->status) {
  case STATUS_EXIT: return outcome->exit_code & 0xFF;
  case STATUS_TRAP: return EXIT_TRAP;
  case STATUS_STOPPED: return caught_signal ? 128 + caught_signal : 0;
  default: return EXIT_NOT_RUN;
  }
}

static bool outputs_are_safe(const RunOptions *options, GPtrArray *inputs) {
  g_ptr_array_add(inputs, g_strdup(options->program));
  for (char **argument = options->arguments; *argument; argument++)
    g_ptr_array_add(inputs, g_strdup(*argument));
  const char *outputs[] = {options->report, options->frame, options->trace, options->waves,
                           options->profile};
  g_autoptr(GError) error = NULL;
  if (!bench_check_outputs(options->bench, outputs, G_N_ELEMENTS(outputs), inputs, &error))
    command_report(error);
  return !error;
}

// The trace of a run that fails is kept too, since it may show why.
static bool run_on(const Machine *machine, const RunOptions *options, const Program *program,
                   Services *services, Outcome *outcome, GError **error) {
  g_autoptr(Rom) rom = machine->translate ? machine->translate(program, error) : NULL;
  if (machine->translate && !rom)
    return false;
  services_panel(services)->takes_keys = names_device(program, "buttons");
  if (!bench_set_up(options->bench, services_panel(services), error))
    return false;
  if (!options->trace && !options->profile)
    return machine->run(machine, &(Job){program, rom, services, NULL}, outcome, error);
  g_autoptr(Observer) observer =
      observer_new(program, rom, options->trace, options->profile, error);
  if (!observer)
    return false;
  bool ran = machine->run(machine, &(Job){program, rom, services, observer}, outcome, error) &&
             observer_show_profile(observer, services, outcome->cycles, error);
  return (ran || outcome->status != STATUS_REJECTED) &&
         observer_publish_trace(observer, ran ? error : NULL) && ran;
}

int run_program(const RunOptions *options, const Machine *machine) {
  g_autoptr(GError) failure = NULL;
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) warnings = g_string_new(NULL);
  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
  AssembleOptions assembly = {options->include_folders,      options->definitions,
                              .warnings = warnings,          .paths_read = inputs,
                              .is_debugged = options->debug, .is_for_vm = !machine->translate};
  g_autoptr(Program) program = load_file(options->program, &assembly, &error).program;
  fputs(warnings->str, stderr);
  if (!outputs_are_safe(options, inputs))
    return EXIT_NOT_RUN;
  if (program)
    program_choose_mode(program, options->mode);
  g_autofree char *title = g_filename_display_basename(options->program);
  g_autoptr(Debugger) debugger =
      program && options->debug ? debugger_new(program, &wants_pause) : NULL;
  if (program && program->wants_fast && !debugger)
    program_make_fast(program);
  g_autoptr(Services) services = start_services(options, title, debugger);
  G_GNUC_UNUSED g_autoptr(Prompt) prompt =
      debugger && !options->front_end ? prompt_new(debugger, services) : NULL;
  if (options->front_end)
    options->front_end->attach(options->front_end, debugger, services);
  Outcome outcome = {.status = STATUS_REJECTED, .instruction = -1};
  caught_signal = wants_pause = 0;
  take_over_signals();
  if (debugger)
    sigaction(SIGINT, &(struct sigaction){.sa_handler = ask_for_pause, .sa_flags = SA_RESTART},
              NULL);
  if (!program || !run_on(machine, options, program, services, &outcome, &error))
    note_failure(&failure, &error);
  if (!panel_finish(services_panel(services), &error))
    note_failure(&failure, &error);
  if (!services_finish(services, &outcome, &error))
    note_failure(&failure, &error);
  if (debugger)
    take_over_signals();
  if (!debugger || !debugger->has_seen_trap)
    print_ending(options, program, services, &outcome);
  if (!save_picture(options, services, &error))
    note_failure(&failure, &error);
  if (options->report &&
      !report_write(options->report, program, &outcome, failure ? failure->message : NULL, &error))
    note_failure(&failure, &error);
  if (failure)
    return EXIT_NOT_RUN;
  if (!options->front_end)
    services_linger(services, &outcome);
  return exit_status(&outcome);
}
