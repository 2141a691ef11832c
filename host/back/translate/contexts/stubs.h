// The code on each side of a call between compartments. It clears the registers in which its own
// compartment may have left something; what another leaves is that one's loss.
#pragma once

#include "back/translate/translator.h"

// These two come before the runtime is linked. The rows are all that a thread must keep.
void want_stubs_gates(Translator *t);
RowSet named_rows(const Translator *t);

// An entry's labels become the marks of its stub.
void gen_stubs(Translator *t);
