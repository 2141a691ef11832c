#include "sim/embed/run.h"

#include "back/image/export.h"
#include "machines/vm/vm.h"
#include "sim/machine.h"
#include <string.h>

enum { SLICE_CYCLES = 1000 };

static size_t queue_length(const Queue *queue) {
  return queue->bytes->len - queue->taken;
}

size_t queue_take(Queue *queue, void *bytes, size_t room) {
  size_t size = MIN(room, queue_length(queue));
  if (size)
    memcpy(bytes, queue->bytes->str + queue->taken, size);
  queue->taken += size;
  if (queue->taken > queue->bytes->len / 2) {
    g_string_erase(queue->bytes, 0, (gssize)queue->taken);
    queue->taken = 0;
  }
  return size;
}

// What follows, up to run_new(), is on the coroutine.

static void update_time(Run *run) {
  if (run->settings.model == OSECPU_VM)
    run->time = run->outcome.cycles;
  else if (run->has_started && run->wiring.simulator)
    run->time = simulator_cycles(run->wiring.simulator) - run->origin;
}

static void pause_with(Run *run, OsecpuStatus status) {
  update_time(run);
  run->status = status;
  coroutine_yield(run->coroutine);
  if (run->wiring.simulator)
    simulator_reread_inputs(run->wiring.simulator);
}

static void pause_if_due(Run *run) {
  update_time(run);
  while (run->has_started && !run->is_stopping && run->time >= run->pause_at)
    pause_with(run, OSECPU_PAUSED);
}

static void program_starts(Wiring *wiring) {
  Run *run = (Run *)wiring;
  if (!run->has_started)
    run->origin = simulator_cycles(wiring->simulator);
  run->has_started = true;
}

static uint64_t reach(Wiring *wiring) {
  Run *run = (Run *)wiring;
  if (run->settings.model == OSECPU_BOARD) // it pauses between two slices
    return UINT64_MAX;
  pause_if_due(run);
  return run->has_started && !run->is_stopping
             ? run->origin + MIN(run->pause_at, UINT64_MAX - run->origin)
             : UINT64_MAX;
}

// The user's functions are called on the user's own stack, as other languages need.
static bool call_out(Run *run, void (*errand)(void *), void *argument) {
  if (run->is_stopping)
    return false;
  run->errand = errand;
  run->errand_argument = argument;
  pause_with(run, OSECPU_PAUSED);
  return true;
}

static void answer_transfer(void *argument) {
  Run *run = argument;
  Transfer *due = &run->transfer;
  due->fails = !run->settings.bus(run->settings.bus_context, due->address, due->writes, &due->data);
}

static bool transfer(Wiring *wiring, uint32_t address, unsigned lanes, bool writes, uint32_t *data,
                     bool *fails) {
  Run *run = (Run *)wiring;
  run->transfer = (Transfer){address, lanes, *data, .writes = writes};
  bool is_answered = call_out(run, answer_transfer, run);
  *data = run->transfer.data;
  *fails = run->transfer.fails;
  return is_answered;
}

typedef struct {
  Part part; // first, so that a Part * is a WiredPart *
  OwnPart own;
  Run *run;
  uint64_t cycle;
} WiredPart;

static void ask_part(void *argument) {
  WiredPart *wired = argument;
  Part *part = &wired->part;
  OsecpuAnswer answer = {part->drives, part->levels, NEVER};
  wired->own.react(wired->own.context, wired->cycle - wired->run->origin, part->seen, &answer);
  part->drives = answer.drives & part->pins;
  part->levels = answer.levels;
  part->due = cycle_after(wired->run->origin, answer.due);
}

static void part_reacts(Part *part, uint64_t cycle, uint16_t levels) {
  (void)levels;
  WiredPart *wired = (WiredPart *)part;
  wired->cycle = cycle;
  call_out(wired->run, ask_part, wired);
}

static Run *run_of(Embedder *embedder) {
  return (Run *)((char *)embedder - offsetof(Run, embedder));
}

static void write_output(Embedder *embedder, int stream, const void *bytes, size_t length) {
  Run *run = run_of(embedder);
  Queue *queue = stream == OSECPU_STDERR ? &run->errors : &run->output;
  g_string_append_len(queue->bytes, bytes, (gssize)length);
  while (!run->is_stopping && queue_length(queue) >= OSECPU_MOST_UNREAD)
    pause_with(run, OSECPU_NEEDS_READER);
}

static int read_input(Embedder *embedder, bool leave_unread) {
  Run *run = run_of(embedder);
  if (!queue_length(&run->input)) {
    if (run->input_has_ended)
      return CONSOLE_END;
    if (!run->is_stopping)
      pause_with(run, OSECPU_NEEDS_INPUT);
    return CONSOLE_NOTHING_YET;
  }
  uint8_t byte = run->input.bytes->str[run->input.taken];
  queue_take(&run->input, &byte, !leave_unread);
  return byte;
}

static bool has_input(Embedder *embedder) {
  return queue_length(&run_of(embedder)->input);
}

static void attend(Embedder *embedder) {
  Run *run = run_of(embedder);
  if (run->settings.model == OSECPU_VM)
    pause_if_due(run);
  else
    update_time(run);
}

static RtlOptions rtl_options(Run *run) {
  return (RtlOptions){.seed = 1,
                      .waves = run->settings.waves,
                      .waves_are_fst = rtl_names_fst(run->settings.waves),
                      .panel = run->wiring.panel,
                      .wiring = &run->wiring};
}

static bool run_vm(Run *run) {
  run->has_started = true;
  pause_if_due(run);
  vm_run(run->program, run->services, NULL, &run->outcome);
  update_time(run);
  return true;
}

static bool run_hosted(Run *run) {
  RtlOptions options = rtl_options(run);
  g_autoptr(Rom) rom = translate(run->program, &run->error);
  return rom && rtl_run(&options, run->program, rom, run->services, &run->outcome, &run->error);
}

static void carry_bytes(Run *run, Simulator *board) {
  uint8_t bytes[256];
  for (size_t size; (size = queue_take(&run->input, bytes, sizeof bytes));)
    simulator_send(board, bytes, size);
  if (simulator_is_idle(board))
    pause_with(run, OSECPU_NEEDS_INPUT);
  else if (simulator_run(board, MIN(run->pause_at - run->time, SLICE_CYCLES), bytes, 1))
    write_output(&run->embedder, OSECPU_STDOUT, bytes, 1);
}

static bool run_board(Run *run) {
  RtlOptions options = rtl_options(run);
  g_autoptr(GBytes) flash = run->program ? image_for_flash(run->program, &run->error) : NULL;
  options.flash = flash;
  Simulator *board = run->error ? NULL : rtl_start(&options, (SimulatorOptions){0}, &run->error);
  if (!board)
    return false;
  program_starts(&run->wiring);
  for (pause_if_due(run); !run->is_stopping && !run->wiring.panel->is_off; pause_if_due(run))
    carry_bytes(run, board);
  simulator_free(board);
  run->outcome.status = STATUS_STOPPED;
  return true;
}

static void run_to_the_end(void *context) {
  static bool (*const models[])(Run *) = {
      [OSECPU_RTL] = run_hosted, [OSECPU_VM] = run_vm, [OSECPU_BOARD] = run_board};
  static const OsecpuStatus statuses[] = {[STATUS_EXIT] = OSECPU_EXITED,
                                          [STATUS_TRAP] = OSECPU_TRAPPED,
                                          [STATUS_REJECTED] = OSECPU_FAILED,
                                          [STATUS_STOPPED] = OSECPU_STOPPED};
  Run *run = context;
  bool ran = models[run->settings.model](run);
  ran &= panel_finish(run->wiring.panel, ran ? &run->error : NULL);
  services_finish(run->services, &run->outcome, NULL);
  run->status = ran ? statuses[run->outcome.status] : OSECPU_FAILED;
}

static bool set_up_bench(Run *run, PanelInputs inputs) {
  Panel *panel = run->wiring.panel = services_panel(run->services);
  panel->is_quiet = true;
  panel->held = inputs;
  for (guint i = 0; i < run->settings.parts->len; i++) {
    OwnPart own = g_array_index(run->settings.parts, OwnPart, i);
    WiredPart wired = {{own.pins, own.pulled_up & own.pins, .react = part_reacts}, own, .run = run};
    panel_attach(panel, g_memdup2(&wired, sizeof wired));
  }
  g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
  const char *waves = run->settings.waves;
  return bench_check_outputs(&run->settings.bench, &waves, 1, files, &run->error) &&
         bench_set_up(&run->settings.bench, panel, &run->error);
}

Run *run_new(const RunSettings *settings, Program *program, Coroutine *coroutine,
             PanelInputs inputs) {
  Run *run = g_new(Run, 1);
  *run = (Run){{NULL, settings->bus, false, NULL, program_starts, reach, transfer},
               {write_output, read_input, has_input, attend},
               *settings,
               coroutine,
               program,
               .input.bytes = g_string_new(NULL),
               .output.bytes = g_string_new(NULL),
               .errors.bytes = g_string_new(NULL),
               .outcome = {.status = STATUS_REJECTED, .instruction = NO_INSTRUCTION}};
  run->settings.arguments = g_strdupv(settings->arguments);
  run->settings.waves = g_strdup(settings->waves);
  run->services = services_new(&(ServicesOptions){.arguments = run->settings.arguments,
                                                  .headless = true,
                                                  .seed = settings->seed,
                                                  .interrupted = &run->is_stopping,
                                                  .embedder = &run->embedder});
  if (!set_up_bench(run, inputs))
    run->status = OSECPU_FAILED;
  coroutine_prepare(coroutine, run_to_the_end, run);
  run_for(run, 0);
  return run;
}

void run_for(Run *run, uint64_t cycles) {
  run->pause_at = run->time + MIN(cycles, UINT64_MAX - run->time);
  while (!run_has_ended(run)) {
    coroutine_resume(run->coroutine);
    void (*errand)(void *) = run->errand;
    if (!errand)
      return;
    run->errand = NULL;
    errand(run->errand_argument);
  }
}

void run_stop(Run *run) {
  run->is_stopping = true;
  run_for(run, OSECPU_TO_THE_END);
}

void run_free(Run *run) {
  run_stop(run);
  services_free(run->services);
  g_clear_pointer(&run->program, program_free);
  g_string_free(run->input.bytes, true);
  g_string_free(run->output.bytes, true);
  g_string_free(run->errors.bytes, true);
  g_strfreev(run->settings.arguments);
  g_free(run->settings.waves);
  g_clear_error(&run->error);
  g_free(run);
}
