// Why the program was started, and whether it wants to be started again after a trap.
#pragma once

#include "machines/services/request.h"

typedef struct {
  int cause; // one of STARTED_BY_...
  int trap, address;
  bool follows_trap;
  int left;
} Restarts;

void restarts_serve(Restarts *restarts, Request *request, Reply *reply);

// Notes the trap for the next run, and gives what to tell the user; or NULL if no restart is left.
char *restarts_take(Restarts *restarts, const Program *program, const Outcome *outcome,
                    int address);
