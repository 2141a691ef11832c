// Random raw words for the rogue of tests/firmware/siege.
#pragma once

#include "tests/hostile/attack.h"

// Adds them after the program, and has the function at that address jump to them.
void rogue_replace(Attack *attack, int function);
