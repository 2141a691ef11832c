// The state that the parts of the generator share.
//
// A program is a series of scenes. A scene proposes random instructions, and is taken back and
// tried again unless the facts show that they cannot trap. Each register also has an invariant
// that every write must keep, so something is known about it at loop heads and after calls.
#pragma once

#include "tests/random/facts.h"
#include "tests/random/generate.h"

// Integer registers with a role. The general ones are drawn from the rest.
enum { FIRST_COUNTER = 0x20, ALWAYS_TRUE = 0x2D, UNDEFINED = 0x2E, CHECKSUM = 0x2F };
enum { SCRATCH = 0x3D, VICTIM = 0x3E };

// P01 to P03 start at the DATA arrays, and P04 at a text that is never written.
enum { DATA_ARRAYS = 3, TEXT = 4, TEXT_LENGTH = 8, FIRST_ARRAY = 5 };
enum { FIRST_WALKER = 0x10, WALKERS = 3, CODE_POINTER = 0x20, UNSET = 0x1F };
enum { STRAY = FIRST_UNREPORTED_POINTER, OTHER_STRAY };

// F00 to F05 always hold floats: singles in the even ones, doubles in the odd.
enum { FLOATS = 6, F3F = 0x3F };

enum { GENERALS = 10, FUNCTIONS = 3, MOST_STEPS = 3500 };

typedef struct {
  int label, steps;
} Function;

typedef struct {
  GRand *random;
  Program *program;
  Facts facts;
  Facts invariant; // for pointers, the starts of the arrays in scope
  int generals[GENERALS];
  int latest; // the integer register written last
  int next_label;
  int steps;  // an upper bound on the instructions executed so far
  int repeat; // how often the code being written may run
  int depth;
  Range counters, arrays; // the registers free for loops and for new arrays
  bool may_call;          // false while P30 holds a return address that no frame has saved
  bool uses_floats, uses_words;
  Function functions[FUNCTIONS];
  int function_count;
  Ending ending;
} Generator;

// `variant` is a random number that stays the same while the scene is retried.
typedef bool Scene(Generator *g, int variant);

// generator.c

Generator gen_start(const char *kind, uint32_t seed, GRand *random);
Program *gen_finish(Generator *g, Ending *ending);

int between(Generator *g, int low, int high);
bool one_in(Generator *g, int n);
int64_t edgy_value(Generator *g, Range range);
int any_width(Generator *g);
int width_from(Generator *g, int least);
int any_source(Generator *g);
int any_destination(Generator *g);
int gen_new_label(Generator *g);

// Appends an instruction and leaves the facts alone.
void gen_emit(Generator *g, Instruction instruction);
void gen_emit_label(Generator *g, int label, int opt);
void gen_emit_address(Generator *g, int pointer, int label);

// Appends an instruction. Returns false if it may trap or breaks an invariant.
bool put(Generator *g, Instruction instruction);
bool put_constant(Generator *g, int bit, int dest, int64_t value);
bool put_operation(Generator *g, Opcode op, uint32_t prefixes, int bit, int dest, int a, int b);
bool put_advance(Generator *g, int bit, int dest, int pointer, int offset);

// The same, now and then behind a CND.
bool put_perhaps(Generator *g, Instruction instruction);

// Drops all facts but the invariants.
void forget(Generator *g);

// Tries a scene until it succeeds or seems hopeless.
bool attempt(Generator *g, Scene *scene);

// integers.c

Scene scene_constant, scene_arithmetic, scene_edge_arithmetic, scene_guarded_division,
    scene_comparison, scene_checksum, scene_word;
void set_within_invariant(Generator *g, int dest);
void add_to_checksum(Generator *g, int source);
Instruction any_operation(Generator *g, int variant);
Instruction any_comparison(Generator *g, int variant);

// Appends a CND, usually on a fresh comparison.
void put_condition(Generator *g);

// arrays.c

Scene scene_access, scene_pointer, scene_undefined_element, scene_walk, scene_scoped_array;
int any_type(Generator *g);
int any_walker(Generator *g);
int any_pointer(Generator *g);

// Points `dest` somewhere near `pointer`, by a constant or by a computed offset.
bool move_near(Generator *g, int dest, int pointer, bool computed);
Instruction allocation(Generator *g, Opcode op, int pointer, int type, int count);
void add_array_to_checksum(Generator *g, int array);
void open_array(Generator *g, Opcode op, int array);
void close_array(Generator *g, Opcode op, int array);

// pointers.c

Scene scene_null, scene_pointer_equality, scene_pointer_order, scene_pointer_array, scene_push,
    scene_conditional_push;

// word_values.c

// One of WMOV to WSIGN16, without its registers and its constant.
Instruction any_word_operation(Generator *g);

// floats.c

Scene scene_float_constant, scene_float_arithmetic, scene_float_conversion, scene_float_comparison,
    scene_float_checksum;
double any_real(Generator *g);
void set_float(Generator *g, int bit, int dest);
void add_float_to_checksum(Generator *g, int source);

// control.c

typedef struct {
  int counter, bit, end, step, label, repeat;
} Loop;

// The counter takes each value from 0 to count - 1, upward or downward.
Loop open_loop(Generator *g, int count);
void close_loop(Generator *g, Loop loop);
bool can_loop(const Generator *g, int count);
Instruction any_frame(Generator *g, int most_registers);
void put_system_call(Generator *g, int number);
void put_function(Generator *g);
Scene scene_branch, scene_loop, scene_frame, scene_call, scene_recursion, scene_print, scene_inert;

// traps.c

void put_trap(Generator *g);

// generate.c

void put_block(Generator *g, int scenes);
