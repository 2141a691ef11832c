// osecpu-sim: runs a program on a model of the processor, or stands in for a board.
#include "run/run.h"
#include "sim/board.h"
#include "vm/vm.h"
#include <errno.h>

typedef struct {
  char *model, *trace, *waves, *pty;
  int power_on_seed;
  CableOptions cable;
  bool stats;
} SimOptions;

static bool is_vm(const SimOptions *sim) {
  return !g_strcmp0(sim->model, "vm");
}

static bool run_over_cable(const SimOptions *sim, const Program *program, const Rom *rom,
                           Services *services, Outcome *outcome, GError **error) {
  CableFigures figures;
  bool ran = board_run(&(RtlOptions){sim->power_on_seed, sim->waves, NULL}, &sim->cable, program,
                       rom, services, outcome, &figures, error);
  if (ran && sim->stats)
    fprintf(stderr, "[started after %.1f ms, ran for %.1f ms; %zu bytes to the board, %zu back]\n",
            (double)figures.started / 1000, (double)(figures.ended - figures.started) / 1000,
            figures.to_board, figures.to_host);
  return ran;
}

static bool run_on_model(void *context, const Program *program, Services *services,
                         Outcome *outcome, GError **error) {
  const SimOptions *sim = context;
  g_autoptr(Rom) rom = is_vm(sim) ? NULL : translate(program, error);
  if (!is_vm(sim) && !rom)
    return false;
  if (cable_is_asked_for(&sim->cable))
    return run_over_cable(sim, program, rom, services, outcome, error);
  FILE *trace = sim->trace ? fopen(sim->trace, "w") : NULL;
  if (sim->trace && !trace)
    return fail(error, sim->trace, "cannot write: %s", g_strerror(errno));
  bool ran = true;
  if (rom)
    ran = rtl_run(&(RtlOptions){sim->power_on_seed, sim->waves, trace}, program, rom, services,
                  outcome, error);
  else
    vm_run(program, services, trace, outcome);
  if (trace && (ferror(trace) | fclose(trace)) && ran)
    return fail(error, sim->trace, "cannot write: %s", g_strerror(errno));
  return ran;
}

static int serve_as_board(const SimOptions *sim) {
  g_autoptr(GError) error = NULL;
  if (board_serve(sim->pty, &(RtlOptions){sim->power_on_seed, sim->waves, NULL}, &sim->cable,
                  &error))
    return 0;
  command_report(error);
  return EXIT_NOT_RUN;
}

static int simulate(const RunOptions *options, SimOptions *sim) {
  sim->stats = options->stats;
  if (sim->model && !is_vm(sim) && !g_str_equal(sim->model, "rtl"))
    command_misused("there is no model '%s'; the models are rtl and vm", sim->model);
  else if (is_vm(sim) && (sim->waves || sim->pty))
    command_misused("--waves and --pty need the model rtl");
  else if (cable_complaint(&sim->cable))
    command_misused("%s", cable_complaint(&sim->cable));
  else if (cable_is_asked_for(&sim->cable) && (is_vm(sim) || sim->trace))
    command_misused("a faulty cable needs the model rtl, and no --trace");
  else if (sim->power_on_seed < 1)
    command_misused("--power-on-seed takes a number from 1");
  else if (sim->pty && (options->program || sim->trace))
    command_misused("--pty takes no program and no --trace; send programs with osecpu-load");
  else if (sim->pty)
    return serve_as_board(sim);
  else if (!options->program)
    command_misused("no program is named");
  else if (*options->operands)
    command_misused("unexpected '%s'; the program's own arguments go after --", *options->operands);
  else if (run_options_check_output(options, "--trace", sim->trace) &&
           run_options_check_output(options, "--waves", sim->waves))
    return run_program(options, run_on_model, sim);
  return EXIT_NOT_RUN;
}

int main(int argc, char **argv) {
  SimOptions sim = {.power_on_seed = 1};
  const GOptionEntry entries[] = {
      {"model", 0, 0, G_OPTION_ARG_STRING, &sim.model,
       "What runs it: rtl, the Verilog core (default), or vm, the interpreter", "MODEL"},
      {"trace", 0, 0, G_OPTION_ARG_FILENAME, &sim.trace,
       "Write a line for each executed instruction", "FILE"},
      {"waves", 0, 0, G_OPTION_ARG_FILENAME, &sim.waves, "Write the core's signals as VCD", "FILE"},
      {"pty", 0, 0, G_OPTION_ARG_FILENAME, &sim.pty,
       "Be a board for osecpu-load, with LINK leading to its serial port", "LINK"},
      {"power-on-seed", 0, 0, G_OPTION_ARG_INT, &sim.power_on_seed,
       "Seed the random bits that the chip starts with (default 1)", "N"},
      {0},
  };
  g_autoptr(GOptionContext) command =
      command_new("PROGRAM [-- ARGUMENT...]",
                  "Runs an image, a source file or a .ose on a model of the processor.", entries);
  g_option_context_add_group(command, cable_option_group(&sim.cable));
  g_auto(RunOptions) options = {0};
  int status =
      run_options_parse(&options, command, argc, argv) ? simulate(&options, &sim) : EXIT_NOT_RUN;
  g_free(sim.model);
  g_free(sim.trace);
  g_free(sim.waves);
  g_free(sim.pty);
  return status;
}
