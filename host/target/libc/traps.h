#pragma once

// "DEAD_PTR" and so on, for the core's number of a trap; NULL for 0.
const char *__trap_name(int number);
