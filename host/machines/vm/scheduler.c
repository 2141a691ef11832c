#include "machines/vm/scheduler.h"

#include "machines/vm/contexts.h"
#include "machines/vm/devices.h"
#include "machines/vm/interrupts.h"
#include "machines/vm/threads.h"

enum { STEPS_BETWEEN_POLLS = 1 << 14, LONGEST_IDLE = 10 * NOMINAL_KHZ };

// Time is skipped where nobody is watching, and where something is due.
static void idle(Machine *m, uint64_t next_event) {
  uint64_t cycles = next_event - m->now;
  if (next_event == UINT64_MAX || services_has_window(m->services)) {
    cycles = MIN(cycles, LONGEST_IDLE);
    g_usleep(cycles * 1000 / NOMINAL_KHZ);
  }
  m->now += cycles;
}

// The tick is an interrupt like any other, so masking holds it off.
static void take_tick(Machine *m) {
  if (!m->threads.has_ticks || m->now < m->threads.next_tick || devices_are_masked(m))
    return;
  m->threads.next_tick = m->now - m->now % CYCLES_PER_TICK + CYCLES_PER_TICK;
  m->interrupts.has_come = true;
  threads_tick(m);
}

static uint64_t next_event(Machine *m) {
  uint64_t next = MAX(devices_next_event(m), m->now + 1);
  uint64_t tick = m->now - m->now % CYCLES_PER_TICK + CYCLES_PER_TICK;
  return m->threads.has_ticks ? MIN(next, tick) : next;
}

static bool is_deadlocked(Machine *m) {
  return devices_are_masked(m) ||
         (!threads_wait_for_time(m) && !(devices_enabled_sources(m) & ~(1U << TICK_SOURCE)));
}

// No thread is ready. The services have already spent the time of a system call.
static bool rest(Machine *m) {
  uint64_t reply = threads_next_reply(m);
  if (reply != UINT64_MAX)
    m->now = MIN(reply, next_event(m));
  else if (is_deadlocked(m))
    return threads_report_deadlock(m);
  else
    idle(m, next_event(m));
  return true;
}

static bool go_on(Machine *m) {
  m->next_poll = m->outcome->cycles + MIN(next_event(m) - m->now, STEPS_BETWEEN_POLLS);
  return true;
}

bool scheduler_attend(Machine *m) {
  for (;;) {
    bool wakes;
    int source = devices_interrupt(m, &wakes);
    if (m->outcome->status != STATUS_EXIT || !services_poll(m->services, m->outcome))
      return false;
    if (source >= 0 && !m->interrupts.is_in_handler)
      interrupts_take(m, source);
    if (m->interrupts.is_in_handler)
      return go_on(m);
    if (!m->threads.order->len)
      return outcome_exit(m->outcome, 0);
    take_tick(m);
    if (m->threads.must_choose && !threads_choose(m)) {
      if (!rest(m))
        return false;
      continue;
    }
    m->threads.must_choose = false;
    Trap doom = m->step->source ? contexts_doom(m, m->thread) : TRAP_NONE;
    if (!doom && m->thread->awaits_interrupt && !m->interrupts.has_come && !wakes) {
      idle(m, next_event(m));
      continue;
    }
    m->interrupts.has_come &= !m->thread->awaits_interrupt;
    m->thread->awaits_interrupt = false;
    if (!doom)
      return go_on(m);
    m->thread->busy_until = 0;
    m->thread->call = (CallProgress){0};
    return trap(m, doom);
  }
}
