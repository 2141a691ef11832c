// Joins compiled C files, assembly and the library, and makes a program of them.
#pragma once

#include "front/cc/ir/llvm.h"
#include "program/program.h"

typedef struct Linker Linker;

typedef struct {
  GPtrArray *wrapped;         // names, as for ld's --wrap; or NULL
  GPtrArray *grants, *quotas; // the values of those options; or NULL
  bool first_wins;            // a second definition is no error
} LinkOptions;

// `name` is the program's, for messages.
Linker *linker_new(const char *name, LinkOptions options);
void linker_free(Linker *linker);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Linker, linker_free)

// A file goes to the compartment that it was compiled for, or else to this one. NULL is the main.
bool linker_add_bitcode(Linker *linker, const char *path, GBytes *bitcode, const char *compartment,
                        GError **error);

// Takes over the program, whose undefined labels may name what C defines.
bool linker_add_assembly(Linker *linker, Program *program, const char *compartment, GError **error);
// Takes over a verified program, as a compartment and a function of that name.
bool linker_add_guest(Linker *linker, Program *program, const char *name, GError **error);

// After the files: has them optimised for the run that a profile describes.
bool linker_follow_profile(Linker *linker, const char *path, GError **error);

// A key of the cache that covers all the files so far, but no option. NULL if there is no cache, or
// a file was not bitcode.
GChecksum *linker_key(const Linker *linker);

// Counts the name as used.
void linker_want(Linker *linker, const char *name);
// Whether a file of that compartment would define a name that is still missing.
bool linker_lacks(const Linker *linker, const char *name, const char *compartment);
// The names that a file would define. It replaces `compartment` if it has one of its own.
GPtrArray *linker_names_in(Linker *linker, const char *path, GBytes *bitcode,
                           const char **compartment, GError **error);

// All the bitcode so far, as one file. If it `is_shared`, other files may define its names again,
// and its hidden names are its own.
GBytes *linker_bitcode(Linker *linker, bool is_shared, GError **error);

// A verified program. It may be called again, with `for_size`, if that one is too large.
Program *linker_program(Linker *linker, bool for_size, GError **error);

// Only the files' own code, to be looked at: see link/part.h.
Program *linker_part(Linker *linker, GError **error);

// The program if the files are a whole one, and otherwise their part.
Program *linker_program_or_part(Linker *linker, bool *is_part, GError **error);

// What the last of those left, even if it failed: its module, and its map as link/map.h says.
LLVMModuleRef linker_compiled(const Linker *linker);
void linker_append_map(GString *out, const Linker *linker, const Program *program);
