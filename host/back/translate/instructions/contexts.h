// WINVOKE, and the services for recovery, threads and compartments.
#pragma once

#include "back/translate/translator.h"
#include "program/word.h"

// The first two hold the entry during a call.
enum {
  ENTRY_ROW = ROW(OSE_BANK_P, P3F),
  TARGET_ROW = R30 - 1,
  RETURN_ROW = R30 + MOST_CROSSING_ARGUMENTS
};

// The call itself, once the frame base has moved.
void gen_invocation(Translator *t, const Instruction *in);

// Returns false for any other service.
bool gen_context_service(Translator *t, Service service);

// After SYSTEM, so that no stub need clear P31 and P32.
void gen_forget_arrays(Translator *t);
