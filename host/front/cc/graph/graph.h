// A function as a graph of 32-bit operations in SSA form, between LLVM's IR and the program.
#pragma once

#include "program/word.h"

typedef struct Node Node;
typedef struct Block Block;
typedef struct Loop Loop;
typedef uint64_t Registers; // a bit for each

// See docs/reference/c-calling-convention.md.
enum {
  NO_REGISTER = -1,
  FIRST_ARGUMENT = 0x30,
  REGISTER_ARGUMENTS = 9,
  STANDARD_RETURN_REGISTER = 0x39,
  INDIRECT_TARGET = 0x2F,
  ALLOCATABLE = 0x3A,
  SCRATCH = ALLOCATABLE, // and the next one
};
#define ALL_REGISTERS (((Registers)1 << ALLOCATABLE) - 1)

static inline Registers argument_registers(int words) {
  return (((Registers)1 << MIN(words, REGISTER_ARGUMENTS)) - 1) << FIRST_ARGUMENT;
}

// What a caller must know of the code that it calls.
typedef struct {
  int label, return_register;
  Registers clobbers;
  bool uses_frame, returns_twice, never_returns;
  bool is_invoked; // through an entry
} Callee;

typedef enum {
  // Pure: these may be shared, moved and dropped.
  N_CONSTANT, // value. Outside any block, it is an immediate operand.
  N_ADDRESS,  // of label `value`
  N_ADD,
  N_SUB,
  N_MUL,
  N_AND,
  N_OR,
  N_XOR,
  N_SHL,
  N_SHR,
  N_SAR,
  N_ROL,
  N_ROR,
  N_MULH,
  N_FIELD,   // `value` bits of in[0] from bit `mode` on, as WFIELD gives them
  N_SIGN,    // the low byte of in[0], or with `mode` its low half, with the sign extended
  N_APART,   // pointer in[0] from the address in[1], as WAPART gives it
  N_ADVANCE, // pointer in[0] + (in[1] << mode). With a `value`, it is a probe for that scale.
  N_SCALE,   // in[0] * in[1], a constant, as a distance: where that wraps, one out of all reach
  N_SET,     // in[0] `mode` in[1], as 1 or 0
  N_MASK,    // likewise, as -1 or 0
  N_SELECT,  // in[0] `mode` in[1] ? in[2] : in[3]
  // These stay where they are, but may be dropped.
  N_PHI,
  N_PARAMETER, // number `value`
  N_RESULT,    // word `value` of the call just before
  N_RETURN_ADDRESS,
  N_GET, // from frame offset `value`
  // These stay.
  N_DIV,
  N_REM,
  N_LOAD,    // from in[0] + value, or in[0] + (in[1] << mode)
  N_STORE,   // in[1] to in[0] + value
  N_PUT,     // in[0] to frame offset `value`
  N_NONZERO, // traps as a division by in[0] would
  N_CHECK,   // traps unless in[0] `mode` in[1]
  N_CALL,    // `callee`, with arguments. If its label is negative, the last input is its address.
  N_SERVICE, // `mode`, with arguments
  N_FENCE,   // no access moves across it
  // One of these ends each block.
  N_JUMP,
  N_BRANCH,   // to the first successor if in[0] `mode` in[1]
  N_DISPATCH, // to the successor that in[0] points to
  N_RETURN,
  N_LEAP, // to in[1] in another function, with the result in[0]
  N_NEVER,
} Kind;

// With -g: some bytes of a variable, and the node that has them. Without a node, the place is
// whole.
typedef struct {
  int variable;
  const Node *node;
  CPlace place;
} Binding;

// The state of the source at one of LLVM's instructions. They are numbered in their order.
typedef struct {
  int number;
  const Block *block;
  int count;
  const Binding *bindings;
} ProgramPoint;

typedef struct {
  int file, line, scope;
  int c_scope;               // with -g
  const ProgramPoint *point; // or NULL
} Origin;

struct Node {
  Kind kind;
  int32_t value;
  int mode, type;
  const void *family; // accesses of different families never overlap; NULL may overlap any
  bool is_volatile;   // such accesses keep their number and their order
  Node **in;
  int count;
  Callee callee;
  Block *block;
  Origin origin;
  uint32_t zeros;    // bits known to be 0
  int width;         // it is the sign extension of so many bits
  bool needs_bits;   // even if it is no pointer
  bool misses_store; // a store before it has been dropped, for one that is yet to come
  Node *same;        // what replaces it
  int uses, number;
};

// A block with phis is entered only by N_JUMP, so that each edge has a place for its moves.
struct Block {
  GPtrArray *phis, *nodes, *predecessors, *successors;
  int label; // or -1 until it needs one
  bool is_dispatched_to, recurses;
  double taken; // the probability of a branch's first successor; 0 until it is known

  // flow_analyse() and estimate_frequencies() fill these in.
  int order;
  Block *dominator;
  int rank, subjects; // those that it dominates have so many ranks, from its own on
  Loop *loop;         // the innermost
  double frequency;
};

struct Loop {
  Block *header;
  Block *preheader, *latch; // NULL unless there is just one
  Loop *parent;
  GPtrArray *blocks; // in order, with those of inner loops
  double repeats;    // the probability of another iteration
};

typedef struct {
  GPtrArray *blocks; // the entry first; flow_analyse() puts them in reverse postorder
  GPtrArray *loops;  // inner ones first
  GPtrArray *memory, *lists;
  GHashTable *constants;
  int frame_bytes; // the return address and the locals
  Block *at;       // where new nodes go, before any terminator
  Origin origin;   // of new nodes
  int points;
  int first_register; // that a value may get
  bool is_for_size;
} Graph;

#define EACH(type, item, list)                                                                     \
  for (guint item##_index = 0, item##_goes = 1; item##_goes && item##_index < (list)->len;         \
       item##_index++)                                                                             \
    for (type *item = (item##_goes = 0, (list)->pdata[item##_index]); !item##_goes; /* NOLINT */   \
         item##_goes = 1)

Graph *graph_new(void);
void graph_free(Graph *graph);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Graph, graph_free)

// Both live as long as the graph. The memory is zeroed.
void *graph_allocate(Graph *graph, size_t size);
GPtrArray *graph_list(Graph *graph);

// Makes this the program point of new nodes.
void graph_add_point(Graph *graph, const Binding *bindings, int count);

Block *block_new(Graph *graph);
void block_connect(Block *from, Block *to);

// Adds a node at graph->at, just as it is described. `in` may be NULL, to be filled in later.
Node *node_add(Graph *graph, Kind kind, int count, Node *const *in);
Node *node_constant_of(Graph *graph, uint32_t value);

// Shows each node to `change`. Whatever that builds comes just before the node.
void graph_rebuild(Graph *graph, void (*change)(Graph *, Node *));

static inline bool is_immediate(const Node *node) {
  return !node->block;
}

static inline bool is_number(const Node *node, int32_t value) {
  return node->kind == N_CONSTANT && node->value == value;
}

static inline bool is_pure(const Node *node) {
  return node->kind < N_PHI;
}

static inline bool is_call(const Node *node) {
  return node->kind == N_CALL || node->kind == N_SERVICE;
}

static inline bool stores(const Node *node) {
  return node->kind == N_STORE || node->kind == N_PUT;
}

static inline bool has_result(const Node *node) {
  return node->kind <= N_LOAD;
}

static inline Node *terminator(const Block *block) {
  Node *last = block->nodes->len ? block->nodes->pdata[block->nodes->len - 1] : NULL;
  return last && last->kind >= N_JUMP ? last : NULL;
}

static inline Block *successor(const Block *block, int index) {
  return block->successors->pdata[index];
}

static inline int predecessor_index(const Block *block, const Block *predecessor) {
  guint index = 0;
  g_ptr_array_find(block->predecessors, predecessor, &index);
  return (int)index;
}
