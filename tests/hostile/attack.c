#include "tests/hostile/attack.h"

#include "back/image/image.h"
#include "back/native/assembler.h"
#include "front/assemble/assemble.h"
#include "machines/services/console.h"
#include "program/verify.h"
#include "sim/machine.h"
#include <glib/gstdio.h>

#define RUNTIME_FOLDER "host/target/runtime"

// Only its data is used.
static const char source[] =
    "LB(1, words); DATA(SINT32, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);\n"
    "LB(1, bytes); DATA(UINT8, 72, 105, 33, 10); DEVICE(leds);\n"
    "PLIMM(P05, words); PLIMM(P06, bytes); PLIMM(P07, leds);\n"
    "FLIMM(32, F00, 1); FLIMM(64, F01, 1); FLIMM(64, F02, 1);\n"
    "LIMM(256, R01, 5); MUL(256, R02, R01, R01);\n";

static uint32_t *word_at(Attack *a, int address) {
  return &g_array_index(a->rom->code, uint32_t, address - LOADER_WORDS);
}

int attack_here(const Attack *a) {
  return LOADER_WORDS + (int)a->rom->code->len;
}

int attack_between(Attack *a, int low, int high) {
  return g_rand_int_range(a->random, low, high + 1);
}

void attack_emit(Attack *a, Native word) {
  if (!native_fits(word) || attack_here(a) == CODE_WORDS)
    g_error("%s with %d does not fit, at %d", native_forms[word.op].name, word.imm, attack_here(a));
  uint32_t bits = native_encode(word);
  g_array_append_val(a->rom->code, bits);
}

int attack_emit_jump(Attack *a) {
  EMIT(a, N_JUMP, .imm = 0);
  return attack_here(a) - 1;
}

void attack_land_here(Attack *a, int jump) {
  *word_at(a, jump) = native_encode((Native){N_JUMP, .imm = attack_here(a)});
}

void attack_constant(Attack *a, int row, int32_t value) {
  Native words[2];
  for (int i = 0, count = native_constant(row, value, words); i < count; i++)
    attack_emit(a, words[i]);
}

const char *attack_gate_name(const Attack *a, int number) {
  return (const char *)a->rom->gates->pdata[number] + strlen("gate_");
}

const char *attack_any_gate(Attack *a) {
  return attack_gate_name(a, attack_between(a, 0, (int)a->rom->gates->len - 1));
}

static int gate_number(const Attack *a, const char *name) {
  for (int number = 0; number < (int)a->rom->gates->len; number++)
    if (g_str_equal(attack_gate_name(a, number), name))
      return number;
  g_error("the runtime has no gate '%s'", name);
}

void attack_gate(Attack *a, const char *name) {
  EMIT(a, N_GATE, SITE, .imm = OSE_FIRST_GATE + gate_number(a, name));
}

int attack_symbol(const Attack *a, const char *label) {
  return native_symbol(&(NativeCode){.symbols = a->rom->symbols}, label);
}

void attack_patch(Attack *a, const char *label, Native word) {
  *word_at(a, attack_symbol(a, label)) = native_encode(word);
}

static int by_name(const void *a, const void *b) {
  return strcmp(*(char *const *)a, *(char *const *)b);
}

static bool is_for_plain_programs(const char *name) {
  const char *const left_out[] = {"loader.s", "alone.s",       "serial.s", "relay.s",      "wait.s",
                                  "pager.s",  "paged_debug.s", "lines.s",  "programmer.s", NULL};
  g_autofree char *path = g_build_filename(RUNTIME_FOLDER, name, NULL), *text = NULL;
  return g_str_has_suffix(name, ".s") && !g_strv_contains(left_out, name) &&
         g_file_get_contents(path, &text, NULL, NULL) && !strstr(text, "contexts.h") &&
         !strstr(text, "interrupts.h") && !strstr(text, "constants.h");
}

// All of the kernel that a program with a host, and with no handler or context, can be linked with.
// The start must come first.
static NativeCode assemble_kernel(void) {
  g_autoptr(GPtrArray) modules = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GDir) folder = g_dir_open(RUNTIME_FOLDER, 0, NULL);
  g_assert(folder);
  for (const char *name; (name = g_dir_read_name(folder));)
    if (is_for_plain_programs(name))
      g_ptr_array_add(modules, g_strndup(name, strlen(name) - 2));
  g_ptr_array_sort(modules, by_name);
  g_ptr_array_insert(modules, 0, g_strdup("start"));
  g_ptr_array_add(modules, NULL);
  return native_assemble_runtime((const char *const *)modules->pdata, (Lendable){0});
}

// Turns the report of a trap into a return, if the place of the trap is in the program.
static void survive_traps(Attack *a) {
  enum { PLACE = 1, SCRATCH, RETURN = SITE ^ PRIVILEGED_FLIP, WORDS = 11 };
  int report = attack_symbol(a, "trap_to_host"), start = attack_here(a), end = start + WORDS;
  EMIT(a, N_OR, PLACE, RETURN, RETURN);
  EMIT(a, N_SRLI, SCRATCH, PLACE, .imm = OSE_CODE_BITS);
  EMIT(a, N_BNEI, .a = SCRATCH, .imm = end - 2);
  EMIT(a, N_LI, SCRATCH, .imm = end / 2, .detail = 32);
  EMIT(a, N_ADD, SCRATCH, SCRATCH, SCRATCH);
  EMIT(a, N_BGEU, .a = SCRATCH, .b = PLACE, .imm = end - 2);
  EMIT(a, N_LI, SCRATCH, .imm = POINTER_TAG, .detail = 32);
  EMIT(a, N_SET_TAG, PLACE, PLACE, SCRATCH);
  EMIT(a, N_LEAVE, .a = PLACE);
  uint32_t displaced = *word_at(a, report);
  g_array_append_val(a->rom->code, displaced);
  EMIT(a, N_JUMP, .imm = report + 1);
  attack_patch(a, "trap_to_host", (Native){N_JUMP, .imm = start});
}

static Attack *translate_for_attack(uint32_t seed, Program *program, GError **error) {
  Attack *a = g_new0(Attack, 1);
  a->seed = seed;
  a->random = g_rand_new_with_seed(seed);
  a->program = program;
  if (!program || !program_verify(program, error) || !(a->rom = translate(program, error)))
    g_error("%s", (*error)->message);
  return a;
}

Attack *attack_new_in_image(uint32_t seed, const char *path) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &error);
  g_assert_no_error(error);
  g_autoptr(GBytes) image = g_mapped_file_get_bytes(file);
  return translate_for_attack(seed, image_read(path, image, &error), &error);
}

Attack *attack_new(uint32_t seed) {
  g_autoptr(GError) error = NULL;
  g_autoptr(GBytes) text = g_bytes_new_static(source, sizeof source - 1);
  Attack *a = translate_for_attack(seed, assemble_bytes("attack.oas", text, NULL, &error), &error);

  g_auto(NativeCode) runtime = assemble_kernel();
  GHashTable *symbols = a->rom->symbols;
  GPtrArray *gates = a->rom->gates;
  a->rom->symbols = runtime.symbols, runtime.symbols = symbols;
  a->rom->gates = runtime.gates, runtime.gates = gates;
  g_array_set_size(a->rom->code, 0);
  g_array_set_size(a->rom->origins, 0);
  g_array_append_vals(a->rom->code, runtime.words->data, runtime.words->len);
  survive_traps(a);

  a->rom->borrowed = 0;
  a->rom->start = attack_symbol(a, "start");
  a->rom->resume_stopped = attack_symbol(a, "resume_stopped");
  a->rom->support_start = a->rom->code_start = a->rom->program_start = attack_here(a);
  uint32_t start = GUINT32_TO_LE(a->rom->program_start);
  memcpy(a->rom->data->data + AT_PROGRAM, &start, sizeof start);
  memcpy(a->rom->data->data + AT_SUPPORT, &start, sizeof start);
  return a;
}

void attack_free(Attack *a) {
  g_rand_free(a->random);
  program_free(a->program);
  rom_free(a->rom);
  g_free(a);
}

static uint32_t setting(const char *name, uint32_t otherwise) {
  return g_getenv(name) ? g_ascii_strtoull(g_getenv(name), NULL, 10) : otherwise;
}

Seeds attack_seeds(uint32_t usual_count) {
  uint32_t first = setting("FIRST_SEED", 0);
  return (Seeds){first, first + setting("SEEDS", usual_count)};
}

void attack_each_seed(uint32_t usual_count, void (*test)(Attack *)) {
  for (Seeds seeds = attack_seeds(usual_count); seeds.next < seeds.end; seeds.next++) {
    g_autoptr(Attack) attack = attack_new(seeds.next);
    test(attack);
  }
}

typedef struct {
  Monitor *monitor;
  const Observations *seen;
  uint64_t cycles;
  volatile sig_atomic_t is_over;
} Run;

static void on_retire(void *context, const Retirement *word) {
  Run *run = context;
  run->is_over |= *run->seen->finding || run->seen->cycles > run->cycles ||
                  (run->seen->cycles && word->address == OSE_VECTOR_RESET);
  if (!run->is_over)
    monitor_retire(run->monitor, word);
}

static void write_nowhere(Embedder *embedder, int stream, const void *bytes, size_t length) {
  (void)embedder, (void)stream, (void)bytes, (void)length;
}

static int read_nothing(Embedder *embedder, bool leave_unread) {
  (void)embedder, (void)leave_unread;
  return -1;
}

static void poll_nothing(Embedder *embedder) {
  (void)embedder;
}

bool attack_watch(Attack *a, Watcher *watcher, void *context,
                  const volatile sig_atomic_t *is_over) {
  g_autofree char *file = NULL;
  g_close(g_file_open_tmp(NULL, &file, NULL), NULL);
  g_assert(g_file_set_contents(file, source, 41, NULL));

  g_autoptr(Services) services = services_new(&(ServicesOptions){
      .arguments = (char *[]){file, NULL},
      .headless = true,
      .seed = a->seed,
      .timeout = 600,
      .interrupted = is_over,
      .embedder = &(Embedder){write_nowhere, read_nothing, .poll = poll_nothing}});
  RtlOptions options = {.seed = (int)(a->seed % G_MAXINT) + 1, .on_retire = watcher, context};
  bool has_ended = rtl_run(&options, a->program, a->rom, services, &a->outcome, NULL);
  g_remove(file);
  return has_ended;
}

// A trap that is survived can leave half a message on the cable, and the host then gives up.
void attack_run(Attack *a, uint64_t cycles) {
  g_autofree Monitor *monitor = monitor_new(a->rom, &a->seen);
  Run run = {monitor, &a->seen, cycles, false};
  if (!attack_watch(a, on_retire, &run, &run.is_over) && !a->seen.cycles)
    g_error("the program did not start");
}
