// The commands that show registers, variables and memory.
#pragma once

#include "tools/debug/prompt/console.h"
#include "tools/debug/registers.h"

Command command_print, command_set, command_examine, command_whatis, command_display,
    command_undisplay, info_registers, info_locals, info_arguments;

void show_register(const Debuggee *d, const Register *reg);
void show_displays(Console *console);

// " (n=1, s=...)" for a function that was compiled with -g.
void append_arguments(GString *out, const Debuggee *d, guint frame);
