#include "control.h"

#include <osecpu_board.h>
#include <osecpu_threads.h>

enum { HEATER_PIN = 4, HEARTBEAT_PIN = 8, PERIOD_MICROSECONDS = 5000, PRIORITY = 24, STACK = 512 };

atomic_uint target, power, missed_periods;

static struct ose_event period;
static atomic_bool is_due;

static void begin_period(void) {
  missed_periods += atomic_exchange(&is_due, true);
  ose_event_signal(&period);
}

static int control(void *unused) {
  (void)unused;
  for (int steps = ose_pwm_open(1000);; is_due = false) {
    ose_event_wait(&period, OSE_FOREVER);
    ose_pin_write(HEARTBEAT_PIN, 1);
    power += (power < target) - (power > target);
    ose_pwm_write(HEATER_PIN, steps * power / 100);
    ose_pin_write(HEARTBEAT_PIN, 0);
  }
}

bool control_start(void) {
  thrd_t thread;
  ose_every(PERIOD_MICROSECONDS, begin_period);
  return ose_thread_create(&thread, control, NULL, PRIORITY, STACK) == thrd_success;
}
