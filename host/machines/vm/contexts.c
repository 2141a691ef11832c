#include "machines/vm/contexts.h"

#include "machines/vm/globals.h"
#include "machines/vm/stack.h"
#include "machines/vm/word.h"

static bool find_entry(Machine *m, IntegerState pointer, Function *function) {
  REQUIRE(points_to_data(pointer), TYP_MISMATCH);
  const Object *entry = object_of(&m->objects, pointer);
  REQUIRE(object_is_alive(entry), DEAD_PTR);
  REQUIRE(entry->kind == OBJECT_ENTRY, TYP_MISMATCH);
  REQUIRE(pointer.value == object_start(entry).value, PTR_RANGE_OVER);
  const Instruction *in = program_at(m->program, entry->at);
  *function =
      (Function){m->steps + m->objects.of_label[in->label].value - 1, entry->compartment, in->mode};
  return true;
}

bool contexts_find_function(Machine *m, IntegerState pointer, Function *function) {
  if (m->program->compartment_count > 1)
    return find_entry(m, pointer, function);
  *function = (Function){word_code(m, pointer), MAIN_COMPARTMENT, 0};
  return function->code;
}

void contexts_clear_registers(Machine *m, int kept) {
  for (int i = 0; i < REGISTER_COUNT; i++)
    if (i < R30 || i >= R30 + kept)
      m->integers[i] = word_integer(0);
}

static void clear_all_banks(Machine *m, int kept) {
  contexts_clear_registers(m, kept);
  memset(m->pointers, 0, sizeof m->pointers);
  memset(m->reals, 0, sizeof m->reals);
  m->pointers[P2F].type = TYPE_SYSTEM_ENTRY;
}

// The context's stack starts at `top`.
static bool begin(Machine *m, Context context, Function function, int64_t top, int arguments) {
  Objects *objects = &m->objects;
  const Compartment *callee = &m->compartments[function.compartment];
  REQUIRE(top >= objects->stack.floor && top <= objects->stack.top &&
              m->thread->contexts->len < MOST_CONTEXTS,
          STACK_ALLOC_ERROR);
  REQUIRE(globals_make_own(objects, function.compartment), MALLOC_ERROR);
  context.compartment = function.compartment;
  context.restarts = callee->restarts;
  context.crosses = function.compartment != objects->compartment;
  context.cycles_left = context.crosses && callee->most_cycles != NO_LIMIT
                            ? callee->most_cycles + CYCLES_PER_TICK
                            : NO_LIMIT;
  context.base = top;
  context.outer = (Enclosure){objects->stack.floor, objects->stack.top, objects->locals.floor,
                              m->memory.frames.floor};
  g_array_append_val(m->thread->contexts, context);
  objects_wipe_stack(objects, top);
  objects->stack.frame = top;
  objects->stack.top = top;
  if (context.crosses)
    objects->stack.floor = MAX(objects->stack.floor, top - callee->most_stack);
  objects->locals.floor = objects->locals.count;
  m->memory.frames.floor = m->memory.frames.top;
  enter_compartment(m, function.compartment);
  clear_all_banks(m, arguments);
  if (!callee->is_guest)
    m->integers[R39] = word_code_pointer(m, return_step(m));
  m->step = function.code;
  return true;
}

bool contexts_invoke(Machine *m, const Step *step) {
  Function function;
  if (!find_entry(m, m->integers[step->a], &function))
    return false;
  if (function.compartment == m->objects.compartment) {
    word_call(m, step);
    m->step = function.code;
    return true;
  }
  REQUIRE(!m->interrupts.is_in_handler, NOT_IN_HANDLER);
  return begin(m, (Context){step, .results = function.results}, function,
               m->objects.stack.frame - step->value, step->mode);
}

bool contexts_try(Machine *m, const Step *step) {
  Function function;
  if (!contexts_find_function(m, m->integers[R30], &function))
    return false;
  IntegerState argument = m->integers[R31];
  Context context = {step, .catches = true, .way_back = object_refer(&m->objects, m->integers[R39]),
                     .record = object_refer(&m->objects, m->integers[R32])};
  if (!begin(m, context, function, m->objects.stack.frame, 0))
    return false;
  m->integers[R30] = argument;
  return true;
}

// Gives back the context that has ended.
static Context end(Machine *m) {
  Objects *objects = &m->objects;
  Context context = *innermost(m->thread);
  g_array_set_size(m->thread->contexts, m->thread->contexts->len - 1);
  objects_release_locals(objects, 0);
  objects_wipe_stack(objects, objects->stack.top);
  drop_frames(&m->memory);
  objects->stack.frame = context.base;
  objects->stack.floor = context.outer.stack_floor;
  objects->stack.top = context.outer.stack_top;
  objects->locals.floor = context.outer.locals;
  m->memory.frames.floor = context.outer.frames;
  enter_compartment(m, innermost(m->thread)->compartment);
  clear_all_banks(m, context.results);
  if (context.catches)
    m->integers[R39] = object_referred(objects, context.way_back);
  m->step = context.call + 1;
  if (contexts_doom(m, m->thread))
    m->next_poll = 0;
  return context;
}

bool contexts_return(Machine *m) {
  if (m->thread->contexts->len == 1)
    finish_thread(m);
  else
    end(m);
  return true;
}

Trap contexts_doom(const Machine *m, const Thread *thread) {
  const Context *context = context_at(thread, way_in(thread));
  return context->restarts != m->compartments[context->compartment].restarts ? TRAP_RESTARTED
         : !context->cycles_left                                             ? TRAP_CYCLE_QUOTA
                                                                             : TRAP_NONE;
}

// The compartment, and then places, which on the vm are the indices of instructions plus 1.
static void describe_fault(Machine *m, const Step *step, int catcher, int32_t *record) {
  const Context *context = context_at(m->thread, catcher);
  record[0] = m->objects.compartment;
  record[1] = step_instruction(m, step) + 1;
  g_autoptr(GArray) callers = vm_stack_callers(m, step, FAULT_WORDS - 2);
  size_t depth = MAX(context->base - m->objects.stack.frame, 0) / 4;
  for (guint i = 0; i < callers->len; i++) {
    Caller caller = g_array_index(callers, Caller, i);
    if (caller.instruction == step_instruction(m, context->call) && caller.depth == depth)
      break;
    record[2 + i] = caller.instruction + 1;
  }
}

static bool write_record(Machine *m, IntegerState pointer, const int32_t *record) {
  for (int i = 0; pointer.value && i < FAULT_WORDS; i++)
    if (!word_write(m, pointer, 4 * i, 4, word_integer(record[i])))
      return false;
  return true;
}

static bool catch_once(Machine *m, const Step **step) {
  Trap cause = m->outcome->trap;
  if (m->interrupts.is_in_handler || cause == TRAP_DEADLOCK || cause == TRAP_WATCHDOG)
    return false;
  bool is_doomed = cause == TRAP_RESTARTED || cause == TRAP_CYCLE_QUOTA;
  int catcher = is_doomed ? way_in(m->thread) : (int)m->thread->contexts->len - 1;
  if (!catcher && cause == TRAP_RESTARTED) {
    trap_withdraw(m);
    finish_thread(m);
    return true;
  }
  while (catcher && !context_at(m->thread, catcher)->catches)
    catcher--;
  if (!catcher)
    return false;
  int32_t record[FAULT_WORDS] = {0};
  describe_fault(m, *step, catcher, record);
  trap_withdraw(m);
  Context context = end(m);
  while ((int)m->thread->contexts->len > catcher)
    context = end(m);
  *step = context.call;
  m->integers[R30] = word_integer(trap_number(cause));
  if (!contexts_doom(m, m->thread))
    write_record(m, object_referred(&m->objects, context.record), record);
  return true;
}

// The record of a fault may be a bad pointer, and so a fault in its turn.
bool contexts_catch(Machine *m, const Step **step) {
  while (m->outcome->status == STATUS_TRAP)
    if (!catch_once(m, step))
      return false;
  return true;
}
