// Lays out a program of arbitrary native words. After a fault its handler goes on four words later,
// one time in four with privilege. The words that a fault or a jump passes over are chosen to do
// harm if the pipeline lets them. An interrupt leaves no trace that the program can see, so the
// program runs as it was invented, wherever they come.
#include "tests/core/inventor.h"

#include "target/runtime/layout.h"
#include <stdlib.h>
#include <string.h>

enum { HANDLER = 8, INTERRUPTED = 24, FIRST_RETURN = 32, RETURNS = 100, FIRST_FREE = 512 };
enum { SHADOW = 3, SCENES = 900, DEEPEST = 3 };

// The handlers' registers, as privileged words name them. The program may not read the last
// two, which an interrupt changes.
enum { RESUME = 0x10, MODE, TAG, RETURN, FAULT, PLACE };

#define W(...) native_encode((Native){.op = __VA_ARGS__})

static void set_word(Inventor *v, int address, uint32_t word) {
  v->code[address] = v->now.code[address] = word;
  v->is_used[address] = true;
}

static bool has_room(const Inventor *v, int address, int words) {
  return address >= FIRST_FREE && address + words < CODE_WORDS &&
         !memchr(v->is_used + address, true, words);
}

int free_address(Inventor *v) {
  for (int words = 64;; words -= words > SHADOW + 2) {
    int address = pick(v, CODE_WORDS);
    if (has_room(v, address, words))
      return address;
  }
}

static void run_to_free_code(Inventor *v) {
  while (v->is_used[v->now.pc]) {
    Effect effect = model_try(&v->now, v->now.code[v->now.pc]);
    memmove(v->recent + 1, v->recent, sizeof v->recent - sizeof *v->recent);
    v->recent[0] = effect.row == NO_ROW ? v->recent[RECENT - 1] : effect.row;
    model_commit(&v->now, &effect);
  }
}

static void make_room(Inventor *v) {
  if (has_room(v, v->now.pc, SHADOW + 2))
    return;
  set_word(v, v->now.pc, W(N_JUMP, .imm = free_address(v)));
  run_to_free_code(v);
}

static bool is_among(int row, int first, int last) {
  return row >= ROW(OSE_BANK_KERNEL, first) && row <= ROW(OSE_BANK_KERNEL, last);
}

static bool is_acceptable(const Inventor *v, const Effect *e) {
  int target = e->a.value % CODE_WORDS, file = v->now.handling;
  if (e->is_unspecified || is_among(e->a_row, FAULT, PLACE) || is_among(e->b_row, FAULT, PLACE))
    return false;
  if (e->trap)
    return true;
  if (e->deed == DOES_SET_CODE)
    return has_room(v, target, 1) && target != v->now.pc &&
           (int)v->now.files[file][ROW(OSE_BANK_KERNEL, RETURN)].value <
               FIRST_RETURN + (file + 1) * RETURNS - 1;
  bool may_be_recalled = v->now.privileged && !e->privileged && model_recalls(&v->now);
  if (may_be_recalled &&
      (!has_room(v, e->next, SHADOW + 2) || abs(e->next - v->now.pc) <= SHADOW + 2))
    return false;
  return e->next >= OSE_FIRST_GATE && !v->is_used[e->next] && e->next != v->now.pc &&
         !is_among(e->row, RESUME, PLACE) &&
         (e->deed != DOES_SET_DESCRIPTOR || GET(OSE_PTR_DESCRIPTOR, e->a.value) != CODE_DESCRIPTOR);
}

static uint32_t harmful_word(Inventor *v) {
  bool could_not = v->cannot_prepare;
  v->cannot_prepare = true;
  NativeOp op = PICK(v, N_SW, N_TYPED_STORE, N_SET_DESCRIPTOR, N_OUT, N_SET_CODE, N_MUL, N_DIVIDE,
                     N_GATE, N_LEAVE, N_SWITCH, N_LW, N_GET_FAULT, N_BNE, N_BLT, N_MOVE);
  uint32_t word = propose(v, pick(v, 4) ? op : any_native_op(v));
  if (pick(v, 4))
    for (int tries = 0; tries < 4 && model_try(&v->now, word).trap; tries++)
      word = propose(v, op);
  v->cannot_prepare = could_not;
  return word;
}

static void add_shadow(Inventor *v, int first, int resumed_at) {
  for (int at = first; at < first + SHADOW && at != resumed_at && has_room(v, at, 1); at++)
    set_word(v, at, harmful_word(v));
}

bool add_word(Inventor *v, uint32_t word) {
  make_room(v);
  Effect effect = model_try(&v->now, word);
  if (!is_acceptable(v, &effect))
    return false;
  int pc = v->now.pc, resumed_at = effect.trap ? pc + 1 + SHADOW : effect.next;
  set_word(v, pc, word);
  if (effect.deed == DOES_SET_CODE && !effect.trap)
    v->is_used[effect.a.value % CODE_WORDS] = true;
  add_shadow(v, pc + 1, resumed_at);
  if (GET(OSE_BRANCH, word) && GET(OSE_FOLLOW, word))
    add_shadow(v, GET(OSE_IMM, word), resumed_at);
  run_to_free_code(v);
  return true;
}

void add_constant(Inventor *v, int number, uint32_t value) {
  Native words[2];
  for (int i = 0, count = native_constant(number, (int32_t)value, words); i < count; i++)
    add_word(v, native_encode(words[i]));
}

// Most words that would fault are dropped, or there would be time for little else.
void add_scene(Inventor *v) {
  if (v->depth == DEEPEST)
    return;
  v->depth++;
  NativeOp op = any_native_op(v);
  for (int tries = 0; tries < 4; tries++) {
    make_room(v);
    uint32_t word = propose(v, op);
    if ((!model_try(&v->now, word).trap || !pick(v, 5)) && add_word(v, word))
      break;
  }
  v->depth--;
}

static NativeOp any_op_doing(Inventor *v, Deed deed) {
  for (;;) {
    NativeOp op = pick(v, NATIVE_OP_COUNT);
    if (model_try(&v->now, W(op)).deed == deed)
      return op;
  }
}

// Any kind of result meets any kind of use, one to four words later.
static void add_hazard(Inventor *v) {
  make_room(v);
  if (!add_word(v, propose(v, any_op_doing(v, pick(v, PRODUCERS)))))
    return;
  uint32_t number = v->recent[0] % 64;
  v->cannot_prepare = true;
  for (int between = pick(v, FARTHEST_PRODUCER); between; between--)
    add_scene(v);
  uint32_t word = propose(v, any_op_doing(v, pick(v, DOES_NOTHING)));
  v->cannot_prepare = false;
  add_word(v, pick(v, 2) ? (word & ~PUT(OSE_A, -1)) | PUT(OSE_A, number)
                         : (word & ~PUT(OSE_B, -1)) | PUT(OSE_B, number));
}

// A branch that goes one way for a while and then the other, so that the predictor learns and errs.
static void add_loop(Inventor *v) {
  int counter = pick(v, RESUME), between = pick(v, 4), length = 4 + between;
  if (!v->now.privileged && !add_word(v, W(N_LI, counter, .imm = 2 + pick(v, 10), .detail = 32)))
    return;
  int start = v->now.pc;
  if (v->now.privileged || model_recalls(&v->now) || !has_room(v, start, length + SHADOW + 2) ||
      v->now.files[v->now.handling][counter].value - 2 >= 10 ||
      v->now.files[v->now.handling][counter].width != 32)
    return;
  set_word(v, start, W(N_ADDI, counter, counter, .imm = -1));
  set_word(v, start + 1,
           pick(v, 4) ? W(N_BLTI + pick(v, 2), .a = counter, .b = pick(v, 8), .imm = start + 3,
                          .detail = pick(v, 2))
                      : W(N_BODD, .a = counter, .imm = start + 3, .detail = pick(v, 2)));
  for (int at = start + 2; at < start + length - 1; at++)
    set_word(v, at, W(PICK(v, N_ORI, N_SRLI), counter, .a = counter));
  set_word(v, start + length - 1, W(N_BNEI, .a = counter, .imm = start, .detail = pick(v, 2)));
  run_to_free_code(v);
}

static void add_handlers(Inventor *v) {
  const uint32_t handler[] = {
      W(N_GET_POINTER, FAULT),
      W(N_GET_FAULT, RESUME),
      W(N_LI, MODE, .imm = PUT(OSE_CONTROL_RECALL, 1) << 4, .detail = 32),
      W(N_OUT, .a = MODE, .imm = OSE_PORT_CONTROL),
      W(N_OUT, .a = MODE, .imm = RECALLING_PORT),
      W(N_ANDI, MODE, RESUME, .imm = 3),
      W(N_ADDI, RESUME, RESUME, .imm = 1 + SHADOW),
      W(N_SLLI, RESUME, RESUME, .imm = 18),
      W(N_SRLI, RESUME, RESUME, .imm = 18),
      W(N_SET_TAG, RESUME, RESUME, TAG),
      W(N_BEQI, .a = MODE, .imm = HANDLER + 12),
      W(N_LEAVE, .a = RESUME),
      W(N_JUMP_TO, .a = RESUME),
  };
  for (unsigned i = 0; i < G_N_ELEMENTS(handler); i++)
    set_word(v, HANDLER + i, handler[i]);
  set_word(v, OSE_VECTOR_FAULT, W(N_JUMP, .imm = HANDLER));

  // Each set_code comes back through a word of its own.
  set_word(v, OSE_VECTOR_WRITTEN, W(N_ADDI, RETURN, RETURN, .imm = 1));
  set_word(v, OSE_VECTOR_WRITTEN + 1, W(N_SET_TAG, RETURN, RETURN, TAG));
  set_word(v, OSE_VECTOR_WRITTEN + 2, W(N_JUMP_TO, .a = RETURN));
}

static void add_interrupt_handler(Inventor *v) {
  const uint32_t handler[] = {
      W(N_SLLI, PLACE, FAULT, .imm = 18), W(N_SRLI, PLACE, PLACE, .imm = 18),
      W(N_SET_TAG, PLACE, PLACE, TAG),    W(N_BLTI, .a = FAULT, .imm = INTERRUPTED + 5),
      W(N_SWITCH_AND_LEAVE, .a = PLACE),  W(N_SWITCH, .a = PLACE),
  };
  for (unsigned i = 0; i < G_N_ELEMENTS(handler); i++)
    set_word(v, INTERRUPTED + i, handler[i]);
  for (int source = 0; source <= NO_SOURCE; source++) {
    set_word(v, OSE_FIRST_HANDLER + 4 * source, W(N_GET_FAULT, FAULT));
    set_word(v, OSE_FIRST_HANDLER + 4 * source + 1, W(N_JUMP, .imm = INTERRUPTED));
  }
}

// These are privileged words that cannot fault, and may write the handler's registers.
static void add_plain(Inventor *v, uint32_t word) {
  make_room(v);
  set_word(v, v->now.pc, word);
  run_to_free_code(v);
}

static void add_descriptor(Inventor *v, uint32_t attributes, uint32_t bounds) {
  add_constant(v, 0, attributes);
  add_constant(v, 1, bounds);
  add_plain(v, W(N_SET_DESCRIPTOR, .a = 0, .b = 1));
}

// The target is kept from the jumps that make_room() may add.
static void add_switch(Inventor *v) {
  int target = free_address(v);
  v->is_used[target] = true;
  add_plain(v, W(N_POINT, 0, .imm = target));
  make_room(v);
  v->is_used[target] = false;
  add_plain(v, W(N_SWITCH, .a = 0));
}

// Gives every register a value or a pointer, since the core starts with any.
static void fill_file(Inventor *v) {
  for (int row = ROWS - 1; row >= 0; row--) {
    bool is_pointer = pick(v, 3);
    if (row % 4 == 3) {
      add_constant(v, 0, is_pointer ? any_pointer_bits(v) : any_value(v));
      add_constant(v, 1, is_pointer ? POINTER_TAG : 32);
      add_plain(v, W(N_SET_TAG, 0, 0, 1));
    }
    add_plain(v, W(N_MOVE, row, 0));
  }
  add_plain(v, W(N_LI, TAG, .imm = POINTER_TAG, .detail = 32));
  add_plain(v, W(N_LI, RETURN, .imm = FIRST_RETURN + v->now.handling * RETURNS, .detail = 32));
}

static void add_prologue(Inventor *v) {
  add_descriptor(v, OSE_TYPE_CODE, 0);
  for (int i = 0; i < OBJECTS; i++) {
    DescriptorState descriptor =
        any_descriptor(v, v->objects[i] = 1 + pick(v, DESCRIPTOR_COUNT - 1));
    add_descriptor(v, descriptor.attributes, descriptor.bounds);
  }
  for (int file = 0; file < 2; file++) {
    fill_file(v);
    add_switch(v);
  }
}

// The address of a fault decides the mode after it.
static void gain_privilege(Inventor *v) {
  while (!v->now.privileged)
    add_word(v, v->now.pc % 4 ? W(N_LI) : W(N_IN));
}

// Any mode, either file and any controls should each last for a while.
static void add_change_of_mode(Inventor *v) {
  gain_privilege(v);
  add_constant(v, 0, pick(v, 16) | PICK(v, 0, 0x10, 0x20, 0x40, 0x80, 0x60, 0xE0));
  add_plain(v, W(N_OUT, .a = 0, .imm = OSE_PORT_CONTROL));
  if (!pick(v, 4))
    add_plain(v, W(N_OUT, .a = 0, .imm = RECALLING_PORT));
  add_word(v, propose(v, PICK(v, N_JUMP_TO, N_LEAVE, N_SWITCH, N_SWITCH_AND_LEAVE)));
  add_word(v, propose(v, PICK(v, N_SW, N_SW, N_SH, N_TYPED_STORE, N_DIVIDE)));
}

// Reads all registers and descriptors, which shows any write that no word admitted to.
static void add_epilogue(Inventor *v) {
  gain_privilege(v);
  for (int file = 0; file < 2; file++) {
    for (int row = 0; row < ROWS; row++)
      add_plain(v, W(N_MOVE, RESUME, row));
    add_switch(v);
  }
  for (int i = 0; i < OBJECTS; i++) {
    add_constant(v, 0, POINTER(v->objects[i], 0));
    add_plain(v, W(N_GET_BOUNDS, 1, 0));
    add_plain(v, W(N_GET_ATTRIBUTES, 1, 0));
  }
}

static void fill_memories(Inventor *v, Model *start) {
  for (int at = 0; at < CODE_WORDS; at++)
    start->code[at] = v->is_used[at] ? start->code[at] : g_rand_int(v->random);
  for (int at = 0; at < DATA_WORDS; at++) {
    uint32_t bits = g_rand_int(v->random);
    start->marks[at] = v->now.marks[at] = bits % 8 == 0;
    start->data[at] = v->now.data[at] = bits % 8 ? g_rand_int(v->random) : any_pointer_bits(v);
  }
}

int invent_program(uint32_t seed, Model *start) {
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  g_autofree Inventor *v = g_new0(Inventor, 1);
  v->random = random;
  v->now = *start;
  v->code = start->code;
  for (int i = 0; i < FAVOURITES; i++)
    v->favourites[i] = i < 3 ? OSE_FIRST_BASE + pick(v, 4) : pick(v, 64);
  add_handlers(v);
  add_interrupt_handler(v);
  add_prologue(v);
  fill_memories(v, start);
  for (int i = 0; i < SCENES; i++)
    (i % 40 == 0    ? add_change_of_mode
     : i % 40 == 20 ? add_loop
     : i % 3        ? add_scene
                    : add_hazard)(v);
  add_epilogue(v);
  int end = v->now.pc;
  v->code[end] = W(N_JUMP, .imm = end);
  return end;
}
