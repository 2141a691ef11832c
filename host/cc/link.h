// Joins compiled C files, assembly and the library, and makes a program of them.
#pragma once

#include "program/program.h"

typedef struct Linker Linker;

// `name` is the program's, for messages.
Linker *linker_new(const char *name);
void linker_free(Linker *linker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linker, linker_free)

bool linker_add_bitcode(Linker *linker, const char *path, GBytes *bitcode, GError **error);

// Takes over the program, whose undefined labels may name what C defines.
void linker_add_assembly(Linker *linker, Program *program);

// All the bitcode so far, as one file.
GBytes *linker_bitcode(Linker *linker);

// A verified program. It may be called again, with `for_size`, if that one is too large.
Program *linker_program(Linker *linker, bool for_size, GError **error);
