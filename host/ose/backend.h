// Back-end code: opcodes and operands as hh4 numbers.
#pragma once

#include "ose/hh4.h"
#include "program/program.h"

enum { PREFIX_OPCODE = 0x2F, PREFIX_COUNT = 3 };

// Reads the code that follows the signature and the layer byte.
bool backend_read(Program *program, BitReader *in, const char *path, GError **error);
