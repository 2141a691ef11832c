// The files of one compartment. Each is compiled as a program of its own, with its own copy of the
// C library, so no pass can move anything from one to another. Most programs have only one.
#pragma once

#include "front/cc/emit/foreign.h"
#include "front/cc/link/bitcode.h"
#include "front/cc/link/symbols.h"
#include "program/compartment.h"

#define MAIN_NAME "main"

typedef struct {
  Grant kind;
  int value;
} Right;

typedef struct {
  const char *name; // interned
  Module *files;    // its C, joined
  GPtrArray *assembly;
  Program *guest; // or NULL
  Symbols symbols;
  GArray *rights;      // Right
  GHashTable *devices; // the names of those that it is granted

  // The last compilation's.
  Module *module;
  Foreign *foreign;
} Compartment;

Compartment *compartment_new(const char *name, Module *files);
void compartment_free(Compartment *compartment);
// Its index in the list, or -1.
int compartment_number(const GPtrArray *compartments, const char *name);

// The compartment that an object was compiled for, or NULL.
const char *compartment_mark_of(Module *module);
void compartment_mark(Module *module, const char *name);

bool compartment_check_name(const char *name, const char *path, GError **error);
