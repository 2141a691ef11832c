// The chain of calls, found from the program and a stopped machine's state.
#pragma once

#include "machines/outcome/functions.h"
#include "machines/outcome/outcome.h"

// A TRY, or a call into another compartment. No return address leads back to it.
typedef struct {
  int instruction;
  size_t depth;            // in words, from the frame base up to where the callee's stack starts
  uint32_t return_address; // of the function that has the TRY
} Crossing;

// A return address is given as the index of the call that it follows, or -1.
typedef struct {
  // For C
  const uint32_t *stack; // from the frame base upward
  size_t stack_words;
  int (*call_before)(const void *machine, uint32_t pointer);
  const void *machine;

  // For other programs
  int in_p30, in_p3b; // a system call's macro keeps the return address in P3B
  const int *saved;   // in each frame and pushed pointer, from the top of the stack
  int saved_count;

  const Crossing *crossings; // innermost first
  int crossing_count;
  bool has_moved_base; // the machine stands at a call, with the frame base lowered
} StackView;

typedef struct {
  int instruction; // the call
  size_t depth;    // how much of the stack lies above the caller: words in C, else of `saved`
} Caller;

typedef struct {
  char *function;
  int file, line; // line 0 in the C library
  int compartment;
} SourceFrame;

// The Callers that led to the outcome's instruction, innermost first.
GArray *backtrace_callers(const Program *program, const FunctionMap *functions,
                          const StackView *view, const Outcome *outcome, guint most);

// Copies the instructions of MOST_CALLERS at most, and returns how many.
int backtrace_copy_calls(const GArray *callers, int *calls);

// Fills in outcome->callers with the first of them.
void backtrace_find_callers(const Program *program, const StackView *view, Outcome *outcome);

// SourceFrames: an empty list, and those of one instruction, with inlined calls spelled out.
GArray *backtrace_new(void);
void backtrace_add(GArray *frames, const Program *program, const FunctionMap *functions, int index);

// The outcome's SourceFrames, innermost first. Empty outside any function.
GArray *backtrace_frames(const Program *program, const Outcome *outcome);
GArray *backtrace_frames_of_thread(const Program *program, const ThreadState *thread);

bool backtrace_is_in_c(const Program *program, const Outcome *outcome);

// The trapping instruction or, if that has no source line, the nearest caller that has.
int backtrace_blamed(const Program *program, const Outcome *outcome);
