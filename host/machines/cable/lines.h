// What a large program reads from the flash, as the flash holds it. See runtime/flash.h.
#pragma once

#include "back/translate/rom.h"

// Each line's hash starts from this, so that no other program's lines pass.
uint32_t lines_hash(const Rom *rom);

void lines_append(GByteArray *out, const Rom *rom);
