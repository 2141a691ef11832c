// osecpu-sim: runs a program on a model of the processor.
#include "run/run.h"
#include "vm/vm.h"
#include <errno.h>

typedef struct {
  char *model, *trace;
} SimOptions;

static bool run_on_vm(void *context, const Program *program, Services *services, Outcome *outcome,
                      GError **error) {
  const char *path = ((const SimOptions *)context)->trace;
  FILE *trace = path ? fopen(path, "w") : NULL;
  if (path && !trace)
    return fail(error, path, "cannot write: %s", g_strerror(errno));
  vm_run(program, services, trace, outcome);
  return !trace || !(ferror(trace) | fclose(trace)) ||
         fail(error, path, "cannot write: %s", g_strerror(errno));
}

// The first is the default.
static const struct {
  const char *name;
  RunMachine *machine;
} models[] = {
    {"vm", run_on_vm},
};

static int simulate(const RunOptions *options, SimOptions *sim) {
  RunMachine *machine = NULL;
  for (size_t i = 0; i < G_N_ELEMENTS(models) && !machine; i++)
    if (!sim->model || g_str_equal(sim->model, models[i].name))
      machine = models[i].machine;
  if (!machine)
    command_misused("there is no model '%s'", sim->model);
  else if (!options->program)
    command_misused("no program is named");
  else if (*options->operands)
    command_misused("unexpected '%s'; the program's own arguments go after --", *options->operands);
  else if (run_options_check_output(options, "--trace", sim->trace))
    return run_program(options, machine, sim);
  return EXIT_NOT_RUN;
}

int main(int argc, char **argv) {
  SimOptions sim = {0};
  const GOptionEntry entries[] = {
      {"model", 0, 0, G_OPTION_ARG_STRING, &sim.model, "What runs it: vm, the interpreter",
       "MODEL"},
      {"trace", 0, 0, G_OPTION_ARG_FILENAME, &sim.trace,
       "Write a line for each executed instruction", "FILE"},
      {0},
  };
  g_autoptr(GOptionContext) command =
      command_new("PROGRAM [-- ARGUMENT...]",
                  "Runs a source file or an .ose file on a model of the processor.", entries);
  g_auto(RunOptions) options = {0};
  int status =
      run_options_parse(&options, command, argc, argv) ? simulate(&options, &sim) : EXIT_NOT_RUN;
  g_free(sim.model);
  g_free(sim.trace);
  return status;
}
