// C's integer expressions, as trees with their constant parts folded.
#pragma once

#include "syntax/scanner.h"

enum { DEEPEST_NESTING = 256 };

typedef enum {
  NODE_CONSTANT, // also up to four characters in single quotes
  NODE_WIDE,     // an integer literal of more than 32 bits
  NODE_REAL,
  NODE_TEXT,
  NODE_NAME, // one with no known meaning: perhaps a label
  NODE_R,
  NODE_P,
  NODE_F,
  NODE_CALL,
  NODE_PREFIX, // this and the rest have their operator in `token`
  NODE_POSTFIX,
  NODE_BINARY,
} NodeKind;

typedef struct Node Node;
struct Node {
  NodeKind kind;
  Token token;
  int32_t value; // a constant, or a register's number
  union {
    uint64_t wide; // an integer before it was cut to 32 bits
    double real;
  };
  Node *left, *right; // a unary operator has only `left`
  int height;
  int bit;           // the widest declared width in the tree, or 0
  bool is_huge;      // a literal that does not fit `wide`
  bool has_call;     // somewhere in the tree
  uint64_t mentions; // a bit for each R register in the tree
};

typedef struct Parser Parser;
struct Parser {
  Scanner scanner;
  GPtrArray *nodes; // owns them
  int depth;
  bool is_exact; // constants do not wrap: one that leaves 32 signed bits stays a tree
  void (*resolve)(Parser *, Node *name); // may give a NODE_NAME a meaning, and take its arguments
};

// Counts one more level of nesting, or fails. The caller undoes it with parser->depth--.
void parser_descend(Parser *parser);

// None of these returns NULL: after a fault the result is harmless and meaningless.
Node *parse_expression(Parser *parser);
Node *parse_argument(Parser *parser); // stops at a comma
Node *parse_operand(Parser *parser);  // and at an assignment

// Reads "(a, b, ...)" and returns how many there were. It keeps the first `most`.
int parse_arguments(Parser *parser, Node **arguments, int most);

// Reads "(a, b, ...)", which must be `count` constants.
void parse_constants(Parser *parser, Token name, int32_t *values, int count);

// Fails unless the node is a constant.
int32_t node_constant(Parser *parser, const Node *node);

static inline bool node_is_text(const Node *node) {
  return node->token.kind == TOKEN_QUOTED;
}
