// The runtime's services for recovery, threads and compartments.
#pragma once

#include "../../program/contexts.h"
#include <stddef.h>
#include <stdint.h>

// These three services change every register, so each is wrapped in a function.
int __try(void (*function)(void *), void *argument, unsigned *record);
int __await(const volatile void *word, unsigned value, unsigned deadline, int owner);
void __yield(void);

int __osecpu_spawn(void (*function)(void *), void *argument, size_t stack, int priority);
_Noreturn void __osecpu_finish(void);
void __osecpu_notify(void);
int __osecpu_self(void), __osecpu_priority(int), __osecpu_restart(int compartment);
unsigned __osecpu_ticks(void);
unsigned __osecpu_claim(volatile void *word, unsigned expected, unsigned value);
unsigned __osecpu_exchange(volatile void *, unsigned expected, unsigned value, size_t size);
uint64_t __osecpu_usage(int compartment); // bytes, with the objects above them
