// The compartments of a verified program, and what each is granted.
#pragma once

#include "program/program.h"

// The kinds of WGRANT. The numbers are stored in files, so add new ones at the end.
// clang-format off
#define GRANTS(X)                                                                                  \
  X(CALL)     /* a system call's number */                                                         \
  X(RESTART)  /* a compartment that it may restart, and whose objects it may free */               \
  X(THREADS)  /* the highest priority that it may give */                                          \
  X(HANDLERS) X(GUEST)                                                                             \
  X(HEAP) X(OBJECTS) X(STACK) X(CYCLES)
// clang-format on

#define GRANT_CONSTANT(name) GRANT_##name,
typedef enum { GRANTS(GRANT_CONSTANT) GRANT_KINDS } Grant;

enum { NOT_STATED = -1 };

int compartment_of(const Program *program, int index);

// The index after its last instruction.
int compartment_end(const Program *program, int compartment);

// These two search the compartment's instructions. The value of its last such WGRANT, or
// NOT_STATED; and whether one has this value. The main compartment states nothing.
int compartment_grant(const Program *program, int compartment, Grant kind);
bool compartment_is_granted(const Program *program, int compartment, Grant kind, int value);

// The one compartment that may have handlers.
int handlers_compartment(const Program *program);

// "main", its stated name, or else its number. The caller frees it.
char *compartment_name(const Program *program, int compartment);

static inline bool names_entry(const Program *program, int label) {
  int at = program->object_at[label];
  return at >= 0 && program_at(program, at)->op == OP_WENTRY;
}
