#include "back/translate/contexts/records.h"

#include "back/translate/contexts/recipes.h"
#include "back/translate/contexts/rules.h"
#include "back/translate/data.h"
#include "back/translate/emit/emit.h"
#include "back/translate/memory.h"
#include "program/compartment.h"
#include "program/word.h"
#include "target/runtime/context_layout.h"

static void put_half(Translator *t, int value) {
  put(t, t->data_bytes, value, 2);
  t->data_bytes += 2;
}

static void end_halves(Translator *t) {
  put_half(t, 0);
  t->data_bytes += t->data_bytes % 4;
}

static void place_compartment(Translator *t, int compartment) {
  static const int fields[GRANT_KINDS] = {[GRANT_THREADS] = COMPARTMENT_PRIORITY,
                                          [GRANT_HEAP] = COMPARTMENT_MOST_BYTES,
                                          [GRANT_OBJECTS] = COMPARTMENT_MOST_OBJECTS,
                                          [GRANT_STACK] = COMPARTMENT_STACK,
                                          [GRANT_CYCLES] = COMPARTMENT_CYCLES};
  const Program *program = t->program;
  size_t record = AT_COMPARTMENTS + (compartment << COMPARTMENT_SHIFT);
  bool is_main = compartment == MAIN_COMPARTMENT;
  for (Grant kind = 0; kind < GRANT_KINDS; kind++)
    if (fields[kind])
      put(t, record + fields[kind],
          is_main && kind == GRANT_THREADS ? HIGHEST_PRIORITY
                                           : compartment_grant(program, compartment, kind),
          4);
  put(t, record + COMPARTMENT_IS_GUEST, compartment_grant(program, compartment, GRANT_GUEST) > 0,
      4);

  uint32_t controls = is_main ? (1U << program->compartment_count) - 2 : 0;
  put(t, record + COMPARTMENT_CALLS, t->data_bytes, 4);
  for (int at = program->compartment_at[compartment]; at < compartment_end(program, compartment);
       at++) {
    const Instruction *in = program_at(program, at);
    if (in->op == OP_WGRANT && in->mode == GRANT_CALL)
      put_half(t, in->constant);
    if (in->op == OP_WGRANT && in->mode == GRANT_RESTART)
      controls |= 1U << in->constant;
  }
  end_halves(t);
  put(t, record + COMPARTMENT_CONTROLS, controls, 4);

  if (is_restartable(t, compartment))
    put(t, record + COMPARTMENT_GLOBALS, place_recipe(t, compartment, false), 4);
  else
    put_pointer(t, record + COMPARTMENT_TABLE, t->compartments[compartment].table);
  if (!is_main || t->facts.services >> SERVICE_SPAWN & 1)
    put(t, record + COMPARTMENT_OWN, place_recipe(t, compartment, true), 4);
}

static void place_main_thread(Translator *t) {
  size_t bytes = THREAD_ROWS + (t->facts.has_scheduler ? t->row_bytes : 0);
  size_t thread = reserve(t, bytes);
  put_pointer(t, AT_THREADS, POINTER(ROOT_DESCRIPTOR, DATA_BASE + thread));
  put(t, thread + THREAD_PRIORITY, MAIN_PRIORITY, 4);
  put(t, thread + THREAD_NUMBER, MAIN_THREAD, 4);
  if (t->compartments[MAIN_COMPARTMENT].own_table)
    put_pointer(t, thread + THREAD_OWN_TABLES, t->compartments[MAIN_COMPARTMENT].own_table);
  put(t, AT_THREAD_COUNT, 1, 4);
  put(t, AT_LAST_THREAD, MAIN_THREAD, 4);
  put(t, AT_THREAD_BYTES, bytes + RECORD_BYTES, 4);
}

static void place_scheduler(Translator *t) {
  const Device *interrupts = device_named("interrupts");
  put_pointer(t, AT_INTERRUPTS, place_device(t, interrupts, OSE_TYPE_RAW, 4 * interrupts->words));
}

void place_context_records(Translator *t) {
  if (!t->facts.has_contexts)
    return;
  put(t, AT_COMPARTMENT_COUNT, t->program->compartment_count, 4);
  put(t, AT_HANDLERS_COMPARTMENT, t->facts.handlers_compartment, 4);
  for (int i = 0; i < t->program->compartment_count; i++)
    place_compartment(t, i);
  place_main_thread(t);
  if (t->facts.has_scheduler)
    place_scheduler(t);
  if (t->facts.has_owners)
    put(t, AT_OWNERS, reserve(t, FIRST_SHARED_DESCRIPTOR), 4);
  if (t->facts.services >> SERVICE_TRY & 1)
    place_rules(t);
}
