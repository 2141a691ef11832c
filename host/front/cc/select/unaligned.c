#include "front/cc/select/unaligned.h"

#include "front/cc/select/call.h"
#include "front/cc/select/choice.h"
#include "front/cc/select/value.h"

static const double ALIGNED = 0.9;

bool moves_unaligned_word(const Selector *s, Value call) {
  return !s->graph->is_for_size && !has_attribute(s->function, "optnone") &&
         (g_str_equal(called_name(call), "__helper_load_unaligned") ||
          g_str_equal(called_name(call), "__helper_store_unaligned"));
}

Words select_unaligned_word(Selector *s, Value call) {
  Graph *graph = s->graph;
  bool writes = LLVMGetNumArgOperands(call) == 2;
  Node *in[] = {word_of(s, operand_of(call, 0)), writes ? word_of(s, operand_of(call, 1)) : NULL};
  Block *direct = block_new(graph), *helped = block_new(graph), *join = block_new(graph);
  branch(s, (Test){WORD_EQ, build_with(graph, N_AND, in[0], 3), constant(s, 0)}, direct, helped,
         ALIGNED);
  graph->at = direct;
  Node *access = node_add(graph, writes ? N_STORE : N_LOAD, 1 + writes, in);
  access->type = TYPE_SINT32;
  jump_to(s, join);
  graph->at = helped;
  Words words = select_call(s, call);
  jump_to(s, join);
  graph->at = join;
  return writes ? words
                : one_word(build_phi(graph, known_extended(access, 32, false), words.word[0]));
}
