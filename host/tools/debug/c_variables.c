#include "tools/debug/c_variables.h"

Cell c_frame_pointer(const Debuggee *d, guint frame, int offset, int size) {
  Cell pointer = cell_advance(d->halt->frame_base, 4 * (int64_t)call_of(d, frame)->depth + offset);
  pointer.pointer = (PointerState){POINTER_DATA, .count = size};
  return pointer;
}

static CValue in_frame(const Debuggee *d, guint frame, int offset, int size) {
  return (CValue){.is_in_memory = true, .pointer = c_frame_pointer(d, frame, offset, size)};
}

static CScalar word_of(const Debuggee *d, guint frame, const CPlace *place) {
  CScalar word = {.cell.value = place->where};
  if (place->kind == PLACE_REGISTER) {
    word.cell = d->halt->registers.integers[place->where];
  } else if (place->kind == PLACE_OBJECT && place->where < d->program->label_count) {
    word.cell = d->halt->label_pointer(d->halt, place->where);
    word.absence = word.cell.pointer.kind ? PRESENT : ABSENT_NOT_MEMORY;
  } else if (place->kind == PLACE_FRAME) {
    CValue slot = in_frame(d, frame, place->where, 4);
    slot.type = c_basic_type(d, C_UNSIGNED, 4);
    word = c_read(d, &slot);
  }
  word.cell = cell_advance(word.cell, place->addend);
  return word;
}

static CValue value_at(const Debuggee *d, guint frame, const CPlace *place) {
  if (place->kind == PLACE_FRAME && !place->is_indirect && !place->addend)
    return in_frame(d, frame, place->where, place->size);
  CScalar word = word_of(d, frame, place);
  if (word.absence)
    return (CValue){0};
  PointerState *bounds = &word.cell.pointer; // small variables may share an object
  if (place->is_indirect && place->size && bounds->index >= 0 &&
      bounds->index + place->size <= bounds->count)
    *bounds = (PointerState){bounds->kind, bounds->type, 0, place->size};
  return place->is_indirect ? (CValue){.is_in_memory = true, .pointer = word.cell}
                            : c_from_pointer(0, word.cell);
}

// A whole word is taken as it is, since it may be a pointer.
static void take_piece(const Debuggee *d, CValue *value, CValue piece, const CPlace *place) {
  for (int at = 0, size; at < place->size && place->offset < 4 * HELD_WORDS - at; at += size) {
    int offset = place->offset + at;
    size = offset % 4 || place->size - at < 4 ? 1 : 4;
    CValue part = c_part(piece, c_basic_type(d, C_UNSIGNED, size), at);
    CScalar read = c_read(d, &part);
    if (read.absence || value->known >> offset & 1)
      continue;
    Cell *word = &value->words[offset / 4];
    *word = size == 4 ? read.cell : (Cell){.value = word->value | read.bits << offset % 4 * 8};
    value->known |= ((UINT64_C(1) << size) - 1) << offset;
  }
}

static bool is_at_home(const Debuggee *d, const CVariable *variable) {
  for (int i = 0; i < variable->places; i++)
    if (C_AT(d->c, places, CPlace, variable->first_place + i)->kind == PLACE_HOME)
      return true;
  return false;
}

CValue c_variable_value(const Debuggee *d, guint frame, int index) {
  const CVariable *variable = C_AT(d->c, variables, CVariable, index);
  int point = call_point(d, frame_numbered(d, frame)->call);
  CValue value = {.type = variable->type};
  for (int i = 0; i < variable->places; i++) {
    const CPlace *place = C_AT(d->c, places, CPlace, variable->first_place + i);
    if (point < place->first || point >= place->end || place->kind >= PLACE_STALE)
      continue;
    CValue piece = value_at(d, frame, place);
    if (piece.is_in_memory && variable_is_stale(d, index))
      continue;
    piece.is_copy = !place->is_indirect && !is_at_home(d, variable) &&
                    !c_is_aggregate(c_plain_type(d, value.type).kind);
    if (piece.is_in_memory && !place->offset && place->size == c_plain_type(d, value.type).size)
      return c_part(piece, value.type, 0);
    take_piece(d, &value, piece, place);
  }
  return value;
}

// A structure may have come back through a pointer instead.
bool c_result_value(const Debuggee *d, int type, CValue *value) {
  const Cell *integers = d->halt->registers.integers;
  *value = (CValue){type, .words = {integers[R30], integers[R31]}, .known = 0xFF};
  CKind kind = c_plain_type(d, type).kind;
  return kind != C_VOID && !c_is_aggregate(kind);
}
