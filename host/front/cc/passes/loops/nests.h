// The loops of a function in LLVM's IR, and how often its blocks run. The C API shows neither, so
// the back end's analyses run on a graph that has only the blocks and their branches.
#pragma once

#include "front/cc/graph/graph.h"
#include "front/cc/ir/editor.h"

typedef struct {
  Graph *graph;
  GHashTable *blocks;  // by LLVM's
  GHashTable *sources; // the reverse
} Nests;

Nests *nests_of(Value function);
void nests_free(Nests *nests);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Nests, nests_free)

static inline const Block *nests_block(const Nests *nests, Value instruction) {
  return g_hash_table_lookup(nests->blocks, LLVMGetInstructionParent(instruction));
}

static inline LLVMBasicBlockRef nests_source(const Nests *nests, const Block *block) {
  return g_hash_table_lookup(nests->sources, block);
}

// What a phi of a loop's header takes from its preheader or its latch.
Value nests_incoming(const Nests *nests, Value phi, const Block *from);

// A loop whose latch tests a counter that starts at a constant.
enum { MOST_TRIPS = 1024 };
typedef struct {
  Value counter;
  int trips;      // 0 if the loop is not one, or has more than MOST_TRIPS
  bool fits_word; // as a signed number, in every iteration and after the last
} Count;
Count nests_count(const Nests *nests, const Loop *loop);

// Whether the source or an earlier choice says how the loop is to be unrolled.
bool nests_has_unrolling(const Editor *editor, const Nests *nests, const Loop *loop);
// Tells LLVM how many copies of the body to make, or with 0 one for every iteration.
void nests_set_unrolling(const Editor *editor, const Nests *nests, const Loop *loop, int copies);
