// What must never wait for the flash: the handlers, and all that they can reach.
#pragma once

#include "back/translate/translator.h"

// For each word, whether a handler may run it. The caller frees that.
bool *find_resident_words(const Translator *t);

// Likewise for each instruction: whether it is an object that a handler may name.
bool *find_resident_objects(const Translator *t);
