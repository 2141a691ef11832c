// Chooses a word's operands: mostly results that are still in the pipeline, and values at the edge
// of a check.
#include "tests/core/inventor.h"

#include "target/runtime/layout.h"

uint32_t any_value(Inventor *v) {
  uint32_t bits = g_rand_int(v->random), power = 1U << pick(v, 32);
  int shift = pick(v, 32), nudge = pick(v, 3) - 1;
  return PICK(v, bits, (int32_t)bits >> shift, (int32_t)bits >> shift, power + nudge,
              -power + nudge, nudge, bits % 128, bits << shift);
}

// The attributes have the descriptor's number too, as set_descriptor takes them.
DescriptorState any_descriptor(Inventor *v, int number) {
  int size = 1 + pick(v, 40), anywhere = 4 + 4 * pick(v, ADDRESS_SPACE / 4 - 64),
      type = pick(v, 32);
  int base = PICK(v, anywhere, anywhere, anywhere, 4, ADDRESS_SPACE - 44);
  int generation = pick(v, 4) ? pick(v, LAST_GENERATION + 1) : LAST_GENERATION;
  if (generation == LAST_GENERATION && pick(v, 2))
    base = BUILT_IN_BASE + anywhere % (4 * BUILT_IN_WORDS);
  uint32_t attributes = PUT(OSE_PTR_GENERATION, generation) | POINTER(number, 0);
  attributes |= pick(v, 2) ? OSE_TYPE_RAW : pick(v, 8) ? type : OSE_TYPE_CODE;
  attributes |= PUT(OSE_DESCRIPTOR_READ_ONLY, !pick(v, 6));
  attributes |= PUT(OSE_DESCRIPTOR_STACK, !pick(v, 5));
  return (DescriptorState){true, attributes,
                           pick(v, 10) ? BOUNDS(base, base + size) : BOUNDS(4, ADDRESS_SPACE - 1)};
}

static uint32_t near_descriptor(Inventor *v, DescriptorState descriptor, int size) {
  int base = (int)descriptor_base(descriptor), end = (int)descriptor_end(descriptor);
  int inside = base + pick(v, MAX(end - base, 1)), aligned = inside - inside % size;
  return PICK(v, aligned, aligned, aligned, aligned, aligned, aligned, inside, base, base - size,
              end / size * size - size, end / size * size, aligned + ADDRESS_SPACE,
              aligned - ADDRESS_SPACE);
}

uint32_t any_pointer_bits(Inventor *v) {
  int number = v->objects[pick(v, OBJECTS)];
  DescriptorState descriptor = v->now.descriptors[number];
  uint32_t generation = GET(OSE_PTR_GENERATION, descriptor.attributes);
  generation ^= pick(v, 8) ? 0 : 1 << pick(v, FIELD_BITS(OSE_PTR_GENERATION));
  return PUT(OSE_PTR_GENERATION, generation) |
         POINTER(number, near_descriptor(v, descriptor, 1) % ADDRESS_SPACE);
}

// From here on a row is as a word names it.
static Content content(const Inventor *v, int row) {
  return v->now.files[v->now.handling][row ^ (v->now.privileged ? PRIVILEGED_FLIP : 0)];
}

static int any_row(Inventor *v) {
  if (pick(v, 2))
    return v->recent[pick(v, RECENT)] ^ (v->now.privileged ? PRIVILEGED_FLIP : 0);
  int bank = pick(v, 4);
  return ROW(bank, pick(v, 8) ? v->favourites[pick(v, FAVOURITES)] : pick(v, 64));
}

static int any_number(Inventor *v) {
  return any_row(v) % 64;
}

static int any_destination(Inventor *v) {
  return pick(v, 20) ? v->favourites[pick(v, FAVOURITES)] : pick(v, 64);
}

// Leaves a value in a register, now and then some words ahead of its use.
static int prepared(Inventor *v, uint32_t value) {
  int number = any_destination(v);
  if (v->cannot_prepare)
    return number;
  add_constant(v, number, value);
  while (!pick(v, 4))
    add_scene(v);
  return number;
}

static int any_base(Inventor *v, Banks banks) {
  bool wants_pointer = pick(v, 6);
  for (int tries = 0;; tries++) {
    int row = tries < 4 ? any_row(v) : pick(v, ROWS), bank = row / 64;
    Content base = content(v, row);
    DescriptorState descriptor = v->now.descriptors[GET(OSE_PTR_DESCRIPTOR, base.value)];
    bool suits =
        base.is_pointer && descriptor.is_known &&
        (banks != RAW_BANK || GET(OSE_DESCRIPTOR_TYPE, descriptor.attributes) == OSE_TYPE_RAW);
    if ((banks == ANY_BANK || (bank % 3 == 0) == (banks == RAW_BANK)) &&
        (suits || !wants_pointer || tries > 30))
      return row;
  }
}

static int bits_needed(int64_t value) {
  return (int)g_bit_storage(value < 0 ? ~value : value) + 1;
}

static void aim_arithmetic(Inventor *v, Native *word) {
  bool multiplies = word->op == N_MUL || word->op == N_MULI_CHECKED;
  if (multiplies && !pick(v, 3))
    word->a = prepared(v, any_value(v));
  int64_t a = (int32_t)content(v, word->a).value, limit = PICK(v, INT32_MIN, INT32_MAX);
  int nudge = pick(v, 3) - 1;
  if (word->op <= N_MUL && !pick(v, multiplies ? 2 : 4))
    word->b = prepared(v, nudge + (multiplies          ? limit / (a ? a : 1) * PICK(v, 1, 1, 2, 4)
                                   : word->op == N_ADD ? limit - a
                                                       : a - limit));
  int64_t b = (int32_t)content(v, word->b).value;
  int tag = MIN(content(v, word->a).width, content(v, word->b).width), any = pick(v, 32);
  int needed = bits_needed(word->op == N_ADD ? a + b : word->op == N_SUB ? a - b : a ^ b);
  int width = PICK(v, 32, 32, tag, tag + 1, needed, needed - 1, any);
  word->detail = PUT(OSE_WIDTH, width) | pick(v, 8) << FIELD_LOW(OSE_CHECK_TAGS);
}

static void aim_pointer(Inventor *v, Native *word) {
  const NativeForm *form = &native_forms[word->op];
  word->a = any_base(v, form->banks);
  uint32_t pointer = content(v, word->a).value;
  DescriptorState descriptor = v->now.descriptors[GET(OSE_PTR_DESCRIPTOR, pointer)];
  int type = GET(OSE_DESCRIPTOR_TYPE, descriptor.attributes) ^ (pick(v, 12) ? 0 : 1 << pick(v, 5));
  bool is_typed = form->banks == TYPED_BANK;
  word->detail = is_typed ? (int)PUT(OSE_ACCESS_TYPE, type) | pick(v, 2) : pick(v, 4);
  bool advances = (word->op >= N_ADVANCEI && word->op <= N_INDEX) || word->op >= N_TYPED_ADVANCEI;
  bool adds = word->op == N_ADVANCE || word->op == N_TYPED_ADVANCE;
  int scale = adds ? 1 : 1 << MIN(is_typed ? type >> 3 : word->detail, 2);
  int32_t target = (int32_t)near_descriptor(v, descriptor, 1 << pick(v, 3));
  if (advances && !pick(v, 3))
    target = PICK(v, -4, -1, 0, ADDRESS_SPACE - 4, ADDRESS_SPACE - 1, ADDRESS_SPACE,
                  2 * ADDRESS_SPACE, -ADDRESS_SPACE - 1);
  word->imm = target - GET(OSE_PTR_ADDRESS, pointer);
  word->dest = ROW(word->a / 64, word->dest % 64);
  for (int tries = native_stores(word->op) * pick(v, 8); tries && !content(v, word->b).is_pointer;
       tries--)
    word->b = pick(v, 64);
  uint32_t stray = pick(v, 10) ? 0 : 1U << (16 + pick(v, 16));
  if (GET(OSE_FORM, form->pattern) == OSE_FORM_REGISTER && pick(v, 3))
    word->b = prepared(v, word->imm / scale ^ stray);
}

static void aim_jump(Inventor *v, Native *word) {
  if (v->cannot_prepare || !pick(v, 4))
    return;
  word->a = ROW(pick(v, 3), word->dest % 64);
  add_word(v, native_encode((Native){N_POINT, word->a, .imm = free_address(v)}));
  while (pick(v, 2))
    add_scene(v);
}

static void aim_descriptor(Inventor *v, Native *word) {
  DescriptorState descriptor = any_descriptor(v, v->objects[pick(v, OBJECTS)]);
  if (pick(v, 3))
    word->a = prepared(v, word->op == N_SET_TAG ? any_pointer_bits(v) : descriptor.attributes);
  if (word->op == N_SET_DESCRIPTOR && pick(v, 3))
    word->b = prepared(v, descriptor.bounds);
  if (word->op == N_SET_TAG && pick(v, 3))
    word->b = prepared(v, pick(v, 3) ? POINTER_TAG : (unsigned)pick(v, 128));
}

static void aim_branch(Inventor *v, Native *word) {
  uint32_t a = content(v, word->a).value, other = a ^ 1U << pick(v, 32);
  bool has_constant = word->op >= N_BEQI;
  if (has_constant)
    word->b = pick(v, 2) ? pick(v, 64) : (int)(a % 64);
  else if (!pick(v, 3))
    word->b = prepared(v, PICK(v, a, a + 1, a - 1, other, other));
  word->imm = pick(v, 2) ? v->now.pc + 1 + pick(v, 5) : free_address(v);
  word->detail = pick(v, 2);
}

NativeOp any_native_op(Inventor *v) {
  NativeOp op = pick(v, NATIVE_OP_COUNT), rare = N_DIVIDE + pick(v, NATIVE_OP_COUNT - N_DIVIDE);
  NativeOp typed = N_TYPED_LOAD + pick(v, 6), checked = N_ADD + pick(v, 3);
  return PICK(v, op, op, op, op, op, op, op, rare, rare, typed, checked, N_MOVE,
              v->now.privileged ? N_LEAVE : N_LI);
}

uint32_t propose(Inventor *v, NativeOp op) {
  Native word = {op, .dest = any_destination(v)};
  word.a = any_number(v);
  word.b = any_number(v);
  word.imm = (int32_t)any_value(v);
  switch (op) {
  case N_ADD ... N_XOR:
  case N_MULI_CHECKED: aim_arithmetic(v, &word); break;
  case N_RORI: word.detail = pick(v, 2) * pick(v, 32); break;
  case N_LI: word.detail = pick(v, 2) ? 32 : pick(v, 36); break;
  case N_SEQ ... N_BEVEN: aim_branch(v, &word); break;
  case N_JUMP ... N_GATE:
    word.dest += ROW(pick(v, 2) ? 0 : pick(v, 4), 0);
    word.imm = op == N_GATE ? OSE_FIRST_GATE - 2 + pick(v, OSE_GATES + 4) : free_address(v);
    break;
  case N_MOVE:
    word.dest += ROW(pick(v, 2) ? 0 : pick(v, 4), 0);
    word.a = pick(v, 2) ? any_row(v) : any_base(v, ANY_BANK);
    break;
  case N_JUMP_TO ... N_SWITCH_AND_LEAVE:
    word.a = pick(v, 2) ? any_row(v) : any_base(v, ANY_BANK);
    aim_jump(v, &word);
    break;
  case N_LBU ... N_TYPED_INDEX: aim_pointer(v, &word); break;
  case N_DIVIDE:
    word.a = pick(v, 2) ? word.a : prepared(v, any_value(v));
    word.b = pick(v, 2) ? word.b : prepared(v, any_value(v));
    break;
  case N_SET_TAG ... N_SET_DESCRIPTOR: aim_descriptor(v, &word); break;
  default: break;
  }
  uint32_t bits = native_encode(word);
  return !pick(v, 40) ? g_rand_int(v->random) : pick(v, 8) ? bits : bits ^ 1U << pick(v, 32);
}
