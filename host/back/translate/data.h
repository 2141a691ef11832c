// The data memory as the program starts: the runtime's own words, the arrays that the program can
// name, and a read-only table of pointers to them.
#pragma once

#include "back/translate/translator.h"
#include "program/device.h"

// What C can count on for its stack when the heap is full, beyond its largest frame.
enum { SPARE_STACK = 1024 };

typedef struct {
  uint32_t attributes;
  size_t bytes, alignment;
} Shape;

// A WLINK to a global that a recipe makes
typedef struct {
  int slot, position, target, offset;
} Link;

static inline Placed placed_at(const Translator *t, guint index) {
  return g_array_index(t->placed, Placed, index);
}

void start_data(Translator *t);

// A word cannot make a data pointer, so this loads one from the table.
void gen_data_pointer(Translator *t, int dest, int label);

// These two need the program's place in the code. The heap starts after the second.
void place_data(Translator *t);
void finish_data(Translator *t);

// For what lies between those
Shape shape_of(const Instruction *in);
size_t float_bytes(const Translator *t);
bool is_restartable(const Translator *t, int compartment);
uint32_t place_device(Translator *t, const Device *device, uint32_t type, int bytes);

// These put first contents at `start`. The pointers that are not known yet are added to `links`.
void fill_object(Translator *t, Placed object, size_t start, GArray *links);
void fill_table(Translator *t, int compartment, size_t start);

// Where the array or object that a label names lies, or 0 if the program never asks for it.
int data_address(const Translator *t, int label);

// Its slot in its table, or -1.
int data_slot(const Translator *t, int label);
