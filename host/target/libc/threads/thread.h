#pragma once

// A thread calls it as it ends, if it is set.
extern void (*__destroy_specifics)(void);
