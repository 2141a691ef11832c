#include "back/translate/data.h"

#include "back/translate/emit/emit.h"
#include "back/translate/flash.h"
#include "back/translate/memory.h"
#include "back/translate/pages/pages.h"
#include "back/translate/types.h"
#include "program/calls.h"
#include "program/compartment.h"
#include "program/device.h"
#include "program/word.h"
#include "target/runtime/context_layout.h"
#include "target/runtime/protocol.h"

enum { INPUT_BYTES = 4096, SQUEEZED_DESCRIPTORS = LEFT_BY_LOCALS + 2 };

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
                 t->plan.stands_alone ? TEXT_ROOM_BYTES : 0);
  if (t->plan.stands_alone)
    put_pointer(t, AT_TEXT_ROOM, POINTER(TEXT_ROOM_DESCRIPTOR, DATA_BASE + AT_FRAME));
}

void start_data(Translator *t) {
  t->rom->data = g_byte_array_new_take(g_malloc0(DATA_BYTES), DATA_BYTES);
  t->data_bytes = t->facts.has_contexts
                      ? AT_COMPARTMENTS + (t->program->compartment_count << COMPARTMENT_SHIFT)
                      : RUNTIME_BYTES;
  for (int type = 0; type < AT_FILE_BYTES - AT_TYPE_CODES; type++) {
    put(t, AT_TYPE_CODES + type, code_of_type(type), 1);
    if (type_is_integer(type))
      put(t, AT_FILE_BYTES + code_of_type(type),
          type_bits(type) > 16 ? 4 : (type_bits(type) + 7) / 8, 1);
  }
  put(t, AT_FILE_BYTES + OSE_TYPE_RAW, 1, 1);
  if (t->plan.stands_alone)
    place_phrases(t);
  place_text_room(t);
  t->own_bytes = t->data_bytes;
}

Shape shape_of(const Instruction *in) {
  if (in->op == OP_WENTRY)
    return (Shape){CODE_OF_ENTRY | PUT(OSE_DESCRIPTOR_READ_ONLY, 1), ENTRY_BYTES, 1};
  if (in->op == OP_WOBJECT)
    return (Shape){OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_READ_ONLY, in->mode == OBJECT_READ_ONLY),
                   in->constant, 1U << in->opt};
  int code = code_of_type(in->type);
  return (Shape){code, (size_t)in->items->len << scale_of_code(code), 1};
}

static uint32_t place_object(Translator *t, int at) {
  Shape shape = shape_of(program_at(t->program, at));
  t->data_bytes += -t->data_bytes % shape.alignment;
  bool is_shared = t->plan.homes && t->plan.homes[at] == HOME_SHARED;
  return (is_shared ? new_shared_object : new_object)(t, shape.attributes, shape.bytes);
}

uint32_t place_device(Translator *t, const Device *device, uint32_t type, int bytes) {
  uint32_t name = PUT(OSE_PTR_GENERATION, DEVICE_GENERATION) | POINTER(t->descriptors++, 0);
  uint32_t start = is_storage(device) ? STORAGE_BASE + 4 * (device->address - DEVICE_STORAGE)
                   : device->address < DEVICE_BUILT_IN
                       ? WISHBONE_BASE + 4 * device->address
                       : BUILT_IN_BASE + 4 * (device->address - DEVICE_BUILT_IN);
  uint32_t end = start + bytes;
  Descriptor entry = {name | type | PUT(OSE_DESCRIPTOR_READ_ONLY, device->read_only),
                      is_storage(device) ? BOUNDS(end, start) : BOUNDS(start, end)};
  g_array_append_val(t->rom->descriptors, entry);
  return name | start;
}

static int instruction_named(const Translator *t, int label) {
  return MAX(t->program->data_at[label], t->program->object_at[label]);
}

// The pointer to what a label names, if that is in the flash; else 0.
static uint32_t constant_named(const Translator *t, int label) {
  return t->constant_at ? t->constant_at[instruction_named(t, label)] : 0;
}

int data_address(const Translator *t, int label) {
  if (constant_named(t, label))
    return (int)constant_named(t, label);
  int index = t->placed_as[instruction_named(t, label)] - 1;
  return index < 0 ? 0 : (int)GET(OSE_PTR_ADDRESS, placed_at(t, index).pointer);
}

int data_slot(const Translator *t, int label) {
  int index = t->placed_as[instruction_named(t, label)] - 1;
  return index < 0 ? -1 : placed_at(t, index).slot;
}

static bool links_to_data(const Program *program, int at) {
  const Instruction *in = program_at(program, at);
  return in->op == OP_WLINK && program->object_at[in->label] >= 0 &&
         !names_entry(program, in->label);
}

static bool is_constant_object(const Program *program, int at, bool may_link) {
  const Instruction *in = program_at(program, at);
  bool is_constant = in->op == OP_WENTRY || (in->op == OP_WOBJECT && in->mode == OBJECT_READ_ONLY);
  while (is_constant && is_initialiser_at(program, ++at))
    if (links_to_data(program, at))
      is_constant =
          may_link &&
          is_constant_object(program, program->object_at[program_at(program, at)->label], false);
  return is_constant;
}

bool is_restartable(const Translator *t, int compartment) {
  return t->facts.services >> SERVICE_RESTART & 1 && compartment != MAIN_COMPARTMENT &&
         compartment != t->facts.handlers_compartment;
}

// Gives 0 for what a recipe will make.
static uint32_t place_new(Translator *t, Placed object) {
  const Program *program = t->program;
  const Device *device = device_at(program, object.at);
  if (constant_named(t, object.label))
    return constant_named(t, object.label);
  if (device)
    return place_device(
        t, device, program_at(program, object.at)->op == OP_DATA ? CODE_OF_SINT32 : OSE_TYPE_RAW,
        device_bytes(program, object.at));
  bool is_built = object.is_own ? object.holder != MAIN_COMPARTMENT
                                : is_restartable(t, object.holder) &&
                                      !is_constant_object(program, object.at, true);
  return is_built ? 0 : place_object(t, object.at);
}

// Places what a label names, if that is still to do. Only an entry has several holders.
static Placed place(Translator *t, int label, int holder) {
  int at = instruction_named(t, label), first = t->placed_as[at] - 1;
  for (int i = first; i >= 0 && i < (int)t->placed->len; i++)
    if (placed_at(t, i).at == at && placed_at(t, i).holder == holder)
      return placed_at(t, i);
  const Instruction *in = program_at(t->program, at);
  Placed placed = {at, label, holder, .is_own = in->op == OP_WOBJECT && in->mode == OBJECT_OWN};
  placed.slot = t->compartments[holder].slots[placed.is_own]++;
  placed.pointer = first < 0 ? place_new(t, placed) : placed_at(t, first).pointer;
  g_array_append_val(t->placed, placed);
  t->placed_as[at] = first < 0 ? (int)t->placed->len : first + 1;
  return placed;
}

// Gives whether the link's value is a pointer. What a recipe will make is not known yet.
static bool resolve_link(Translator *t, const Instruction *link, int holder, Placed *target,
                         uint32_t *value) {
  if (t->program->object_at[link->label] < 0) {
    *value = target->pointer = pointer_to_mark(t, link->label);
    return true;
  }
  uint32_t constant = constant_named(t, link->label); // which needs no slot
  *target = constant ? (Placed){.pointer = constant} : place(t, link->label, holder);
  *value = target->pointer + link->constant;
  const Constant *reached = rom_constant(t->rom, *value);
  return constant ? reached && reached->start == constant
                  : target->pointer && !((target->pointer ^ *value) >> OSE_ADDRESS_BITS);
}

static void put_link(Translator *t, uint32_t offset, const Instruction *link, Placed object,
                     GArray *links) {
  Placed target;
  uint32_t value;
  if (resolve_link(t, link, object.holder, &target, &value))
    put_pointer(t, offset, value);
  else if (target.pointer || target.is_own)
    put(t, offset, value, 4);
  else
    g_array_append_vals(links, &(Link){object.slot, link->mode, target.slot, link->constant}, 1);
}

static void fill_constant(Translator *t, int at) {
  size_t place = rom_constant(t->rom, t->constant_at[at])->place;
  int holder = compartment_of(t->program, at);
  while (is_initialiser_at(t->program, ++at)) {
    const Instruction *in = program_at(t->program, at);
    uint32_t value = in->constant;
    bool is_pointer = in->op == OP_WLINK && resolve_link(t, in, holder, &(Placed){0}, &value);
    flash_put_word(t, place + in->mode, value, is_pointer);
  }
}

void fill_object(Translator *t, Placed object, size_t start, GArray *links) {
  const Instruction *in = program_at(t->program, object.at);
  if (in->op == OP_WENTRY) {
    put_pointer(t, start + ENTRY_STUB, pointer_to_mark(t, object.label));
    put_pointer(t, start + ENTRY_FUNCTION, pointer_to_mark(t, in->label));
    put(t, start + ENTRY_COMPARTMENT, compartment_of(t->program, object.at), 4);
  }
  int size = in->op == OP_DATA ? 1 << scale_of_code(code_of_type(in->type)) : 0;
  for (size_t i = 0; size && i < in->items->len; i++)
    put(t, start + i * size, g_array_index(in->items, int32_t, i), size);
  for (int at = object.at + 1; is_initialiser_at(t->program, at); at++) {
    in = program_at(t->program, at);
    if (in->op == OP_WLINK)
      put_link(t, start + in->mode, in, object, links);
    else
      put(t, start + in->mode, in->constant, 4);
  }
}

// A link may place another object, which then has its turn.
static void fill_objects(Translator *t) {
  for (int at = 0; t->constant_at && at < program_length(t->program); at++)
    if (t->constant_at[at])
      fill_constant(t, at);
  for (int i = 0; i < (int)t->placed->len; i++) {
    Placed object = placed_at(t, i);
    for (int at = object.at + 1; is_initialiser_at(t->program, at); at++) {
      const Instruction *in = program_at(t->program, at);
      if (in->op == OP_WLINK && t->program->object_at[in->label] >= 0 &&
          !constant_named(t, in->label))
        place(t, in->label, object.holder);
    }
    if (object.pointer && t->placed_as[object.at] == i + 1 && !device_at(t->program, object.at) &&
        !constant_named(t, object.label))
      fill_object(t, object, offset_of(object.pointer), NULL);
  }
}

void gen_data_pointer(Translator *t, int dest, int label) {
  int loaded = dest < ROW(OSE_BANK_P, 0) ? dest : T0;
  Placed object = place(t, label, compartment_of(t->program, t->at));
  Native load = {N_LW, loaded, object.is_own ? OWN_TABLE : TABLE, .imm = 4 * object.slot};
  if (!native_fits(load)) {
    gen_constant(t, loaded, load.imm, 32);
    load = (Native){N_LW_AT, .dest = loaded, .a = load.a, .b = loaded};
  }
  gen(t, load);
  gen_move(t, dest, loaded);
}

void fill_table(Translator *t, int compartment, size_t start) {
  for (guint i = 0; i < t->placed->len; i++) {
    Placed object = placed_at(t, i);
    if (object.holder == compartment && !object.is_own && object.pointer)
      put_pointer(t, start + 4 * (size_t)object.slot, object.pointer);
  }
}

static uint32_t place_table(Translator *t, int compartment) {
  size_t bytes = 4 * (size_t)t->compartments[compartment].slots[false], start = reserve(t, bytes);
  int descriptor = compartment == MAIN_COMPARTMENT ? TABLE_DESCRIPTOR : t->descriptors++;
  set_descriptor(t, descriptor, TABLE_ATTRIBUTES, start, start + bytes);
  fill_table(t, compartment, start);
  return POINTER(descriptor, DATA_BASE + start);
}

size_t float_bytes(const Translator *t) {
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
  int holder = is_first_context ? MAIN_COMPARTMENT : t->facts.handlers_compartment;
  size_t slots = t->compartments[holder].slots[true];
  if (!has_registers && !slots)
    return 0;
  size_t before = has_registers ? 8 : 0;
  uint32_t table = new_object(t, TABLE_ATTRIBUTES, before + 4 * slots) + before;
  put_pointer(t, at, table);
  t->compartments[holder].own_table = is_first_context ? table : t->compartments[holder].own_table;
  for (guint i = 0; i < t->placed->len; i++) {
    Placed object = placed_at(t, i);
    if (!object.is_own || object.holder != holder)
      continue;
    if (!is_first_context) {
      object.pointer = place_object(t, object.at);
      fill_object(t, object, offset_of(object.pointer), NULL);
    }
    put_pointer(t, offset_of(table) + 4 * (size_t)object.slot, object.pointer);
  }
  if (!has_registers)
    return 0;
  uint32_t registers = place_registers(t);
  put_pointer(t, offset_of(table) - 8, registers + float_bytes(t));
  put_pointer(t, offset_of(table) - 4, registers);
  return offset_of(registers);
}

static int handlers_descriptors(const Translator *t) {
  return t->facts.has_handlers && t->facts.has_locals ? HANDLERS_DESCRIPTORS : 0;
}

// The descriptors for their locals must be the last.
static void place_handlers(Translator *t) {
  put_pointer(t, AT_HANDLERS_GLOBALS, t->compartments[t->facts.handlers_compartment].table);
  put(t, AT_HANDLERS_REGISTERS, place_own_table(t, AT_HANDLERS_TABLE, false), 4);
  size_t bytes = (size_t)(t->largest_frame + SPARE_STACK + 7) / 8 * 8;
  uint32_t stack = new_object(t, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_STACK, 1), bytes);
  put_pointer(t, AT_HANDLERS_STACK, stack + bytes - 8); // that word says STACK_EMPTY
  if (!t->facts.has_locals)
    return;
  t->data_bytes += -t->data_bytes % BLOCK_ALIGNMENT;
  put(t, AT_HANDLERS_LOCALS, reserve(t, HANDLERS_LOCAL_BYTES), 4);
  t->descriptors += handlers_descriptors(t);
}

// With no host the ring holds a page of text, unless that would take over half of the memory that
// is left.
static void place_input(Translator *t) {
  size_t left = DATA_BYTES - LOADER_BYTES - MIN(t->data_bytes, DATA_BYTES - LOADER_BYTES);
  size_t size = t->rom->relays_input                           ? MOST_REPLY_WORDS * sizeof(uint32_t)
                : t->plan.stands_alone && t->facts.reads_input ? MIN(INPUT_BYTES, left / 8 * 4)
                                                               : 0;
  size_t start = size ? t->data_bytes : AT_SMALL_INPUT;
  put(t, AT_INPUT_START, start, 4);
  put(t, AT_INPUT_END, size ? start + size : AT_FREE_LISTS, 4);
  put(t, AT_INPUT_OLDEST, start, 4);
  put(t, AT_INPUT_FREE, start, 4);
  int handlers = handlers_compartment(t->program);
  put(t, AT_INPUT_DENIED,
      handlers != MAIN_COMPARTMENT &&
          !compartment_is_granted(t->program, handlers, GRANT_CALL, CALL_INKEY),
      4);
  t->data_bytes += size;
}

void place_data(Translator *t) {
  fill_objects(t);
  for (int i = 0; i < t->program->compartment_count; i++)
    t->compartments[i].table = is_restartable(t, i) ? 0 : place_table(t, i);
  put_pointer(t, AT_TABLE, t->compartments[MAIN_COMPARTMENT].table);
  size_t registers = place_own_table(t, AT_OWN_TABLE, true);
  put(t, AT_REGISTERS, registers, 4);
  put(t, AT_REGISTERS_END, registers + float_bytes(t) + t->wide.layout.end, 4);
  t->rom->floats = t->facts.floats_named;
}

// What is in use below the stack pointer, and so must outlast a sweep. A push writes there before
// it has moved the pointer, and a miss or another thread may come between.
static int reserve_of(const Translator *t) {
  int reserve = t->facts.has_words ? t->largest_frame + SPARE_STACK : 0;
  for (guint i = 0; (t->plan.is_paged || t->facts.has_words) && i < t->rom->pushes->len; i++)
    reserve = MAX(reserve, g_array_index(t->rom->pushes, Push, i).bytes);
  return reserve;
}

void finish_data(Translator *t) {
  put(t, AT_RESERVE, reserve_of(t), 4);
  put(t, AT_HEAP_RESERVE, reserve_of(t) + (t->facts.has_words ? KEPT_BYTES : 0), 4);
  if (t->plan.squeezed_to)
    t->descriptors = MAX(t->descriptors,
                         FIRST_SHARED_DESCRIPTOR - SQUEEZED_DESCRIPTORS - handlers_descriptors(t));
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
  put(t, AT_SHELF_BYTES, shelf_bytes(t), 4);
  uint32_t first_of_heap = POINTER(t->descriptors, 0);
  put(t, AT_FIRST_DESCRIPTOR, first_of_heap, 4);
  put(t, AT_FRESH_DESCRIPTOR, first_of_heap, 4);
  set_descriptor(t, STACK_DESCRIPTOR, OSE_TYPE_RAW | PUT(OSE_DESCRIPTOR_STACK, 1), heap,
                 DATA_BYTES);
  g_byte_array_set_size(t->rom->data, MIN(t->data_bytes, DATA_BYTES));
}
