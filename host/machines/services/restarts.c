#include "machines/services/restarts.h"

#include "machines/outcome/describe.h"

#define NUMBER_OF_TRAP(name) [TRAP_##name] = OSE_TRAP_##name,

void restarts_serve(Restarts *restarts, Request *request, Reply *reply) {
  int operation = argument(request, R31, 16);
  if (operation < 0 || operation >= RESTART_OPERATIONS)
    refuse(request, "no operation has the number %d", operation);
  if (operation != RESTART_ASK && !request->refused)
    restarts->follows_trap = operation == RESTART_AFTER_TRAP;
  *reply =
      (Reply){2, .results = {restarts->cause, restarts->trap << TRAP_SHIFT | restarts->address}};
}

char *restarts_take(Restarts *restarts, const Program *program, const Outcome *outcome,
                    int address) {
  static const int numbers[] = {TRAPS(NUMBER_OF_TRAP)};
  int left = restarts->left - 1;
  if (left < 0)
    return NULL;
  *restarts = outcome->trap == TRAP_WATCHDOG
                  ? (Restarts){STARTED_BY_WATCHDOG, .left = left}
                  : (Restarts){STARTED_BY_TRAP, numbers[outcome->trap], address, .left = left};
  g_autofree char *trap = describe_trap(program, outcome);
  return g_strdup_printf("%s\n[restarting%s]\n", trap,
                         left ? "" : " for the last time; see --restarts");
}
