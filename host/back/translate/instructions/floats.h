// Float instructions, which the support library computes. The F registers that a program names come
// first in the registers' object; runtime/support/floats.h says how it takes them.
#pragma once

#include "back/translate/translator.h"
#include "program/word.h"

void translate_float(Translator *t, const Instruction *in);

// Returns a row that is not 0 if the comparison holds.
int gen_float_test(Translator *t, const Instruction *in);

// For SERVICE_ADD32 to SERVICE_CONVERT64.
void gen_float_service(Translator *t, Service service);

// The F registers in a frame, at `offset` from the top of the stack. The transfer leaves T2 alone.
int saved_float_bytes(const Translator *t, FrameShape shape);
void transfer_floats(Translator *t, FrameShape shape, int offset, bool saves);
void narrow_restored_floats(Translator *t, FrameShape shape);

void gen_float_pointer(Translator *t, int dest, int number);

// Checks an F register's width, and writes it as a double where T2 points.
void gen_as_double(Translator *t, int number, int bit);
