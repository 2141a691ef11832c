// The .ose files of the original VM. See docs/ose-format.md.
#pragma once

#include "program/program.h"

// Whether the bytes start like an OSECPU program, of revision 2 or 1.
bool ose_recognise(GBytes *file);

// Decodes a file in any form, without verifying it. `path` is only its name.
Program *ose_read(const char *path, GBytes *file, GError **error);

// Back-end code for a verified program. Names are lost, and so are lines that no LIDR marks.
GBytes *ose_write(const Program *program);

// Appends the instructions in `count` nibbles of bare back-end code, packed high half first.
// They take the `file` and `line` of `origin`. Its `prefixes` apply to the first of them, and on
// return hold any that end the run. A final padding nibble is cut-off code. Errors are reported
// at `place`.
bool ose_read_nibbles(Program *program, const uint8_t *bytes, size_t count, Instruction *origin,
                      Place place, GError **error);
