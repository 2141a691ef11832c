// The reference interpreter. It shares no arithmetic or checks with the translator or the runtime.
#pragma once

#include "machines/services/services.h"
#include <stdio.h>

// Who is told of each instruction that is executed. Any member may be NULL.
typedef struct {
  FILE *trace; // gets a line
  void (*on_execute)(void *context, int instruction, int activity);
  void *context;
} VmObserver;

// Runs a verified program to its end. `observer` may be NULL, which is many times as quick.
void vm_run(const Program *program, Services *services, const VmObserver *observer,
            Outcome *outcome);
