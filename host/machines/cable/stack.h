// The core's stack, as words that came from it.
#pragma once

#include "machines/cable/ending.h"
#include "machines/outcome/backtrace.h"

// A frame or a pushed pointer.
typedef struct {
  const Push *push;
  size_t at; // in words from the top
} StackEntry;

typedef struct {
  StackView view;
  GArray *entries; // StackEntry, one for each of view.saved
  GArray *saved;
} Stack;

// The words start at the top of the stack, and must outlive the result.
Stack stack_read(const Program *program, const Rom *rom, const uint32_t *words, size_t count,
                 const Outcome *outcome);
void stack_clear(Stack *stack);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stack, stack_clear)

// Where in a frame a register is, in words, if it is saved; and its tag, in bytes.
size_t frame_slot(const Push *frame, int number, bool is_pointer);
size_t frame_tag_slot(const Push *frame, int number);
