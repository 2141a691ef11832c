#include "front/cc/select/choice.h"

#include "front/cc/ir/notes.h"
#include "front/cc/select/value.h"
#include <string.h>

enum { DEEPEST_CONDITION = 6, FARTHEST_PARTNER = 12 };

void jump_to(Selector *s, Block *to) {
  node_add(s->graph, N_JUMP, 0, NULL);
  block_connect(s->graph->at, to);
}

void branch(Selector *s, Test test, Block *yes, Block *no, double taken) {
  test = test_for_branch(s->graph, test);
  node_add(s->graph, N_BRANCH, 2, (Node *[]){test.a, test.b})->mode = test.condition;
  block_connect(s->graph->at, yes);
  block_connect(s->graph->at, no);
  s->graph->at->taken = taken;
}

// Two branches are quicker than computing `a && b`, so a condition is taken apart.
static void branch_on_parts(Selector *s, Node *truth, Block *yes, Block *no, double taken,
                            int depth) {
  bool splits = (truth->kind == N_AND || truth->kind == N_OR) && depth < DEEPEST_CONDITION &&
                !is_immediate(truth->in[1]) &&
                (truth->in[0]->kind == N_SET || truth->in[1]->kind == N_SET);
  if (!splits) {
    branch(s, test_of(s->graph, truth), yes, no, taken);
    return;
  }
  Block *second = block_new(s->graph);
  bool is_and = truth->kind == N_AND;
  branch_on_parts(s, truth->in[0], is_and ? second : yes, is_and ? no : second, taken, depth + 1);
  s->graph->at = second;
  branch_on_parts(s, truth->in[1], yes, no, taken, depth + 1);
}

void branch_on(Selector *s, Node *truth, Block *yes, Block *no, double taken) {
  branch_on_parts(s, truth, yes, no, taken, 0);
}

Words choose_by_branch(Selector *s, Node *truth, Words yes, Words no) {
  Graph *graph = s->graph;
  Block *ways[] = {block_new(graph), block_new(graph)}, *join = block_new(graph);
  branch_on(s, truth, ways[0], ways[1], 0);
  for (int way = 0; way < 2; way++) {
    graph->at = ways[way];
    jump_to(s, join);
  }
  graph->at = join;
  for (int i = 0; i < yes.count; i++)
    yes.word[i] = build_phi(graph, yes.word[i], no.word[i]);
  return yes;
}

// Each word's own branch would be predicted wrongly again.
static Words choose_words(Selector *s, Node *truth, Words yes, Words no) {
  int branches = 0;
  for (int i = 0; i < yes.count; i++)
    branches += select_takes_branch(yes.word[i], no.word[i]);
  if (branches > 1)
    return choose_by_branch(s, truth, yes, no);
  for (int i = 0; i < yes.count; i++)
    yes.word[i] = build_select(s->graph, test_of(s->graph, truth), yes.word[i], no.word[i]);
  return yes;
}

static bool is_ready(const Selector *s, Value value) {
  return LLVMIsAConstant(value) || g_hash_table_contains(s->values, value);
}

static bool is_partner(const Selector *s, Value in, Value condition) {
  return LLVMIsASelectInst(in) && operand_of(in, 0) == condition && !is_ready(s, in) &&
         is_ready(s, operand_of(in, 1)) && is_ready(s, operand_of(in, 2));
}

Words select_choice(Selector *s, Value value) {
  if (g_hash_table_contains(s->values, value))
    return words_of(s, value);
  Node *truth = word_of(s, operand_of(value, 0));
  Words yes = words_of(s, operand_of(value, 1)), no = words_of(s, operand_of(value, 2));
  if (bits_in(s, LLVMTypeOf(value)) == 1 && is_number(no.word[0], 0))
    return one_word(build(s->graph, N_AND, truth, yes.word[0]));
  if (bits_in(s, LLVMTypeOf(value)) == 1 && is_number(yes.word[0], 1))
    return one_word(build(s->graph, N_OR, truth, no.word[0]));
  Value partners[FARTHEST_PARTNER], in = LLVMIsAInstruction(value);
  int own = yes.count, count = 0;
  for (int seen = 0; in && seen < FARTHEST_PARTNER && (in = LLVMGetNextInstruction(in));
       seen += !is_note(in))
    if (is_partner(s, in, operand_of(value, 0)) && bits_in(s, LLVMTypeOf(in)) > 1 &&
        yes.count + words_in(s, LLVMTypeOf(in)) <= MOST_WORDS) {
      partners[count++] = in;
      append_words(&yes, words_of(s, operand_of(in, 1)));
      append_words(&no, words_of(s, operand_of(in, 2)));
    }
  Words chosen = choose_words(s, truth, yes, no);
  for (int i = 0, at = own; i < count; at += words_in(s, LLVMTypeOf(partners[i++]))) {
    Words part = {.count = words_in(s, LLVMTypeOf(partners[i]))};
    memcpy(part.word, chosen.word + at, part.count * sizeof *part.word);
    remember(s, partners[i], part);
  }
  chosen.count = own;
  return chosen;
}
