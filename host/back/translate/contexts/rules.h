// What the kernel needs to find the callers of a trap that it catches.
#pragma once

#include "back/translate/translator.h"

void place_rules(Translator *t);
