// The chain of C calls, found from the program's remarks and a stopped machine's state.
#pragma once

#include "outcome/outcome.h"

typedef struct {
  const uint32_t *stack; // from the frame base upward
  size_t stack_words;
  // The index of the call that returns to this code pointer, or -1.
  int (*call_before)(const void *machine, uint32_t pointer);
  const void *machine;
} StackView;

typedef struct {
  char *function;
  int file, line; // line 0 in the C library
} SourceFrame;

// Fills in outcome->callers, from its instruction and registers.
void backtrace_find_callers(const Program *program, const StackView *view, Outcome *outcome);

// The SourceFrames, innermost first, with inlined calls spelled out. Empty outside C.
GArray *backtrace_frames(const Program *program, const Outcome *outcome);

// The trapping instruction or, if that has no source line, the nearest caller that has.
int backtrace_blamed(const Program *program, const Outcome *outcome);
