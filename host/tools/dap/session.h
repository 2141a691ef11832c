// What the requests of one client work on.
#pragma once

#include "tools/dap/output.h"
#include "tools/run/run.h"

typedef struct {
  FrontEnd front_end; // first, so that a FrontEnd * is a Session *
  Wire wire;
  Output output;
  const Machine *simulator;

  // From the client
  int first_line, first_column;
  bool shows_invalidation, is_configured, stops_on_entry, is_leaving, ends_run;
  json_t *launch; // that request, until it is answered
  bool has_launched;
  GArray *points; // see points.c
  int last_point;

  // While the program is there
  Services *services;
  Debugger *debugger; // NULL for a run without
  Debuggee *d;        // the debugger's
  GStrv paths;        // of each source file; empty if it is not on the disk
  GBytes *input;      // or NULL
  size_t input_at;
  int64_t next_poll;

  // While it is paused
  const Pause *pause;
  GArray *nodes; // Node, of node.h
  GHashTable *frame_ids;
  int old_nodes; // those of earlier pauses, whose numbers are not used again
} Session;

// Fills in the body of the response, or else fails.
typedef bool Request(Session *s, json_t *arguments, json_t *body, GError **error);

enum { HANDLERS_THREAD = 1 << 30 }; // some clients take 0 for none

static inline int thread_of_activity(int activity) {
  return activity == ACTIVITY_HANDLERS ? HANDLERS_THREAD : activity;
}

static inline int activity_of_thread(int thread) {
  return thread == HANDLERS_THREAD ? ACTIVITY_HANDLERS : thread;
}
