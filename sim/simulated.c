#include "sim/simulated.h"

#include "base/draft.h"
#include "sim/alone.h"
#include "sim/board.h"

// The waves take their name only when they are whole.
typedef struct {
  Draft draft;
  int write_errno;
} Waves;

static void waves_clear(Waves *waves) {
  draft_clear(&waves->draft);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Waves, waves_clear)

static bool waves_open(Waves *waves, RtlOptions *options, GError **error) {
  if (!draft_open(&waves->draft, options->waves, error))
    return false;
  options->waves_are_fst = rtl_names_fst(options->waves);
  options->waves = waves->draft.temporary ? waves->draft.temporary : options->waves;
  options->waves_errno = &waves->write_errno;
  return true;
}

static bool waves_publish(Waves *waves, GError **error) {
  if (waves->write_errno)
    return fail(error, waves->draft.path, "cannot write: %s", g_strerror(waves->write_errno));
  return draft_publish(&waves->draft, error);
}

// The waves of a run that fails are kept too, since they may show why.
static bool run(const Machine *machine, const Job *job, Outcome *outcome, GError **error) {
  const SimulatedMachine *simulated = (const SimulatedMachine *)machine;
  RtlOptions options = simulated->options;
  CableFigures figures;
  options.figures = &figures;
  options.panel = services_panel(job->services);
  options.on_retire = job->observer ? observe_word : NULL;
  options.context = job->observer;
  g_auto(Waves) waves = {0};
  if (!waves_open(&waves, &options, error))
    return false;
  bool ran = (simulated->stands_alone ? alone_run : rtl_run)(&options, job->program, job->rom,
                                                             job->services, outcome, error);
  if (ran && simulated->shows_figures && options.cable && !simulated->stands_alone)
    fprintf(stderr, "[started after %.1f ms, ran for %.1f ms; %zu bytes to the board, %zu back]\n",
            (double)figures.started / 1000, (double)(figures.ended - figures.started) / 1000,
            figures.to_board, figures.to_host);
  return (ran || outcome->status != STATUS_REJECTED) && waves_publish(&waves, ran ? error : NULL) &&
         ran;
}

const Machine *simulated_machine(SimulatedMachine *simulated) {
  simulated->machine = (Machine){simulated->stands_alone ? translate_alone : translate, run};
  return &simulated->machine;
}

bool simulated_serve(const SimulatedMachine *simulated, const char *path, GError **error) {
  RtlOptions options = simulated->options;
  options.panel = panel_new();
  options.panel->takes_keys = true;
  g_auto(Waves) waves = {0};
  bool served = bench_set_up(simulated->bench, options.panel, error) &&
                waves_open(&waves, &options, error) && board_serve(path, &options, error) &&
                waves_publish(&waves, error) && panel_finish(options.panel, error);
  panel_free(options.panel);
  return served;
}
