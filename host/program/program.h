// A program in memory: what every front end makes, and what the vm and the translator take.
#pragma once

#include "base/error.h"
#include "program/c_info.h"
#include "program/contexts.h"
#include "program/instruction.h"
#include "program/type.h"

// A name can be printed for every instruction, so a longer one is not shown in full.
enum { LONGEST_SHOWN_NAME = 255 };

typedef struct {
  char *name;
  char *text; // kept so that an image can quote its source; NULL for a binary file
} SourceFile;

// A name that the source gives to a register, from one line to another.
typedef struct {
  char *name;
  int bank; // 'R', 'P' or 'F'
  int number;
  int file, first_line, last_line; // the last is INT32_MAX outside any block
} RegisterName;

typedef struct {
  GArray *code;      // Instruction
  GArray *files;     // SourceFile; the first is the file that the user named
  int label_count;   // of the arrays that labels index; see program_reserve_label()
  char **label_name; // NULL for a label that has only its number
  GArray *variables; // RegisterName
  CInfo *c_info;     // NULL unless it is C, compiled with -g
  bool has_stops;    // it is being debugged

  bool wants_fast; // it runs in fast mode, unless the user says otherwise
  bool is_fast;    // program_make_fast() has taken its checks out

  // program_verify() fills these in.
  int *label_at;         // the index of the label's LB, or -1
  int *data_at;          // the index of the DATA that the label names, or -1
  int *object_at;        // likewise for a WOBJECT or a WENTRY
  int start_label[4];    // the data labels that P01 to P04 point to at the start, or -1
  int compartment_count; // 1 if there is only the main one
  int compartment_at[MOST_COMPARTMENTS]; // the index at which each starts
  bool has_wide;                         // some instruction states an integer width above 32
} Program;

// `text` may be NULL. Both strings are copied.
Program *program_new(const char *name, const char *text);
void program_free(Program *program);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Program, program_free)

// Returns the new file's index.
int program_add_file(Program *program, const char *name, const char *text);

// The program takes over the instruction's `items`.
void program_append(Program *program, Instruction instruction);

// Makes room for the label. The verifier does so for each that an instruction names.
void program_reserve_label(Program *program, int label);

// The program takes over the name, which may be NULL.
void program_name_label(Program *program, int label, char *name);

static inline int program_length(const Program *program) {
  return (int)program->code->len;
}

static inline int program_label_limit(const Program *program) {
  return MAX(ORIGINAL_LABELS, program_length(program));
}

static inline Instruction *program_at(const Program *program, int index) {
  return &g_array_index(program->code, Instruction, index);
}

static inline const SourceFile *program_file(const Program *program, int index) {
  return &g_array_index(program->files, SourceFile, index);
}

// The file that the user named.
static inline const char *program_name(const Program *program) {
  return program_file(program, 0)->name;
}

// Drops the source text and the variables. Lines and labels stay, so a trap still has its place.
void program_strip(Program *program);

// Where an instruction came from, for a message. It searches the source text for the line.
Place program_place(const Program *program, int index);
