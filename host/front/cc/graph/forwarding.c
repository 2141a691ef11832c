#include "front/cc/graph/forwarding.h"

#include "front/cc/graph/accesses.h"
#include "front/cc/graph/build.h"
#include "front/cc/graph/tidy.h"

enum { MOST_CELLS = 40 };

// An address that has been reached since the last call.
typedef struct {
  const Node *access;
  Node *value; // what is there, in the low bits; or NULL
  const Node *first_store;
  Node *unread; // the last store, if nothing can have read it
} Cell;

typedef struct {
  int made;
  Cell cells[MOST_CELLS];
  const Node *last_store; // or check
} Memory;

#define EACH_CELL(cell, memory)                                                                    \
  for (Cell *cell = (memory)->cells; /* NOLINT */                                                  \
       (cell) < (memory)->cells + MIN((memory)->made, MOST_CELLS); (cell)++)

static Cell *cell_for(Memory *memory, const Node *access) {
  EACH_CELL (cell, memory)
    if (have_same_bytes(cell->access, access))
      return cell;
  Cell *cell = &memory->cells[memory->made++ % MOST_CELLS];
  *cell = (Cell){.access = access};
  return cell;
}

static void follow_load(Graph *graph, Memory *memory, Node *load) {
  Cell *own = cell_for(memory, load);
  if (own->value && !load->is_volatile) {
    load->same = build_extend(graph, own->value, type_bits(load->type),
                              load->type == TYPE_SINT8 || load->type == TYPE_SINT16);
    return;
  }
  own->value = load->is_volatile ? NULL : load;
  EACH_CELL (cell, memory)
    if (cell->unread && may_overlap(cell->unread, load))
      cell->unread = NULL;
}

static void drop_store(const Graph *graph, Node *old, Node *store) {
  old->same = store;
  for (guint i = graph->at->nodes->len; graph->at->nodes->pdata[--i] != old;)
    ((Node *)graph->at->nodes->pdata[i])->misses_store = true;
  store->misses_store = true;
}

// An address's first store can go only if the very next makes the same check, at the same line.
static void follow_store(const Graph *graph, Memory *memory, Node *store, bool keeps_stores) {
  Cell *own = cell_for(memory, store);
  Node *old = own->unread;
  if (old && old == memory->last_store && old->origin.line == store->origin.line) {
    old->same = store;
    own->first_store = own->first_store == old ? NULL : own->first_store;
  } else if (old && old != own->first_store && !keeps_stores) {
    drop_store(graph, old, store);
  }
  EACH_CELL (cell, memory)
    if (cell->value && may_overlap(cell->access, store))
      cell->value = NULL;
  own->first_store = own->first_store ?: store;
  own->value = store->is_volatile ? NULL : store->in[1];
  own->unread = store->is_volatile ? NULL : store;
}

static void follow(Graph *graph, Memory *memory, Node *node, bool keeps_stores) {
  if (node->kind == N_LOAD)
    follow_load(graph, memory, node);
  else if (node->kind == N_STORE)
    follow_store(graph, memory, node, keeps_stores);
  else if (is_call(node) || node->kind == N_FENCE)
    memory->made = 0;
  if (node->kind == N_STORE || node->kind == N_CHECK)
    memory->last_store = node;
}

void forward_accesses(Graph *graph, bool keeps_stores) {
  g_autofree Memory *memories = g_new0(Memory, graph->blocks->len);
  EACH (Block, block, graph->blocks) {
    Memory *memory = &memories[block->order];
    if (block->predecessors->len == 1)
      *memory = memories[block->dominator->order];
    EACH_CELL (cell, memory)
      cell->unread = NULL;
    GPtrArray *nodes = block->nodes;
    block->nodes = graph_list(graph);
    graph->at = block;
    EACH (Node, node, nodes) {
      graph->origin = node->origin;
      follow(graph, memory, node, keeps_stores);
      g_ptr_array_add(block->nodes, node);
    }
  }
  tidy(graph);
}
