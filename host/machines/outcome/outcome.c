#include "machines/outcome/outcome.h"

#define TRAP_NAME(name) #name,

const char *trap_name(Trap trap) {
  static const char *const names[] = {"NONE", TRAPS(TRAP_NAME)};
  return (unsigned)trap < TRAP_COUNT ? names[trap] : "UNKNOWN";
}

int trap_number(Trap trap) {
#define NUMBER_OF_TRAP(name) [TRAP_##name] = OSE_TRAP_##name,
  static const int numbers[] = {TRAPS(NUMBER_OF_TRAP)};
  return numbers[trap];
}

const char *status_name(Status status) {
  static const char *const names[] = {"exit", "trap", "rejected", "stopped"};
  return names[status];
}

void outcome_get_integer(const Outcome *outcome, int number, mpz_t value) {
  IntegerState state = outcome->integers[number];
  if (state.bit > 32)
    big_from_digits(value, outcome->digits[number], digits_for(state.bit));
  else
    mpz_set_si(value, state.bit ? state.value : 0);
}

void outcome_set_integer(Outcome *outcome, int number, const mpz_t value, int bit) {
  big_to_digits(value, outcome->digits[number], MOST_DIGITS);
  outcome->integers[number] = (IntegerState){bit ? outcome->digits[number][0] : 0, bit};
}

bool outcome_exit(Outcome *outcome, int32_t code) {
  outcome->status = STATUS_EXIT;
  outcome->exit_code = code;
  return false;
}

bool outcome_stop(Outcome *outcome, const char *reason) {
  outcome->status = STATUS_STOPPED;
  g_strlcpy(outcome->detail, reason, sizeof outcome->detail);
  return false;
}

bool outcome_trap(Outcome *outcome, Trap trap, const char *format, ...) {
  outcome->status = STATUS_TRAP;
  outcome->trap = trap;
  va_list arguments;
  va_start(arguments, format);
  g_vsnprintf(outcome->detail, sizeof outcome->detail, format, arguments);
  va_end(arguments);
  return false;
}
