// Word instructions that reach memory.
#include "tests/random/words.h"

enum { FARTHEST_BYTE = 8000, PUT_STRING = 1 };

static int any_pointer_row(Words *w) {
  static const int rows[] = {0x38, 0x39, 0x3A, SCRATCH};
  return rows[between(&w->g, 0, G_N_ELEMENTS(rows) - 1)];
}

static int put_object(Words *w, int size, int mode) {
  int label = gen_new_label(&w->g);
  gen_emit_label(&w->g, label, 1);
  EMIT(w, OP_WOBJECT, .constant = size, .mode = mode, .opt = between(&w->g, 0, 5));
  return label;
}

// The functions have the labels from 0 up.
void put_static_objects(Words *w) {
  for (int i = 0; i < STATIC_OBJECTS; i++) {
    WordObject *object = &w->objects[w->object_count++];
    object->size = between(&w->g, 4, 40);
    object->linked_at = one_in(&w->g, 2) ? 0 : between(&w->g, -50, 50);
    object->label = put_object(w, object->size, i == READ_ONLY_OBJECT);
    for (int at = 0; at < object->size; at += 4)
      if (i == READ_ONLY_OBJECT || !one_in(&w->g, 4))
        EMIT(w, OP_WINIT, .mode = at,
             .constant = i == READ_ONLY_OBJECT && !at ? 0x64726F77 : any_word(w));
  }
  w->roots = put_object(w, ROOT_BYTES, one_in(&w->g, 2) ? OBJECT_OWN : 0);
  w->links = put_object(w, 4 * (STATIC_OBJECTS + FUNCTIONS), one_in(&w->g, 2));
  for (int i = 0; i < STATIC_OBJECTS; i++)
    EMIT(w, OP_WLINK, .mode = 4 * i, .label = w->objects[i].label,
         .constant = w->objects[i].linked_at);
  for (int i = 0; i < FUNCTIONS; i++)
    EMIT(w, OP_WLINK, .mode = 4 * (STATIC_OBJECTS + i), .label = i);
}

static void load_from(Words *w, int dest, int label, int offset) {
  int base = any_pointer_row(w);
  EMIT(w, OP_WADDR, .dest = base, .label = label);
  EMIT(w, OP_WLOAD, .type = TYPE_UINT32, .dest = dest, .a = base, .constant = offset);
}

static void store_root(Words *w, int source, int offset) {
  EMIT(w, OP_WADDR, .dest = SPARE, .label = w->roots);
  EMIT(w, OP_WSTORE, .type = TYPE_SINT32, .b = source, .a = SPARE, .constant = offset);
}

// Moves or copies a pointer in one of the ways that keep it one.
static Reached hop(Words *w, Reached from) {
  int dest = any_pointer_row(w), shift = between(&w->g, 0, 2);
  int to =
      one_in(&w->g, 4) ? between(&w->g, -FARTHEST_BYTE, FARTHEST_BYTE) : between(&w->g, -8, 40);
  int steps = (to - from.at) / (1 << shift);
  switch (between(&w->g, 0, 5)) {
  case 0:
    EMIT(w, OP_WADDI, .dest = dest, .a = from.row, .constant = to - from.at);
    return (Reached){dest, to};
  case 1:
    put_word_constant(w, INDEX, to - from.at);
    if (one_in(&w->g, 2))
      EMIT(w, OP_WADD, .dest = dest, .a = from.row, .b = INDEX);
    else
      EMIT(w, OP_WPROBE, .dest = dest, .a = from.row, .b = INDEX, .constant = PROBED_SCALES - 1);
    return (Reached){dest, to};
  case 2:
    put_word_constant(w, INDEX, steps);
    EMIT(w, OP_WINDEX, .dest = dest, .a = from.row, .b = INDEX, .mode = shift);
    return (Reached){dest, from.at + steps * (1 << shift)};
  case 3:
    EMIT(w, OP_WPUT, .type = TYPE_UINT32, .b = from.row, .constant = FRAME_POINTER);
    EMIT(w, OP_WGET, .type = TYPE_SINT32, .dest = dest, .constant = FRAME_POINTER);
    break;
  case 4:
    store_root(w, from.row, TRANSIT);
    load_from(w, dest, w->roots, TRANSIT);
    break;
  default: EMIT(w, OP_WMOV, .dest = dest, .a = from.row);
  }
  return (Reached){dest, from.at};
}

Reached reach(Words *w, const WordObject *object) {
  Reached reached = {any_pointer_row(w), 0};
  if (object->root) {
    load_from(w, reached.row, w->roots, object->root);
  } else if (one_in(&w->g, 3)) {
    load_from(w, reached.row, w->links, 4 * (int)(object - w->objects));
    reached.at = object->linked_at;
  } else {
    EMIT(w, OP_WADDR, .dest = reached.row, .label = object->label);
  }
  while (one_in(&w->g, 2)) {
    if (one_in(&w->g, 3))
      put_word_arithmetic(w);
    reached = hop(w, reached);
  }
  return reached;
}

// A load's destination is left to the caller.
Instruction access_at(Words *w, Reached from, int type, int offset, bool stores) {
  int distance = offset - from.at, shift = between(&w->g, 0, 2);
  if (stores)
    return (Instruction){OP_WSTORE, .type = type, .a = from.row, .b = any_number(w),
                         .constant = distance};
  if (distance % (1 << shift) || one_in(&w->g, 2))
    return (Instruction){OP_WLOAD, .type = type, .a = from.row, .constant = distance};
  put_word_constant(w, INDEX, distance / (1 << shift));
  return (Instruction){OP_WLOADX, .type = type, .a = from.row, .b = INDEX, .mode = shift};
}

static const WordObject *any_object(Words *w) {
  int last = w->object_count - 1;
  return &w->objects[one_in(&w->g, 3) ? last : between(&w->g, 0, last)];
}

static void put_load(Words *w, Instruction load) {
  w->g.latest = load.dest = any_number(w);
  gen_emit(&w->g, load);
  put_word_checksum(w, load.dest);
}

void put_word_access(Words *w) {
  const WordObject *object = any_object(w);
  Reached from = reach(w, object);
  do {
    int type = any_word_type(w), size = size_of_type(type), last = object->size / size - 1;
    if (from.at == 0 && one_in(&w->g, 3)) {
      EMIT(w, OP_WANDI, .dest = INDEX, .a = any_number(w), .constant = last);
      put_load(w,
               (Instruction){OP_WLOADX, .type = type, .a = from.row, .b = INDEX, .mode = size / 2});
      continue;
    }
    bool stores = object != &w->objects[READ_ONLY_OBJECT] && one_in(&w->g, 2);
    Instruction access =
        access_at(w, from, type, size * edgy_value(&w->g, (Range){0, last}), stores);
    if (stores)
      gen_emit(&w->g, access);
    else
      put_load(w, access);
  } while (one_in(&w->g, 2));
}

// A far slot is beyond the offset of a native word, and holds nothing until it is written.
void put_frame_access(Words *w) {
  int type = any_word_type(w), size = size_of_type(type);
  int offset = -size * between(&w->g, 1, FRAME_NUMBER_BYTES / size);
  bool is_far = one_in(&w->g, 6);
  offset -= is_far ? 4 * between(&w->g, 250, 2100) : 0;
  if (is_far || one_in(&w->g, 2))
    EMIT(w, OP_WPUT, .type = type, .b = any_number(w), .constant = offset);
  if (is_far || one_in(&w->g, 2))
    put_load(w, (Instruction){OP_WGET, .type = type ^ one_in(&w->g, 2), .constant = offset});
}

static void point_to(Words *w, int dest, const WordObject *object, int offset) {
  Reached from = reach(w, object);
  EMIT(w, OP_WADDI, .dest = dest, .a = from.row, .constant = offset - from.at);
}

// Whether an address is in the object that SPARE - 1 points to.
static void put_origin_test(Words *w) {
  const WordObject *object = any_object(w);
  point_to(w, SPARE, object, edgy_value(&w->g, (Range){0, object->size}));
  EMIT(w, OP_WAPART, .dest = SPARE, .a = SPARE - 1, .b = SPARE);
  put_word_constant(w, INDEX, 1 << OSE_ADDRESS_BITS);
  put_load(w, (Instruction){OP_WSET, .mode = WORD_LTU, .a = SPARE, .b = INDEX});
}

void put_word_distance(Words *w) {
  Reached first = reach(w, any_object(w));
  EMIT(w, OP_WMOV, .dest = SPARE - 1, .a = first.row);
  if (one_in(&w->g, 3)) {
    put_origin_test(w);
    return;
  }
  Reached second = hop(w, first);
  Instruction in = {OP_WSUB, .a = SPARE - 1, .b = second.row};
  if (one_in(&w->g, 2)) {
    in.op = OP_WSET;
    in.mode = between(&w->g, WORD_EQ, WORD_GEU);
  }
  put_load(w, in);
}

static void put_print(Words *w) {
  point_to(w, SYSTEM_BYTES, &w->objects[READ_ONLY_OBJECT], 0);
  put_word_constant(w, R30, PUT_STRING);
  put_word_constant(w, R30 + 1, between(&w->g, 0, 4));
  put_word_constant(w, R30 + 2, 0);
  EMIT(w, OP_WRUNTIME, .mode = SERVICE_SYSTEM);
  put_word_constant(w, SYSTEM_BYTES, 0);
}

// Of the frame base only a change can be compared.
static void put_unwind(Words *w) {
  int distance = 4 * between(&w->g, 1, 100);
  for (int sign = -1; sign <= 1; sign += 2) {
    put_word_constant(w, R30, sign * distance);
    EMIT(w, OP_WRUNTIME, .mode = SERVICE_UNWIND);
    EMIT(w, OP_WRUNTIME, .mode = SERVICE_DEPTH);
    EMIT(w, sign < 0 ? OP_WMOV : OP_WSUB, .dest = SPARE, .a = R30, .b = sign < 0 ? 0 : SPARE);
  }
  put_word_checksum(w, SPARE);
}

void put_word_service(Words *w) {
  const WordObject *object = any_object(w);
  switch (between(&w->g, 0, 6)) {
  case 0: put_print(w); break;
  case 4:
    point_to(w, R30, object, 0);
    EMIT(w, OP_WRUNTIME, .mode = SERVICE_SIZE);
    put_word_checksum(w, R30);
    break;
  case 1: put_unwind(w); break;
  case 2: EMIT(w, OP_WRUNTIME, .mode = SERVICE_CYCLES + one_in(&w->g, 2)); break;
  case 3:
    EMIT(w, OP_WRUNTIME, .mode = SERVICE_MARK);
    put_word_checksum(w, R30);
    break;
  default:
    point_to(w, R30, object, 4 * between(&w->g, 0, object->size / 4 - 1));
    EMIT(w, OP_WMOV, .dest = R30 + 1, .a = any_number(w));
    bool stores = object != &w->objects[READ_ONLY_OBJECT] && one_in(&w->g, 2);
    EMIT(w, OP_WRUNTIME, .mode = SERVICE_LOAD + stores);
    put_word_checksum(w, R30 + stores);
  }
}

void put_word_object_checksum(Words *w, const WordObject *object) {
  Reached from = reach(w, object);
  for (int at = 0; at + 4 <= MIN(object->size, 40); at += 4)
    put_load(w, access_at(w, from, TYPE_SINT32, at, false));
}

const WordObject *open_object(Words *w, Service service) {
  WordObject *object = &w->objects[w->object_count++];
  *object = (WordObject){.root = w->next_root += 4};
  object->size = between(&w->g, 4, one_in(&w->g, 4) ? 200 : 24);
  put_word_constant(w, R30, object->size);
  if (one_in(&w->g, 3)) {
    int alignment = 1 << between(&w->g, 0, 9);
    put_word_constant(w, R30 + 1, alignment);
    EMIT(w, OP_WRUNTIME,
         .mode = service == SERVICE_LOCAL ? SERVICE_LOCAL_ALIGNED : SERVICE_ALLOCATE_ALIGNED);
    store_root(w, R30, object->root);
    EMIT(w, OP_WANDI, .dest = SPARE, .a = R30, .constant = MAX(alignment, 8) - 1);
    put_word_checksum(w, SPARE);
    return object;
  }
  EMIT(w, OP_WRUNTIME, .mode = service);
  store_root(w, R30, object->root);
  return object;
}

// Only the vm is sure to find room where the object lies; else it is copied, as realloc does.
void resize_newest_object(Words *w) {
  WordObject *object = &w->objects[w->object_count - 1];
  int size = between(&w->g, 4, one_in(&w->g, 4) ? 200 : 40), resized = gen_new_label(&w->g);
  load_from(w, R30, w->roots, object->root);
  EMIT(w, OP_WMOV, .dest = SPARE - 1, .a = R30);
  put_word_constant(w, R30 + 1, size);
  EMIT(w, OP_WRUNTIME, .mode = SERVICE_RESIZE);
  store_root(w, R30, object->root);
  EMIT(w, OP_WBRANCHI, .mode = WORD_NE, .a = R30, .label = resized);
  EMIT(w, OP_WMOV, .dest = R30, .a = R30 + 1);
  EMIT(w, OP_WRUNTIME, .mode = SERVICE_ALLOCATE);
  for (int at = 0; at < object->size && size > object->size; at++) {
    EMIT(w, OP_WLOAD, .type = TYPE_UINT8, .dest = SPARE, .a = SPARE - 1, .constant = at);
    EMIT(w, OP_WSTORE, .type = TYPE_UINT8, .b = SPARE, .a = R30, .constant = at);
  }
  store_root(w, R30, object->root);
  EMIT(w, OP_WMOV, .dest = R30, .a = SPARE - 1);
  EMIT(w, OP_WRUNTIME, .mode = SERVICE_FREE);
  gen_emit_label(&w->g, resized, 0);
  object->size = size;
}

void close_object(Words *w, Service opened_with) {
  const WordObject *object = &w->objects[--w->object_count];
  if (opened_with == SERVICE_ALLOCATE) {
    point_to(w, R30, object, 0);
    EMIT(w, OP_WRUNTIME, .mode = SERVICE_FREE);
    return;
  }
  if (one_in(&w->g, 2)) {
    put_word_constant(w, R30, -1);
  } else {
    EMIT(w, OP_WRUNTIME, .mode = SERVICE_MARK);
    EMIT(w, OP_WADDI, .dest = R30, .a = R30, .constant = -1);
  }
  EMIT(w, OP_WRUNTIME, .mode = SERVICE_RELEASE);
}
