// What a command line of osecpu-cc asks for.
#pragma once

#include "front/cc/link/link.h"

// If several are asked for, the earliest is done.
typedef enum {
  GOAL_RULES, // for make
  GOAL_PREPROCESSED,
  GOAL_SYNTAX,
  GOAL_DUMP,
  GOAL_ASSEMBLY,
  GOAL_OBJECTS,
  GOAL_JOINED,
  GOAL_SHARED,
  GOAL_PROGRAM,
} Goal;

typedef enum {
  INPUT_FILE, // its name or its contents tell what it is
  INPUT_C,
  INPUT_LIBRARY, // -l
  INPUT_GROUP_START,
  INPUT_GROUP_END,
} InputKind;

typedef struct {
  InputKind kind;
  const char *name;
  bool is_whole;           // an archive gives all its members
  const char *compartment; // or NULL
} Input;

// Its strings are interned, and its lists of them end with NULL.
typedef struct {
  Goal goal;
  const char *output, *mode, *dump;
  GPtrArray *words; // all of them, with those of response files
  GArray *inputs;   // Input, in order
  GPtrArray *for_clang, *include_folders, *defines;
  GPtrArray *library_folders, *wanted, *guests;
  LinkOptions link;
  const char *question;              // such as -dumpversion, to be answered instead
  const char *profile;               // to optimise for, or NULL
  const char *rules, *map, *listing; // files; "-" is standard output
  bool strips, is_runnable, is_for_vm, must_fit, is_verbose, prints_totals, writes_stack_usage,
      writes_call_graph;

  // These hold for the inputs that follow.
  bool is_c, is_whole;
  const char *compartment;
} Request;

Request request_new(void);
void request_clear(Request *request);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Request, request_clear)

static inline void request_goal(Request *request, Goal goal) {
  request->goal = MIN(request->goal, goal);
}

static inline void request_input(Request *request, InputKind kind, const char *name) {
  g_array_append_vals(request->inputs,
                      &(Input){kind, name, request->is_whole, request->compartment}, 1);
}

static inline const Input *request_input_at(const Request *request, guint index) {
  return &g_array_index(request->inputs, Input, index);
}
