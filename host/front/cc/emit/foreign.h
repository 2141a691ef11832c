// The names that a compartment's C shares with its assembly files, and with other compartments.
#pragma once

#include "front/cc/emit/listing.h"

// Each table has the listing's label plus 1, by name.
typedef struct {
  Listing *listing;
  GPtrArray *programs;
  GHashTable *labels;
  GPtrArray *wanted;   // names that the assembly uses and does not define
  GHashTable *imports; // those of `labels` that are other compartments' entries
  GHashTable *entries; // of its own functions
  GPtrArray *entered;  // their names, in order
} Foreign;

Foreign *foreign_new(Listing *listing, GPtrArray *programs);
void foreign_free(Foreign *foreign);

// Each gives the label, which it makes if need be.
int foreign_share(Foreign *foreign, const char *name);
int foreign_entry(Foreign *foreign, const char *name);
void foreign_import(Foreign *foreign, const char *name, int entry);

// The assembly goes after the C code.
void foreign_append(const Foreign *foreign);
// Fails if a name is defined twice, or not at all.
bool foreign_check_labels(const Listing *listing, GError **error);
