// A rule holds until the next, and a frame's size matters only while the base is lowered. So
// most functions need just a few.
#include "back/translate/contexts/rules.h"

#include "back/translate/flash.h"
#include "back/translate/memory.h"
#include "machines/outcome/functions.h"
#include "program/word.h"
#include "target/runtime/context_layout.h"

static bool moves_base(Native word) {
  return word.dest == STACK && (word.op == N_ADVANCEI || word.op == N_ADVANCE);
}

static uint32_t rule_for(const Translator *t, const FunctionMap *functions, int index,
                         uint32_t last) {
  int at = g_array_index(t->origins, int, index);
  if (at < 0)
    return last;
  const Instruction *in = program_at(t->program, at);
  const FunctionInfo *function = function_numbered(functions, functions->at[at].function);
  bool is_call = is_word_call(in->op) && !moves_base(g_array_index(t->words, Native, index));
  bool is_lowered = functions->at[at].lowered;
  uint32_t words = is_call || is_lowered
                       ? (uint32_t)function_frame_words(functions, t->program, at, is_call)
                       : GET(RULE_FRAME_WORDS, last);
  if (!function->is_c || words > FIELD_ONES(RULE_FRAME_WORDS))
    return PUT(RULE_RETURN_REGISTER, FIELD_ONES(RULE_RETURN_REGISTER));
  return PUT(RULE_RETURN_REGISTER, function->return_register) |
         PUT(RULE_HAS_MOVED, is_lowered || (is_call && in->op != OP_WCALL)) |
         PUT(RULE_FRAME_WORDS, words);
}

// The kernel looks a rule up by the address after its word.
static void place_rules_in_flash(Translator *t, const FunctionMap *functions) {
  size_t start = flash_reserve(t, 4 * (size_t)t->words->len);
  put(t, AT_RULES, start - 4 * (CODE_WORDS + 1), 4);
  uint32_t rule = 0;
  for (size_t i = 0; i < t->words->len; i++) {
    rule = rule_for(t, functions, (int)i, rule);
    flash_put_word(t, start + 4 * i, rule, false);
  }
}

void place_rules(Translator *t) {
  g_auto(FunctionMap) functions = function_map_find(t->program);
  put(t, AT_STUBS, t->rom->code_start + t->stubs_start, 4);
  if (t->plan.is_paged) {
    place_rules_in_flash(t, &functions);
    return;
  }
  put(t, AT_RULES, t->data_bytes, 4);
  uint32_t last = 0;
  for (int i = 0; i < t->stubs_start; i++) {
    uint32_t rule = rule_for(t, &functions, i, last);
    if (!i || rule != last)
      put(t, reserve(t, 4), PUT(RULE_ADDRESS, t->rom->program_start + i) | rule, 4);
    last = rule;
  }
  put(t, AT_RULES_END, t->data_bytes, 4);
}
