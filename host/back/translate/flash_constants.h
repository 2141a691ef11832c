// The names and the records of C's constants in the flash. runtime/constants.s reads them there.
#pragma once

#include "back/translate/translator.h"

// The generations from 1 on of a descriptor each name a constant. The last is for large ones.
enum {
  CONSTANTS_A_DESCRIPTOR = 30,
  MOST_CONSTANTS = CONSTANTS_A_DESCRIPTOR * DESCRIPTOR_COUNT / 2
};

// How many more one may take, after so many others.
int descriptors_for_constant(uint32_t size, int others);

// Before the first word is generated. Gives them their names, and their room in the flash.
void name_constants(Translator *t);
