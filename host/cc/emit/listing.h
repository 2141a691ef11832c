// The compiler's output while it grows. Its labels have no limit until the program is made.
#pragma once

#include "cc/graph/graph.h"

typedef struct {
  Instruction instruction;
  int scope;
} Line;

typedef struct {
  int parent, link;
  Origin call;
  char *name;
} Scope;

typedef struct {
  Program *program;    // holds the source files until the end
  GArray *code, *data; // Line
  GArray *scopes;      // Scope; number n is at n - 1
  GPtrArray *names;    // of each label, or NULL
} Listing;

Listing *listing_new(const char *name);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

// `name` is copied, and may be NULL.
int listing_label(Listing *listing, const char *name);
int listing_block_label(Listing *listing, Block *block);

void lines_add(GArray *lines, Instruction instruction, Origin origin);

// Numbers the labels that are used, and adds the remarks. The listing gives up its program.
Program *listing_finish(Listing *listing, GError **error);
