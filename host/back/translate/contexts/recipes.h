// What the kernel needs to make a compartment's globals, or a thread's own objects in it.
#pragma once

#include "back/translate/translator.h"

// Returns where it lies; or 0 if there are no own objects.
size_t place_recipe(Translator *t, int compartment, bool of_own);
