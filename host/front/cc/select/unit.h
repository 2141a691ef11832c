// The whole module while its instructions are selected, and its symbols.
#pragma once

#include "front/cc/describe/describer.h"
#include "front/cc/emit/foreign.h"
#include "front/cc/ir/llvm.h"

typedef struct {
  Callee callee; // `label` serves a global too
  int offset;    // of a global in its object
  int scope;
  bool is_started, is_recursive;
} Symbol;

typedef struct {
  Listing *listing;
  LLVMModuleRef module;
  LLVMTargetDataRef layout;
  GHashTable *symbols; // Symbol, by global or function
  Foreign *foreign;
  Traits traits;
  Callee indirect;
  int most_parameters, most_results; // words, of calls through pointers
  GError **error;
  Describer *describer; // NULL without -g
  int first_register;
  int pointed_under_way; // functions whose address is taken, and whose callees are being compiled
  bool has_pointed;      // all such are done
} Unit;

// What a call of code that we did not compile must assume.
extern const Callee unknown_code;

Symbol *symbol_of(Unit *unit, Value global);
