// What the heap's services promise, on the vm and on the core alike.
#pragma once

#include "back/native/machine.h"

// ALLOCATE leaves this much for locals, so that a program can still say that its heap is full.
#define KEPT_BYTES 2048

#define BLOCK_ALIGNMENT 8 // of every object from ALLOCATE and LOCAL
#define LARGEST_ALIGNMENT DATA_BASE
