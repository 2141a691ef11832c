// osecpu-sim: runs a program on a model of the processor, or stands in for a board.
#include "back/image/export.h"
#include "base/draft.h"
#include "base/file.h"
#include "program/fast.h"
#include "sim/simulated.h"
#include "target/runtime/flash.h"
#include "tools/run/load.h"
#include "tools/run/on_vm.h"
#include "tools/run/run.h"
#include <errno.h>
#include <unistd.h>

typedef struct {
  char *model, *trace, *waves, *pty, *flash, *profile_file;
  gboolean alone, profile;
  int power_on_seed;
  double flash_disturbed_at; // or below 0
  CableOptions cable;
  BenchOptions bench;
} SimOptions;

static bool is_vm(const SimOptions *sim) {
  return !g_strcmp0(sim->model, "vm");
}

static SimulatedMachine core_of(const RunOptions *options, const SimOptions *sim) {
  return (SimulatedMachine){
      .options = {.seed = sim->power_on_seed,
                  .waves = sim->waves,
                  .flash_disturbed_at =
                      sim->flash_disturbed_at >= 0 ? &sim->flash_disturbed_at : NULL,
                  .cable = cable_is_asked_for(&sim->cable) ? &sim->cable : NULL},
      &sim->bench,
      sim->alone,
      options->stats};
}

static GBytes *stored_program(const RunOptions *options, GPtrArray *paths_read, GError **error) {
  g_autoptr(GString) warnings = g_string_new(NULL);
  AssembleOptions assembly = {options->include_folders, options->definitions, warnings,
                              .paths_read = paths_read};
  g_autoptr(Program) program = load_file(options->program, &assembly, error).program;
  fputs(warnings->str, stderr);
  if (program)
    program_choose_mode(program, options->mode);
  return program ? image_for_flash(program, error) : NULL;
}

static int serve_as_board(const RunOptions *options, const SimOptions *sim) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GBytes) flash = sim->flash   ? file_read(sim->flash, FLASH_PROGRAM_ROOM, &error)
                            : sim->alone ? stored_program(options, inputs, &error)
                                         : NULL;
  if (flash)
    g_ptr_array_add(inputs, g_strdup(sim->flash ? sim->flash : options->program));
  SimulatedMachine core = core_of(options, sim);
  core.options.flash = flash;
  if (!error &&
      bench_check_outputs(&sim->bench, (const char *[]){sim->pty, sim->waves}, 2, inputs, &error) &&
      simulated_serve(&core, sim->pty, &error))
    return 0;
  command_report(error);
  return EXIT_NOT_RUN;
}

// SystemC takes a while to load, so its model is a program of its own.
static void become_systemc(char **argv) {
  g_autofree char *path = file_tool("osecpu-sim-systemc");
  execv(path, argv);
  g_autoptr(GError) error = NULL;
  fail(&error, path, "cannot run: %s; install libsystemc-dev, and run make again",
       g_strerror(errno));
  command_report(error);
}

// Options combine, unless one needs what another takes away. docs/guide/running.md has this table.
static const char *conflict_of(const RunOptions *options, const SimOptions *sim) {
  bool needs_circuit = sim->waves || sim->pty || sim->alone || sim->flash_disturbed_at >= 0 ||
                       cable_is_asked_for(&sim->cable);
  bool needs_inside = sim->waves || sim->trace || sim->profile;
  bool needs_program =
      sim->trace || sim->profile || options->debug || (options->program && !sim->alone);
  bool needs_host = options->debug || *options->arguments || options->stop_call;
  if (is_vm(sim) && needs_circuit)
    return "the vm has no circuit, so --waves, --pty, --alone, --disturb-flash and a faulty cable "
           "need the model rtl or systemc";
  if (!is_vm(sim) && g_str_equal(simulator_model, "bitstream") && needs_inside)
    return "a bitstream shows only its pins, so it has no --waves, --trace or --profile";
  if (sim->pty && needs_program)
    return "--pty takes no program but one for --alone, and so no --trace, --profile or --debug; "
           "send programs with osecpu-load";
  if (sim->alone && needs_host)
    return "--alone has no host, so it takes no arguments for the program, --stop-after or --debug";
  return sim->flash && (!sim->pty || sim->alone)
             ? "--flash goes with --pty, and --alone puts a program in the flash instead"
             : NULL;
}

static bool check_usage(const RunOptions *options, const SimOptions *sim) {
  g_autoptr(GError) error = NULL;
  if (sim->model && !is_vm(sim) && !g_str_equal(sim->model, simulator_model))
    command_misused("there is no model '%s'; the models are rtl, vm and systemc", sim->model);
  else if (conflict_of(options, sim))
    command_misused("%s", conflict_of(options, sim));
  else if (cable_complaint(&sim->cable))
    command_misused("%s", cable_complaint(&sim->cable));
  else if (sim->power_on_seed < 1)
    command_misused("--power-on-seed takes a number from 1");
  else if (!options->program && (!sim->pty || sim->alone))
    command_misused("no program is named");
  else if (*options->operands)
    command_misused("unexpected '%s'; the program's own arguments go after --", *options->operands);
  else if (!bench_check_usage(&sim->bench, &error))
    command_misused("%s", error_cause(error));
  else
    return true;
  return false;
}

static int simulate(RunOptions *options, SimOptions *sim, char **argv) {
  if (!g_strcmp0(sim->model, "systemc") && !g_str_equal(simulator_model, "systemc")) {
    become_systemc(argv);
    return EXIT_NOT_RUN;
  }
  sim->profile |= !!sim->profile_file;
  options->trace = sim->trace;
  options->waves = sim->waves;
  options->bench = &sim->bench;
  options->profile = sim->profile_file ? sim->profile_file : sim->profile ? "callgrind.out" : NULL;
  if (!check_usage(options, sim))
    return EXIT_NOT_RUN;
  if (sim->pty)
    return serve_as_board(options, sim);
  SimulatedMachine core = core_of(options, sim);
  return run_program(options, is_vm(sim) ? &vm_machine : simulated_machine(&core));
}

int main(int argc, char **argv) {
  SimOptions sim = {.power_on_seed = 1, .flash_disturbed_at = -1};
  const GOptionEntry entries[] = {
      {"model", 0, 0, G_OPTION_ARG_STRING, &sim.model,
       "The Verilog core (default), the interpreter, or the core in SystemC", "rtl|vm|systemc"},
      {"trace", 0, 0, G_OPTION_ARG_FILENAME, &sim.trace,
       "Write a line for each executed instruction", "FILE"},
      {"waves", 0, 0, G_OPTION_ARG_FILENAME, &sim.waves,
       "Write the run's signals as VCD, or as FST if FILE ends in .fst", "FILE"},
      {"profile", 0, 0, G_OPTION_ARG_NONE, &sim.profile,
       "Show where the cycles go, and write callgrind.out for KCachegrind", NULL},
      {"profile-file", 0, 0, G_OPTION_ARG_FILENAME, &sim.profile_file,
       "The same, with another name for the file", "FILE"},
      {"pty", 0, 0, G_OPTION_ARG_FILENAME, &sim.pty,
       "Be a board for osecpu-load, with LINK leading to its serial port", "LINK"},
      {"flash", 0, 0, G_OPTION_ARG_FILENAME, &sim.flash,
       "With --pty: the board's flash holds this file of osecpu-as", "FILE"},
      {"alone", 0, 0, G_OPTION_ARG_NONE, &sim.alone,
       "Boot the program from the flash, with no host", NULL},
      {"disturb-flash", 0, 0, G_OPTION_ARG_DOUBLE, &sim.flash_disturbed_at,
       "Pull the flash's data wires high for 2.7 ms, so long after power-on", "MS"},
      {"power-on-seed", 0, 0, G_OPTION_ARG_INT, &sim.power_on_seed,
       "Seed the random bits that the chip starts with (default 1)", "N"},
      {0},
  };
  g_autoptr(GOptionContext) command =
      command_new("PROGRAM [-- ARGUMENT...]",
                  "Runs an image, a source file or a .ose on a model of the processor.", entries);
  bench_add_options(command, &sim.bench);
  g_option_context_add_group(command, cable_option_group(&sim.cable));
  g_auto(RunOptions) options = {0};
  int status = run_options_parse(&options, command, argc, argv) ? simulate(&options, &sim, argv)
                                                                : EXIT_NOT_RUN;
  g_free(sim.model);
  g_free(sim.trace);
  g_free(sim.waves);
  g_free(sim.pty);
  g_free(sim.flash);
  bench_options_clear(&sim.bench);
  g_free(sim.profile_file);
  return status;
}
