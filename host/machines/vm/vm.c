#include "machines/vm/vm.h"

#include "machines/vm/access.h"
#include "machines/vm/bus.h"
#include "machines/vm/compartments.h"
#include "machines/vm/contexts.h"
#include "machines/vm/devices.h"
#include "machines/vm/globals.h"
#include "machines/vm/halt.h"
#include "machines/vm/interrupts.h"
#include "machines/vm/real.h"
#include "machines/vm/runtime.h"
#include "machines/vm/scheduler.h"
#include "machines/vm/stack.h"
#include "machines/vm/state.h"
#include "machines/vm/system.h"
#include "machines/vm/threads.h"
#include "machines/vm/trace.h"
#include "machines/vm/wide.h"
#include "machines/vm/word.h"
#include <string.h>

// False if the program's objects do not fit.
static bool start(Machine *m) {
  const Program *program = m->program;
  g_autofree int *step_from = g_new0(int, program_length(program) + 1);
  m->step = m->steps = steps_new(program, step_from);
  m->step_count = step_from[program_length(program)];
  m->data = g_new0(Array *, program->label_count);
  memory_init(&m->memory);
  wide_init(m);
  objects_start(&m->objects, program, m->integers);
  compartments_start(m, step_from);
  threads_start(m);
  devices_start(m);
  m->threads.has_ticks =
      uses_service(program, SERVICE_SPAWN) || uses_service(program, SERVICE_AWAIT);
  for (int i = 0; i < program->compartment_count; i++)
    m->threads.has_ticks |= m->compartments[i].most_cycles != NO_LIMIT;
  for (int i = 0; i < REGISTER_COUNT; i++)
    m->integers[i].bit = 32;
  for (size_t i = 0; i < G_N_ELEMENTS(program->start_label); i++)
    if (program->start_label[i] >= 0)
      m->pointers[1 + i] = array_start(m->data[program->start_label[i]]);
  m->pointers[P2F].type = TYPE_SYSTEM_ENTRY;
  return globals_load(&m->objects, step_from) &&
         (!uses_service(program, SERVICE_HANDLE) || interrupts_start(m));
}

static void clear(Machine *m) {
  devices_end(m);
  interrupts_clear(m);
  threads_clear(m);
  objects_clear(&m->objects);
  wide_clear(m);
  memory_clear(&m->memory);
  g_free(m->data);
  steps_free(m->steps);
  if (m->functions.all)
    function_map_clear(&m->functions);
}

// Brings the machine's count and its clock up to the interpreter's count.
INLINE void catch_up(Machine *m, uint64_t executed) {
  m->now += executed - m->outcome->cycles;
  m->outcome->cycles = executed;
}

// Every kind of step has two ways in; the first executes a CONSTANT before it.
#define HANDLER(name)                                                                              \
  constant_then_##name : DO(set_constant(m, step));                                                \
  only_##name:
#define HANDLER_ADDRESSES(name) {&&only_##name, &&constant_then_##name},

#define DO_OR(action, failed)                                                                      \
  do {                                                                                             \
    if (G_UNLIKELY(!(action)))                                                                     \
      goto failed;                                                                                 \
    step++, executed++;                                                                            \
  } while (0)

#define DO(action) DO_OR(action, ended)
#define ACCESS(action) DO_OR(action, refused)

// For an action that needs the time, or may change the next step.
#define CONTROL(action)                                                                            \
  do {                                                                                             \
    catch_up(m, executed);                                                                         \
    m->step = step + 1;                                                                            \
    if (!(action))                                                                                 \
      goto ended;                                                                                  \
    JUMP_TO(m->step);                                                                              \
  } while (0)

#define NEXT goto * step->handler // NOLINT(bugprone-macro-parentheses)

#define DO_CND()                                                                                   \
  do {                                                                                             \
    DO(check_condition(m, step));                                                                  \
    if (!(m->integers[step[-1].a].value & 1)) {                                                    \
      step = step[-1].target;                                                                      \
      NEXT;                                                                                        \
    }                                                                                              \
  } while (0)

// Every loop has a jump, so jumps are where services and handlers get their turn.
#define JUMP_TO(destination)                                                                       \
  do {                                                                                             \
    step = (destination);                                                                          \
    if (G_UNLIKELY(++executed >= m->next_poll))                                                    \
      goto poll;                                                                                   \
    NEXT;                                                                                          \
  } while (0)

#define DO_BRANCH(second)                                                                          \
  do {                                                                                             \
    if (G_UNLIKELY(!word_comparable(m, step, m->integers[step->a], second)))                       \
      goto ended;                                                                                  \
    if (word_holds(step->mode, m->integers[step->a].value, (second).value))                        \
      JUMP_TO(step->target);                                                                       \
    step++, executed++;                                                                            \
    NEXT;                                                                                          \
  } while (0)

// Call it after the step. `completed` is false if the run ended there.
static void observe(const Machine *m, const VmObserver *observer, const Step *step, int activity,
                    bool completed) {
  if (!step->source || step->kind == STEP_STOP || step->kind == STEP_SKIP)
    return;
  if (observer->trace)
    trace_step(observer->trace, m, step, completed);
  if (observer->on_execute && completed && step->kind != STEP_SHIFT_FRAME &&
      step->kind != STEP_UNTAG)
    observer->on_execute(observer->context, step_instruction(m, step), activity);
}

// Threaded code: each handler jumps straight to the next step's. Returns the step that it ended or
// paused at.
static const Step *execute(Machine *m, const VmObserver *observer) {
  static const void *const handlers[][2] = {STEP_KINDS(HANDLER_ADDRESSES)};
  bool is_threaded = m->steps->handler;
  for (Step *each = m->steps - 1; !is_threaded && each <= m->steps + m->step_count; each++)
    each->handler = observer ? &&traced : handlers[each->run][each->after_constant];
  const Step *step = m->step, *untraced = NULL, *destination;
  int activity = MAIN_THREAD; // of the untraced step
  uint64_t executed = m->outcome->cycles;
  goto poll;

  // clang-format off
  HANDLER(CONSTANT)     DO(set_constant(m, step)); NEXT;
  HANDLER(BAD_CONSTANT) trap(m, TRAP_BITS_RANGE_OVER); goto ended;
  HANDLER(OR)           DO(calculate(m, step, OP_OR)); NEXT;
  HANDLER(XOR)          DO(calculate(m, step, OP_XOR)); NEXT;
  HANDLER(AND)          DO(calculate(m, step, OP_AND)); NEXT;
  HANDLER(SBX)          DO(calculate(m, step, OP_SBX)); NEXT;
  HANDLER(ADD)          DO(calculate(m, step, OP_ADD)); NEXT;
  HANDLER(SUB)          DO(calculate(m, step, OP_SUB)); NEXT;
  HANDLER(MUL)          DO(calculate(m, step, OP_MUL)); NEXT;
  HANDLER(SHL)          DO(calculate(m, step, OP_SHL)); NEXT;
  HANDLER(SAR)          DO(calculate(m, step, OP_SAR)); NEXT;
  HANDLER(DIV)          DO(calculate(m, step, OP_DIV)); NEXT;
  HANDLER(MOD)          DO(calculate(m, step, OP_MOD)); NEXT;
  HANDLER(COMPARE)      DO(compare(m, step)); NEXT;
  HANDLER(TEST)         DO(test(m, step)); NEXT;

  HANDLER(PLIMM)    DO(set_pointer(m, step)); NEXT;
  HANDLER(PCP)      DO(copy_pointer(m, step)); NEXT;
  HANDLER(PADD)     DO(move_pointer(m, step)); NEXT;
  HANDLER(LMEM)     ACCESS(load(m, step)); NEXT;
  HANDLER(SMEM)     ACCESS(store(m, step)); NEXT;
  HANDLER(ALLOCATE) DO(storage_allocate(m, step->source)); NEXT;
  HANDLER(FREE)     DO(storage_free(m, step->source)); NEXT;
  HANDLER(ENTER)    DO(storage_enter(m, step->source)); NEXT;
  HANDLER(LEAVE)    DO(storage_leave(m, step->source)); NEXT;
  HANDLER(PLMEM)    DO(load_pointer(m, step)); NEXT;
  HANDLER(PSMEM)    DO(store_pointer(m, step)); NEXT;
  HANDLER(PNULL)    m->pointers[step->dest] = (Pointer){0}; DO(true); NEXT;
  HANDLER(RELATE)   DO(relate_pointers(m, step)); NEXT;
  HANDLER(PUSH)     DO(storage_push(m, step->source)); NEXT;
  HANDLER(POP)      DO(storage_pop(m, step->source)); NEXT;
  HANDLER(WIDE)
    if (!wide_applies(m, step))
      goto *handlers[step->mode][0];
    CONTROL(wide_execute(m, step));

  HANDLER(FLIMM)    DO(set_real(m, step, step->source->real)); NEXT;
  HANDLER(FCP)      DO(copy_real(m, step)); NEXT;
  HANDLER(CNVIF)    DO(integer_to_real(m, step)); NEXT;
  HANDLER(CNVFI)    DO(real_to_integer(m, step)); NEXT;
  HANDLER(FCOMPARE) DO(compare_reals(m, step)); NEXT;
  HANDLER(FADD)     DO(calculate_real(m, step, OP_FADD)); NEXT;
  HANDLER(FSUB)     DO(calculate_real(m, step, OP_FSUB)); NEXT;
  HANDLER(FMUL)     DO(calculate_real(m, step, OP_FMUL)); NEXT;
  HANDLER(FDIV)     DO(calculate_real(m, step, OP_FDIV)); NEXT;

  HANDLER(CND)  DO_CND(); NEXT;
  HANDLER(JUMP) JUMP_TO(step->target);
  HANDLER(JUMP_TO_POINTER)
    if (G_LIKELY(m->pointers[step->pointer].type == TYPE_CODE))
      JUMP_TO(m->pointers[step->pointer].step);
    CONTROL(m->pointers[step->pointer].type == TYPE_SYSTEM_ENTRY ? system_call(m)
                                                                 : trap(m, TRAP_TYP_MISMATCH));
  HANDLER(RETURN)
    m->step = step;
    (m->interrupts.is_in_handler ? interrupts_return : contexts_return)(m);
    step = m->step;
    if (executed >= m->next_poll)
      goto poll;
    NEXT;
  HANDLER(END)
    if (m->interrupts.is_in_handler) {
      trap(m, TRAP_NOT_IN_HANDLER);
      goto ended;
    }
    if (m->objects.compartment == MAIN_COMPARTMENT) {
      outcome_exit(m->outcome, 0);
      goto ended;
    }
    goto only_WCOMPARTMENT;
  HANDLER(WCOMPARTMENT) trap(m, TRAP_ABORT); goto ended;

  HANDLER(WADD)     DO(word_registers(m, step, OP_WADD)); NEXT;
  HANDLER(WSUB)     DO(word_registers(m, step, OP_WSUB)); NEXT;
  HANDLER(WMUL)     DO(word_registers(m, step, OP_WMUL)); NEXT;
  HANDLER(WAND)     DO(word_registers(m, step, OP_WAND)); NEXT;
  HANDLER(WOR)      DO(word_registers(m, step, OP_WOR)); NEXT;
  HANDLER(WXOR)     DO(word_registers(m, step, OP_WXOR)); NEXT;
  HANDLER(WSHL)     DO(word_registers(m, step, OP_WSHL)); NEXT;
  HANDLER(WSHR)     DO(word_registers(m, step, OP_WSHR)); NEXT;
  HANDLER(WSAR)     DO(word_registers(m, step, OP_WSAR)); NEXT;
  HANDLER(WMULH)    DO(word_registers(m, step, OP_WMULH)); NEXT;
  HANDLER(WDIV)     DO(word_registers(m, step, OP_WDIV)); NEXT;
  HANDLER(WREM)     DO(word_registers(m, step, OP_WREM)); NEXT;
  HANDLER(WADDI)    DO(word_calculate(m, step, OP_WADD, step->value)); NEXT;
  HANDLER(WANDI)    DO(word_calculate(m, step, OP_WAND, step->value)); NEXT;
  HANDLER(WORI)     DO(word_calculate(m, step, OP_WOR, step->value)); NEXT;
  HANDLER(WXORI)    DO(word_calculate(m, step, OP_WXOR, step->value)); NEXT;
  HANDLER(WSHLI)    DO(word_calculate(m, step, OP_WSHL, step->value)); NEXT;
  HANDLER(WSHRI)    DO(word_calculate(m, step, OP_WSHR, step->value)); NEXT;
  HANDLER(WSARI)    DO(word_calculate(m, step, OP_WSAR, step->value)); NEXT;
  HANDLER(WMOV)     m->integers[step->dest] = m->integers[step->a]; DO(true); NEXT;
  HANDLER(WINDEX)   DO(word_index(m, step)); NEXT;
  HANDLER(WPROBE)   DO(word_probe(m, step)); NEXT;
  HANDLER(WROL)     DO(word_registers(m, step, OP_WROL)); NEXT;
  HANDLER(WROR)     DO(word_registers(m, step, OP_WROR)); NEXT;
  HANDLER(WFIELD)   DO(word_calculate(m, step, OP_WFIELD, step->mode)); NEXT;
  HANDLER(WSIGN8)   DO(word_calculate(m, step, OP_WSIGN8, 0)); NEXT;
  HANDLER(WSIGN16)  DO(word_calculate(m, step, OP_WSIGN16, 0)); NEXT;
  HANDLER(WAPART)   DO(word_apart(m, step)); NEXT;
  HANDLER(WSET)     DO(word_set(m, step, 1)); NEXT;
  HANDLER(WMASK)    DO(word_set(m, step, -1)); NEXT;
  HANDLER(WADDR)    DO(word_address(m, step)); NEXT;
  HANDLER(WLOAD)    ACCESS(word_load(m, step, m->integers[step->a], step->value)); NEXT;
  HANDLER(WLOADX)   ACCESS(word_load_indexed(m, step)); NEXT;
  HANDLER(WSTORE)   ACCESS(word_store(m, step)); NEXT;
  HANDLER(WGET)     DO(word_get(m, step)); NEXT;
  HANDLER(WPUT)     DO(word_put(m, step)); NEXT;
  HANDLER(WRUNTIME) DO(runtime_serve(m, step->mode)); NEXT;
  HANDLER(CONTROL)  CONTROL(runtime_serve(m, step->mode));
  HANDLER(WBRANCH)  DO_BRANCH(m->integers[step->b]);
  HANDLER(WBRANCHI) DO_BRANCH(word_integer(step->value));
  HANDLER(WCALL)    word_call(m, step); JUMP_TO(step->target);
  HANDLER(WCALLR)
    destination = word_code(m, m->integers[step->a]);
    word_call(m, step);
    if (!destination)
      goto ended;
    JUMP_TO(destination);
  HANDLER(WINVOKE)  CONTROL(contexts_invoke(m, step));
  HANDLER(WJUMP)
    if (!(destination = word_code(m, m->integers[step->a])))
      goto ended;
    JUMP_TO(destination);
  HANDLER(WFRAME)      m->objects.stack.frame -= step->value; DO(true); NEXT;
  HANDLER(SHIFT_FRAME) m->objects.stack.frame += step->value; step++; NEXT;
  HANDLER(UNTAG)       m->integers[step->dest].bit = 32; step++; NEXT;
  HANDLER(SKIP)        step++; NEXT;
  HANDLER(STOP)
    if (m->halt && (m->is_at_stop = vm_halt_is_due(m->halt, step)))
      goto ended;
    step++; NEXT;

  HANDLER(CND_JUMP)          DO_CND(); JUMP_TO(step->target);
  HANDLER(COMPARE_CND)       DO(compare(m, step)); DO_CND(); NEXT;
  HANDLER(COMPARE_CND_JUMP)  DO(compare(m, step)); DO_CND(); JUMP_TO(step->target);
  HANDLER(FCOMPARE_CND_JUMP) DO(compare_reals(m, step)); DO_CND(); JUMP_TO(step->target);
  HANDLER(PADD_LMEM)         DO(move_pointer(m, step)); ACCESS(load(m, step)); NEXT;
  HANDLER(PADD_SMEM)         DO(move_pointer(m, step)); ACCESS(store(m, step)); NEXT;
  // clang-format on

refused:
  CONTROL(bus_access(m, step));

poll:
  if (untraced)
    observe(m, observer, untraced, activity, true);
  untraced = NULL;
  catch_up(m, executed);
  m->step = step;
  bool goes_on = scheduler_attend(m);
  step = m->step;
  if (goes_on)
    NEXT;
ended:
  if (untraced)
    observe(m, observer, untraced, activity, untraced != step);
  catch_up(m, executed);
  return step;

traced: // One step at a time. Its line is written once its result is known.
  if (untraced)
    observe(m, observer, untraced, activity, true);
  untraced = step;
  activity = m->interrupts.is_in_handler ? ACTIVITY_HANDLERS : m->thread->number;
  goto *handlers[step->kind][0];
}

static void report(Machine *m, const Step *last) {
  Outcome *outcome = m->outcome;
  if (outcome->status == STATUS_TRAP) {
    g_autoptr(GArray) callers = vm_stack_callers(m, last, MOST_CALLERS);
    outcome->caller_count = backtrace_copy_calls(callers, outcome->callers);
  }
  state_report(m, last, outcome);
}

// The outcome's status is EXIT until the run ends in some other way.
static void run(Machine *m, const VmObserver *observer) {
  Outcome *outcome = m->outcome;
  for (;;) {
    const Step *step = execute(m, observer);
    if (outcome->status == STATUS_TRAP && contexts_catch(m, &step))
      continue;
    report(m, step);
    if (m->halt && outcome->status == STATUS_TRAP && step->source)
      vm_halt_report(m->halt, step);
    if (outcome->status != STATUS_EXIT || !m->is_at_stop)
      break;
    outcome->status = STATUS_STOPPED;
    if (!vm_halt_report(m->halt, step))
      break;
    outcome->status = STATUS_EXIT;
    m->is_at_stop = false;
    m->step = step + 1;
  }
  if (outcome->status != STATUS_TRAP)
    outcome->instruction = -1;
}

static void run_once(const Program *program, Services *services, const VmObserver *observer,
                     Outcome *outcome) {
  *outcome = (Outcome){.instruction = -1, .has_registers = true};
  g_autofree Machine *m = g_new0(Machine, 1);
  m->program = program;
  m->services = services;
  m->outcome = outcome;
  HaltHandler *debugger = services_options(services)->debugger;
  g_autoptr(VmHalt) halt = debugger ? vm_halt_new(m, debugger) : NULL;
  m->halt = halt;
  if (start(m))
    run(m, observer);
  else
    outcome_trap(outcome, TRAP_MALLOC_ERROR, "the program's objects do not fit the memory");
  clear(m);
}

void vm_run(const Program *program, Services *services, const VmObserver *observer,
            Outcome *outcome) {
  do
    run_once(program, services, observer, outcome);
  while (services_wants_restart(services, outcome) &&
         services_restart(services, program, outcome, MAX(outcome->instruction, 0)));
}
