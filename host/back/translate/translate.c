// One pass over the program makes words whose addresses are marks. Then the runtime's modules that
// those words need are assembled in front of them, and the marks become addresses.
#include "back/translate/translate.h"

#include "back/translate/contexts/records.h"
#include "back/translate/contexts/stubs.h"
#include "back/translate/data.h"
#include "back/translate/emit/constants.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "back/translate/flash.h"
#include "back/translate/flash_constants.h"
#include "back/translate/homes.h"
#include "back/translate/instructions/dispatch.h"
#include "back/translate/instructions/frames.h"
#include "back/translate/link.h"
#include "back/translate/loops/loops.h"
#include "back/translate/pages/pages.h"
#include "back/translate/wide/gate.h"
#include "program/device.h"
#include <string.h>

static void translate_code(Translator *t) {
  const Program *program = t->program;
  t->system_entry = new_mark(t);
  bool has_entry = t->facts.pointers_read >> P2F & 1;
  t->at = NO_INSTRUCTION;
  if (has_entry)
    GEN(t, N_POINT, row_of_p(P2F), .imm = t->system_entry);
  for (int i = 0; i < (int)G_N_ELEMENTS(program->start_label); i++)
    if (program->start_label[i] >= 0 && t->facts.pointers_read >> (1 + i) & 1)
      gen_data_pointer(t, row_of_p(1 + i), program->start_label[i]);

  memset(t->least_tag, 32, sizeof t->least_tag);
  for (t->at = 0; t->at < program_length(program);)
    t->at = translate_instruction(t) + 1;

  t->at = NO_INSTRUCTION;
  gen_gate(t, "ending", "end");
  place_mark(t, t->system_entry);
  if (has_entry)
    gen_gate(t, "calls", "call_through");
  gen_frame_routines(t);
  prepend_kept_constants(t);
  want_stubs_gates(t);
}

static GArray *array_of(size_t size) {
  return g_array_new(false, true, size);
}

static Translator translator_new(const Program *program, Rom *rom, Plan plan) {
  Translator t = {
      .program = program,
      .facts = facts_gather(program),
      .rom = rom,
      .translate_guarded = translate_instruction,
      .words = array_of(sizeof(Native)),
      .origins = array_of(sizeof(int)),
      .marks = g_array_set_size(array_of(sizeof(int)), program->label_count),
      .entries = array_of(sizeof(RuntimeEntry)),
      .entry_words = array_of(sizeof(Native)),
      .frames = frames_new(),
      .frame_numbers =
          g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL),
      .placed = array_of(sizeof(Placed)),
      .placed_as = g_new0(int, program_length(program)),
      .descriptors = FIRST_DATA_DESCRIPTOR + (plan.is_paged ? FAR_DESCRIPTORS : 0),
      .has_devices = names_device(program, NULL),
      .plan = plan,
  };
  t.extents = extents_find(program, &t.facts);
  return t;
}

static void translator_clear(Translator *t) {
  GArray *arrays[] = {t->words,       t->origins, t->marks, t->entries,
                      t->entry_words, t->frames,  t->placed};
  for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
    g_array_unref(arrays[i]);
  g_hash_table_unref(t->frame_numbers);
  g_free(t->placed_as);
  g_free(t->constant_at);
  g_free(t->extents);
  g_free(t->pages.frame_of);
  g_free(t->pages.stub_of);
  g_clear_pointer(&t->pages.stubs, g_array_unref);
  facts_clear(&t->facts);
  wide_translation_clear(&t->wide);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Translator, translator_clear)

static Rom *translate_for(const Program *program, Plan plan, Footprint *footprint, GError **error) {
  g_autoptr(Rom) rom = g_new(Rom, 1);
  *rom = (Rom){.code = array_of(sizeof(uint32_t)),
               .origins = array_of(sizeof(int)),
               .flash = g_byte_array_new(),
               .flash_marks = g_byte_array_new(),
               .constants = g_hash_table_new_full(g_int_hash, g_int_equal, g_free, g_free),
               .pointers = array_of(sizeof(uint32_t)),
               .descriptors = array_of(sizeof(Descriptor)),
               .pushes = array_of(sizeof(Push)),
               .safe_only = array_of(sizeof(int))};
  g_auto(Translator) t = translator_new(program, rom, plan);
  start_data(&t);
  name_constants(&t);
  if (plan.is_paged || t.constant_at)
    place_line_cache(&t);
  start_wide(&t);
  translate_code(&t);
  link_runtime(&t);
  reorder_loops(&t);
  gen_stubs(&t);
  if (plan.is_paged) {
    pages_lay_out(&t);
  } else if (!footprint && rom->program_start + t.words->len > CODE_WORDS) {
    plan.is_paged = true;
    return translate_for(program, plan, NULL, error);
  }
  place_data(&t);
  place_context_records(&t);
  finish_data(&t);
  if (footprint) {
    *footprint =
        (Footprint){rom->program_start + t.words->len, t.data_bytes + t.built_bytes + LOADER_BYTES,
                    t.descriptors, g_array_copy(t.origins)};
    return NULL;
  }
  g_autofree Home *homes = plan.homes ? NULL : choose_homes(&t);
  if (homes) {
    plan.homes = homes;
    return translate_for(program, plan, NULL, error);
  }
  return link_program(&t, error) ? g_steal_pointer(&rom) : NULL;
}

// The tests squeeze small programs, so that they meet every kind of miss; see verification.md.
static Plan first_plan(bool stands_alone) {
  int frames = (int)g_ascii_strtoull(g_getenv("OSECPU_SQUEEZE") ?: "", NULL, 10) % FRAME_COUNT;
  return (Plan){stands_alone, .is_paged = frames, .squeezed_to = frames ? MAX(frames, 2) : 0};
}

Rom *translate(const Program *program, GError **error) {
  return translate_for(program, first_plan(false), NULL, error);
}

Rom *translate_alone(const Program *program, GError **error) {
  return translate_for(program, first_plan(true), NULL, error);
}

Footprint translate_footprint(const Program *program) {
  Footprint footprint;
  translate_for(program, (Plan){.stands_alone = true}, &footprint, NULL);
  return footprint;
}
