// What is done to each input by itself.
#pragma once

#include "front/cc/driver/job.h"

bool input_is_c(const Input *input);
bool input_is_assembly(const Input *input);
// Fails if its name is that of a source in another language.
bool input_check_language(const Input *input, GError **error);

// The bitcode of a C source. The files that come with it, such as rules for make, are written too;
// `output` is what it is compiled for.
GBytes *source_compile(Job *job, const Input *input, const char *output, GError **error);

// Assembly, as a part of a program.
Program *source_assemble(Job *job, const Input *input, GError **error);
// A whole program in any form, verified.
Program *source_load_guest(Job *job, const char *path, GError **error);

// For the goals that link nothing: -M, -E, -fsyntax-only and -c.
bool sources_convert_each(Job *job, GError **error);
