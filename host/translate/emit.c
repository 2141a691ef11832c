#include "translate/translator.h"

void emit(Translator *t, Native word) {
  g_array_append_val(t->words, word);
  g_array_append_val(t->origins, t->at);
}

void emit_constant(Translator *t, int dest, int32_t value, int bit) {
  Native words[2];
  int count = native_constant(dest, value, words);
  if (words->op == N_LI)
    words->detail = bit;
  for (int i = 0; i < count; i++)
    emit(t, words[i]);
  if (words->op != N_LI && bit != 32)
    EMIT(t, N_OR, dest, dest, dest, .detail = CHECKS(bit, 0));
}

void emit_move(Translator *t, int dest, int source) {
  if (dest != source)
    EMIT(t, N_MOVE, .dest = dest, .a = source);
}

Mark new_mark(Translator *t) {
  return (int)g_array_set_size(t->marks, t->marks->len + 1)->len - 1;
}

void place_mark(Translator *t, Mark mark) {
  g_array_index(t->marks, int, mark) = (int)t->words->len;
}

void emit_branch(Translator *t, int cond, int a, int b, Mark target, int hint) {
  EMIT(t, N_BEQ + cond, .a = a, .b = b, .imm = target, .detail = hint);
}

void emit_branch_on(Translator *t, int cond, int a, int32_t value, int scratch, Mark target,
                    int hint) {
  if (native_fits((Native){N_BEQI, .b = value})) {
    EMIT(t, N_BEQI + cond, .a = a, .b = value, .imm = target, .detail = hint);
    return;
  }
  emit_constant(t, scratch, value, 32);
  emit_branch(t, cond, a, scratch, target, hint);
}

void emit_gate(Translator *t, const char *module, const char *name) {
  unsigned number = 0;
  while (number < t->gates->len && !g_str_equal(g_array_index(t->gates, Gate, number).name, name))
    number++;
  if (number == t->gates->len)
    g_array_append_vals(t->gates, &(Gate){module, name}, 1);
  g_assert(number < OSE_GATES);
  EMIT(t, N_GATE, .dest = SITE, .imm = OSE_FIRST_GATE + (int)number);
}

void emit_trap(Translator *t, int trap) {
  emit_constant(t, T0, trap, 32);
  emit_gate(t, "start", "raise");
}

void emit_trap_unless(Translator *t, int cond, int a, int32_t value, int trap) {
  Mark passed = new_mark(t);
  EMIT(t, N_BEQI + cond, .a = a, .b = value, .imm = passed, .detail = LIKELY);
  emit_trap(t, trap);
  place_mark(t, passed);
}
