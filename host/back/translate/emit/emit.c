#include "back/translate/emit/emit.h"

void gen(Translator *t, Native word) {
  g_array_append_val(t->words, word);
  g_array_append_val(t->origins, t->at);
}

void gen_constant(Translator *t, int dest, int32_t value, int bit) {
  Native words[2];
  int count = native_constant(dest, value, words);
  if (words->op == N_LI)
    words->detail = bit;
  for (int i = 0; i < count; i++)
    gen(t, words[i]);
  if (words->op != N_LI && bit != 32)
    GEN(t, N_OR, dest, dest, dest, .detail = CHECKS(bit, 0));
}

void gen_move(Translator *t, int dest, int source) {
  if (dest != source)
    GEN(t, N_MOVE, .dest = dest, .a = source);
}

Mark new_mark(Translator *t) {
  return (int)g_array_set_size(t->marks, t->marks->len + 1)->len - 1;
}

void place_mark(Translator *t, Mark mark) {
  g_array_index(t->marks, int, mark) = t->straight_from = (int)t->words->len;
}

int runtime_entry(Translator *t, const char *module, const char *entry) {
  RuntimeEntry wanted = {module, g_intern_string(entry)};
  unsigned number = 0;
  while (number < t->entries->len &&
         g_array_index(t->entries, RuntimeEntry, number).name != wanted.name)
    number++;
  if (number == t->entries->len)
    g_array_append_val(t->entries, wanted);
  return (int)number;
}

void gen_runtime_call(Translator *t, const char *module, const char *entry) {
  GEN(t, N_GATE, .imm = runtime_entry(t, module, entry));
}

void gen_gate(Translator *t, const char *module, const char *name) {
  g_autofree char *entry = g_strconcat("gate_", name, NULL);
  gen_runtime_call(t, module, entry);
}

void gen_trap(Translator *t, int trap) {
  gen_constant(t, T0, trap, 32);
  gen_gate(t, "ending", "raise");
}
