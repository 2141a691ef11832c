#include "../runtime.h"
#include "../traps.h"
#include <osecpu_restart.h>

_Static_assert(OSE_POWER_ON == STARTED_BY_POWER && OSE_TRAP == STARTED_BY_TRAP &&
                   OSE_WATCHDOG == STARTED_BY_WATCHDOG && OSE_HOST == STARTED_BY_HOST,
               "the call's numbers");

struct ose_start ose_why_started(void) {
  uint64_t result = SYSTEM(NULL, CALL_RESTART, RESTART_ASK);
  uint32_t trap = result >> 32;
  return (struct ose_start){(int)result, trap ? __trap_name(trap >> TRAP_SHIFT) : NULL,
                            trap % (1 << TRAP_SHIFT)};
}

void ose_restart_on_trap(int restarts) {
  SYSTEM(NULL, CALL_RESTART, restarts ? RESTART_AFTER_TRAP : RESTART_NEVER);
}
