#include "back/translate/data.h"

#include "back/translate/emit/emit.h"
#include "back/translate/types.h"
#include "program/device.h"
#include "program/word.h"
#include "target/runtime/protocol.h"
#include <string.h>

// What C can count on for its stack when the heap is full, beyond its largest frame.
enum { SPARE_STACK = 1024 };

enum { INPUT_BYTES = 4096 };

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

// Returns the offset of new room.
static size_t reserve(Translator *t, size_t bytes) {
  size_t start = t->data_bytes;
  t->data_bytes += (bytes + 3) / 4 * 4;
  return start;
}

// Returns a pointer to a new object.
static uint32_t new_object(Translator *t, uint32_t attributes, size_t bytes) {
  size_t start = reserve(t, bytes);
  set_descriptor(t, t->descriptors, attributes, start, start + bytes);
  return POINTER(t->descriptors++, DATA_BASE + start);
}

static size_t offset_of(uint32_t pointer) {
  return GET(OSE_PTR_ADDRESS, pointer - DATA_BASE);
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

static uint32_t place_array(Translator *t, const Instruction *data) {
  int code = code_of_type(data->type), size = 1 << scale_of_code(code);
  size_t start = t->data_bytes;
  for (size_t i = 0; i < data->items->len; i++)
    put(t, start + i * size, g_array_index(data->items, int32_t, i), size);
  return new_object(t, code, (size_t)data->items->len * size);
}

static uint32_t place_object(Translator *t, const Instruction *object) {
  t->data_bytes += -t->data_bytes % (1U << object->opt);
  bool is_read_only = object->mode == OBJECT_READ_ONLY;
  return new_object(t, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, is_read_only),
                    object->constant);
}

static uint32_t place_device(Translator *t, int at) {
  const Device *device = device_at(t->program, at);
  uint32_t name = PUT(OSE_PTR_GENERATION, DEVICE_GENERATION) | POINTER(t->descriptors++, 0),
           type = program_at(t->program, at)->op == OP_DATA ? CODE_OF_SINT32 : OSE_TYPE_RAW;
  uint32_t start = is_storage(device) ? STORAGE_BASE + 4 * (device->address - DEVICE_STORAGE)
                   : device->address < DEVICE_BUILT_IN
                       ? WISHBONE_BASE + 4 * device->address
                       : BUILT_IN_BASE + 4 * (device->address - DEVICE_BUILT_IN);
  uint32_t end = start + device_bytes(t->program, at);
  Descriptor entry = {name | type | PUT(OSE_DESCRIPTOR_READ_ONLY, device->read_only),
                      is_storage(device) ? BOUNDS(end, start) : BOUNDS(start, end)};
  g_array_append_val(t->rom->descriptors, entry);
  return name | start;
}

static int instruction_named(const Translator *t, int label) {
  return MAX(t->program->data_at[label], t->program->object_at[label]);
}

static Placed placed_at(const Translator *t, guint index) {
  return g_array_index(t->placed, Placed, index);
}

int data_address(const Translator *t, int label) {
  int index = t->placed_as[instruction_named(t, label)] - 1;
  return index < 0 ? 0 : (int)GET(OSE_PTR_ADDRESS, placed_at(t, index).pointer);
}

// Places what a label names, if that is still to do.
static Placed place(Translator *t, int label) {
  int at = instruction_named(t, label);
  if (!t->placed_as[at]) {
    const Instruction *in = program_at(t->program, at);
    uint32_t pointer = device_at(t->program, at) ? place_device(t, at)
                       : in->op == OP_DATA       ? place_array(t, in)
                                                 : place_object(t, in);
    bool is_own = in->op == OP_WOBJECT && in->mode == OBJECT_OWN && !device_at(t->program, at);
    Placed placed = {at, pointer, is_own, is_own ? t->own_slots++ : t->slots++};
    t->placed_as[at] = (int)g_array_append_val(t->placed, placed)->len;
  }
  return placed_at(t, t->placed_as[at] - 1);
}

static void put_link(Translator *t, uint32_t offset, const Instruction *link) {
  if (t->program->object_at[link->label] < 0) {
    put_pointer(t, offset, address_of_mark(t, link->label));
    return;
  }
  uint32_t start = place(t, link->label).pointer, pointer = start + link->constant;
  if ((start ^ pointer) >> FIELD_LOW(OSE_PTR_DESCRIPTOR))
    put(t, offset, pointer, 4);
  else
    put_pointer(t, offset, pointer);
}

static void fill_object(Translator *t, Placed object) {
  size_t start = offset_of(object.pointer);
  for (int at = object.at + 1; is_initialiser_at(t->program, at); at++) {
    const Instruction *in = program_at(t->program, at);
    if (in->op == OP_WLINK)
      put_link(t, start + in->mode, in);
    else
      put(t, start + in->mode, in->constant, 4);
  }
}

void gen_data_pointer(Translator *t, int dest, int label) {
  int loaded = dest < ROW(OSE_BANK_P, 0) ? dest : T0;
  Placed object = place(t, label);
  Native load = {N_LW, loaded, object.is_own ? OWN_TABLE : TABLE, .imm = 4 * object.slot};
  if (!native_fits(load)) {
    gen_constant(t, loaded, load.imm, 32);
    load = (Native){N_LW_AT, .dest = loaded, .a = load.a, .b = loaded};
  }
  gen(t, load);
  gen_move(t, dest, loaded);
}

enum { TABLE_ATTRIBUTES = OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, 1) };

static void place_table(Translator *t) {
  size_t bytes = 4 * (size_t)t->slots, start = reserve(t, bytes);
  set_descriptor(t, TABLE_DESCRIPTOR, TABLE_ATTRIBUTES, start, start + bytes);
  for (guint i = 0; i < t->placed->len; i++)
    if (!placed_at(t, i).is_own)
      put_pointer(t, start + 4 * (size_t)placed_at(t, i).slot, placed_at(t, i).pointer);
  put_pointer(t, AT_TABLE, POINTER(TABLE_DESCRIPTOR, DATA_BASE + start));
}

static size_t float_bytes(const Translator *t) {
  return (size_t)FLOAT_BYTES * __builtin_popcountll(t->facts.floats_named);
}

// The F registers, and then the wide integers.
static uint32_t place_registers(Translator *t) {
  const GArray *wide = t->wide.words;
  size_t start = t->data_bytes + float_bytes(t);
  for (size_t i = 0; wide && i < wide->len; i++)
    put(t, start + 4 * i, g_array_index(wide, int32_t, i), 4);
  return new_object(t, OSE_TYPE_RAW, float_bytes(t) + (wide ? 4 * wide->len : 0));
}

// Gives a context its own objects, and puts the pointer to their table at `at`. Two pointers to
// its registers in memory stand before that. Returns where those registers start.
static size_t place_own_table(Translator *t, size_t at, bool is_first_context) {
  bool has_registers = t->facts.floats_named || t->wide.words;
  if (!has_registers && !t->own_slots)
    return 0;
  size_t before = has_registers ? 8 : 0;
  uint32_t table = new_object(t, TABLE_ATTRIBUTES, before + 4 * (size_t)t->own_slots) + before;
  put_pointer(t, at, table);
  for (guint i = 0; i < t->placed->len; i++) {
    Placed object = placed_at(t, i);
    if (object.is_own && !is_first_context) {
      object.pointer = place_object(t, program_at(t->program, object.at));
      fill_object(t, object);
    }
    if (object.is_own)
      put_pointer(t, offset_of(table) + 4 * (size_t)object.slot, object.pointer);
  }
  if (!has_registers)
    return 0;
  uint32_t registers = place_registers(t);
  put_pointer(t, offset_of(table) - 8, registers + float_bytes(t));
  put_pointer(t, offset_of(table) - 4, registers);
  return offset_of(registers);
}

// The descriptors for their locals must be the last.
static void place_handlers(Translator *t) {
  put(t, AT_HANDLERS_REGISTERS, place_own_table(t, AT_HANDLERS_TABLE, false), 4);
  size_t bytes = (size_t)(t->largest_frame + SPARE_STACK + 7) / 8 * 8;
  uint32_t stack = new_object(t, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_STACK, 1), bytes);
  put_pointer(t, AT_HANDLERS_STACK, stack + bytes - 8); // that word says STACK_EMPTY
  if (!t->facts.has_locals)
    return;
  t->data_bytes += -t->data_bytes % BLOCK_ALIGNMENT;
  put(t, AT_HANDLERS_LOCALS, reserve(t, HANDLERS_LOCAL_BYTES), 4);
  t->descriptors += HANDLERS_DESCRIPTORS;
}

// With no host the ring holds a page of text, unless that would take over half of the memory that
// is left.
static void place_input(Translator *t) {
  size_t left = DATA_BYTES - LOADER_BYTES - MIN(t->data_bytes, DATA_BYTES - LOADER_BYTES);
  size_t size = t->rom->relays_input                      ? MOST_REPLY_WORDS * sizeof(uint32_t)
                : t->stands_alone && t->facts.reads_input ? MIN(INPUT_BYTES, left / 8 * 4)
                                                          : 0;
  size_t start = size ? t->data_bytes : AT_SMALL_INPUT;
  put(t, AT_INPUT_START, start, 4);
  put(t, AT_INPUT_END, size ? start + size : AT_FREE_LISTS, 4);
  put(t, AT_INPUT_OLDEST, start, 4);
  put(t, AT_INPUT_FREE, start, 4);
  t->data_bytes += size;
}

void finish_data(Translator *t) {
  for (guint i = 0; i < t->placed->len; i++) // a link may place another
    fill_object(t, placed_at(t, i));
  put(t, AT_RESERVE, t->facts.has_words ? t->largest_frame + SPARE_STACK : 0, 4);
  put(t, AT_HEAP_RESERVE, t->facts.has_words ? t->largest_frame + SPARE_STACK + KEPT_BYTES : 0, 4);
  place_table(t);
  size_t registers = place_own_table(t, AT_OWN_TABLE, true);
  put(t, AT_REGISTERS, registers, 4);
  put(t, AT_REGISTERS_END, registers + float_bytes(t) + t->wide.layout.end, 4);
  t->rom->floats = t->facts.floats_named;
  if (t->facts.has_handlers)
    place_handlers(t);
  place_input(t);
  put(t, AT_SUPPORT, t->rom->support_start, 4);
  put(t, AT_PROGRAM, t->rom->program_start, 4);
  put(t, AT_COPIES_START, t->rom->copies_start, 2);
  put(t, AT_COPIES_LENGTH, t->rom->copies_length, 2);
  put(t, AT_NEEDS_TAGS, !t->program->is_fast || t->program->has_wide, 4);
  size_t heap = t->data_bytes + (4 - t->data_bytes) % BLOCK_ALIGNMENT; // an object after a header
  put(t, AT_HEAP, heap, 4);
  // If the data takes every descriptor this is one past the last, which POINTER() would wrap to 0.
  uint32_t first_of_heap = t->descriptors << FIELD_LOW(OSE_PTR_DESCRIPTOR);
  put(t, AT_FIRST_DESCRIPTOR, first_of_heap, 4);
  put(t, AT_FRESH_DESCRIPTOR, first_of_heap, 4);
  set_descriptor(t, STACK_DESCRIPTOR, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_STACK, 1), heap,
                 DATA_BYTES);
  g_byte_array_set_size(t->rom->data, MIN(t->data_bytes, DATA_BYTES));
}
