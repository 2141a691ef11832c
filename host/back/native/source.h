// The runtime's assembly, once it is read. docs/internals/runtime.md describes the language.
#pragma once

#include "back/native/word.h"
#include "base/error.h"

// `backs` are the return registers, innermost first.
enum { MOST_BACKS = 4, NO_BACK = -1, NO_LABEL = -1, UNDEFINED = -1 };

typedef struct {
  uint64_t temporaries; // a bit for each, by its number in its bank
  unsigned backs;
} RegisterSet;

typedef enum { LABEL_PLAIN, LABEL_ROUTINE, LABEL_ENTRY, LABEL_VECTOR, LABEL_HANDLER } LabelKind;

typedef struct {
  const char *name;
  int statement; // or UNDEFINED
  LabelKind kind;
  int back; // where a routine finds its return address
  RegisterSet takes, gives, spoils;
} NativeLabel;

typedef enum {
  DOES_WORD,
  DOES_HOOK,
  DOES_BORROW,
  DOES_RESTORE,
  DOES_SAVE_ROWS, // these three for the set in `word.imm`
  DOES_LOAD_ROWS,
  DOES_WIPE_ROWS,
  DOES_PAD, // up to the address in `word.imm`. No path may lead into this or the next two.
  DOES_HANDLER_GATES,
  DOES_END_MODULE,
} StatementKind;

typedef struct {
  StatementKind kind;
  Native word;
  int target; // a label, or NO_LABEL
  bool is_privileged;
  uint64_t reads, writes; // temporaries
  int back_read, back_written;
  const char *file; // quoted, as in a line marker
  int line;
  bool is_optional; // a call that is left out if no linked module has the routine
} Statement;

typedef struct {
  GPtrArray *modules; // their texts
  GArray *statements; // Statement
  GArray *labels;     // NativeLabel
  GHashTable *label_numbers;
} NativeSource;

NativeSource native_source_new(void);
void native_source_clear(NativeSource *source);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NativeSource, native_source_clear)

// The names of the modules that the build has embedded; NULL follows the last.
const char *native_module_name(unsigned index);
void native_use_module(NativeSource *source, const char *name);

// Reads source->modules, and those that they say they use.
bool native_parse(NativeSource *source, GError **error);

// Follows every path from every entry, vector and routine, and holds each to its declaration.
bool native_check(const NativeSource *source, GError **error);

bool statement_fail(const Statement *statement, GError **error, const char *format, ...)
    G_GNUC_PRINTF(3, 4);

static inline Statement *statement_at(const NativeSource *source, int index) {
  return &g_array_index(source->statements, Statement, index);
}

static inline NativeLabel *label_numbered(const NativeSource *source, int number) {
  return &g_array_index(source->labels, NativeLabel, number);
}
