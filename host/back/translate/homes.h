// Where a program's objects go when the data memory or the descriptors are too few for them.
#pragma once

#include "back/translate/translator.h"

// After a whole translation with none moved: a home for each instruction, or NULL if all can stay.
// The caller frees that.
Home *choose_homes(const Translator *t);
