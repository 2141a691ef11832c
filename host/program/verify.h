// The checks that a program must pass before any of it runs.
#pragma once

#include "program/program.h"

enum { MOST_SAVED_REGISTERS = 0x30 };

// Checks every instruction, reachable or not, and fills in label_at, data_at and start_label.
// Afterwards every DATA and REM has `items`. The type of LMEM, SMEM and PADD may still be any
// number: a wrong one is a run-time trap.
bool program_verify(Program *program, GError **error);

// The same for a front end that can still tell an instruction's column.
typedef struct {
  Place (*place)(void *context, const Instruction *instruction);
  void *context;
} Locator;
bool program_verify_located(Program *program, Locator locator, GError **error);
