#pragma once

// Starting again after a trap or the watchdog; see docs/guide/alone.md.

struct ose_start {
  enum { OSE_POWER_ON, OSE_TRAP, OSE_WATCHDOG, OSE_HOST } cause;
  const char *trap; // the name of the one that ended the last run, or NULL
  unsigned address; // and where it was
};

struct ose_start ose_why_started(void);

// From now on, a trap that nothing handles starts the program afresh; or, with 0, ends it.
void ose_restart_on_trap(int restarts);
