// What the kernel is told of a program's compartments and its main thread. The layouts are in
// target/runtime/context_layout.h.
#pragma once

#include "back/translate/translator.h"

void place_context_records(Translator *t);
