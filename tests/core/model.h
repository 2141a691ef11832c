// What each of the 2^32 native words does, one word at a time, as docs/internals/native-encoding.md
// and the timings of docs/internals/pipeline.md say. It shares only the numbers of the encoding
// with the core.
#pragma once

#include "back/native/machine.h"
#include "tests/core/devices.h"

// The bench gives the core the lowest bit of this port as its input `recall`.
enum { RECALLING_PORT = 9 };

enum { ROWS = 256, NO_ROW = -1, CAUSES = FIELD_ONES(OSE_FAULT_TRAP) + 1 };

typedef struct {
  uint32_t value;
  int width;
  bool is_pointer;
} Content;

typedef struct {
  bool is_known;
  uint32_t attributes, bounds;
} DescriptorState;

typedef struct {
  bool has_tags, may_be_interrupted, privileged, handling;
  int pc;
  Content files[2][ROWS]; // the second is in use while `handling`
  DescriptorState descriptors[DESCRIPTOR_COUNT];
  uint32_t code[CODE_WORDS], data[DATA_WORDS];
  uint8_t marks[DATA_WORDS];
  uint32_t ports[PORTS]; // each reads what was last written to it
  TestDevices devices;
  uint32_t control, high, quotient, remainder, fault, pointer;
  bool fault_unread;
  bool knows_high, knows_division, knows_fault, knows_pointer, just_set_descriptor, just_multiplied;
} Model;

// clang-format off
typedef enum {
  // These write a register.
  DOES_SUM, DOES_LOGIC, DOES_CONSTANT, DOES_SHIFT, DOES_PRODUCT, DOES_SET, DOES_READ, DOES_GET_TAG,
  DOES_SET_TAG, DOES_GET, DOES_POINT, DOES_MOVE, DOES_ADVANCE, DOES_INDEX, DOES_LOAD,
  PRODUCERS,
  DOES_STORE = PRODUCERS, DOES_BRANCH, DOES_JUMP, DOES_DIVIDE, DOES_SET_DESCRIPTOR, DOES_OUT,
  DOES_SET_CODE, DOES_NOTHING,
  DEEDS,
} Deed;
// clang-format on

// What a word would do. If it faults, it does none of the rest, except that a reported store is
// written and that an access which fails on the bus has been there.
typedef struct {
  int trap;            // OSE_TRAP_*, OSE_HELD, OSE_STORED, or 0
  bool is_unspecified; // the documents leave this case open
  Deed deed;
  int next;
  bool privileged; // afterwards
  bool switches, reads_fault, is_interrupted;
  int source; // of that interrupt
  int row;    // the one written, or NO_ROW
  Content result;
  Content a, b;     // the operands
  uint32_t address; // in bytes, of a store
  int size;
  uint32_t pointer; // for get_pointer
  BusAccess bus;
  int bus_cycles; // that it takes beyond an access to memory

  int a_row, b_row; // those that it waits for, or NO_ROW
  bool is_indexed, redirects, waits_for_unit;
  int delay; // cycles that the very next word would wait for the result
} Effect;

Effect model_try(const Model *model, uint32_t word);
void model_commit(Model *model, const Effect *effect);

static inline bool model_recalls(const Model *model) {
  return GET(OSE_CONTROL_RECALL, model->control) || model->ports[RECALLING_PORT] % 2;
}

// Whether an interrupt would be taken, and what then becomes of a word.
bool model_is_open(const Model *model);
void model_interrupt(Effect *effect, int source);

static inline bool writes_memory(const Effect *e) {
  return e->deed == DOES_STORE && (e->trap == OSE_STORED || (!e->trap && !e->bus.route));
}

// The range of a descriptor's bytes.
static inline uint32_t descriptor_base(DescriptorState descriptor) {
  return ADDRESS_SPACE - 4 * GET(OSE_DESCRIPTOR_MINUS_BASE, descriptor.bounds);
}

static inline uint32_t descriptor_end(DescriptorState descriptor) {
  return ADDRESS_SPACE - GET(OSE_DESCRIPTOR_MINUS_END, descriptor.bounds);
}
