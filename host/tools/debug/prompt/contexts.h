// The commands that show threads and compartments.
#pragma once

#include "tools/debug/prompt/console.h"

Command command_thread, info_threads, info_compartments;

// "[In thread 2]"
void show_activity(int activity);
