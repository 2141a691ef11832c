#include "front/cc/ir/call_graph.h"

#include "front/cc/ir/services.h"

typedef struct Vertex Vertex;
struct Vertex {
  GPtrArray *callees;
  int number, lowest;  // as in Tarjan's search for cycles
  const Vertex *cycle; // the same for all that lead to one another
  bool reenters, follows_unknown;
};

struct CallGraph {
  GHashTable *vertices; // by function; that of NULL stands for any unknown callee
  GPtrArray *open;      // those that have been seen, and have no cycle yet
  int count;
};

static void vertex_free(void *vertex) {
  g_ptr_array_unref(((Vertex *)vertex)->callees);
  g_free(vertex);
}

static void add_vertex(CallGraph *graph, Value function) {
  g_hash_table_insert(graph->vertices, function,
                      g_memdup2(&(Vertex){.callees = g_ptr_array_new()}, sizeof(Vertex)));
}

static Vertex *vertex_of(const CallGraph *graph, Value function) {
  return g_hash_table_lookup(graph->vertices, function);
}

// NULL if it leads to no function.
static Vertex *callee_of(const CallGraph *graph, Value call) {
  Value callee = LLVMGetCalledValue(call);
  bool is_unknown = LLVMIsAFunction(callee)
                        ? is_foreign(callee) || service_of(callee) == SERVICE_TRY
                        : !LLVMIsAInlineAsm(callee);
  return vertex_of(graph, is_unknown ? NULL : callee);
}

static void find_cycles(CallGraph *graph, Vertex *vertex) {
  guint first = graph->open->len;
  vertex->number = vertex->lowest = ++graph->count;
  g_ptr_array_add(graph->open, vertex);
  for (guint i = 0; i < vertex->callees->len; i++) {
    Vertex *callee = vertex->callees->pdata[i];
    if (!callee->number)
      find_cycles(graph, callee);
    if (!callee->cycle) {
      vertex->lowest = MIN(vertex->lowest, callee->lowest);
      vertex->reenters = true;
    }
  }
  while (vertex->lowest == vertex->number && graph->open->len > first)
    ((Vertex *)g_ptr_array_steal_index(graph->open, graph->open->len - 1))->cycle = vertex;
}

CallGraph *call_graph_new(LLVMModuleRef module) {
  CallGraph *graph = g_new(CallGraph, 1);
  *graph =
      (CallGraph){g_hash_table_new_full(NULL, NULL, NULL, vertex_free), .open = g_ptr_array_new()};
  add_vertex(graph, NULL);
  Vertex *unknown = vertex_of(graph, NULL);
  EACH_FUNCTION (function, module)
    if (!LLVMIsDeclaration(function))
      add_vertex(graph, function);
  EACH_FUNCTION (function, module) {
    Vertex *vertex = vertex_of(graph, function);
    if (!vertex)
      continue;
    if (has_unknown_callers(function) && !g_str_has_prefix(name_of(function), "__start"))
      g_ptr_array_add(unknown->callees, vertex);
    EACH_INSTRUCTION (in, function)
      if (LLVMIsACallInst(in) && callee_of(graph, in))
        g_ptr_array_add(vertex->callees, callee_of(graph, in));
  }
  find_cycles(graph, unknown);
  EACH_FUNCTION (function, module)
    if (vertex_of(graph, function))
      vertex_of(graph, function)->follows_unknown = vertex_of(graph, function)->number;
  EACH_FUNCTION (function, module)
    if (vertex_of(graph, function) && !vertex_of(graph, function)->number)
      find_cycles(graph, vertex_of(graph, function));
  return graph;
}

void call_graph_free(CallGraph *graph) {
  g_hash_table_unref(graph->vertices);
  g_ptr_array_unref(graph->open);
  g_free(graph);
}

bool call_graph_reenters(const CallGraph *graph, Value function) {
  return vertex_of(graph, function)->reenters;
}

bool call_graph_comes_back(const CallGraph *graph, Value call) {
  const Vertex *callee = callee_of(graph, call);
  return callee && callee->cycle == vertex_of(graph, function_of(call))->cycle;
}

bool call_graph_starts_anywhere(const CallGraph *graph, Value function) {
  return vertex_of(graph, function)->follows_unknown;
}
