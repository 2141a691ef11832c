// Three compartments make random moves against one another, and print all that they can see. The
// vm and the core must print the same.
#pragma once

#include <stddef.h>

// The main compartment keeps these, since a trap or a restart must not change the sequence.
unsigned roll(unsigned sides);
void note(const char *what, int value);

// Each makes a few moves, with a pointer to so many bytes.
typedef int Player(char *given, size_t size, int depth);
Player play_main, play_left, play_right;
