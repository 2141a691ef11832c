#include "machines/cable/stack.h"

#include "program/effects.h"

static int count_below(uint64_t registers, int number) {
  return __builtin_popcountll(registers & first_registers(number));
}

size_t frame_slot(const Push *frame, int number, bool is_pointer) {
  return 1 + count_below(frame->integers, number) + count_below(frame->pointers, number) +
         (!is_pointer && frame->pointers >> number & 1);
}

size_t frame_tag_slot(const Push *frame, int number) {
  return 4 * (1 + __builtin_popcountll(frame->integers) + __builtin_popcountll(frame->pointers)) +
         count_below(frame->with_tags, number);
}

static int call_before(const void *rom, uint32_t pointer) {
  return rom_origin(rom, pointer - 1);
}

static int call_in(const Rom *rom, PointerState pointer) {
  return pointer.kind == POINTER_CODE ? call_before(rom, pointer.index) : NO_INSTRUCTION;
}

static const Push *push_of_kind(const Rom *rom, uint32_t kind) {
  for (unsigned i = 0; i < rom->pushes->len; i++)
    if ((uint32_t)g_array_index(rom->pushes, Push, i).kind == kind)
      return &g_array_index(rom->pushes, Push, i);
  return NULL;
}

// A frame leaves P30 out if it cannot have changed.
Stack stack_read(const Program *program, const Rom *rom, const uint32_t *words, size_t count,
                 const Outcome *outcome) {
  Stack stack = {{words, count, call_before, rom, call_in(rom, outcome->pointers[P30]),
                  .in_p3b = call_in(rom, outcome->pointers[P3B])},
                 g_array_new(false, false, sizeof(StackEntry)),
                 g_array_new(false, false, sizeof(int))};
  const Instruction *in =
      outcome->instruction >= 0 ? program_at(program, outcome->instruction) : NULL;
  stack.view.has_moved_base = in && (in->op == OP_WCALLR || in->op == OP_WINVOKE);
  int call = stack.view.in_p30;
  const Push *push;
  for (size_t at = 0;
       at < count && (push = push_of_kind(rom, words[at])) && at + push->bytes / 4 <= count;
       at += push->bytes / 4) {
    if (!push->is_frame && push->kind != STACK_POINTER)
      continue;
    if (push->pointers >> P30 & 1)
      call = call_before(rom, words[at + frame_slot(push, P30, true)]);
    int saved = push->is_frame ? call : call_before(rom, words[at + 1]);
    g_array_append_vals(stack.entries, &(StackEntry){push, at}, 1);
    g_array_append_val(stack.saved, saved);
  }
  stack.view.saved = (const int *)stack.saved->data;
  stack.view.saved_count = (int)stack.saved->len;
  return stack;
}

void stack_clear(Stack *stack) {
  g_clear_pointer(&stack->entries, g_array_unref);
  g_clear_pointer(&stack->saved, g_array_unref);
}
