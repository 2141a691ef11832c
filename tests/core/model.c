#include "tests/core/model.h"

typedef struct {
  const Model *model;
  uint32_t word;
  Effect effect;
} Trial;

#define FIELD(name) ((int)GET(OSE_##name, t->word))

static int32_t extended(uint32_t value, int bits) {
  return (int32_t)(value << (32 - bits)) >> (32 - bits);
}

static bool fits(int64_t value, int bits) {
  return value == extended((uint32_t)value, bits);
}

static Content integer(int64_t value) {
  return (Content){(uint32_t)value, 32, false};
}

// The first check that fails decides the trap.
static void require(Trial *t, bool holds, int trap) {
  if (!holds && !t->effect.trap)
    t->effect.trap = trap;
}

static void require_width(Trial *t, Content source, int width) {
  require(t, !t->model->has_tags || source.width >= width, OSE_TRAP_BAD_BITS);
}

static void require_privilege(Trial *t, bool is_needed) {
  require(t, !is_needed || t->model->privileged, OSE_TRAP_ILLEGAL_WORD);
}

static bool is_closed(int bank, int number) {
  return bank == OSE_BANK_KERNEL && number < OSE_FIRST_BASE;
}

static int row_of(const Trial *t, int bank, int number) {
  return (t->model->privileged ? 3 - bank : bank) * 64 + number;
}

static Content read_a(Trial *t, int bank) {
  t->effect.a_row = row_of(t, bank, FIELD(A));
  return t->effect.a = t->model->files[t->model->handling][t->effect.a_row];
}

static Content read_b(Trial *t) {
  t->effect.b_row = row_of(t, OSE_BANK_R, FIELD(B));
  return t->effect.b = t->model->files[t->model->handling][t->effect.b_row];
}

static void give(Trial *t, Deed deed, int bank, int number, Content result) {
  t->effect.deed = deed;
  t->effect.row = row_of(t, bank, number);
  t->effect.result = result;
  t->effect.result.width = t->model->has_tags ? result.width : 32;
}

static void give_integer(Trial *t, Deed deed, int delay, Content result) {
  give(t, deed, OSE_BANK_R, FIELD(HAS_IMM) ? FIELD(B) : FIELD(DEST), result);
  t->effect.delay = delay;
}

static bool compare(int condition, uint32_t a, uint32_t b) {
  switch (condition) {
  case OSE_COND_EQ: return a == b;
  case OSE_COND_NE: return a != b;
  case OSE_COND_LT: return (int32_t)a < (int32_t)b;
  case OSE_COND_GE: return (int32_t)a >= (int32_t)b;
  case OSE_COND_LTU: return a < b;
  case OSE_COND_GEU: return a >= b;
  default: return false;
  }
}

static void try_branch(Trial *t) {
  Content a = read_a(t, OSE_BANK_R);
  Content b = FIELD(B_IS_IMM) ? integer(extended(FIELD(B), 6)) : read_b(t);
  bool is_parity = FIELD(COND) == OSE_COND_ODD;
  require_width(t, a, is_parity ? 1 : 32);
  require_width(t, b, is_parity ? 1 : 32);
  bool is_taken = is_parity ? (a.value ^ b.value) & 1 : compare(FIELD(COND), a.value, b.value);
  t->effect.deed = DOES_BRANCH;
  t->effect.next = is_taken ? FIELD(IMM) % CODE_WORDS : t->effect.next;
  t->effect.redirects = is_taken != FIELD(FOLLOW);
}

static void try_direct(Trial *t) {
  int target = FIELD(IMM);
  bool is_gate = FIELD(DIRECT_GATE), jumps = is_gate || FIELD(FOLLOW);
  bool is_open = target >= OSE_FIRST_GATE && target < OSE_FIRST_GATE + OSE_GATES && !FIELD(FOLLOW);
  if (!FIELD(B_IS_IMM))
    read_b(t);
  require(t, FIELD(B_IS_IMM) && (!is_gate || is_open), OSE_TRAP_ILLEGAL_WORD);
  require_privilege(t, is_closed(FIELD(DIRECT_BANK), FIELD(B)));
  if (FIELD(DIRECT_WRITES))
    give(t, DOES_POINT, FIELD(DIRECT_BANK), FIELD(B),
         (Content){jumps ? t->effect.next : target, 32, true});
  t->effect.next = jumps ? target % CODE_WORDS : t->effect.next;
  t->effect.next += is_gate && t->model->handling ? OSE_FIRST_HANDLER_GATE - OSE_FIRST_GATE : 0;
  t->effect.privileged |= is_gate;
  t->effect.redirects = is_gate;
}

static void try_arithmetic(Trial *t) {
  int operation = FIELD(ALU);
  bool has_constant = FIELD(HAS_IMM), probes = !has_constant && FIELD(PROBE);
  Content a = read_a(t, OSE_BANK_R),
          b = has_constant ? integer(extended(FIELD(IMM), 14)) : read_b(t);
  int width = has_constant || !FIELD(WIDTH) ? 32 : FIELD(WIDTH);
  if (has_constant || FIELD(CHECK_TAGS)) {
    require_width(t, a, width);
    require_width(t, b, width);
  }
  int64_t x = (int32_t)a.value, y = (int32_t)b.value;
  int64_t exact = operation == OSE_ALU_AND                    ? x & y
                  : operation == OSE_ALU_OR                   ? x | y
                  : operation == OSE_ALU_XOR                  ? x ^ y
                  : operation == OSE_ALU_MUL                  ? x * y
                  : operation == OSE_ALU_SUB && !has_constant ? x - y
                                                              : x + y;
  if (t->model->has_tags && (has_constant ? operation != OSE_ALU_SUB : FIELD(CHECK_RANGE)))
    require(t, fits(exact, operation == OSE_ALU_MUL ? 32 : width),
            probes && operation == OSE_ALU_SUB ? OSE_TRAP_BAD_BITS : OSE_TRAP_BITS_RANGE_OVER);
  Deed deed = operation == OSE_ALU_MUL  ? DOES_PRODUCT
              : operation < OSE_ALU_MUL ? DOES_SUM
                                        : DOES_LOGIC;
  give_integer(t, deed, deed == DOES_PRODUCT ? OSE_LATENCY_MULTIPLY : OSE_LATENCY_ADD,
               (Content){exact, probes ? 32 : width, false});
  t->effect.b = b;
}

static uint32_t rotation(const Trial *t, uint32_t a, int count) {
  uint32_t rotated = (a * UINT64_C(0x100000001)) >> (FIELD(SHIFT_LEFT) ? 32 - count : count);
  uint32_t kept = UINT32_MAX >> (FIELD(HAS_IMM) ? FIELD(SHIFT_DROPPED) : 0);
  bool is_negative = FIELD(SHIFT_SIGNED) && a >> (FIELD(SHIFT_OF_BYTE) ? 7 : 15) & 1;
  return is_negative ? rotated | ~kept : rotated & kept;
}

static void try_shift(Trial *t) {
  Content a = read_a(t, OSE_BANK_R), b = FIELD(HAS_IMM) ? integer(FIELD(IMM)) : read_b(t);
  require_width(t, a, 32);
  require_width(t, b, 32);
  int count = b.value % 32;
  int64_t value = FIELD(SHIFT_SIGNED) ? (int64_t)(int32_t)a.value : a.value;
  give_integer(t, DOES_SHIFT, OSE_LATENCY_SHIFT,
               integer(FIELD(SHIFT_ROTATES) ? rotation(t, a.value, count)
                       : FIELD(SHIFT_LEFT)  ? a.value << count
                                            : value >> count));
  t->effect.is_unspecified = !FIELD(SHIFT_ROTATES) && FIELD(SHIFT_LEFT) && value < 0;
}

static void try_constant(Trial *t) {
  Content low = {extended(FIELD(IMM), 14), FIELD(A), false};
  Content upper = integer((uint32_t)(FIELD(UPPER_BITS) << 14 | FIELD(IMM)) << 14);
  give_integer(t, DOES_CONSTANT, OSE_LATENCY_ADD, FIELD(UPPER) == 3 ? upper : low);
}

static DescriptorState descriptor_of(Trial *t, Content pointer) {
  DescriptorState descriptor = t->model->descriptors[GET(OSE_PTR_DESCRIPTOR, pointer.value)];
  t->effect.is_unspecified |= !descriptor.is_known || t->model->just_set_descriptor;
  return descriptor;
}

static void try_read(Trial *t) {
  const Model *m = t->model;
  give_integer(t, DOES_READ, OSE_LATENCY_READ,
               integer((FIELD(READ_HIGH) ? m->high : 0) | (FIELD(READ_QUOTIENT) ? m->quotient : 0) |
                       (FIELD(READ_REMAINDER) ? m->remainder : 0)));
  t->effect.is_unspecified =
      (FIELD(READ_HIGH) && !m->knows_high) ||
      ((FIELD(READ_QUOTIENT) || FIELD(READ_REMAINDER)) && !m->knows_division);
  t->effect.waits_for_unit = true;
}

static void try_get_fault(Trial *t) {
  const Model *m = t->model;
  bool of_fault = t->effect.reads_fault = !FIELD(GET_HIGH) && !FIELD(GET_POINTER);
  give_integer(t, DOES_GET, OSE_LATENCY_READ,
               integer((of_fault ? m->fault : 0) | (FIELD(GET_HIGH) ? m->high : 0) |
                       (FIELD(GET_POINTER) ? m->pointer : 0)));
  t->effect.is_unspecified = (of_fault && !m->knows_fault) ||
                             (FIELD(GET_HIGH) && (!m->knows_high || m->just_multiplied)) ||
                             (FIELD(GET_POINTER) && !m->knows_pointer);
}

static void try_privileged(Trial *t, Content a) {
  const Model *m = t->model;
  DescriptorState descriptor =
      FIELD(MISC) == OSE_MISC_GET_DESCRIPTOR ? descriptor_of(t, a) : (DescriptorState){0};
  switch (FIELD(MISC)) {
  case OSE_MISC_GET_DESCRIPTOR:
    give_integer(t, DOES_GET, OSE_LATENCY_READ,
                 integer((FIELD(GET_BOUNDS) ? descriptor.bounds : 0) |
                         (FIELD(GET_ATTRIBUTES) ? descriptor.attributes : 0)));
    break;
  case OSE_MISC_GET_FAULT: try_get_fault(t); break;
  case OSE_MISC_IN:
    give_integer(t, DOES_READ, OSE_LATENCY_READ, integer(m->ports[FIELD(ARGUMENT)]));
    t->effect.waits_for_unit = true;
    break;
  case OSE_MISC_OUT:
    t->effect.deed = DOES_OUT;
    t->effect.address = FIELD(ARGUMENT);
    break;
  case OSE_MISC_SET_DESCRIPTOR: t->effect.deed = DOES_SET_DESCRIPTOR; break;
  case OSE_MISC_SET_CODE:
    t->effect.deed = DOES_SET_CODE;
    t->effect.next = OSE_VECTOR_WRITTEN;
    break;
  default:
    if (FIELD(MISC) % 2 == 0)
      give_integer(t, DOES_GET, OSE_LATENCY_READ, integer(0));
  }
}

static void try_function(Trial *t) {
  Content a = read_a(t, OSE_BANK_R), b = read_b(t);
  require_privilege(t, FIELD(MISC) >= OSE_MISC_GET_DESCRIPTOR);
  switch (FIELD(MISC)) {
  case OSE_MISC_SET:
    require_width(t, a, 32);
    require_width(t, b, 32);
    give_integer(t, DOES_SET, FIELD(SET_MASK) ? OSE_LATENCY_MASK : OSE_LATENCY_SET,
                 integer(compare(FIELD(SET_COND), a.value, b.value) * (FIELD(SET_MASK) ? -1 : 1)));
    break;
  case OSE_MISC_DIVIDE: t->effect.deed = DOES_DIVIDE; break;
  case OSE_MISC_GET_TAG:
    give_integer(t, DOES_GET_TAG, OSE_LATENCY_READ, integer(a.is_pointer * 64 + a.width));
    break;
  case OSE_MISC_READ: try_read(t); break;
  case OSE_MISC_SET_TAG:
    give_integer(t, DOES_SET_TAG, OSE_LATENCY_SET_TAG,
                 (Content){a.value, b.value % 64, t->model->privileged && b.value & 64});
    break;
  default: try_privileged(t, a);
  }
}

static bool is_alive(DescriptorState descriptor, Content pointer) {
  return GET(OSE_PTR_GENERATION, descriptor.attributes) == GET(OSE_PTR_GENERATION, pointer.value);
}

static int range_trap(DescriptorState descriptor) {
  return GET(OSE_DESCRIPTOR_STACK, descriptor.attributes) ? OSE_TRAP_STACK_ALLOC_ERROR
                                                          : OSE_TRAP_PTR_RANGE_OVER;
}

static void try_move(Trial *t) {
  Content a = read_a(t, FIELD(BANK));
  read_b(t);
  require_privilege(t, FIELD(BANK) == OSE_BANK_KERNEL || FIELD(MOVE_BANK) == OSE_BANK_KERNEL);
  if (!FIELD(MOVE_JUMPS)) {
    give(t, DOES_MOVE, FIELD(MOVE_BANK), FIELD(DEST), a);
    return;
  }
  require_privilege(t, FIELD(MOVE_SWITCHES));
  DescriptorState descriptor = a.is_pointer ? descriptor_of(t, a) : (DescriptorState){0};
  require(t,
          a.is_pointer && is_alive(descriptor, a) &&
              GET(OSE_DESCRIPTOR_TYPE, descriptor.attributes) == OSE_TYPE_CODE,
          OSE_TRAP_TYP_MISMATCH);
  t->effect.deed = DOES_JUMP;
  t->effect.pointer = a.value;
  t->effect.switches = FIELD(MOVE_SWITCHES);
  t->effect.next = a.value % CODE_WORDS;
  t->effect.privileged &= !FIELD(MOVE_LEAVES);
  t->effect.redirects = true;
}

// A pointer word that is no move, with its operands read.
typedef struct {
  Content base;
  DescriptorState descriptor;
  bool is_typed, is_strict, is_signed, has_type, is_reachable;
  int size, dest;
  int64_t address;
} Reach;

static Reach find_address(Trial *t, int access, bool advances) {
  bool has_register = FIELD(FORM) == OSE_FORM_REGISTER;
  Reach r = {read_a(t, FIELD(BANK)), .dest = has_register ? FIELD(DEST) : FIELD(B)};
  r.descriptor = r.base.is_pointer ? descriptor_of(t, r.base) : (DescriptorState){0};
  r.is_typed = FIELD(BANK) == OSE_BANK_P || FIELD(BANK) == OSE_BANK_EXTRA;
  r.is_strict = r.is_typed && !GET(OSE_ACCESS_QUIET, access);
  r.is_signed = GET(OSE_ACCESS_SIGNED, access);
  r.has_type = (int)GET(OSE_DESCRIPTOR_TYPE, r.descriptor.attributes) ==
               (r.is_typed ? GET(OSE_ACCESS_TYPE, access) : OSE_TYPE_RAW);
  static const int sizes[] = {1, 2, 4, 4};
  r.size = sizes[GET(OSE_ACCESS_SIZE, access)];
  int64_t offset = extended(t->word, r.is_typed ? 8 : advances ? 14 : 11);
  r.is_reachable = true;
  if (has_register) {
    require_width(t, read_b(t), 32);
    offset = (int32_t)t->effect.b.value;
    t->effect.is_indexed = FIELD(USE) != OSE_USE_ADVANCE;
  }
  if (t->effect.is_indexed) {
    r.is_reachable = fits(offset, OSE_ADDRESS_BITS);
    offset = extended(offset, OSE_ADDRESS_BITS) *
             (int64_t)(r.is_typed ? r.size : sizes[GET(OSE_ACCESS_SCALE, access)]);
  }
  r.address = r.base.value % ADDRESS_SPACE + offset;
  r.is_reachable &= r.address >= 0 && r.address < ADDRESS_SPACE;
  return r;
}

static void try_advance(Trial *t, Reach r) {
  bool may_move = r.base.is_pointer && (r.has_type || !is_alive(r.descriptor, r.base));
  bool is_far = r.base.is_pointer && GET(OSE_PTR_GENERATION, r.base.value) == LAST_GENERATION;
  bool is_checked = r.is_typed || (is_far && !r.is_reachable);
  require(t, !is_checked || may_move, OSE_TRAP_TYP_MISMATCH);
  require(t, !is_checked || r.is_reachable, range_trap(r.descriptor));
  uint32_t above = r.base.value - r.base.value % ADDRESS_SPACE;
  uint32_t value =
      above + (uint32_t)r.address % (t->effect.is_indexed ? ADDRESS_SPACE : UINT64_MAX);
  give(t, t->effect.is_indexed ? DOES_INDEX : DOES_ADVANCE, FIELD(BANK), r.dest,
       (Content){value, 32, may_move && r.is_reachable});
  t->effect.delay = t->effect.is_indexed ? OSE_LATENCY_INDEX : OSE_LATENCY_ADD;
}

static void check_access(Trial *t, Reach r, bool stores) {
  int64_t slot = r.address - r.address % r.size;
  t->effect.pointer =
      (r.base.value & -ADDRESS_SPACE) | ((uint32_t)r.address % ADDRESS_SPACE) | (r.size - 1);
  require(t, r.base.is_pointer, OSE_TRAP_TYP_MISMATCH);
  require(t, is_alive(r.descriptor, r.base), OSE_TRAP_DEAD_PTR);
  require(t, r.has_type, OSE_TRAP_TYP_MISMATCH);
  require(t,
          r.is_reachable && slot >= descriptor_base(r.descriptor) &&
              slot + r.size <= descriptor_end(r.descriptor),
          range_trap(r.descriptor));
  require(t,
          slot == r.address && !(stores && GET(OSE_DESCRIPTOR_READ_ONLY, r.descriptor.attributes)),
          OSE_TRAP_BAD_ACCESS);
}

static bool is_device(Content pointer) {
  return GET(OSE_PTR_GENERATION, pointer.value) == LAST_GENERATION;
}

// Returns the word that a load gets.
static uint32_t use_bus(Trial *t, Reach r, bool stores) {
  enum { BUILT_IN_CYCLES = 1, WISHBONE_CYCLES = 4 };
  if (t->effect.trap)
    return 0;
  const TestDevices *devices = &t->model->devices;
  Effect *e = &t->effect;
  bool is_built_in = !GET(OSE_PTR_QUARTER, r.address);
  int word = (int)r.address % (ADDRESS_SPACE / 4) / 4, lane = (int)r.address % 4;
  e->bus = (BusAccess){is_built_in ? ROUTE_BUILT_IN : ROUTE_WISHBONE, stores, word,
                       ((1 << r.size) - 1) << lane, e->b.value << 8 * lane};
  e->is_unspecified |= stores && is_built_in != !GET(OSE_PTR_QUARTER, r.base.value);
  if (is_built_in) {
    require(t, !(devices->absent >> word % BUILT_IN_WORDS & 1), OSE_TRAP_BUS_ERROR);
    e->bus_cycles = stores ? 0 : BUILT_IN_CYCLES;
    return devices->built_in[word % BUILT_IN_WORDS];
  }
  SlaveAnswer answer = test_devices_answer(devices);
  require(t, answer.waits < BUS_TIMEOUT, OSE_TRAP_BUS_TIMEOUT);
  require(t, !answer.fails, OSE_TRAP_BUS_ERROR);
  e->bus_cycles = WISHBONE_CYCLES + answer.waits - (answer.waits == BUS_TIMEOUT);
  return answer.value;
}

static void try_load(Trial *t, Reach r) {
  check_access(t, r, false);
  int at = (uint32_t)r.address / 4 % DATA_WORDS, bits = 8 * r.size;
  uint32_t word = is_device(r.base) ? use_bus(t, r, false) : t->model->data[at];
  int32_t value = extended(word >> (uint32_t)r.address % 4 * 8, bits);
  bool is_marked =
      !is_device(r.base) && (r.size == 4 ? t->model->marks[at] : value >> (bits - 2) == -2);
  require(t, !r.is_strict || !is_marked, OSE_TRAP_BAD_BITS);
  uint32_t kept = r.is_signed ? UINT32_MAX : UINT32_MAX >> (32 - bits);
  give(t, DOES_LOAD, OSE_BANK_R, r.dest, (Content){value & kept, 32, r.size == 4 && is_marked});
  t->effect.delay = r.is_signed && r.size < 4 ? OSE_LATENCY_SIGNED_LOAD : OSE_LATENCY_LOAD;
}

static void try_store(Trial *t, Reach r) {
  require_width(t, read_b(t), r.is_strict ? 32 : 0);
  check_access(t, r, true);
  t->effect.deed = DOES_STORE;
  t->effect.address = r.address;
  t->effect.size = r.size;
  const Model *m = t->model;
  bool is_guarded = m->handling && !m->privileged && GET(OSE_CONTROL_SWEEPING, m->control);
  if (is_device(r.base))
    use_bus(t, r, true);
  else
    require(t, !is_guarded || !t->effect.b.is_pointer, OSE_STORED);
}

static void try_pointer(Trial *t) {
  bool has_register = FIELD(FORM) == OSE_FORM_REGISTER, stores = FIELD(FORM) == OSE_FORM_STORE;
  bool loads = has_register ? FIELD(USE) == OSE_USE_LOAD : FIELD(FORM) == OSE_FORM_LOAD;
  bool advances = !loads && !stores, is_raw = FIELD(BANK) % 3 == 0;
  int access = has_register ? FIELD(ACCESS) : FIELD(DEST);
  require_privilege(t, is_closed(FIELD(BANK), FIELD(A)));
  require_privilege(t, advances && is_closed(FIELD(BANK), has_register ? FIELD(DEST) : FIELD(B)));
  require(t, !advances || is_raw || GET(OSE_ACCESS_TYPE, access) != OSE_TYPE_CODE,
          OSE_TRAP_ILLEGAL_WORD);
  (advances ? try_advance : loads ? try_load : try_store)(t, find_address(t, access, advances));
}

// An `out` counts as a division here, though a handler may not run one anyway.
static bool is_held(const Model *m, Deed deed) {
  bool divides = deed == DOES_DIVIDE || deed == DOES_OUT;
  return !m->privileged &&
         (m->handling ? divides && !GET(OSE_CONTROL_DIVIDER, m->control) : model_recalls(m));
}

static void hold(Effect *effect) {
  effect->trap = OSE_HELD;
  effect->bus = (BusAccess){0};
  effect->bus_cycles = 0;
}

bool model_is_open(const Model *model) {
  return GET(OSE_CONTROL_INTERRUPTS, model->control) && !model->handling && !model->fault_unread;
}

void model_interrupt(Effect *effect, int source) {
  hold(effect);
  effect->is_interrupted = true;
  effect->source = source;
}

Effect model_try(const Model *model, uint32_t word) {
  Trial trial = {model,
                 word,
                 {.deed = DOES_NOTHING,
                  .next = (model->pc + 1) % CODE_WORDS,
                  .privileged = model->privileged,
                  .row = NO_ROW,
                  .a_row = NO_ROW,
                  .b_row = NO_ROW}};
  Trial *t = &trial;
  if (FIELD(BRANCH))
    (FIELD(COND) == OSE_COND_DIRECT ? try_direct : try_branch)(t);
  else if (FIELD(POINTER))
    (FIELD(FORM) == OSE_FORM_REGISTER && FIELD(USE) == OSE_USE_MOVE ? try_move : try_pointer)(t);
  else if (FIELD(ALU) == OSE_ALU_MISC)
    (FIELD(HAS_IMM) ? try_constant : try_function)(t);
  else
    (FIELD(ALU) == OSE_ALU_SHIFT ? try_shift : try_arithmetic)(t);
  if (is_held(model, t->effect.deed))
    hold(&t->effect);
  return t->effect;
}

static void commit_store(Model *model, const Effect *e) {
  int at = e->address / 4 % DATA_WORDS, shift = e->address % 4 * 8;
  uint32_t changed = UINT32_MAX >> (32 - 8 * e->size) << shift;
  model->data[at] = (model->data[at] & ~changed) | (e->b.value << shift & changed);
  model->marks[at] = e->size == 4 && e->b.is_pointer;
}

static void commit_fault(Model *model, const Effect *e) {
  model->fault = PUT(OSE_FAULT_TRAP, e->trap) | model->pc |
                 PUT(OSE_FAULT_PRIVILEGED, model->privileged) |
                 PUT(OSE_FAULT_JUMPED,
                     e->deed == DOES_JUMP && e->a.is_pointer && e->trap == OSE_TRAP_TYP_MISMATCH);
  bool has_pointer = e->deed == DOES_LOAD || e->deed == DOES_STORE || e->deed == DOES_JUMP;
  model->pointer = e->pointer;
  model->knows_pointer = has_pointer && !e->bus_cycles && !model->fault_unread;
  model->knows_fault = model->fault_unread = model->privileged = true;
  model->handling |= e->is_interrupted;
  model->knows_high &= e->deed != DOES_PRODUCT;
  model->just_set_descriptor = model->just_multiplied = false;
  model->pc = e->is_interrupted ? OSE_FIRST_HANDLER + 4 * e->source : OSE_VECTOR_FAULT;
}

void model_commit(Model *model, const Effect *e) {
  if (writes_memory(e))
    commit_store(model, e);
  if (e->bus.route)
    test_devices_access(&model->devices, e->bus);
  if (e->trap) {
    commit_fault(model, e);
    return;
  }
  uint32_t a = e->a.value, b = e->b.value;
  switch (e->deed) {
  case DOES_OUT:
    model->ports[e->address] = a;
    if (e->address == OSE_PORT_CONTROL)
      model->control = (model->control | a % 16) & ~(a / 16 % 16);
    break;
  case DOES_SET_CODE: model->code[a % CODE_WORDS] = b; break;
  case DOES_SET_DESCRIPTOR:
    model->descriptors[GET(OSE_PTR_DESCRIPTOR, a)] =
        (DescriptorState){true, a & (PUT(OSE_PTR_GENERATION, -1) | 127), b};
    break;
  case DOES_PRODUCT:
    model->high = (uint64_t)a * b >> 32;
    model->knows_high = true;
    break;
  case DOES_DIVIDE:
    model->quotient = b ? a / b : UINT32_MAX;
    model->remainder = b ? a % b : a;
    model->knows_division = true;
    break;
  default: break;
  }
  if (e->row != NO_ROW)
    model->files[model->handling][e->row] = e->result;
  if (e->reads_fault) {
    model->fault_unread = model->knows_pointer = false;
    model->knows_fault = !model->may_be_interrupted;
  }
  model->handling ^= e->switches;
  model->just_multiplied = e->deed == DOES_PRODUCT;
  model->just_set_descriptor = e->deed == DOES_SET_DESCRIPTOR;
  model->privileged = e->privileged;
  model->pc = e->next;
}
