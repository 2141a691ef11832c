// A request of the host, while the program is paused or has trapped.
#pragma once

#include "kernel.h"

#define request t4
#define payload_end t5
#define word_at t6
#define address t7
