// Whatever the client refers to by a number while the program is paused: a frame, a scope or a
// value.
#pragma once

#include "tools/dap/session.h"
#include "tools/debug/values.h"

typedef enum { NODE_FRAME, NODE_LOCALS, NODE_GLOBALS, NODE_REGISTERS, NODE_VALUE } NodeKind;

typedef struct {
  NodeKind kind;
  int activity;
  guint frame;
  char *name;       // as it is shown; NULL unless it is a value
  char *expression; // that gives the value, or NULL
  Value value;
} Node;

// An empty array of them.
GArray *nodes_new(void);

// The number for a copy of the node. A frame's is the same each time.
int node_keep(Session *s, const Node *node);

// Turns the debuggee to the node's activity. The strings stay the session's.
bool node_find(Session *s, int number, Node *node, GError **error);

// The frame with the `frameId` of the arguments, or else the one that paused.
bool node_find_frame(Session *s, json_t *arguments, Node *node, GError **error);

void nodes_forget(Session *s);
