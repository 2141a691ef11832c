// The state of a translation. The parts of this folder, in the order in which they build on each
// other:
//
//   analysis/        what can be known of a program beforehand
//   emit/            native words, marks, and the rows that hold the program's registers
//   data.c           the data memory
//   instructions/    the words for each instruction
//   wide/            likewise, for those that meet a wide integer
//   loops/           reordered copies of inner loops
//   contexts/        the stubs and the data for recovery, threads and compartments
//   pages/           a program that is larger than the code memory
//   homes.c          where objects go if the data memory or the descriptors are too few,
//   flash_constants.c  and those that go to the flash
//   link.c           the runtime, and addresses
//   translate.c      the steps, in order
#pragma once

#include "back/native/rows.h"
#include "back/translate/analysis/extent.h"
#include "back/translate/analysis/widths.h"
#include "back/translate/rom.h"
#include "machines/outcome/outcome.h"
#include "target/runtime/layout.h"

enum { T0 = FIRST_TEMPORARY, T1, T2 };
enum {
  SITE = ROW(OSE_BANK_KERNEL, SITE_REGISTER),
  OWN_TABLE = ROW(OSE_BANK_KERNEL, OWN_TABLE_REGISTER),
  TABLE = ROW(OSE_BANK_KERNEL, TABLE_REGISTER),
  STACK = ROW(OSE_BANK_KERNEL, STACK_REGISTER),
};
enum { UNLIKELY, LIKELY };

// The checks of an ALU word. With PROBE the result has the tag 32, whatever the width.
enum { TAGS = PUT(OSE_CHECK_TAGS, 1), RANGE = PUT(OSE_CHECK_RANGE, 1), PROBE = PUT(OSE_PROBE, 1) };
#define CHECKS(width, flags) ((int)PUT(OSE_WIDTH, width) | (flags))

// While translating, the address in a word is a mark. The program's labels are the first marks.
typedef int Mark;

typedef struct {
  const char *module, *name;
} RuntimeEntry;

// An array, object or entry that has a slot in a table.
typedef struct {
  int at, label;    // its DATA, WOBJECT or WENTRY, and a name of that
  int holder;       // the compartment whose table it is
  uint32_t pointer; // or 0 if the kernel makes it, from a recipe
  bool is_own;      // each thread has a copy, and finds it in its own table
  int slot;
} Placed;

typedef struct {
  int slots[2];                                  // of its table, and of a thread's own
  uint32_t table, own_table;                     // those that exist at the start, or 0
  Mark invocations[MOST_CROSSING_ARGUMENTS + 1]; // its stubs, by the count of arguments; or 0
} CompartmentTranslation;

typedef struct {
  uint64_t registers;
  int bit, bytes;
  Mark save, restore;
} WideFrame;

// All zero in a program without wide integers.
typedef struct {
  WideLayout layout;
  SourceWidths *sources;
  GArray *words;    // int32_t: what lies at WIDE_POINTER when the program starts
  GArray *frames;   // WideFrame
  int constant_for; // the instruction that takes the wide LIMM before it directly
} WideTranslation;

// Registers beyond R3F, with rows in the extra bank, which hold a narrow copy of a wide one.
enum { STAND_INS = 2 };

// All zero in a program that fits the code memory.
typedef struct {
  int *frame_of; // for each page: its frame if it is pinned, or 0
  int *stub_of;  // for each word: the number of its stub plus 1, or 0
  GArray *stubs; // int: the word that each leads to
  int first_loose_frame;
  size_t frames_at, groups_at; // in the data
} Pages;

// Where an object is. A SHARED one is in memory too, but has a shared descriptor.
typedef enum { HOME_MEMORY, HOME_SHARED, HOME_FLASH } Home;

// The slots of the shelf that is being filled with the objects of some attributes
typedef struct {
  int generation, used;
  size_t start;
} Shelf;

// What does not fit the chip shows only in a translation, which is then made again.
typedef struct {
  bool stands_alone, is_paged;
  int squeezed_to;   // so many frames, by a test; or 0
  const Home *homes; // for each instruction that is an object; or NULL
} Plan;

typedef struct Translator Translator;
struct Translator {
  const Program *program;
  Facts facts;
  Rom *rom;
  int at; // the instruction being translated
  // translate_instruction(), for a CND, which takes in whatever instruction it guards.
  int (*translate_guarded)(Translator *t);

  GArray *words;                // Native
  GArray *origins;              // int
  GArray *marks;                // int: the index in `words` of each mark
  GArray *entries;              // RuntimeEntry: a word N_GATE has an index into these
  GArray *entry_words;          // Native: the word that calls each, once the runtime is linked
  GArray *frames;               // the frame shapes met so far
  GArray *placed;               // Placed
  int *placed_as;               // for each DATA or WOBJECT, its index in `placed` plus 1, or 0
  int descriptors;              // so far
  size_t data_bytes, own_bytes; // so far, and the runtime's part of them
  uint64_t lent;                // the spare registers that the support library changes
  bool has_devices;
  Plan plan;
  uint32_t *constant_at; // NULL, or for each WOBJECT that is in the flash, the pointer to it
  Shelf shelves[PUT(OSE_DESCRIPTOR_STACK, 1)];
  int shelf_count;
  Pages pages;
  int largest_frame; // that the word instructions use, in bytes

  Extent *extents;
  GHashTable *frame_numbers;
  IntegerState kept[REGISTER_COUNT]; // the constants in the borrowed registers
  WideTranslation wide;

  CompartmentTranslation compartments[MOST_COMPARTMENTS];
  Mark system_entry; // where P2F points
  int stubs_start;   // the index in `words` of the first that is part of no instruction
  RowSet support_rows;
  int row_bytes;      // of a thread's registers
  size_t built_bytes; // that the recipes of globals take of the heap

  // What is known at this point. A constant for R3F is put there only if something needs it.
  int straight_from; // the index in `words` of the last mark
  uint8_t least_tag[REGISTER_COUNT + STAND_INS];
  bool r3f_is_constant, r3f_is_owed;
  int32_t r3f_value;
};
