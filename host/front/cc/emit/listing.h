// The compiler's output while it grows. Its labels have no limit until the program is made.
#pragma once

#include "front/cc/graph/graph.h"

// With -g: the Bindings that hold before an instruction, and during its call. Either may be NULL.
typedef struct {
  const GArray *before, *during;
} LineBindings;

typedef struct {
  Instruction instruction;
  int scope, c_scope;
  int lowered; // see REMARK_IN_SCOPE
  LineBindings bindings;
} Line;

typedef struct {
  int parent, return_register;
  Origin call;
  char *name;
} Scope;

typedef struct {
  Program *program;    // holds the source files until the end
  GArray *code, *data; // Line
  GArray *scopes;      // Scope; number n is at n - 1
  GHashTable *files;   // the index plus 1 of each source of C, by name
  GPtrArray *names;    // of each label, or NULL
  GPtrArray *bindings; // the arrays that those of the lines point to
  GPtrArray *places;   // for each variable, its CPlaces
} Listing;

Listing *listing_new(const char *name);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

// `name` is copied, and may be NULL.
int listing_label(Listing *listing, const char *name);
int listing_block_label(Listing *listing, Block *block);

Line *lines_add(GArray *lines, Instruction instruction, Origin origin);

// Moves the data so far behind the code so far.
void listing_place_data(Listing *listing);
// To the data.
void listing_add_entry(Listing *listing, int label, int code, int results);
// Returns the index that the program's first file gets.
int listing_add_files(Listing *listing, const Program *program);

// The bytes of the text follow the numbers. The caller owns its `items`.
Instruction remark_of(int kind, const int32_t *numbers, int count, const char *text);
