// The board's built-in devices. Each of these first brings them up to the time m->now.
#pragma once

#include "machines/vm/machine.h"

void devices_start(Machine *m);
void devices_end(Machine *m); // once the outcome is final

// As device_at(), but it remembers.
const Device *devices_find(Machine *m, int at);

// `at` is the device's DATA or WOBJECT. The access is inside it, aligned and permitted, and its
// bytes are the low ones of the value.
bool devices_load(Machine *m, int at, int64_t offset, int size, int32_t *value);
bool devices_store(Machine *m, int at, int64_t offset, int size, int32_t value);

// The source to take now, or -1. It `wakes` if an enabled one is pending, masked or not.
int devices_interrupt(Machine *m, bool *wakes);
void devices_taken(Machine *m, int source);

// These two are as the program left them.
bool devices_are_masked(const Machine *m);
uint32_t devices_enabled_sources(const Machine *m);

// When to ask again at the latest; UINT64_MAX if nothing will happen by itself.
uint64_t devices_next_event(Machine *m);
