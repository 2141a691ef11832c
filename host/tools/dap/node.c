#include "tools/dap/node.h"

static void clear_node(void *element) {
  Node *node = element;
  g_free(node->name);
  g_free(node->expression);
}

GArray *nodes_new(void) {
  GArray *nodes = g_array_new(false, false, sizeof(Node));
  g_array_set_clear_func(nodes, clear_node);
  return nodes;
}

int node_keep(Session *s, const Node *node) {
  g_autofree char *key = node->kind == NODE_VALUE
                             ? NULL
                             : g_strdup_printf("%d %d %u", node->kind, node->activity, node->frame);
  int number = key ? GPOINTER_TO_INT(g_hash_table_lookup(s->frame_ids, key)) : 0;
  if (number)
    return number;
  Node copy = *node;
  copy.name = g_strdup(node->name);
  copy.expression = g_strdup(node->expression);
  number = s->old_nodes + (int)g_array_append_val(s->nodes, copy)->len;
  if (key)
    g_hash_table_insert(s->frame_ids, g_steal_pointer(&key), GINT_TO_POINTER(number));
  return number;
}

bool node_find(Session *s, int number, Node *node, GError **error) {
  if (number <= s->old_nodes || number - s->old_nodes > (int)s->nodes->len)
    return debugger_fail(error, "Nothing has the number %d in this pause.", number);
  *node = g_array_index(s->nodes, Node, number - s->old_nodes - 1);
  return debuggee_look_at(s->d, node->activity, error) &&
         (node->frame < s->d->frames->len || debugger_fail(error, "That frame is gone."));
}

bool node_find_frame(Session *s, json_t *arguments, Node *node, GError **error) {
  int number = 0;
  *node = (Node){NODE_FRAME, .activity = s->d->halted};
  if (json_object_get(arguments, "frameId"))
    return json_take(arguments, error, "{si}", "frameId", &number) &&
           node_find(s, number, node, error);
  debuggee_look_at(s->d, node->activity, NULL);
  node->frame = first_frame_with_source(s->d);
  return true;
}

void nodes_forget(Session *s) {
  s->old_nodes = (s->old_nodes + (int)s->nodes->len) % (INT32_MAX / 2);
  g_array_set_size(s->nodes, 0);
  g_hash_table_remove_all(s->frame_ids);
}
