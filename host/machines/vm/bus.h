// Loads and stores that go to devices. A device is an array or object of size 0, so that it costs
// other accesses nothing: its own fail their bounds check, and then get a second look here.
#pragma once

#include "machines/vm/machine.h"

// Each takes over from an access that has just trapped, and leaves any other trap as it is.
bool bus_access(Machine *m, const Step *step);
bool bus_load_element(Machine *m, const Step *step);
bool bus_store_element(Machine *m, const Step *step, int32_t value);
bool bus_read(Machine *m, IntegerState pointer, int64_t distance, int type, IntegerState *dest);
bool bus_write(Machine *m, IntegerState pointer, int64_t distance, int size, IntegerState word);
