#include "machines/outcome/describe.h"

#include "machines/outcome/backtrace.h"
#include "program/compartment.h"
#include "program/opcode.h"
#include "program/print.h"
#include "program/word.h"
#include <inttypes.h>
#include <math.h>

static const char *const meanings[TRAP_COUNT] = {
    [TRAP_BAD_BITS] = "a value is undefined, or has not the bits that the instruction states",
    [TRAP_BITS_RANGE_OVER] = "a value does not fit its width",
    [TRAP_BAD_R2] = "the shift or SBX count is out of range",
    [TRAP_DIVISION_BY_ZERO] = "the divisor is zero",
    [TRAP_TYP_MISMATCH] = "the pointer is not of the type that is needed",
    [TRAP_PTR_RANGE_OVER] = "the pointer is outside its array",
    [TRAP_BAD_ACCESS] = "the array is read-only",
    [TRAP_DEAD_PTR] = "the array has been freed",
    [TRAP_API_ERROR] = "the system call was refused",
    [TRAP_STACK_ALLOC_ERROR] = "the stack is full, or the type or count is invalid",
    [TRAP_STACK_FREE_ERROR] = "this is not what is on top of the stack",
    [TRAP_MALLOC_ERROR] = "the heap is full, or the type or count is invalid",
    [TRAP_MFREE_ERROR] = "this is not the start of a heap array of that type and count",
    [TRAP_ALLOC_PTRCTRL_ERR] = "there are too many arrays",
    [TRAP_NOT_GRANTED] = "the compartment has no right to do this",
    [TRAP_HEAP_QUOTA] = "the compartment would have more of the heap than its limit",
    [TRAP_OBJECT_QUOTA] = "the compartment would have more objects than its limit",
    [TRAP_CYCLE_QUOTA] = "the call has taken more cycles than the compartment's limit",
    [TRAP_RESTARTED] = "the compartment was restarted during this call",
    [TRAP_DEADLOCK] = "every thread is waiting, and nothing can wake one",
    [TRAP_BUS_TIMEOUT] = "no peripheral answered at this address",
    [TRAP_BUS_ERROR] = "the peripheral refused the access, or is left out of this build",
    [TRAP_WATCHDOG] = "the watchdog was not fed in time",
    [TRAP_FLASH_DAMAGED] = "the flash no longer holds this part of the program; load it again",
    [TRAP_ILLEGAL_WORD] = "the core met a word that it may not execute",
    [TRAP_ABORT] = "the program called abort, or reached a place that it never should",
    [TRAP_NOT_IN_HANDLER] =
        ("an interrupt handler may not allocate, use a stream, call the system, "
         "wait, exit, or read a constant in the flash"),
};

static const char *const meanings_in_c[TRAP_COUNT] = {
    [TRAP_TYP_MISMATCH] =
        "the pointer is null, forged, far outside its object or of the wrong kind",
    [TRAP_PTR_RANGE_OVER] = "the access is outside its object",
    [TRAP_BAD_ACCESS] = "the object is read-only, or the access is misaligned",
    [TRAP_DEAD_PTR] = "the object has been freed, or its block or function has ended",
    [TRAP_STACK_ALLOC_ERROR] = "the stack is exhausted",
    [TRAP_ALLOC_PTRCTRL_ERR] = "too many objects are alive, so this local one cannot be made",
    [TRAP_MFREE_ERROR] = "this is not the start of a block from malloc",
};

void describe_integer(GString *out, int number, IntegerState state) {
  if (state.bit)
    g_string_append_printf(out, "R%02X = %d (%d bit%s)", number, state.value, state.bit,
                           state.bit == 1 ? "" : "s");
  else
    g_string_append_printf(out, "R%02X is undefined", number);
}

void describe_wide(GString *out, int number, const mpz_t value, int bit) {
  g_string_append_printf(out, "R%02X = ", number);
  big_print(out, value);
  g_string_append_printf(out, " (%d bits)", bit);
}

static void describe_real(GString *out, int number, RealState state) {
  if (state.bit)
    g_string_append_printf(out, "F%02X = %.*g (%d bits)", number, state.bit == 32 ? 9 : 17,
                           isnan(state.value) ? NAN : state.value, state.bit);
  else
    g_string_append_printf(out, "F%02X is undefined", number);
}

static void append_integer(GString *out, const Outcome *outcome, int number) {
  BIG_NUMBER(value);
  outcome_get_integer(outcome, number, value);
  if (outcome->integers[number].bit > 32)
    describe_wide(out, number, value, outcome->integers[number].bit);
  else
    describe_integer(out, number, outcome->integers[number]);
}

void describe_pointer(GString *out, int number, PointerState state) {
  g_string_append_printf(out, "P%02X ", number);
  const char *type = type_name(state.type);
  switch (state.kind) {
  case POINTER_CODE: g_string_append(out, "points to code"); break;
  case POINTER_DEAD: g_string_append(out, "points to a freed array"); break;
  case POINTER_DATA:
    g_string_append_printf(out, "= element %" PRId64 " of %s[%" PRId64 "]", state.index,
                           type ? type : "?", state.count);
    break;
  default: g_string_append(out, "is not set");
  }
}

// A line for each register that the instruction reads.
static void append_sources(GString *out, const Instruction *in, const Outcome *outcome) {
  const Operand *const *operands = opcode_info(in->op)->operands->wire, *destination = NULL;
  for (int i = 0; operands[i]; i++)
    destination = operand_is_destination(operands[i]) ? operands[i] : destination;
  int last_number = -1;
  OperandKind last_kind = OPERAND_ZERO;
  for (; *operands; operands++) {
    OperandKind kind = (*operands)->kind;
    if ((kind != OPERAND_R && kind != OPERAND_P && kind != OPERAND_F) || *operands == destination)
      continue;
    int number = operand_get(*operands, in);
    if (kind == last_kind && number == last_number)
      continue;
    g_string_append(out, "\n  ");
    if (outcome->destination_lost && destination && destination->kind == kind && number == in->dest)
      g_string_append_printf(out, "%c%02X was overwritten by the result",
                             kind == OPERAND_R ? 'R' : 'P', number);
    else if (kind == OPERAND_R)
      append_integer(out, outcome, number);
    else if (kind == OPERAND_F)
      describe_real(out, number, outcome->reals[number]);
    else
      describe_pointer(out, number, outcome->pointers[number]);
    last_kind = kind;
    last_number = number;
  }
}

// A system call's pointers say more than the P2F that it jumps through.
static void append_call_pointers(GString *out, const Outcome *outcome) {
  for (int number = R30; number <= R38; number++)
    if (outcome->trap == TRAP_BAD_BITS && outcome->integers[number].bit > 32)
      g_string_append_printf(out, "\n  R%02X has %d bits, and a system call takes at most 32",
                             number, outcome->integers[number].bit);
  for (int number = P31; number <= P32; number++)
    if (outcome->trap != TRAP_API_ERROR && outcome->pointers[number].kind != POINTER_UNSET) {
      g_string_append(out, "\n  ");
      describe_pointer(out, number, outcome->pointers[number]);
    }
}

static void append_instruction(GString *out, const Program *program, const Outcome *outcome) {
  const Instruction *in = program_at(program, outcome->instruction);
  g_string_append_printf(out, "\n  instruction %d: ", outcome->instruction);
  instruction_print_brief(out, program, in);
  if (outcome->has_registers && in->op == OP_PCP && in->dest == P3F &&
      outcome->pointers[in->pointer].kind == POINTER_CODE)
    append_call_pointers(out, outcome);
  else if (outcome->has_registers)
    append_sources(out, in, outcome);
}

void describe_frame(GString *out, const Program *program, const SourceFrame *frame) {
  g_autofree char *file = printable(program_file(program, frame->file)->name);
  g_autofree char *compartment = compartment_name(program, frame->compartment);
  g_string_append(out, frame->function);
  if (frame->line)
    g_string_append_printf(out, " at %s:%d", file, frame->line);
  if (program->compartment_count > 1)
    g_string_append_printf(out, " [%s]", compartment);
}

char *describe_place(const Program *program, int instruction) {
  if (!program || instruction < 0 || instruction >= program_length(program))
    return NULL;
  g_auto(FunctionMap) functions = function_map_find(program);
  g_autoptr(GArray) frames = backtrace_new();
  backtrace_add(frames, program, &functions, instruction);
  GString *out = g_string_new(NULL);
  for (guint i = 0; i < frames->len; i++) {
    describe_frame(g_string_append(out, "  in "), program, &g_array_index(frames, SourceFrame, i));
    g_string_append_c(out, '\n');
  }
  return g_string_free(out, false);
}

static void append_backtrace(GString *out, const Program *program, const GArray *frames) {
  for (guint i = 0; i < frames->len; i++) {
    g_string_append_printf(out, "\n  #%u ", i);
    describe_frame(out, program, &g_array_index(frames, SourceFrame, i));
  }
}

char *describe_context(const Program *program, const Outcome *outcome) {
  GString *out = g_string_new(outcome->is_in_handler ? "an interrupt handler" : NULL);
  if (outcome->thread)
    g_string_append_printf(out, "thread %d", outcome->thread);
  if (program->compartment_count > 1 && outcome->instruction >= 0) {
    g_autofree char *name =
        compartment_name(program, compartment_of(program, outcome->instruction));
    g_string_append_printf(out, "%scompartment '%s'", out->len ? ", in " : "", name);
  }
  return g_string_free(out, !out->len);
}

static void append_threads(GString *out, const Program *program, const Outcome *outcome) {
  for (int i = 0; i < outcome->thread_count; i++) {
    const ThreadState *thread = &outcome->threads[i];
    g_autoptr(GArray) frames = backtrace_frames_of_thread(program, thread);
    g_string_append_printf(out, "\n  Thread %d waits", thread->number);
    if (thread->owner)
      g_string_append_printf(out, " for thread %d", thread->owner);
    g_string_append_c(out, frames->len ? ':' : '.');
    append_backtrace(out, program, frames);
  }
}

static void append_lost_mark(GString *out, const Program *program, const Outcome *outcome) {
  const Instruction *in = program_at(program, outcome->instruction);
  if (in->op != OP_WLOAD && in->op != OP_WLOADX && in->op != OP_WSTORE)
    return;
  const Likeness *like = &outcome->likenesses[in->a];
  const PointerState *to = &like->pointer;
  if (to->kind != POINTER_DATA || to->index < 0 || to->index > to->count)
    return;
  g_autofree char *name = like->label >= 0 && program->label_name[like->label]
                              ? printable(program->label_name[like->label])
                              : NULL;
  g_string_append_printf(
      out,
      "\n  The value looks like a pointer that has lost its mark, as one does that "
      "is copied byte by byte.\n  It names byte %" PRId64 " of %" PRId64 " in ",
      to->index, to->count);
  if (name)
    g_string_append_printf(out, "'%s'.", name);
  else
    g_string_append(out, like->label < 0 ? "a heap block or a local." : "a global.");
}

static const char *meaning_of(Trap trap, bool in_c) {
  if ((unsigned)trap >= TRAP_COUNT)
    return NULL;
  return in_c && meanings_in_c[trap] ? meanings_in_c[trap] : meanings[trap];
}

const char *describe_cause(const Program *program, const Outcome *outcome) {
  int index = outcome->instruction;
  bool is_placed = index >= 0 && index < program_length(program);
  const char *meaning = meaning_of(outcome->trap, is_placed && backtrace_is_in_c(program, outcome));
  const Instruction *in = is_placed ? program_at(program, index) : NULL;
  if (in && in->op == OP_WRUNTIME && in->mode == SERVICE_OVERRUN)
    meaning = "the index or the length is outside its array";
  if (in && in->op == OP_WRUNTIME && in->mode == SERVICE_REFUSE)
    meaning = "a driver was given a pin, a number or a time that is out of its range";
  return *outcome->detail ? outcome->detail : meaning ? meaning : "no such trap is known";
}

char *describe_trap(const Program *program, const Outcome *outcome) {
  int index = outcome->instruction;
  bool is_placed = index >= 0 && index < program_length(program);
  g_autoptr(GArray) frames = is_placed ? backtrace_frames(program, outcome) : NULL;
  bool in_c = is_placed && backtrace_is_in_c(program, outcome);
  g_autofree char *headline =
      g_strdup_printf("%s: %s", trap_name(outcome->trap), describe_cause(program, outcome));
  if (!frames)
    return describe_at((Place){.path = program_name(program)}, "trap", headline);
  g_autofree char *where =
      describe_at(program_place(program, backtrace_blamed(program, outcome)), "trap", headline);
  GString *out = g_string_new(where);
  if (outcome->thread_count) {
    append_threads(out, program, outcome);
    return g_string_free(out, false);
  }
  g_autofree char *context = describe_context(program, outcome);
  if (context)
    g_string_append_printf(out, "\n  In %s:", context);
  if (!in_c)
    append_instruction(out, program, outcome);
  else if (outcome->trap == TRAP_TYP_MISMATCH)
    append_lost_mark(out, program, outcome);
  append_backtrace(out, program, frames);
  bool is_cut =
      !in_c && frames->len && !context &&
      !g_str_equal(g_array_index(frames, SourceFrame, frames->len - 1).function, TOP_LEVEL_NAME);
  if (is_cut || outcome->caller_count == MOST_CALLERS)
    g_string_append(out, "\n  ...");
  return g_string_free(out, false);
}
