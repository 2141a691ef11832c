#include "tools/listing/parts.h"

#include "program/word.h"

// C saves nothing for its caller but the return address, so its prologue puts arguments in place.
static bool opens(const Instruction *in) {
  return in->op == OP_ENTER || in->op == OP_WPUT || in->op == OP_WMOV || in->op == OP_WFRAME;
}

static bool closes(const Instruction *in, const FunctionInfo *function) {
  return in->op == OP_LEAVE || in->op == OP_WFRAME ||
         (in->op == OP_WGET && in->dest == function->return_register) ||
         (in->op == OP_WRUNTIME && in->mode == SERVICE_RELEASE);
}

static bool returns(const Instruction *in, const FunctionInfo *function) {
  return function->is_c ? in->op == OP_WJUMP && in->a == function->return_register
                        : in->op == OP_PCP && in->dest == P3F && in->pointer == P30;
}

Part *parts_find(const Program *program, const FunctionMap *functions) {
  int length = program_length(program);
  Part *parts = g_new(Part, length + 1);
  parts[length] = PART_BODY;
  for (int i = length - 1; i >= 0; i--) {
    const Instruction *in = program_at(program, i);
    const FunctionInfo *function = function_numbered(functions, function_owning(functions, i));
    bool goes_on = parts[i + 1] == PART_EPILOGUE && (closes(in, function) || !is_executable(in));
    parts[i] = goes_on || returns(in, function) ? PART_EPILOGUE : PART_BODY;
    if (in->op == OP_WFRAME && in->constant > 0) // it may come after an early return
      parts[i] = PART_PROLOGUE;
    else if (in->op == OP_WPUT && in->b == function->return_register)
      parts[i] = parts[i + 1];
  }
  for (guint number = 1; number < functions->all->len; number++) {
    const FunctionInfo *function = function_numbered(functions, (int)number);
    if (function->parent != TOP_LEVEL || function->entry < 0)
      continue;
    for (int i = function->entry; i < length && opens(program_at(program, i));
         i = next_executable(program, i))
      for (int j = i; j == i || (j >= 0 && !is_executable(program_at(program, j))); j--)
        parts[j] = PART_PROLOGUE;
  }
  return parts;
}

int *frame_sizes(const Program *program, const FunctionMap *functions, const Rom *rom) {
  int *bytes = g_new0(int, functions->all->len);
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    int *size = &bytes[function_owning(functions, i)];
    if (in->op == OP_WPUT)
      *size = MAX(*size, -MAX(in->constant, -LARGEST_FRAME));
    else if (is_word_call(in->op) || in->op == OP_WFRAME)
      *size = MAX(*size, functions->at[i].lowered + in->constant);
    else if (in->op == OP_ENTER && !rom)
      *size = -1;
  }
  for (guint i = 0; rom && i < rom->pushes->len; i++) {
    const Push *push = &g_array_index(rom->pushes, Push, i);
    if (push->instruction >= 0 && program_at(program, push->instruction)->op == OP_ENTER)
      bytes[function_owning(functions, push->instruction)] += push->bytes;
  }
  return bytes;
}
