// Which function each instruction belongs to. C says so in remarks. In other programs a function is
// what can be reached from a label that is called.
#pragma once

#include "program/effects.h"

// In C, each inlined copy is one too.
typedef struct {
  char *name;
  int entry;                // its first instruction
  int parent;               // the function that it was inlined into, or TOP_LEVEL
  int call_file, call_line; // where
  int return_register;      // in C, the R register that has the return address
  bool is_c;
  int depth; // of inlining
} FunctionInfo;

enum { TOP_LEVEL = 0 }; // the function that stands for all code outside the others
#define TOP_LEVEL_NAME "(top level)"

// What a function has put on the stack by some instruction.
typedef struct {
  int function;
  int lowered;      // C: in bytes. Unless this is 0, the top word holds the return address.
  int entries;      // other code: frames and pushed pointers
  int return_entry; // which of them, from 1, holds the return address; 0 if P30 still does
} UnwindRule;

typedef struct {
  GArray *all;    // FunctionInfo
  UnwindRule *at; // for each instruction
} FunctionMap;

FunctionMap function_map_find(const Program *program);
void function_map_clear(FunctionMap *functions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FunctionMap, function_map_clear)

static inline const FunctionInfo *function_numbered(const FunctionMap *functions, int number) {
  return &g_array_index(functions->all, FunctionInfo, number);
}

// The function whose code this is, whatever was inlined into it.
int function_owning(const FunctionMap *functions, int index);

// In C: how many words the frame base lies below its function's own, at an instruction or in its
// call.
int function_frame_words(const FunctionMap *functions, const Program *program, int index,
                         bool is_in_call);
