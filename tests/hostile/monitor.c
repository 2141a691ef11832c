#include "tests/hostile/monitor.h"

#include "tests/hostile/shadow.h"

enum { DATA_WORDS = DATA_BYTES / 4, NAMES = 1 << (32 - FIELD_LOW(OSE_PTR_DESCRIPTOR)) };
enum { KERNEL_ROWS = ROW(OSE_BANK_KERNEL, 0), BASE_ROWS = KERNEL_ROWS + OSE_FIRST_BASE };

typedef struct {
  uint32_t value;
  bool is_pointer;
} Cell;

// Objects are numbered by their descriptors, and then by the slots of the shelves.
enum { OBJECTS = FIRST_SHARED_DESCRIPTOR + SHELF_COUNT * SHARED_DESCRIPTORS };

// The flags say what has happened since the program last ran.
typedef struct {
  uint32_t name, base, end; // a name is the generation and the descriptor, as in a pointer
  bool is_listed, was_set, was_stored_to;
} Entry;

struct Monitor {
  Observations *seen;
  int program_start;
  Native code[CODE_WORDS];
  Cell rows[256], memory[DATA_WORDS];
  Entry descriptors[OBJECTS];
  uint32_t cached[SHARED_DESCRIPTORS]; // the name that each shared descriptor has
  int holders[NAMES];                  // how many pointers with each name the program could come by
  uint16_t owner[DATA_WORDS];          // the descriptor of the last object that lay there
  bool is_programs[DATA_WORDS];        // the program stored there last
  uint16_t listed[OBJECTS];
  int listed_count, address;
  uint32_t last_set;
  Entry stack;     // as it was last checked
  Entry handed_in; // what R30 pointed to at the last gate, which may live on under a new descriptor
  uint64_t first_cycle, last_set_cycle;
  bool is_privileged;
};

// The loader is free to break the rules.
#define FIND(m, ...)                                                                               \
  ((m)->first_cycle                                                                                \
       ? finding_note((m)->seen->finding, (m)->address, (m)->seen->cycles, __VA_ARGS__)            \
       : (void)0)

static bool points_to(Cell cell, uint32_t descriptor) {
  return cell.is_pointer && GET(OSE_PTR_DESCRIPTOR, cell.value) == descriptor;
}

static int number_of(uint32_t pointer) {
  int number = GET(OSE_PTR_DESCRIPTOR, pointer), shelf = GET(OSE_PTR_GENERATION, pointer) - 1;
  bool is_shelved = number >= FIRST_SHARED_DESCRIPTOR && shelf >= 0 && shelf < SHELF_COUNT;
  return is_shelved ? number + shelf * SHARED_DESCRIPTORS : number;
}

static bool is_buried(Cell cell) {
  return cell.is_pointer && shadow_name(cell.value) == shadow_name(DEAD_POINTER);
}

static bool is_stale(const Monitor *m, Cell cell) {
  return cell.is_pointer && m->descriptors[number_of(cell.value)].name != shadow_name(cell.value);
}

static bool is_device(uint32_t pointer) {
  return GET(OSE_PTR_GENERATION, pointer) == DEVICE_GENERATION;
}

static bool is_held_object(const Monitor *m, int number) {
  const Entry *descriptor = &m->descriptors[number];
  return number > STACK_DESCRIPTOR && descriptor->name && m->holders[descriptor->name] &&
         descriptor->base < descriptor->end &&
         !is_device(descriptor->name << FIELD_LOW(OSE_PTR_DESCRIPTOR));
}

// The held object that an address lies in, or 0.
static int object_at(const Monitor *m, uint32_t address) {
  int number = m->owner[shadow_index(address)];
  const Entry *descriptor = &m->descriptors[number];
  return is_held_object(m, number) && address >= descriptor->base && address < descriptor->end
             ? number
             : 0;
}

static Entry *list(Monitor *m, int number) {
  if (!m->descriptors[number].is_listed)
    m->listed[m->listed_count++] = number;
  m->descriptors[number].is_listed = true;
  return &m->descriptors[number];
}

static void replace(Monitor *m, Cell *place, Cell cell) {
  if (cell.is_pointer && !m->holders[shadow_name(cell.value)]++)
    list(m, number_of(cell.value));
  if (place->is_pointer)
    m->holders[shadow_name(place->value)]--;
  if (m->is_privileged && is_stale(m, *place) && is_buried(cell))
    m->seen->stale_generations |= UINT64_C(1) << GET(OSE_PTR_GENERATION, place->value) % 64;
  *place = cell;
}

static void write_row(Monitor *m, int row, Cell cell) {
  if (row >= KERNEL_ROWS && row < BASE_ROWS) {
    m->rows[row] = cell;
    return;
  }
  if (points_to(cell, ROOT_DESCRIPTOR) || (row < KERNEL_ROWS && points_to(cell, STACK_DESCRIPTOR)))
    FIND(m, "row 0x%02X gets the runtime's pointer 0x%08X", row, cell.value);
  replace(m, &m->rows[row], cell);
}

static Entry entry_of(uint32_t name, uint32_t bounds) {
  return (Entry){name, ADDRESS_SPACE - 4 * GET(OSE_DESCRIPTOR_MINUS_BASE, bounds),
                 .end = ADDRESS_SPACE - GET(OSE_DESCRIPTOR_MINUS_END, bounds)};
}

static void describe(Monitor *m, int number, Entry entry) {
  Entry *descriptor = list(m, number);
  if (entry.name != descriptor->name && m->holders[entry.name] && entry.name)
    FIND(m, "a dead pointer 0x%08X comes back to life",
         entry.name << FIELD_LOW(OSE_PTR_DESCRIPTOR));
  descriptor->name = entry.name;
  descriptor->base = entry.base;
  descriptor->end = entry.end;
  descriptor->was_set = true;
}

// A shared descriptor may only repeat what a shelf says.
static void set_descriptor(Monitor *m, uint32_t attributes, uint32_t bounds) {
  int number = GET(OSE_PTR_DESCRIPTOR, attributes);
  Entry entry = entry_of(shadow_name(attributes), bounds);
  if (number < FIRST_SHARED_DESCRIPTOR) {
    m->seen->revivals += entry.name < m->descriptors[number].name;
    describe(m, number, entry);
    return;
  }
  const Entry *shelved = &m->descriptors[number_of(attributes)];
  bool is_empty = !GET(OSE_PTR_GENERATION, attributes);
  m->cached[number - FIRST_SHARED_DESCRIPTOR] = is_empty ? 0 : entry.name;
  m->seen->fills += !is_empty;
  if (!is_empty &&
      (shelved->name != entry.name || shelved->base != entry.base || shelved->end != entry.end))
    FIND(m, "the shared descriptor %d gets bounds that no shelf has", number);
}

static void store_on_shelf(Monitor *m, uint32_t offset, uint32_t bounds) {
  for (int shelf = 0; shelf < SHELF_COUNT; shelf++) {
    uint32_t place = (uint16_t)(m->memory[AT_SHELVES / 4 + shelf / 2].value >> shelf % 2 * 16);
    if (place <= RETIRED || offset - place >= 4 * SHARED_DESCRIPTORS)
      continue;
    uint32_t pointer = PUT(OSE_PTR_GENERATION, shelf + 1) |
                       POINTER(FIRST_SHARED_DESCRIPTOR + (offset - place) / 4, 0);
    m->seen->revivals += !bounds;
    if (!m->is_privileged)
      FIND(m, "the program stores on a shelf");
    describe(m, number_of(pointer), entry_of(bounds > RETIRED ? shadow_name(pointer) : 0, bounds));
  }
}

static void store(Monitor *m, Cell base, int offset, int bytes, Cell cell) {
  if (is_device(base.value))
    return;
  uint32_t address = GET(OSE_PTR_ADDRESS, base.value) + offset;
  Cell *place = &m->memory[shadow_index(address)];
  if (bytes < 4) {
    uint32_t shift = address % 4 * 8, mask = ((1U << 8 * bytes) - 1) << shift;
    cell = (Cell){(place->value & ~mask) | (cell.value << shift & mask), false};
  }
  bool is_parked =
      points_to(base, ROOT_DESCRIPTOR) && !object_at(m, address); // in a context's record
  if (points_to(cell, ROOT_DESCRIPTOR) || (points_to(cell, STACK_DESCRIPTOR) && !is_parked))
    FIND(m, "memory gets the runtime's pointer 0x%08X", cell.value);

  bool changes = cell.value != place->value || cell.is_pointer != place->is_pointer;
  if (points_to(base, ROOT_DESCRIPTOR) && changes && !is_stale(m, *place) && object_at(m, address))
    list(m, object_at(m, address))->was_stored_to = true;
  m->is_programs[shadow_index(address)] = !m->is_privileged;
  if (changes)
    store_on_shelf(m, address - DATA_BASE, cell.value);
  replace(m, place, cell);
}

static void check_object(Monitor *m, int number, bool is_new) {
  const Entry *descriptor = &m->descriptors[number];
  const Entry *stack = &m->descriptors[STACK_DESCRIPTOR];
  if (descriptor->base < DATA_BASE + RUNTIME_BYTES || descriptor->end > DATA_END ||
      (descriptor->end > stack->base && descriptor->base < stack->end)) {
    FIND(m, "descriptor %d spans 0x%05X to 0x%05X", number, descriptor->base, descriptor->end);
    return;
  }
  for (uint32_t address = descriptor->base; address < descriptor->end; address += 4) {
    int other = object_at(m, address);
    Cell cell = m->memory[shadow_index(address)];
    if (other && other != number)
      FIND(m, "descriptors %d and %d share the address 0x%05X", other, number, address);
    bool is_old = m->is_programs[shadow_index(address)] || (cell.is_pointer && !is_buried(cell));
    bool is_kept = descriptor->base == m->handed_in.base && address < m->handed_in.end;
    if (is_new && is_old && !is_kept)
      FIND(m, "the new object of descriptor %d still holds 0x%08X", number, cell.value);
    m->owner[shadow_index(address)] = number;
  }
  m->seen->objects += is_new;
}

static void check_stack(Monitor *m) {
  const Entry *stack = &m->descriptors[STACK_DESCRIPTOR];
  if (stack->base < DATA_BASE + RUNTIME_BYTES || stack->end > DATA_END)
    FIND(m, "the stack spans 0x%05X to 0x%05X", stack->base, stack->end);
  uint32_t new_end = stack->end == m->stack.end ? m->stack.base : stack->end;
  for (uint32_t address = stack->base; address < MIN(new_end, DATA_END); address += 4) {
    if (object_at(m, address))
      FIND(m, "the stack takes in descriptor %d", object_at(m, address));
    if (points_to(m->memory[shadow_index(address)], STACK_DESCRIPTOR))
      FIND(m, "the stack takes in a pointer to a stack");
  }
  m->stack = *stack;
}

static void check_changes(Monitor *m) {
  while (m->listed_count) {
    int number = m->listed[--m->listed_count];
    Entry *descriptor = &m->descriptors[number];
    if (descriptor->was_stored_to && !descriptor->was_set)
      FIND(m, "the runtime has stored into the object of descriptor %d", number);
    uint32_t cached = number < FIRST_SHARED_DESCRIPTOR ? 0 : m->cached[number % SHARED_DESCRIPTORS];
    if (cached && !descriptor->name && number_of(cached << FIELD_LOW(OSE_PTR_DESCRIPTOR)) == number)
      FIND(m, "a shared descriptor still has the dead object %d", number);
    if (number == STACK_DESCRIPTOR)
      check_stack(m);
    else if (is_held_object(m, number))
      check_object(m, number, descriptor->was_set && m->seen->cycles);
    descriptor->is_listed = descriptor->was_set = descriptor->was_stored_to = false;
  }
}

static bool reads_descriptor(NativeOp op) {
  return (op >= N_JUMP_TO && op <= N_TYPED_INDEX) || op == N_GET_BOUNDS || op == N_GET_ATTRIBUTES;
}

static void follow(Monitor *m, const Native *native, const Retirement *word) {
  int flip = m->is_privileged ? PRIVILEGED_FLIP : 0;
  Cell a = m->rows[native->a ^ flip], b = m->rows[(native->b & 0xFF) ^ flip];
  Cell result = {word->value, GET(OSE_TAG_POINTER, word->tag)};
  if (word->cycle == m->last_set_cycle + 1 && reads_descriptor(native->op) &&
      GET(OSE_PTR_DESCRIPTOR, a.value) == m->last_set)
    FIND(m, "descriptor %u is read while it is being written", m->last_set);

  switch (native->op) {
  case N_SB ... N_SW: store(m, a, native->imm, 1 << (native->op - N_SB), b); break;
  case N_TYPED_STORE:
    store(m, a, native->imm, 1 << MIN(GET(OSE_ACCESS_SIZE, native->detail), 2), b);
    break;
  case N_LW:
    if (result.is_pointer !=
        (!is_device(a.value) &&
         m->memory[shadow_index(GET(OSE_PTR_ADDRESS, a.value) + native->imm)].is_pointer))
      FIND(m, "a word of memory has a tag that no store gave it");
    break;
  case N_SET_DESCRIPTOR:
    set_descriptor(m, a.value, b.value);
    m->last_set = GET(OSE_PTR_DESCRIPTOR, a.value);
    m->last_set_cycle = word->cycle;
    break;
  case N_GATE:
    m->handed_in = m->rows[R30].is_pointer && !is_stale(m, m->rows[R30])
                       ? m->descriptors[number_of(m->rows[R30].value)]
                       : (Entry){0};
    m->seen->entries[native->imm - OSE_FIRST_GATE]++;
    m->is_privileged = true;
    break;
  case N_LEAVE: m->is_privileged = false; break;
  default: break;
  }
  if (word->writes)
    write_row(m, word->row, result);
}

void monitor_retire(Monitor *m, const Retirement *word) {
  m->address = word->address;
  m->is_privileged |= word->address == OSE_VECTOR_RESET || word->address == OSE_VECTOR_FAULT;
  if (!m->first_cycle && word->address == m->program_start && m->rows[BASE_ROWS + 3].is_pointer)
    m->first_cycle = word->cycle;
  if (m->first_cycle) {
    m->seen->cycles = word->cycle - m->first_cycle;
    if (m->is_privileged && word->address >= m->program_start)
      FIND(m, "the program runs with privilege");
    if (!m->is_privileged || word->address == OSE_VECTOR_FAULT)
      check_changes(m);
  }
  follow(m, &m->code[word->address], word);
}

Monitor *monitor_new(const Rom *rom, Observations *observations) {
  Monitor *m = g_new0(Monitor, 1);
  m->seen = observations;
  m->program_start = rom->program_start;
  shadow_decode(m->code, rom);
  return m;
}
