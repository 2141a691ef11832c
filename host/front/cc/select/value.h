// LLVM's values as words.
#pragma once

#include "front/cc/select/selector.h"

int bits_in(const Selector *s, Type type);
int words_in(const Selector *s, Type type);
// Of a structure or an array; otherwise -1.
int parts_in(Type type);
Type part_type(Type type, int index);
bool has_supported_types(const Selector *s, Value value);
void append_words(Words *words, Words more);
Words unsupported(Selector *s, const char *what);
Words words_of(Selector *s, Value value);
// The same, with its top word extended.
Words extended(Selector *s, Value value, bool is_signed);
bool is_sign_test(LLVMIntPredicate predicate, Value right);
// Whether a sign extension is only compared with ASCII, and so may as well extend with zeros.
bool ignores_sign(Value extension);
bool prefers_signed(Value value);
void remember(Selector *s, Value value, Words words);

static inline Words one_word(Node *node) {
  return (Words){1, {node}};
}

static inline Node *word_of(Selector *s, Value value) {
  return words_of(s, value).word[0];
}

static inline Node *constant(const Selector *s, uint32_t value) {
  return node_constant_of(s->graph, value);
}
