#include "machines/vm/step.h"

#include "machines/vm/width.h"
#include "program/effects.h"
#include "program/fast.h"
#include "program/opcode.h"
#include "program/wide.h"
#include "program/word.h"

static bool does_nothing(const Instruction *in) {
  Opcode op = in->op;
  return (op == OP_NOP && in->role == ROLE_PLAIN) || op == OP_LB || op == OP_DATA ||
         op == OP_LIDR || op == OP_REM || op == OP_WOBJECT || op == OP_WINIT || op == OP_WLINK ||
         op == OP_WENTRY || op == OP_WGRANT;
}

// A CONTROL service may take time, or go on somewhere else.
static StepKind kind_of_service(Service service) {
  switch (service) {
  case SERVICE_LOAD: return STEP_WLOAD;
  case SERVICE_STORE: return STEP_WSTORE;
  case SERVICE_SYSTEM:
  case SERVICE_CYCLES:
  case SERVICE_HANDLE ... SERVICE_COUNT: return STEP_CONTROL;
  default: return STEP_WRUNTIME;
  }
}

static StepKind kind_of(const Instruction *in) {
  static const StepKind plain[] = {
      [OP_CND] = STEP_CND,
      [OP_LMEM] = STEP_LMEM,
      [OP_SMEM] = STEP_SMEM,
      [OP_PADD] = STEP_PADD,
      [OP_OR] = STEP_OR,
      [OP_XOR] = STEP_XOR,
      [OP_AND] = STEP_AND,
      [OP_SBX] = STEP_SBX,
      [OP_ADD] = STEP_ADD,
      [OP_SUB] = STEP_SUB,
      [OP_MUL] = STEP_MUL,
      [OP_SHL] = STEP_SHL,
      [OP_SAR] = STEP_SAR,
      [OP_DIV] = STEP_DIV,
      [OP_MOD] = STEP_MOD,
      [OP_TSTZ] = STEP_TEST,
      [OP_TSTNZ] = STEP_TEST,
      [OP_TALLOC] = STEP_ALLOCATE,
      [OP_MALLOC] = STEP_ALLOCATE,
      [OP_TFREE] = STEP_FREE,
      [OP_MFREE] = STEP_FREE,
      [OP_ENTER] = STEP_ENTER,
      [OP_LEAVE] = STEP_LEAVE,
      [OP_FLIMM] = STEP_FLIMM,
      [OP_FCP] = STEP_FCP,
      [OP_CNVIF] = STEP_CNVIF,
      [OP_CNVFI] = STEP_CNVFI,
      [OP_FADD] = STEP_FADD,
      [OP_FSUB] = STEP_FSUB,
      [OP_FMUL] = STEP_FMUL,
      [OP_FDIV] = STEP_FDIV,
      [OP_WMOV] = STEP_WMOV,
      [OP_WADD] = STEP_WADD,
      [OP_WSUB] = STEP_WSUB,
      [OP_WMUL] = STEP_WMUL,
      [OP_WAND] = STEP_WAND,
      [OP_WOR] = STEP_WOR,
      [OP_WXOR] = STEP_WXOR,
      [OP_WSHL] = STEP_WSHL,
      [OP_WSHR] = STEP_WSHR,
      [OP_WSAR] = STEP_WSAR,
      [OP_WMULH] = STEP_WMULH,
      [OP_WDIV] = STEP_WDIV,
      [OP_WREM] = STEP_WREM,
      [OP_WINDEX] = STEP_WINDEX,
      [OP_WPROBE] = STEP_WPROBE,
      [OP_WAPART] = STEP_WAPART,
      [OP_WROL] = STEP_WROL,
      [OP_WROR] = STEP_WROR,
      [OP_WFIELD] = STEP_WFIELD,
      [OP_WSIGN8] = STEP_WSIGN8,
      [OP_WSIGN16] = STEP_WSIGN16,
      [OP_WSET] = STEP_WSET,
      [OP_WMASK] = STEP_WMASK,
      [OP_WADDI] = STEP_WADDI,
      [OP_WANDI] = STEP_WANDI,
      [OP_WORI] = STEP_WORI,
      [OP_WXORI] = STEP_WXORI,
      [OP_WSHLI] = STEP_WSHLI,
      [OP_WSHRI] = STEP_WSHRI,
      [OP_WSARI] = STEP_WSARI,
      [OP_WLOAD] = STEP_WLOAD,
      [OP_WLOADX] = STEP_WLOADX,
      [OP_WSTORE] = STEP_WSTORE,
      [OP_WGET] = STEP_WGET,
      [OP_WPUT] = STEP_WPUT,
      [OP_WADDR] = STEP_WADDR,
      [OP_WFRAME] = STEP_WFRAME,
      [OP_WBRANCH] = STEP_WBRANCH,
      [OP_WBRANCHI] = STEP_WBRANCHI,
      [OP_WCALL] = STEP_WCALL,
      [OP_WCALLR] = STEP_WCALLR,
      [OP_WJUMP] = STEP_WJUMP,
      [OP_WINVOKE] = STEP_WINVOKE,
      [OP_WCOMPARTMENT] = STEP_WCOMPARTMENT,
  };
  switch (in->op) {
  case OP_NOP: return STEP_STOP;
  case OP_LIMM: return !in->bit || fits(in->value, in->bit) ? STEP_CONSTANT : STEP_BAD_CONSTANT;
  case OP_PLIMM: return in->dest == P3F ? STEP_JUMP : STEP_PLIMM;
  case OP_PCP: return in->dest == P3F ? STEP_JUMP_TO_POINTER : STEP_PCP;
  case OP_CMPE ... OP_CMPG: return STEP_COMPARE;
  case OP_PLMEM: return STEP_PLMEM;
  case OP_PSMEM: return STEP_PSMEM;
  case OP_PNULL: return STEP_PNULL;
  case OP_PDIF:
  case OP_PCMPE ... OP_PCMPG: return STEP_RELATE;
  case OP_PUSH:
  case OP_PPUSH: return STEP_PUSH;
  case OP_POP:
  case OP_PPOP: return STEP_POP;
  case OP_FCMPE ... OP_FCMPG: return STEP_FCOMPARE;
  case OP_WRUNTIME: return kind_of_service(in->mode);
  default: return plain[in->op];
  }
}

// Comparisons have their condition in the low three bits of the opcode.
static uint8_t orders_of(Opcode op) {
  enum { UNEQUAL = ORDER_LESS | ORDER_GREATER | ORDER_NONE };
  static const uint8_t orders[] = {
      ORDER_EQUAL,   UNEQUAL,     ORDER_LESS, ORDER_GREATER | ORDER_EQUAL, ORDER_LESS | ORDER_EQUAL,
      ORDER_GREATER, ORDER_EQUAL, UNEQUAL};
  return orders[op & 7];
}

static Step decode(const Instruction *in) {
  Step step = {.source = in,
               .kind = kind_of(in),
               .prefixes = in->prefixes,
               .dest = in->dest,
               .a = in->a,
               .b = in->b,
               .pointer = in->pointer,
               .bit = in->bit,
               .a_bit = in->a_bit,
               .b_bit = in->b_bit,
               .orders = orders_of(in->op),
               .value = in->op == OP_LIMM ? in->value : in->type};
  if ((in->op == OP_LMEM || in->op == OP_SMEM) && in->type == TYPE_VPTR)
    step.value = TYPE_UNSET; // no array of integers has that type
  if (is_word_instruction(in->op)) {
    step.mode = in->mode;
    step.type = in->type;
    step.value = in->constant;
  }
  if (in->op == OP_WINVOKE)
    step.dest = R39;
  if (in->op == OP_WRUNTIME) // for LOAD and STORE
    step.dest = step.a = R30, step.b = R31, step.type = TYPE_SINT32;
  if (opcode_is_arithmetic(in->op)) {
    // Even where a source may be narrow, it must be defined.
    bool b_is_count = in->op == OP_SHL || in->op == OP_SAR || in->op == OP_SBX;
    step.a_bit = in->prefixes & PREFIX_1 || in->op == OP_SBX ? 1 : in->bit;
    step.b_bit = in->prefixes & PREFIX_1 || b_is_count ? 1 : in->bit;
  }
  return step;
}

// A run executes just what its steps would, so a jump may still land inside it.
static void find_run(Step *step) {
  static const struct {
    StepKind first, rest, both;
  } joins[] = {
      {STEP_CND, STEP_JUMP, STEP_CND_JUMP},
      {STEP_COMPARE, STEP_CND, STEP_COMPARE_CND},
      {STEP_COMPARE, STEP_CND_JUMP, STEP_COMPARE_CND_JUMP},
      {STEP_FCOMPARE, STEP_CND_JUMP, STEP_FCOMPARE_CND_JUMP},
      {STEP_PADD, STEP_LMEM, STEP_PADD_LMEM},
      {STEP_PADD, STEP_SMEM, STEP_PADD_SMEM},
  };
  const Step *next = step + 1;
  step->run = step->kind;
  if (next->after_constant)
    return;
  if (step->kind == STEP_CONSTANT) {
    step->run = next->run;
    step->after_constant = true;
  }
  for (size_t i = 0; i < G_N_ELEMENTS(joins); i++)
    if (joins[i].first == step->kind && joins[i].rest == next->run)
      step->run = joins[i].both;
}

// The kind of an instruction's second step, or END. A program with stops may change its mode, so
// it has the same number of steps in both.
static StepKind sequel_of(const Program *program, const Instruction *in) {
  if (is_word_call(in->op)) // a return comes back to this
    return STEP_SHIFT_FRAME;
  if (in->role == ROLE_UNTAGGED)
    return STEP_UNTAG;
  return program->has_stops && fast_keeps_width(in) ? STEP_SKIP : STEP_END;
}

// Turns each step that may meet a wide value into STEP_WIDE, with its own kind in `mode`.
static void mark_wide_steps(const Program *program, Step *steps) {
  uint64_t ever_wide = 0;
  for (int i = 0; program->has_wide && i < program_length(program); i++)
    if (integer_width_written(program_at(program, i)) > 32)
      ever_wide |= UINT64_C(1) << program_at(program, i)->dest;
  for (Step *step = steps; program->has_wide && step->source; step++) {
    const Instruction *in = step->source;
    if (step->kind == STEP_UNTAG ||
        step->kind == STEP_SKIP) // it shares its source with the step before
      continue;
    bool is_frame = in->op == OP_ENTER || in->op == OP_LEAVE;
    if (has_wide_width(in) || is_frame ||
        (registers_read(in).integers & ever_wide && in->op != OP_CND)) {
      step->mode = step->kind;
      step->kind = STEP_WIDE;
    }
  }
}

static void decode_all(const Program *program, Step *steps, int *step_from) {
  int length = program_length(program), count = 0;
  for (int i = 0; i < length; i++) {
    const Instruction *in = program_at(program, i);
    step_from[i] = count;
    if (!does_nothing(in))
      steps[count++] = decode(in);
    if (sequel_of(program, in) != STEP_END) {
      steps[count] = steps[count - 1];
      steps[count++].kind = sequel_of(program, in);
    }
  }
  step_from[length] = count;
  mark_wide_steps(program, steps);
  for (int i = count - 1; i >= 0; i--) {
    const Instruction *in = steps[i].source;
    if (in->op == OP_PLIMM || instruction_jumps(in))
      steps[i].target = &steps[step_from[program->label_at[in->label]]];
    if (in->op == OP_CND)
      steps[i].target = &steps[step_from[in - program_at(program, 0) + 2]];
    find_run(&steps[i]);
  }
}

Step *steps_new(const Program *program, int *step_from) {
  int most = program_length(program) + 1;
  for (int i = 0; i < program_length(program); i++)
    most += sequel_of(program, program_at(program, i)) != STEP_END;
  Step *steps = g_new0(Step, 1 + most) + 1;
  steps[-1].kind = steps[-1].run = STEP_RETURN;
  decode_all(program, steps, step_from);
  return steps;
}

void steps_free(Step *steps) {
  g_free(steps - 1);
}

void steps_decode_again(const Program *program, Step *steps) {
  g_autofree int *step_from = g_new0(int, program_length(program) + 1);
  decode_all(program, steps, step_from);
}
