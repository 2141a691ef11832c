#include "machines/vm/threads.h"

#include "machines/vm/activity.h"
#include "machines/vm/compartments.h"
#include "machines/vm/contexts.h"
#include "machines/vm/stack.h"
#include "machines/vm/word.h"

enum { THREAD_BYTES = 352 }; // that the core needs for one, besides its stack

static Thread *thread_at(const Machine *m, guint index) {
  return m->threads.order->pdata[index];
}

static void go_behind_equals(Machine *m, Thread *thread) {
  GPtrArray *order = m->threads.order;
  g_ptr_array_remove(order, thread);
  guint index = 0;
  while (index < order->len && thread_at(m, index)->priority >= thread->priority)
    index++;
  g_ptr_array_insert(order, (int)index, thread);
  reschedule(m);
}

static Thread *thread_new(Machine *m, int priority) {
  Thread *thread = g_new(Thread, 1);
  *thread = (Thread){++m->threads.last_number, priority,
                     .contexts = g_array_new(false, false, sizeof(Context))};
  Context first = {.compartment = m->objects.compartment,
                   .restarts = m->compartments[m->objects.compartment].restarts,
                   .cycles_left = NO_LIMIT};
  g_array_append_val(thread->contexts, first);
  go_behind_equals(m, thread);
  return thread;
}

static void thread_free(Machine *m, Thread *thread) {
  if (thread->parked)
    activity_free(m, thread->parked);
  if (thread->room)
    object_free(&m->objects, thread->room);
  g_array_unref(thread->contexts);
  g_free(thread);
}

void threads_start(Machine *m) {
  m->threads.order = g_ptr_array_new();
  m->thread = thread_new(m, MAIN_PRIORITY);
}

void threads_clear(Machine *m) {
  g_ptr_array_remove(m->threads.order, m->thread);
  thread_free(m, m->thread);
  for (guint i = 0; i < m->threads.order->len; i++)
    thread_free(m, thread_at(m, i));
  g_ptr_array_unref(m->threads.order);
}

static bool give(Machine *m, uint32_t result) {
  m->integers[R30] = word_integer(result);
  return true;
}

static bool allow_priority(Machine *m, int32_t priority) {
  int highest = m->compartments[m->objects.compartment].highest_priority;
  REQUIRE(highest >= 0, NOT_GRANTED);
  if (priority < 0 || priority > HIGHEST_PRIORITY)
    return outcome_trap(m->outcome, TRAP_API_ERROR, "the priority %d is outside 0 to %d", priority,
                        HIGHEST_PRIORITY);
  REQUIRE(priority <= highest, NOT_GRANTED);
  return true;
}

static bool spawn(Machine *m) {
  int own = m->objects.compartment, priority = m->integers[R33].value;
  uint32_t stack_bytes = m->integers[R32].value;
  Function function;
  if (!allow_priority(m, priority) || !contexts_find_function(m, m->integers[R30], &function))
    return false;
  REQUIRE(function.compartment == own, NOT_GRANTED);
  if (stack_bytes > LARGEST_THREAD_STACK || m->threads.order->len == MOST_THREADS)
    return give(m, 0);
  if (!compartments_afford(m, own, object_charge(OBJECT_THREAD, stack_bytes + THREAD_BYTES)))
    return false;
  Object *room = object_new(&m->objects, OBJECT_THREAD, stack_bytes + THREAD_BYTES, 1);
  Activity *activity = room ? activity_new(m, own, stack_bytes) : NULL;
  if (!activity) {
    if (room)
      object_free(&m->objects, room);
    return give(m, 0);
  }
  activity->integers[R30] = m->integers[R31];
  activity->integers[R39] = word_code_pointer(m, return_step(m));
  activity->step = function.code;
  Thread *thread = thread_new(m, priority);
  thread->parked = activity;
  thread->room = room;
  return give(m, thread->number);
}

static bool finish(Machine *m) {
  for (guint i = 0; i < m->thread->contexts->len; i++)
    REQUIRE(!context_at(m->thread, (int)i)->crosses, NOT_GRANTED);
  finish_thread(m);
  return true;
}

static uint32_t ticks(const Machine *m) {
  return (uint32_t)(m->now / CYCLES_PER_TICK);
}

static bool word_has_changed(Machine *m, const Wait *wait) {
  IntegerState pointer = object_referred(&m->objects, wait->word);
  const Object *object = object_of(&m->objects, pointer);
  return pointer.value &&
         (!object_is_alive(object) ||
          *(const int32_t *)(object->bytes + offset_in(object, pointer)) != wait->value);
}

static bool is_late(const Machine *m, const Wait *wait) {
  return wait->deadline && (int32_t)(ticks(m) - wait->deadline) >= 0;
}

static bool is_in_system_call(const Machine *m, const Thread *thread) {
  return m->now < thread->busy_until;
}

static bool is_ready(Machine *m, const Thread *thread) {
  return (thread->is_waiting ? word_has_changed(m, &thread->wait) || is_late(m, &thread->wait)
                             : !is_in_system_call(m, thread)) ||
         contexts_doom(m, thread);
}

// As a call may, it leaves nothing in the other registers.
static void pause_thread(Machine *m) {
  IntegerState way_back = m->integers[R39];
  contexts_clear_registers(m, 0);
  m->integers[R39] = way_back;
}

static void stop_waiting(Machine *m) {
  const Wait *wait = &m->thread->wait;
  m->thread->is_waiting = false;
  give(m, is_late(m, wait) && !word_has_changed(m, wait));
  if (contexts_doom(m, m->thread))
    m->step--; // it traps where it waited
}

static bool await(Machine *m) {
  const IntegerState *arguments = &m->integers[R30];
  IntegerState word;
  if (arguments[0].value && !objects_is_dead(&m->objects, arguments[0]) &&
      !word_read(m, arguments[0], 0, TYPE_SINT32, &word))
    return false;
  m->thread->is_waiting = true;
  m->thread->wait = (Wait){object_refer(&m->objects, arguments[0]), arguments[1].value,
                           arguments[2].value, arguments[3].value};
  pause_thread(m);
  if (is_ready(m, m->thread))
    stop_waiting(m);
  else
    go_behind_equals(m, m->thread);
  return true;
}

static bool set_priority(Machine *m) {
  int old = m->thread->priority, wanted = m->integers[R30].value;
  if (wanted == -1)
    return give(m, old);
  if (!allow_priority(m, wanted))
    return false;
  m->thread->priority = wanted;
  go_behind_equals(m, m->thread);
  return give(m, old);
}

bool threads_serve(Machine *m, Service service) {
  switch (service) {
  case SERVICE_SPAWN: return spawn(m);
  case SERVICE_FINISH: return finish(m);
  case SERVICE_AWAIT: return await(m);
  case SERVICE_YIELD:
    pause_thread(m);
    go_behind_equals(m, m->thread);
    return true;
  case SERVICE_NOTIFY: reschedule(m); return true;
  case SERVICE_SELF: return give(m, m->thread->number);
  case SERVICE_PRIORITY: return set_priority(m);
  default: return give(m, ticks(m));
  }
}

static void stop_spending(Machine *m) {
  m->thread->spent += m->now - m->thread->ran_from;
  m->thread->ran_from = m->now;
}

// Time in which a thread is preempted does not count against its calls.
void threads_tick(Machine *m) {
  for (guint i = 0; i < m->threads.order->len; i++) {
    Thread *thread = thread_at(m, i);
    bool waits = thread->is_waiting || is_in_system_call(m, thread);
    if (thread == m->thread)
      stop_spending(m);
    int64_t spent = waits ? CYCLES_PER_TICK : (int64_t)MIN(thread->spent, CYCLES_PER_TICK);
    thread->spent = 0;
    for (guint depth = 0; depth < thread->contexts->len; depth++) {
      Context *context = context_at(thread, (int)depth);
      if (context->cycles_left != NO_LIMIT)
        context->cycles_left -= MIN(spent, context->cycles_left);
    }
  }
  if (!m->thread->has_finished)
    go_behind_equals(m, m->thread);
}

Thread *thread_numbered(const Machine *m, int number) {
  for (guint i = 0; number && i < m->threads.order->len; i++)
    if (thread_at(m, i)->number == number)
      return thread_at(m, i);
  return NULL;
}

// The thread itself, or the owner that runs in its place; or NULL. Owners may form a ring.
static Thread *who_runs_for(Machine *m, Thread *thread) {
  for (guint hops = 0; thread && hops < m->threads.order->len; hops++) {
    if (is_ready(m, thread))
      return thread;
    thread = thread->is_waiting ? thread_numbered(m, thread->wait.owner) : NULL;
  }
  return NULL;
}

static void switch_to(Machine *m, Thread *next) {
  Thread *last = m->thread;
  if (next == last)
    return;
  stop_spending(m);
  next->ran_from = m->now;
  activity_exchange(m, next->parked);
  last->parked = g_steal_pointer(&next->parked);
  m->thread = next;
  enter_compartment(m, innermost(next)->compartment);
  if (last->has_finished)
    thread_free(m, last);
}

bool threads_choose(Machine *m) {
  Thread *next = NULL;
  for (guint i = 0; !next && i < m->threads.order->len; i++)
    next = who_runs_for(m, thread_at(m, i));
  if (!next)
    return false;
  switch_to(m, next);
  if (next->is_waiting)
    stop_waiting(m);
  return true;
}

uint64_t threads_next_reply(const Machine *m) {
  uint64_t next = UINT64_MAX;
  for (guint i = 0; i < m->threads.order->len; i++)
    if (is_in_system_call(m, thread_at(m, i)))
      next = MIN(next, thread_at(m, i)->busy_until);
  return next;
}

bool threads_wait_for_time(const Machine *m) {
  for (guint i = 0; i < m->threads.order->len; i++) {
    const Thread *thread = thread_at(m, i);
    if (thread->wait.deadline || context_at(thread, way_in(thread))->cycles_left != NO_LIMIT)
      return true;
  }
  return false;
}

static int by_number(const void *a, const void *b) {
  return (*(Thread *const *)a)->number - (*(Thread *const *)b)->number;
}

bool threads_report_deadlock(Machine *m) {
  Outcome *outcome = m->outcome;
  g_ptr_array_sort(m->threads.order, by_number);
  outcome->thread_count = (int)MIN(m->threads.order->len, MOST_REPORTED_THREADS);
  for (int i = outcome->thread_count - 1; i >= 0; i--) {
    switch_to(m, thread_at(m, i));
    ThreadState *state = &outcome->threads[i];
    *state = (ThreadState){m->thread->number, .instruction = step_instruction(m, m->step - 1),
                           .owner = m->thread->wait.owner};
    g_autoptr(GArray) callers = vm_stack_callers(m, m->step - 1, MOST_CALLERS);
    state->caller_count = backtrace_copy_calls(callers, state->callers);
  }
  m->step--;
  return trap(m, TRAP_DEADLOCK);
}
