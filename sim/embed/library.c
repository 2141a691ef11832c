// The functions of osecpu_sim.h.
#include "base/file.h"
#include "machines/outcome/backtrace.h"
#include "machines/outcome/describe.h"
#include "program/fast.h"
#include "sim/embed/run.h"
#include "tools/run/load.h"

enum { SHOWN_REGISTERS = 0x30 };

struct Osecpu {
  RunSettings settings;
  Coroutine *coroutine;
  PanelInputs inputs;
  Run *run; // NULL if no program is loaded
  GString *message;
};

const char *osecpu_version(void) {
  return OSECPU_VERSION;
}

static OsecpuStatus note_status(Osecpu *cpu) {
  const Run *run = cpu->run;
  if (run->error) {
    g_string_assign(cpu->message, run->error->message);
  } else if (run->status == OSECPU_TRAPPED) {
    g_autofree char *text = describe_trap(run->program, &run->outcome);
    g_string_assign(cpu->message, text);
  }
  return run->status;
}

static bool start(Osecpu *cpu, Program *program) {
  if (program && program->wants_fast)
    program_make_fast(program);
  cpu->run = run_new(&cpu->settings, program, cpu->coroutine, cpu->inputs);
  return note_status(cpu) != OSECPU_FAILED;
}

Osecpu *osecpu_new(OsecpuModel model) {
  Coroutine *coroutine = (unsigned)model <= OSECPU_BOARD ? coroutine_new() : NULL;
  if (!coroutine)
    return NULL;
  Osecpu *cpu = g_new(Osecpu, 1);
  *cpu = (Osecpu){
      {model, .arguments = g_new0(char *, 1), .parts = g_array_new(false, false, sizeof(OwnPart))},
      coroutine,
      .message = g_string_new(NULL)};
  if (model == OSECPU_BOARD)
    start(cpu, NULL);
  return cpu;
}

void osecpu_free(Osecpu *cpu) {
  if (!cpu)
    return;
  g_clear_pointer(&cpu->run, run_free);
  coroutine_free(cpu->coroutine);
  g_strfreev(cpu->settings.arguments);
  g_free(cpu->settings.waves);
  bench_options_clear(&cpu->settings.bench);
  g_array_unref(cpu->settings.parts);
  g_string_free(cpu->message, true);
  g_free(cpu);
}

void osecpu_set_seed(Osecpu *cpu, uint32_t seed) {
  cpu->settings.seed = seed;
}

void osecpu_set_waves(Osecpu *cpu, const char *path) {
  g_free(cpu->settings.waves);
  cpu->settings.waves = g_strdup(path);
}

void osecpu_set_arguments(Osecpu *cpu, const char *const *words) {
  g_strfreev(cpu->settings.arguments);
  cpu->settings.arguments = words ? g_strdupv((char **)words) : g_new0(char *, 1);
}

void osecpu_set_bus(Osecpu *cpu, OsecpuBus *bus, void *context) {
  cpu->settings.bus = bus;
  cpu->settings.bus_context = context;
}

bool osecpu_set_bench(Osecpu *cpu, const char *const *words) {
  g_autoptr(GError) error = NULL;
  BenchOptions options = {0};
  if (!bench_parse(words, &options, &error)) {
    g_string_printf(cpu->message, "error: %s", error_cause(error));
    bench_options_clear(&options);
    return false;
  }
  bench_options_clear(&cpu->settings.bench);
  cpu->settings.bench = options;
  return true;
}

void osecpu_add_part(Osecpu *cpu, unsigned pins, unsigned pulled_up, OsecpuPart *part,
                     void *context) {
  OwnPart own = {pins, pulled_up, part, context};
  g_array_append_val(cpu->settings.parts, own);
}

static bool restart(Osecpu *cpu, Program *program, const GString *warnings, const GError *error) {
  g_clear_pointer(&cpu->run, run_free);
  g_string_assign(cpu->message, program ? warnings->str : error->message);
  return program && start(cpu, program);
}

bool osecpu_load_file(Osecpu *cpu, const char *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) warnings = g_string_new(NULL);
  Program *program = load_file(path, &(AssembleOptions){.warnings = warnings}, &error).program;
  return restart(cpu, program, warnings, error);
}

bool osecpu_load(Osecpu *cpu, const char *name, const void *bytes, size_t size) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GString) warnings = g_string_new(NULL);
  Program *program = NULL;
  if (file_has_ending(name, ".c")) {
    fail(&error, name, "C is compiled only from a file; use osecpu_load_file(), or load its image");
  } else if (size > LARGEST_PROGRAM_FILE) {
    fail(&error, name, "the program is larger than the limit of %d bytes", LARGEST_PROGRAM_FILE);
  } else {
    g_autoptr(GBytes) copy = g_string_free_to_bytes(g_string_new_len(bytes, (gssize)size));
    program = load_bytes(name, copy, &(AssembleOptions){.warnings = warnings}, &error).program;
  }
  return restart(cpu, program, warnings, error);
}

static OsecpuStatus lacks_program(Osecpu *cpu) {
  if (!cpu->message->len)
    g_string_assign(cpu->message, "error: no program is loaded");
  return OSECPU_FAILED;
}

OsecpuStatus osecpu_run(Osecpu *cpu, uint64_t cycles) {
  if (!cpu->run)
    return lacks_program(cpu);
  run_for(cpu->run, cycles);
  return note_status(cpu);
}

OsecpuStatus osecpu_stop(Osecpu *cpu) {
  if (!cpu->run)
    return lacks_program(cpu);
  run_stop(cpu->run);
  return note_status(cpu);
}

uint64_t osecpu_time(const Osecpu *cpu) {
  return cpu->run ? cpu->run->time : 0;
}

size_t osecpu_read(Osecpu *cpu, OsecpuStream stream, void *bytes, size_t room) {
  Run *run = cpu->run;
  return run ? queue_take(stream == OSECPU_STDERR ? &run->errors : &run->output, bytes, room) : 0;
}

void osecpu_write(Osecpu *cpu, const void *bytes, size_t size) {
  if (cpu->run)
    g_string_append_len(cpu->run->input.bytes, bytes, (gssize)size);
}

void osecpu_end_input(Osecpu *cpu) {
  if (cpu->run)
    cpu->run->input_has_ended = true;
}

unsigned osecpu_bus_lanes(const Osecpu *cpu) {
  return cpu->run ? cpu->run->transfer.lanes : 0;
}

void osecpu_set_interrupt(Osecpu *cpu, bool is_requested) {
  if (cpu->run)
    cpu->run->wiring.interrupts = is_requested;
}

static void apply_inputs(Osecpu *cpu) {
  if (cpu->run)
    cpu->run->wiring.panel->held = cpu->inputs;
}

void osecpu_set_buttons(Osecpu *cpu, unsigned pressed) {
  cpu->inputs.buttons = pressed & 0xF;
  apply_inputs(cpu);
}

void osecpu_set_pmod(Osecpu *cpu, unsigned levels) {
  cpu->inputs.pmod = levels;
  apply_inputs(cpu);
}

static PanelOutputs outputs(const Osecpu *cpu) {
  return cpu->run ? cpu->run->wiring.panel->shown : (PanelOutputs){0};
}

unsigned osecpu_leds(const Osecpu *cpu) {
  return outputs(cpu).leds;
}

unsigned osecpu_pmod(const Osecpu *cpu) {
  return outputs(cpu).pmod;
}

unsigned osecpu_pmod_drives(const Osecpu *cpu) {
  return outputs(cpu).pmod_drives;
}

bool osecpu_trap_led(const Osecpu *cpu) {
  return outputs(cpu).trapped;
}

const uint32_t *osecpu_picture(const Osecpu *cpu, int *width, int *height) {
  const Canvas *canvas = cpu->run ? services_canvas(cpu->run->services) : NULL;
  *width = canvas ? canvas->width : 0;
  *height = canvas ? canvas->height : 0;
  return canvas ? canvas->pixels : NULL;
}

const char *osecpu_message(const Osecpu *cpu) {
  return cpu->message->str;
}

static const Outcome *ending(const Osecpu *cpu) {
  static const Outcome none = {.status = STATUS_REJECTED};
  return cpu->run && run_has_ended(cpu->run) && !cpu->run->error ? &cpu->run->outcome : &none;
}

int32_t osecpu_exit_code(const Osecpu *cpu) {
  return ending(cpu)->status == STATUS_EXIT ? ending(cpu)->exit_code : 0;
}

uint64_t osecpu_cycles(const Osecpu *cpu) {
  return ending(cpu)->cycles;
}

const char *osecpu_trap(const Osecpu *cpu) {
  return ending(cpu)->status == STATUS_TRAP ? trap_name(ending(cpu)->trap) : NULL;
}

static Place trap_place(const Osecpu *cpu) {
  const Outcome *outcome = ending(cpu);
  if (!osecpu_trap(cpu) || outcome->instruction < 0 ||
      outcome->instruction >= program_length(cpu->run->program))
    return (Place){0};
  return program_place(cpu->run->program, backtrace_blamed(cpu->run->program, outcome));
}

const char *osecpu_trap_file(const Osecpu *cpu) {
  return trap_place(cpu).path;
}

int osecpu_trap_line(const Osecpu *cpu) {
  return trap_place(cpu).line;
}

int osecpu_register_width(const Osecpu *cpu, int number) {
  bool is_known = ending(cpu)->has_registers && number >= 0 && number < SHOWN_REGISTERS;
  return is_known ? ending(cpu)->integers[number].bit : 0;
}

static void get_register(const Osecpu *cpu, int number, mpz_t value) {
  if (osecpu_register_width(cpu, number))
    outcome_get_integer(ending(cpu), number, value);
}

int64_t osecpu_register(const Osecpu *cpu, int number) {
  BIG_NUMBER(value);
  get_register(cpu, number, value);
  int32_t digits[2];
  big_to_digits(value, digits, 2);
  return (int64_t)((uint64_t)digits[1] << 32 | (uint32_t)digits[0]);
}

size_t osecpu_register_text(const Osecpu *cpu, int number, char *text, size_t room) {
  BIG_NUMBER(value);
  get_register(cpu, number, value);
  return gmp_snprintf(text, room, "%Zd", value);
}
