#include "back/translate/contexts/stubs.h"

#include "back/translate/emit/branches.h"
#include "back/translate/emit/emit.h"
#include "back/translate/emit/operands.h"
#include "back/translate/instructions/contexts.h"
#include "machines/outcome/functions.h"
#include "program/compartment.h"
#include "program/opcode.h"

enum { SUPPORT_RETURN = ROW(OSE_BANK_EXTRA, SUPPORT_RETURN_REGISTER), MOST_INLINE_ROWS = 8 };

// Where some code may leave something.
typedef struct {
  RowSet rows;
  bool high, divider;
  bool support; // its registers, which are looked at only if it has been called
} Traces;

typedef struct {
  Translator *t;
  FunctionMap functions;
  Traces *of_instruction;
  int *seen, walks; // the last walk that reached each instruction
  Mark support_clearing;
} Stubs;

void want_stubs_gates(Translator *t) {
  t->stubs_start = (int)t->words->len;
  if (!t->facts.has_entries)
    return;
  runtime_entry(t, "compartments", "gate_invoke");
  runtime_entry(t, "contexts", "gate_leave");
}

RowSet named_rows(const Translator *t) {
  static const int of_kernel[] = {T0, T1, T2, SUPPORT_RETURN, ROW(OSE_BANK_P, P30 + 1)};
  RowSet rows = {0};
  if (!t->facts.has_contexts && !t->facts.has_handlers)
    return rows;
  for (guint i = 0; i < t->words->len; i++)
    rows_add_word(&rows, g_array_index(t->words, Native, i), false);
  for (size_t i = 0; i < G_N_ELEMENTS(of_kernel); i++)
    rows_add(&rows, of_kernel[i]);
  for (int row = R30; row <= RETURN_ROW; row++)
    rows_add(&rows, row);
  if (t->facts.has_entries)
    rows_add(&rows, ENTRY_ROW);
  return rows;
}

static Traces joined(Traces a, Traces b) {
  return (Traces){rows_joined(a.rows, b.rows), a.high || b.high, a.divider || b.divider,
                  a.support || b.support};
}

static void note_word(const Translator *t, Traces *traces, const Instruction *in, Native word) {
  bool is_service = in->op == OP_WRUNTIME;
  if (!is_service || word.dest < ROW(OSE_BANK_P, 0)) // SYSTEM clears its own
    rows_add_word(&traces->rows, word, true);
  traces->high |= word.op == N_MUL || word.op == N_MULI_CHECKED;
  traces->divider |= word.op == N_DIVIDE;
  if (word.op != N_GATE)
    return;
  traces->support = true;
  rows_add(&traces->rows, T0);
  for (int row = R30; row <= R30 + 2; row++)
    rows_add(&traces->rows, row);
  if (!is_service && t->facts.pointers_read >> P2F & 1)
    rows_add(&traces->rows, row_of_p(P30 + 1));
}

// The arguments that it was given count too, or they would go on to its own callees.
static Traces traces_of_compartment(const Stubs *s, int compartment) {
  const Program *program = s->t->program;
  Traces traces = {0};
  for (int at = program->compartment_at[compartment]; at < compartment_end(program, compartment);
       at++)
    traces = joined(traces, s->of_instruction[at]);
  for (int row = R30; row < RETURN_ROW; row++)
    rows_add(&traces.rows, row);
  return traces;
}

static bool is_return(const Stubs *s, int at) {
  const FunctionInfo *function = function_numbered(&s->functions, s->functions.at[at].function);
  return program_at(s->t->program, at)->a ==
         (function->is_c ? function->return_register : RETURN_ROW);
}

// That includes to another thread of the compartment, after which the kernel clears nothing.
static bool may_go_anywhere(const Stubs *s, int at) {
  const Instruction *in = program_at(s->t->program, at);
  return !is_word_code(in) || in->op == OP_WCALLR || in->op == OP_WINVOKE ||
         (in->op == OP_WJUMP && !is_return(s, at)) ||
         (in->op == OP_WRUNTIME && service_acts_as_call(in->mode));
}

// Follows the code from `at`, with its calls. Returns false if that may go anywhere.
static bool find_traces(Stubs *s, int at, Traces *traces) {
  const Program *program = s->t->program;
  g_autoptr(GArray) pending = g_array_append_val(g_array_new(false, false, sizeof(int)), at);
  s->walks++;
  for (guint done = 0; done < pending->len; done++)
    for (at = g_array_index(pending, int, done);
         at < program_length(program) && s->seen[at] != s->walks; at++) {
      const Instruction *in = program_at(program, at);
      s->seen[at] = s->walks;
      *traces = joined(*traces, s->of_instruction[at]);
      if (may_go_anywhere(s, at))
        return false;
      if (instruction_jumps(in))
        g_array_append_val(pending, program->label_at[in->label]);
      if (in->op == OP_WJUMP || in->op == OP_WCOMPARTMENT || is_direct_jump(in))
        break;
    }
  return true;
}

// T0 must be 0, unless all are R registers.
static void gen_zeros(Translator *t, RowSet rows) {
  for (int row = 0; row < PROGRAM_ROW_COUNT; row++)
    if (rows_have(rows, row) && row >= REGISTER_COUNT)
      gen_move(t, row, T0);
    else if (rows_have(rows, row))
      gen_constant(t, row, 0, 32);
}

// The same, and with the divider and `high` if the code uses those.
static void gen_wipe(Translator *t, RowSet rows, bool high, bool divider) {
  RowSet product = {{rows.banks[OSE_BANK_R] & -rows.banks[OSE_BANK_R]}};
  if (divider)
    GEN(t, N_DIVIDE, .a = T0, .b = T0);
  if (high)
    GEN(t, N_MUL, rows_count(product) ? __builtin_ctzll(product.banks[OSE_BANK_R]) : T0, T0,
        .b = T0);
  gen_zeros(t, high ? rows_without(rows, product) : rows);
}

// Clears all but the rows `kept`, and goes through the gate. The support library always returns
// through one register, so that shows whether it has run since it was last cleared.
static void gen_clearing(const Stubs *s, Traces traces, RowSet kept, const char *module,
                         const char *gate) {
  Translator *t = s->t;
  RowSet rows = rows_without(traces.rows, kept);
  bool needs_zero = rows_have(rows, T0) || traces.high || traces.divider ||
                    rows.banks[OSE_BANK_P] || rows.banks[OSE_BANK_EXTRA];
  rows_add(&kept, T0);
  Mark used_support = new_mark(t), zeroed = new_mark(t);
  if (traces.support) {
    gen_move(t, T0, SUPPORT_RETURN);
    gen_branch_on(t, OSE_COND_NE, T0, 0, T1, used_support, UNLIKELY);
  } else if (needs_zero) {
    gen_constant(t, T0, 0, 32);
  }
  place_mark(t, zeroed);
  gen_wipe(t, rows_without(rows, kept), traces.high, traces.divider);
  gen_gate(t, module, gate);
  if (!traces.support)
    return;
  place_mark(t, used_support);
  GEN(t, N_CALL, SUPPORT_RETURN, .imm = s->support_clearing);
  gen_move(t, SUPPORT_RETURN, T0);
  GEN(t, N_JUMP, .imm = zeroed);
}

// Its arguments and results are the caller's business.
static void gen_support_clearing(Stubs *s) {
  Translator *t = s->t;
  RowSet rows = t->support_rows, kept = {0};
  rows_add(&rows, T1);
  rows_add(&rows, T2);
  rows_add(&kept, SUPPORT_RETURN);
  for (int row = R30; row <= RETURN_ROW; row++)
    rows_add(&kept, row);
  place_mark(t, s->support_clearing = new_mark(t));
  gen_constant(t, T0, 0, 32);
  rows_add(&kept, T0);
  gen_wipe(t, rows_without(rows, kept), true, true);
  GEN(t, N_JUMP_TO, .a = SUPPORT_RETURN);
}

// R39 and so many registers from R30 up
static RowSet passed_rows(int count) {
  RowSet rows = {0};
  rows_add(&rows, RETURN_ROW);
  for (int i = 0; i < count; i++)
    rows_add(&rows, R30 + i);
  return rows;
}

// A stub that passes fewer words runs into the one that passes more.
static void gen_ladder(Translator *t, const Mark *marks, int most) {
  bool has_begun = false;
  for (int count = 0; count <= most; count++) {
    if (marks[count])
      place_mark(t, marks[count]);
    if ((has_begun |= marks[count] != 0) && count < most)
      gen_constant(t, R30 + count, 0, 32);
  }
}

static bool has_any(const Mark *marks, int most) {
  while (most >= 0 && !marks[most])
    most--;
  return most >= 0;
}

// It starts as a program does, and the kernel clears up after it.
static void gen_guest_start(Translator *t, const Instruction *entry, int compartment) {
  RowSet rows = {0};
  for (int i = 0; i < t->stubs_start; i++)
    if (compartment_of(t->program, g_array_index(t->origins, int, i)) == compartment)
      rows_add_word(&rows, g_array_index(t->words, Native, i), false);
  gen_constant(t, T0, 0, 32);
  gen_zeros(t, rows_joined(rows, passed_rows(MOST_CROSSING_ARGUMENTS)));
  GEN(t, N_POINT, row_of_p(P2F), .imm = t->system_entry);
  GEN(t, N_ADVANCEI, STACK, STACK, .imm = -8);
  GEN(t, N_SW, .a = STACK, .b = T0); // STACK_EMPTY
  GEN(t, N_JUMP, .imm = entry->label);
}

static void gen_entry_stub(Stubs *s, const Instruction *entry, Mark *returns) {
  Translator *t = s->t;
  Traces traces = {0};
  GEN(t, N_CALL, RETURN_ROW, .imm = entry->label);
  if (find_traces(s, t->program->label_at[entry->label], &traces) &&
      rows_count(traces.rows) <= MOST_INLINE_ROWS) {
    gen_clearing(s, traces, passed_rows(entry->mode), "contexts", "leave");
    return;
  }
  returns[entry->mode] = returns[entry->mode] ?: new_mark(t);
  GEN(t, N_JUMP, .imm = returns[entry->mode]);
}

static void gen_compartment_stubs(Stubs *s, int compartment) {
  Translator *t = s->t;
  const Program *program = t->program;
  bool is_guest = compartment_grant(program, compartment, GRANT_GUEST) > 0;
  Mark returns[MOST_CROSSING_RESULTS + 1] = {0};
  for (int label = 0; label < program->label_count; label++) {
    if (!names_entry(program, label) ||
        compartment_of(program, program->object_at[label]) != compartment)
      continue;
    const Instruction *entry = program_at(program, program->object_at[label]);
    place_mark(t, label);
    if (is_guest)
      gen_guest_start(t, entry, compartment);
    else
      gen_entry_stub(s, entry, returns);
  }
  Traces all = traces_of_compartment(s, compartment);
  if (has_any(returns, MOST_CROSSING_RESULTS)) {
    gen_ladder(t, returns, MOST_CROSSING_RESULTS);
    gen_clearing(s, all, passed_rows(MOST_CROSSING_RESULTS), "contexts", "leave");
  }
  const Mark *invocations = t->compartments[compartment].invocations;
  if (has_any(invocations, MOST_CROSSING_ARGUMENTS)) {
    RowSet kept = passed_rows(MOST_CROSSING_ARGUMENTS);
    rows_add(&kept, ENTRY_ROW);
    rows_add(&kept, TARGET_ROW);
    gen_ladder(t, invocations, MOST_CROSSING_ARGUMENTS);
    gen_clearing(s, all, kept, "compartments", "invoke");
  }
}

void gen_stubs(Translator *t) {
  if (!t->facts.has_entries)
    return;
  int length = program_length(t->program);
  g_autofree Traces *of_instruction = g_new0(Traces, length);
  g_autofree int *seen = g_new0(int, length);
  g_auto(FunctionMap) functions = function_map_find(t->program);
  for (int i = 0; i < t->stubs_start; i++) {
    int at = g_array_index(t->origins, int, i);
    if (at != NO_INSTRUCTION)
      note_word(t, &of_instruction[at], program_at(t->program, at),
                g_array_index(t->words, Native, i));
  }
  Stubs s = {t, functions, of_instruction, seen, .walks = 0};
  gen_support_clearing(&s);
  for (int compartment = 0; compartment < t->program->compartment_count; compartment++)
    gen_compartment_stubs(&s, compartment);
}
