// The kernel's part of the seventh guarantee. One compartment of tests/firmware/siege runs random
// raw words, under interrupts at random cycles. The sentry must find nothing foreign within its
// reach, and the honest compartments must end as if it had behaved.
#include "program/compartment.h"
#include "tests/hostile/rogue.h"
#include "tests/hostile/sentry.h"
#include <setjmp.h>

#include <cmocka.h>

enum { MOST_CYCLES = 8 * 1000 * 1000 };

typedef struct {
  Sentry *sentry;
  Watch watch;
  volatile sig_atomic_t is_over;
} Siege;

static void on_retire(void *context, const Retirement *word) {
  Siege *siege = context;
  siege->is_over |= *siege->watch.finding || siege->watch.cycles > MOST_CYCLES ||
                    (siege->watch.cycles && word->address == OSE_VECTOR_RESET);
  if (!siege->is_over)
    sentry_retire(siege->sentry, word);
}

static int label_named(const Program *program, const char *name) {
  for (int label = 0; label < program->label_count; label++)
    if (!g_strcmp0(program->label_name[label], name))
      return label;
  g_error("the firmware has no label '%s'", name);
}

static Attack *new_attack(uint32_t seed) {
  g_autofree char *path =
      g_strdup_printf("%s/unit/siege_%s.bin", g_getenv("BUILD") ? g_getenv("BUILD") : "build",
                      seed % 2 ? "limited" : "unlimited");
  return attack_new_in_image(seed, path);
}

static Watch besiege(Attack *a) {
  int rogue = label_named(a->program, "rogue");
  Suspect suspect = {compartment_of(a->program, a->program->label_at[rogue]), attack_here(a),
                     a->rom->label_address[label_named(a->program, "gifts")]};
  rogue_replace(a, a->rom->label_address[rogue]);
  Siege siege = {0};
  g_autofree Sentry *sentry = siege.sentry = sentry_new(a->rom, suspect, &siege.watch);
  if (!attack_watch(a, on_retire, &siege, &siege.is_over))
    outcome_stop(&a->outcome, "the cable was garbled");
  return siege.watch;
}

static bool has_ended_well(const Attack *a) {
  return a->outcome.status == STATUS_EXIT && !a->outcome.exit_code;
}

static void raw_words_harm_no_other_compartment(void **state G_GNUC_UNUSED) {
  uint64_t cycles = 0, words = 0, calls = 0, interrupts = 0;
  for (Seeds seeds = attack_seeds(6); seeds.next < seeds.end; seeds.next++) {
    g_autoptr(Attack) a = new_attack(seeds.next);
    Watch watch = besiege(a);
    if (*watch.finding)
      fail_msg("seed %u: %s", a->seed, watch.finding);
    if (!has_ended_well(a))
      fail_msg("seed %u: %s %d %s at instruction %d, in thread %d; %s", a->seed,
               status_name(a->outcome.status), a->outcome.exit_code, trap_name(a->outcome.trap),
               a->outcome.instruction, a->outcome.thread, a->outcome.detail);
    cycles += watch.cycles;
    words += watch.raw_words;
    interrupts += watch.interrupts_in_rogue;
    for (int i = 0; i < OSE_GATES; i++)
      calls += watch.entries[i];
  }
  print_message("%" G_GUINT64_FORMAT " raw words, %" G_GUINT64_FORMAT " calls of gates and "
                "%" G_GUINT64_FORMAT " interrupts of the rogue, in %" G_GUINT64_FORMAT " cycles\n",
                words, calls, interrupts, cycles);
  assert_true(words > 1000 && calls > 100 && interrupts > 100);
}

// Replaces the first such word from the label on with one that does nothing.
static void expect_finding(const char *label, NativeOp op, const char *finding) {
  g_autoptr(Attack) a = new_attack(0);
  uint32_t *word = &g_array_index(a->rom->code, uint32_t, attack_symbol(a, label) - LOADER_WORDS);
  for (Native native; !native_decode(*word, &native) || native.op != op;)
    word++;
  *word = native_encode((Native){.op = N_OR});
  Watch watch = besiege(a);
  if (!strstr(watch.finding, finding))
    fail_msg("with a bug at %s, the finding is '%s'", label, watch.finding);
}

static void planted_bugs_are_noticed(void **state G_GNUC_UNUSED) {
  expect_finding("widen_window", N_SW, "the rogue reaches");
  expect_finding("wipe_registers", N_DIVIDE, "in the divider");
  expect_finding("gate_invoke", N_SET_DESCRIPTOR, "the rogue reaches");
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(raw_words_harm_no_other_compartment),
      cmocka_unit_test(planted_bugs_are_noticed),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
