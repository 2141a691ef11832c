#include "back/translate/data.h"

#include "back/translate/emit/emit.h"
#include "back/translate/types.h"
#include "program/device.h"
#include "program/word.h"
#include <string.h>

// What C can count on for its stack when the heap is full, beyond its largest frame.
enum { SPARE_STACK = 1024 };

// Past the end of memory nothing is kept, but the size goes on counting for the message.
static void put(Translator *t, size_t offset, uint32_t value, int bytes) {
  value = GUINT32_TO_LE(value);
  if (offset + bytes <= DATA_BYTES)
    memcpy(t->rom->data->data + offset, &value, bytes);
}

static void put_pointer(Translator *t, uint32_t offset, uint32_t pointer) {
  put(t, offset, pointer, 4);
  g_array_append_val(t->rom->pointers, offset);
}

static void set_descriptor(Translator *t, int descriptor, uint32_t attributes, size_t start,
                           size_t end) {
  Descriptor entry = {POINTER(descriptor, attributes), BOUNDS(DATA_BASE + start, DATA_BASE + end)};
  g_array_append_val(t->rom->descriptors, entry);
}

// Returns the offset of a new object.
static size_t reserve(Translator *t, int descriptor, uint32_t attributes, size_t bytes) {
  size_t start = t->data_bytes;
  set_descriptor(t, descriptor, attributes, start, start + bytes);
  t->data_bytes += (bytes + 3) / 4 * 4;
  return start;
}

#define PHRASE_OF_TRAP(name) [OSE_TRAP_##name] = #name,

// What a program with no host prints at its end. alone.s finds a phrase by counting zeros.
static void place_phrases(Translator *t) {
  static const char *const phrases[] = {[PHRASE_EXIT] = "[exit ",
                                        [PHRASE_TRAP] = "[trap ",
                                        [PHRASE_AT] = " at 0x",
                                        [PHRASE_END] = "]\n",
                                        [PHRASE_NO_TAGS] =
                                            "this core has no tags and needs --mode fast",
                                        TRAPS(PHRASE_OF_TRAP)};
  char *data = (char *)t->rom->data->data, *at = data + t->data_bytes;
  put(t, AT_PHRASES, t->data_bytes, 4);
  for (size_t i = 0; i < G_N_ELEMENTS(phrases); i++)
    at = g_stpcpy(at, phrases[i] ? phrases[i] : "") + 1;
  t->data_bytes = (at - data + 3) / 4 * 4;
}

// With a host the room is empty.
static void place_text_room(Translator *t) {
  set_descriptor(t, TEXT_ROOM_DESCRIPTOR, OSE_TYPE_RAW, AT_FRAME,
                 t->stands_alone ? TEXT_ROOM_BYTES : 0);
  if (t->stands_alone)
    put_pointer(t, AT_TEXT_ROOM, POINTER(TEXT_ROOM_DESCRIPTOR, DATA_BASE + AT_FRAME));
}

void start_data(Translator *t) {
  t->rom->data = g_byte_array_new_take(g_malloc0(DATA_BYTES), DATA_BYTES);
  t->data_bytes = RUNTIME_BYTES;
  for (int type = 0; type < AT_FILE_BYTES - AT_TYPE_CODES; type++) {
    put(t, AT_TYPE_CODES + type, code_of_type(type), 1);
    if (type_is_integer(type))
      put(t, AT_FILE_BYTES + code_of_type(type),
          type_bits(type) > 16 ? 4 : (type_bits(type) + 7) / 8, 1);
  }
  put(t, AT_FILE_BYTES + OSE_TYPE_RAW, 1, 1);
  if (t->stands_alone)
    place_phrases(t);
  place_text_room(t);
  t->own_bytes = t->data_bytes;
}

static int next_data_descriptor(const Translator *t) {
  return FIRST_DATA_DESCRIPTOR + (int)t->table->len;
}

static uint32_t place_array(Translator *t, const Instruction *data) {
  int descriptor = next_data_descriptor(t), code = code_of_type(data->type);
  int size = 1 << scale_of_code(code);
  size_t start = reserve(t, descriptor, code, (size_t)data->items->len * size);
  for (size_t i = 0; i < data->items->len; i++)
    put(t, start + i * size, g_array_index(data->items, int32_t, i), size);
  return POINTER(descriptor, DATA_BASE + start);
}

static uint32_t place_object(Translator *t, const Instruction *object) {
  int descriptor = next_data_descriptor(t);
  uint32_t attributes =
      OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, object->mode == OBJECT_READ_ONLY);
  t->data_bytes += -t->data_bytes % (1U << object->opt);
  return POINTER(descriptor, DATA_BASE + reserve(t, descriptor, attributes, object->constant));
}

static uint32_t place_device(Translator *t, int at) {
  const Device *device = device_at(t->program, at);
  uint32_t name = PUT(OSE_PTR_GENERATION, DEVICE_GENERATION) | POINTER(next_data_descriptor(t), 0),
           type = program_at(t->program, at)->op == OP_DATA ? CODE_OF_SINT32 : OSE_TYPE_RAW;
  uint32_t start = device->address < DEVICE_BUILT_IN
                       ? WISHBONE_BASE + 4 * device->address
                       : BUILT_IN_BASE + 4 * (device->address - DEVICE_BUILT_IN);
  Descriptor entry = {name | type | PUT(OSE_DESCRIPTOR_READ_ONLY, device->read_only),
                      BOUNDS(start, start + device_bytes(t->program, at))};
  g_array_append_val(t->rom->descriptors, entry);
  return name | start;
}

static int instruction_named(const Translator *t, int label) {
  return MAX(t->program->data_at[label], t->program->object_at[label]);
}

static uint32_t pointer_in(const Translator *t, int slot) {
  return g_array_index(t->table, uint32_t, slot);
}

int data_address(const Translator *t, int label) {
  int slot = t->table_slot[instruction_named(t, label)] - 1;
  return slot < 0 ? 0 : (int)GET(OSE_PTR_ADDRESS, pointer_in(t, slot));
}

// Places what a label names, if that is still to do, and returns its index in the table.
static int slot_of(Translator *t, int label) {
  int at = instruction_named(t, label);
  if (!t->table_slot[at]) {
    const Instruction *in = program_at(t->program, at);
    uint32_t pointer = device_at(t->program, at) ? place_device(t, at)
                       : in->op == OP_DATA       ? place_array(t, in)
                                                 : place_object(t, in);
    t->table_slot[at] = (int)g_array_append_val(t->table, pointer)->len;
    g_array_append_val(t->placed, at);
  }
  return t->table_slot[at] - 1;
}

static void put_link(Translator *t, uint32_t offset, const Instruction *link) {
  if (t->program->object_at[link->label] < 0) {
    put_pointer(t, offset, address_of_mark(t, link->label));
    return;
  }
  uint32_t start = pointer_in(t, slot_of(t, link->label)), pointer = start + link->constant;
  if ((start ^ pointer) >> FIELD_LOW(OSE_PTR_DESCRIPTOR))
    put(t, offset, pointer, 4);
  else
    put_pointer(t, offset, pointer);
}

// A link may place another object, which is then filled in its turn.
static void fill_objects(Translator *t) {
  for (int slot = 0; slot < (int)t->placed->len; slot++) {
    uint32_t start = GET(OSE_PTR_ADDRESS, pointer_in(t, slot)) - DATA_BASE;
    for (int at = g_array_index(t->placed, int, slot) + 1; is_initialiser_at(t->program, at);
         at++) {
      const Instruction *in = program_at(t->program, at);
      if (in->op == OP_WLINK)
        put_link(t, start + in->mode, in);
      else
        put(t, (size_t)start + in->mode, in->constant, 4);
    }
  }
}

void gen_data_pointer(Translator *t, int dest, int label) {
  int loaded = dest < ROW(OSE_BANK_P, 0) ? dest : T0;
  Native load = {N_LW, loaded, TABLE, .imm = 4 * slot_of(t, label)};
  if (!native_fits(load)) {
    gen_constant(t, loaded, load.imm, 32);
    load = (Native){N_LW_AT, .dest = loaded, .a = TABLE, .b = loaded};
  }
  gen(t, load);
  gen_move(t, dest, loaded);
}

// The F registers, and then the wide integers. Returns where the latter start.
static size_t place_registers(Translator *t, size_t float_bytes) {
  const GArray *wide = t->wide.words;
  size_t start =
      reserve(t, REGISTERS_DESCRIPTOR, OSE_TYPE_RAW, float_bytes + (wide ? 4 * wide->len : 0));
  start += float_bytes;
  for (size_t i = 0; wide && i < wide->len; i++)
    put(t, start + 4 * i, g_array_index(wide, int32_t, i), 4);
  put(t, AT_REGISTERS, start - float_bytes, 4);
  put(t, AT_REGISTERS_END, start + t->wide.layout.end, 4);
  return start;
}

static size_t reserve_table(Translator *t) {
  size_t float_bytes = (size_t)FLOAT_BYTES * __builtin_popcountll(t->facts.floats_named);
  size_t before = float_bytes || t->wide.words ? 8 : 0;
  size_t wide = before ? place_registers(t, float_bytes) : 0;
  t->rom->floats = t->facts.floats_named;
  size_t start = reserve(t, TABLE_DESCRIPTOR, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, 1),
                         before + (size_t)t->table->len * 4);
  if (before) {
    put_pointer(t, start, POINTER(REGISTERS_DESCRIPTOR, DATA_BASE + wide));
    put_pointer(t, start + 4, POINTER(REGISTERS_DESCRIPTOR, DATA_BASE + wide - float_bytes));
  }
  return start + before;
}

void finish_data(Translator *t) {
  fill_objects(t);
  put(t, AT_RESERVE, t->facts.has_words ? t->largest_frame + SPARE_STACK : 0, 4);
  put(t, AT_HEAP_RESERVE, t->facts.has_words ? t->largest_frame + SPARE_STACK + KEPT_BYTES : 0, 4);
  size_t table = reserve_table(t);
  for (int slot = 0; slot < (int)t->table->len; slot++)
    put_pointer(t, table + 4 * (size_t)slot, pointer_in(t, slot));
  put_pointer(t, AT_TABLE, POINTER(TABLE_DESCRIPTOR, DATA_BASE + table));
  put(t, AT_SUPPORT, t->rom->support_start, 4);
  put(t, AT_PROGRAM, t->rom->program_start, 4);
  put(t, AT_COPIES_START, t->rom->copies_start, 2);
  put(t, AT_COPIES_LENGTH, t->rom->copies_length, 2);
  put(t, AT_NEEDS_TAGS, !t->program->is_fast || t->program->has_wide, 4);
  size_t heap = t->data_bytes + (4 - t->data_bytes) % BLOCK_ALIGNMENT; // an object after a header
  put(t, AT_HEAP, heap, 4);
  // If the data takes every descriptor this is one past the last, which POINTER() would wrap to 0.
  uint32_t first_of_heap = next_data_descriptor(t) << FIELD_LOW(OSE_PTR_DESCRIPTOR);
  put(t, AT_FIRST_DESCRIPTOR, first_of_heap, 4);
  put(t, AT_FRESH_DESCRIPTOR, first_of_heap, 4);
  set_descriptor(t, STACK_DESCRIPTOR, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_STACK, 1), heap,
                 DATA_BYTES);
  g_byte_array_set_size(t->rom->data, MIN(t->data_bytes, DATA_BYTES));
}
