#include "back/translate/link.h"

#include "back/native/assembler.h"
#include "back/translate/contexts/stubs.h"
#include "back/translate/data.h"
#include "back/translate/emit/constants.h"
#include "back/translate/emit/emit.h"
#include "back/translate/flash.h"
#include "back/translate/memory.h"
#include "back/translate/pages/breaks.h"
#include "back/translate/pages/pages.h"
#include "program/device.h"
#include "program/word.h"
#include "target/runtime/wide.h"

static void add_word(Rom *rom, uint32_t word, int origin) {
  g_array_append_val(rom->code, word);
  g_array_append_val(rom->origins, origin);
}

// The debugger has the host's standard input to itself.
static bool relays_input(const Translator *t) {
  for (unsigned i = 0; i < t->entries->len; i++)
    if (g_str_equal(g_array_index(t->entries, RuntimeEntry, i).module, "debug"))
      return false;
  return !t->plan.stands_alone &&
         (t->facts.takes_input || (t->facts.reads_input && names_device(t->program, "interrupts")));
}

// Those that no gate of the program's asks for
static void add_context_modules(const Translator *t, GPtrArray *modules) {
  g_ptr_array_add(modules, "contexts");
  g_ptr_array_add(modules, "monitor");
  if (t->facts.has_scheduler)
    g_ptr_array_add(modules, "threads");
  if (t->facts.limits_cycles)
    g_ptr_array_add(modules, "cycle_limits");
  if (t->facts.has_scheduler && !t->facts.has_handlers)
    g_ptr_array_add(modules, "handler_sweep");
}

void link_runtime(Translator *t) {
  g_autoptr(GPtrArray) modules = g_ptr_array_new();
  if (t->facts.has_handlers || t->facts.has_scheduler)
    g_ptr_array_add(modules, "interrupts");
  g_ptr_array_add(modules, "start");
  for (unsigned i = 0; i < t->entries->len; i++)
    g_ptr_array_add(modules, (char *)g_array_index(t->entries, RuntimeEntry, i).module);
  if (t->facts.has_handlers)
    g_ptr_array_add(modules, t->facts.has_locals ? "handler_locals" : "handler_sweep");
  if (t->facts.has_handlers && t->program->has_stops)
    g_ptr_array_add(modules, "debug_handlers");
  if (t->facts.has_contexts)
    add_context_modules(t, modules);
  if (t->has_devices || (t->facts.has_scheduler && t->facts.services >> SERVICE_SYSTEM & 1))
    g_ptr_array_add(modules, "pause");
  if (names_device(t->program, "storage"))
    g_ptr_array_add(modules, "storage");
  if ((t->rom->relays_input = relays_input(t)))
    g_ptr_array_add(modules, "relay");
  if (t->plan.is_paged)
    g_ptr_array_add(modules, "pager");
  if (t->constant_at)
    g_ptr_array_add(modules,
                    t->facts.services >> SERVICE_LEND & 1 ? "constant_loans" : "constant_calls");
  if (t->plan.homes)
    g_ptr_array_add(modules, "shelves");
  if (t->plan.is_paged && t->program->has_stops)
    g_ptr_array_add(modules, "paged_debug");
  if (t->plan.is_paged && t->facts.services >> SERVICE_TRY & 1)
    g_ptr_array_add(modules, "paged_backtrace");
  g_ptr_array_add(modules, t->plan.stands_alone ? "alone" : NULL);
  g_ptr_array_add(modules, NULL);
  uint64_t spare = unused_registers(t);
  Lendable lendable = {spare, first_registers(WIDE_PAIR_ROWS) & ~(spare | t->wide.layout.pairs),
                       named_rows(t), t->facts.has_other_code};
  g_auto(NativeCode) runtime = native_assemble_runtime((const char **)modules->pdata, lendable);

  for (unsigned i = 0; i < runtime.words->len; i++)
    add_word(t->rom, g_array_index(runtime.words, uint32_t, i), NO_INSTRUCTION);
  for (unsigned i = 0; i < t->entries->len; i++) {
    Native call = native_call_of(&runtime, g_array_index(t->entries, RuntimeEntry, i).name);
    g_array_append_val(t->entry_words, call);
  }
  t->lent = runtime.borrowed;
  t->support_rows = runtime.support_rows;
  t->row_bytes = runtime.row_bytes;
  t->rom->symbols = g_hash_table_ref(runtime.symbols);
  t->rom->gates = g_ptr_array_ref(runtime.gates);
  t->rom->has_contexts = t->facts.has_contexts;
  t->rom->saved = runtime.saved;
  t->rom->thread_rows = lendable.named;
  t->rom->threads_keep_tags = lendable.has_tags;
  t->rom->support_start = runtime.support_start;
  t->rom->code_start = t->rom->program_start = LOADER_WORDS + (int)t->rom->code->len;
  t->rom->raise = native_symbol(&runtime, "gate_raise");
  t->rom->start = native_symbol(&runtime, "start");
  t->rom->resume_stopped = native_symbol(&runtime, "resume_stopped");
  t->rom->handler_ends = native_symbol_if_any(&runtime, "handler_ends");
  t->rom->thread_made = native_symbol_if_any(&runtime, "thread_made");
  t->rom->thread_runs = native_symbol_if_any(&runtime, "thread_runs");
  t->rom->threads_rest = native_symbol_if_any(&runtime, "no_thread_ready");
  t->rom->await_input = native_symbol_if_any(&runtime, "await_input");
  t->rom->input_moved = native_symbol_if_any(&runtime, "input_moved");
  t->rom->miss_starts = native_symbol_if_any(&runtime, "miss_starts");
  t->rom->far_miss_starts = native_symbol_if_any(&runtime, "far_miss_starts");
  t->rom->object_misses = native_symbol_if_any(&runtime, "object_misses");
  t->rom->constant_misses = native_symbol_if_any(&runtime, "constant_misses");
  t->rom->page_is_loaded = native_symbol_if_any(&runtime, "page_is_loaded");
  t->rom->reads_input = t->facts.reads_input;
}

static void link_labels(Translator *t) {
  t->rom->label_address = g_new(int, t->program->label_count);
  t->rom->label_slot = g_new(int, t->program->label_count);
  for (int label = 0; label < t->program->label_count; label++) {
    bool is_data = t->program->data_at[label] >= 0 || t->program->object_at[label] >= 0;
    t->rom->label_address[label] = is_data ? data_address(t, label) : address_of_mark(t, label);
    t->rom->label_slot[label] = is_data ? data_slot(t, label) : -1;
  }
  int *edges = (int *)t->rom->safe_only->data; // marks, until now
  for (guint i = 0; i < t->rom->safe_only->len; i++)
    edges[i] = address_of_mark(t, edges[i]);
}

static void link_words(Translator *t) {
  g_autofree Native *words = g_memdup2(t->words->data, t->words->len * sizeof *words);
  for (Native *word = words; word < words + t->words->len; word++)
    if (has_mark(*word))
      word->imm = address_of_mark(t, word->imm);
    else if (word->op == N_GATE)
      *word = g_array_index(t->entry_words, Native, word->imm);
  if (t->plan.is_paged) {
    pages_link(t, words);
    return;
  }
  for (unsigned i = 0; i < t->words->len; i++) {
    g_assert(native_fits(words[i]));
    add_word(t->rom, native_encode(words[i]), g_array_index(t->origins, int, i));
  }
  int start = t->rom->program_start;
  if (t->constant_at) // the kernel looks up the words that read them
    put(t, AT_PAGES,
        flash_add_words(t, &g_array_index(t->rom->code, uint32_t, start - LOADER_WORDS),
                        t->words->len) -
            4 * (size_t)start,
        4);
}

static bool check_room(const Translator *t, GError **error) {
  const struct {
    const char *what;
    size_t needed, room;
  } limits[] = {
      {"words of code", t->words->len, LINEAR_ADDRESSES - CODE_WORDS - 1},
      {t->program->has_wide ? "bytes for its data and its wide integers"
       : t->facts.has_words ? "bytes of data that cannot go to the flash"
                            : "bytes of data",
       t->data_bytes + t->built_bytes - t->own_bytes, DATA_BYTES - LOADER_BYTES - t->own_bytes},
      {"descriptors for its data", t->descriptors - FIRST_DATA_DESCRIPTOR,
       FIRST_SHARED_DESCRIPTOR - FIRST_DATA_DESCRIPTOR},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(limits); i++)
    if (limits[i].needed > limits[i].room)
      return fail_as(
          error, ERROR_TOO_LARGE, (Place){.path = program_name(t->program)},
          "the program is too large for the core: it needs %zu %s, and there is room for "
          "%zu%s",
          limits[i].needed, limits[i].what, limits[i].room,
          t->facts.has_words
              ? ". The vm can run it (osecpu-sim --model vm)"
              : ". The vm can run it (osecpu-sim --model vm), from source or a .ose");
  return true;
}

bool link_program(Translator *t, GError **error) {
  if (!check_room(t, error) || (t->plan.is_paged && !pages_check_room(t, error)))
    return false;
  link_words(t);
  link_labels(t);
  t->rom->borrowed |= t->lent;
  return flash_check_room(t, error);
}

GArray *translate_loader(void) {
  g_auto(NativeCode) loader = native_assemble_loader();
  g_assert(loader.words->len <= LOADER_WORDS);
  return g_array_set_size(g_array_ref(loader.words), LOADER_WORDS);
}
