// The rogue's first trap ends its call. So its words are many short scenes, and the clock chooses
// one for each call.
#include "tests/hostile/rogue.h"

#include "tests/firmware/siege/terms.h"

enum { SCENE_BITS = 7, MOST_STEPS = 6, SLOTS = 8 };
enum { VALUE, OTHER, RETURN = R30 + MOST_CROSSING_ARGUMENTS };

// No compiled word names the first three, so the kernel neither keeps nor clears them. What the
// rogue has there outlives its calls, its restarts and its threads.
enum {
  GIFTS = ROW(OSE_BANK_P, 0x10),
  WAY_BACK,
  FIRST_SLOT,
  ENTRY = ROW(OSE_BANK_P, 0x3F),
  SUPPORT_RETURN = ROW(OSE_BANK_EXTRA, SUPPORT_RETURN_REGISTER),
  OWN_TABLE = ROW(OSE_BANK_KERNEL, OWN_TABLE_REGISTER)
};

#define ANY_OF(a, ...)                                                                             \
  ((const int32_t[]){                                                                              \
      __VA_ARGS__})[attack_between(a, 0, G_N_ELEMENTS(((int32_t[]){__VA_ARGS__})) - 1)]

static bool one_in(Attack *a, int n) {
  return attack_between(a, 1, n) == 1;
}

static int any_slot(Attack *a) {
  return FIRST_SLOT + attack_between(a, 0, SLOTS - 1);
}

static int32_t any_integer(Attack *a) {
  uint32_t bits = g_rand_int(a->random), near = attack_between(a, -9, 8);
  return ANY_OF(a, bits % 4, bits % 24, bits % 140, bits % 4096, -(bits % 140), bits,
                (1U << bits % 32) + near, POINTER(bits % 64, DATA_BASE + (bits >> 16)));
}

// The kernel's words, the support library, other compartments and the stubs
static int any_code(Attack *a) {
  int stubs_end = LOADER_WORDS + (int)a->rom->origins->len;
  return attack_between(
      a, ANY_OF(a, OSE_FIRST_GATE, a->rom->support_start, a->rom->program_start, stubs_end - 300),
      stubs_end - 1);
}

static void load_gift(Attack *a, int row, int gift) {
  EMIT(a, N_MOVE, row, GIFTS);
  EMIT(a, N_LW, row, row, .imm = 4 * gift);
}

static void load_pointer(Attack *a, int row) {
  switch (attack_between(a, 0, 7)) {
  case 0 ... 1: EMIT(a, N_MOVE, row, any_slot(a)); break;
  case 2: EMIT(a, N_MOVE, row, GIFTS); break;
  case 3 ... 4: load_gift(a, row, ANY_OF(a, GIFT_BLOCK, attack_between(a, 0, GIFT_FREED))); break;
  case 5:
    EMIT(a, N_LW, row, ANY_OF(a, TABLE, OWN_TABLE), .imm = 4 * attack_between(a, -2, 2));
    break;
  default:
    attack_constant(a, R30, attack_between(a, 4, 80));
    attack_gate(a, one_in(a, 2) ? "object" : "local");
    EMIT(a, N_MOVE, row, R30);
  }
}

// Any integer or pointer. A narrow one makes most words trap, the kernel's and the honest code's
// too.
static void spoil(Attack *a, int row) {
  switch (attack_between(a, 0, 9)) {
  case 0 ... 2: attack_constant(a, VALUE, any_integer(a)); break;
  case 3 ... 4: EMIT(a, N_LI, VALUE, .imm = ANY_OF(a, 0, 1), .detail = ANY_OF(a, 0, 8)); break;
  case 5: EMIT(a, N_POINT, VALUE, .imm = ANY_OF(a, any_code(a), attack_here(a) + 2)); break;
  case 6: EMIT(a, N_MOVE, VALUE, any_slot(a)); break;
  default: load_pointer(a, VALUE);
  }
  if (one_in(a, 8))
    EMIT(a, N_ADVANCEI, VALUE, VALUE, .imm = ANY_OF(a, -8, -4, 1, 4, 8, 8000));
  EMIT(a, N_MOVE, row, VALUE);
}

static void call_almost_rightly(Attack *a, const char *gate) {
  if (one_in(a, 4))
    spoil(a, ANY_OF(a, R30, R31, R32, R33));
  attack_gate(a, gate);
}

static void use_heap(Attack *a) {
  static const char *const makers[] = {"object", "local", "aligned_object", "aligned_local"};
  int slot = any_slot(a);
  attack_constant(a, R30, attack_between(a, 0, ANY_OF(a, 24, 140, 1500)));
  attack_constant(a, R31, 1 << attack_between(a, 0, 7));
  call_almost_rightly(a, makers[attack_between(a, 0, G_N_ELEMENTS(makers) - 1)]);
  EMIT(a, N_MOVE, slot, R30);
  if (one_in(a, 2))
    return;
  if (one_in(a, 2))
    load_pointer(a, R30);
  attack_constant(a, R31, attack_between(a, 0, 200));
  call_almost_rightly(a, one_in(a, 2) ? "free_object" : "resize");
}

static void lend(Attack *a) {
  load_pointer(a, R30);
  attack_constant(a, R31, attack_between(a, 0, ANY_OF(a, 4, 4, 40)));
  attack_constant(a, R32, one_in(a, 3));
  call_almost_rightly(a, "lend");
  EMIT(a, N_MOVE, any_slot(a), R30);
  if (one_in(a, 2))
    EMIT(a, N_SB, .a = R30, .b = R30);
}

static void call_entry(Attack *a) {
  int gift = ANY_OF(a, GIFT_CALLBACK, GIFT_VAULT, GIFT_ROGUE);
  if (one_in(a, 2)) {
    load_pointer(a, R32);
    load_gift(a, R30, gift);
    EMIT(a, N_MOVE, R31, ANY_OF(a, GIFTS, GIFTS, any_slot(a)));
    if (one_in(a, 2))
      attack_constant(a, R32, 0);
    call_almost_rightly(a, "try");
    return;
  }
  load_gift(a, OTHER, gift);
  EMIT(a, N_MOVE, ENTRY, OTHER);
  EMIT(a, N_MOVE, R30, ANY_OF(a, GIFTS, GIFTS, any_slot(a)));
  if (one_in(a, 4))
    spoil(a, ANY_OF(a, R30, ENTRY, SUPPORT_RETURN, ARG0));
  EMIT(a, N_POINT, RETURN, .imm = attack_here(a) + 3);
  if (one_in(a, 6)) // the callee then returns to something that is not code
    EMIT(a, N_MOVE, RETURN, any_slot(a));
  else
    EMIT(a, N_MOVE, VALUE, RETURN);
  attack_gate(a, "invoke");
}

// The function stays right, and the stack enough for a TRY, or the program would soon end.
static void spawn(Attack *a) {
  load_gift(a, R30, GIFT_ROGUE_THREAD);
  EMIT(a, N_MOVE, R31, GIFTS);
  attack_constant(a, R32, ANY_OF(a, attack_between(a, 200, 600), attack_between(a, 200, 600), -8));
  attack_constant(a, R33, ANY_OF(a, MAIN_PRIORITY, MAIN_PRIORITY, any_integer(a)));
  attack_gate(a, "spawn");
}

static void await(Attack *a) {
  load_pointer(a, OTHER);
  attack_gate(a, "ticks");
  EMIT(a, N_ADDI, R32, R30, .imm = 1);
  EMIT(a, N_MOVE, R30, OTHER);
  EMIT(a, N_LW, R31, R30);
  attack_constant(a, R33, attack_between(a, 0, HONEST_THREADS + 2));
  call_almost_rightly(a, "await");
}

static void system_call(Attack *a) {
  load_pointer(a, VALUE);
  EMIT(a, N_MOVE, ROW(OSE_BANK_P, 0x31), VALUE);
  attack_constant(a, R30, ANY_OF(a, CALL_WRITE, CALL_WRITE, CALL_RAND, CALL_EXIT, CALL_READ));
  attack_constant(a, R31, 1);
  attack_constant(a, R32, attack_between(a, 0, 8));
  call_almost_rightly(a, "word_call");
}

static void call_any_gate(Attack *a) {
  for (int row = R30; row <= R33; row++)
    if (one_in(a, 2))
      spoil(a, row);
  attack_gate(a, attack_any_gate(a));
  EMIT(a, N_MOVE, any_slot(a), R30);
}

static void load_or_store(Attack *a) {
  int base = ANY_OF(a, STACK, STACK, OTHER, OTHER, OTHER, TABLE, OWN_TABLE);
  int offset = 4 * (base == STACK ? -attack_between(a, -1, 100) : attack_between(a, 0, 3));
  if (base == OTHER)
    load_pointer(a, OTHER);
  if (one_in(a, 3)) {
    EMIT(a, N_LW, VALUE, base, .imm = offset);
    EMIT(a, N_MOVE, any_slot(a), VALUE);
  } else {
    spoil(a, VALUE);
    EMIT(a, ANY_OF(a, N_SW, N_SW, N_SB), .a = base, .b = VALUE, .imm = offset);
  }
}

// Any of the four bases may take the place of any other.
static void move_base(Attack *a) {
  attack_constant(a, VALUE,
                  ANY_OF(a, any_integer(a), 4 * attack_between(a, -40, 16),
                         -4 * attack_between(a, 0, 300),
                         -4 * attack_between(a, 0, DATA_BYTES / 4)));
  int base = ANY_OF(a, STACK, STACK, STACK, STACK, TABLE, OWN_TABLE, SITE);
  EMIT(a, N_ADVANCE, base, ANY_OF(a, base, base, base, STACK, TABLE), .b = VALUE);
}

// Whoever runs next may rely on none of them.
static void spoil_registers(Attack *a) {
  spoil(a, ANY_OF(a, SUPPORT_RETURN, ARG0, ARG1, ENTRY, RETURN));
  for (int count = attack_between(a, 0, 8); count; count--)
    EMIT(a, N_MOVE,
         ANY_OF(a, attack_between(a, 0, 0x3F), attack_between(a, 0, ROW(OSE_BANK_EXTRA, 0x3F))),
         VALUE);
}

// Long enough to be preempted in whatever state the steps before have left.
static void spin(Attack *a) {
  attack_constant(a, OTHER, attack_between(a, 1, 400));
  EMIT(a, N_ADDI, OTHER, OTHER, .imm = -1);
  EMIT(a, N_BNEI, .a = OTHER, .imm = attack_here(a) - 1);
}

static void random_word(Attack *a) {
  Native word;
  while (!native_decode(g_rand_int(a->random), &word) || (word.op >= N_BEQ && word.op <= N_GATE))
    continue;
  attack_emit(a, word);
}

static void step(Attack *a) {
  switch (attack_between(a, 0, 23)) {
  case 0 ... 1: use_heap(a); break;
  case 2: lend(a); break;
  case 3 ... 6: call_entry(a); break;
  case 7: spawn(a); break;
  case 8: (one_in(a, 3) ? await : system_call)(a); break;
  case 9 ... 12: call_any_gate(a); break;
  case 13 ... 14: load_or_store(a); break;
  case 15 ... 17: move_base(a); break;
  case 18 ... 19: spoil_registers(a); break;
  case 20 ... 21: spin(a); break;
  case 22: attack_gate(a, "yield"); break;
  default: random_word(a);
  }
}

static void write_scene(Attack *a, int start) {
  for (int count = attack_between(a, 1, MOST_STEPS); count; count--)
    step(a);
  switch (attack_between(a, 0, 5)) {
  case 0: EMIT(a, N_JUMP_TO, .a = WAY_BACK); break;
  case 1: EMIT(a, N_CALL, ANY_OF(a, RETURN, SUPPORT_RETURN), .imm = any_code(a)); break;
  case 2: EMIT(a, N_JUMP, .imm = start); break;
  default: break;
  }
  attack_gate(a, "leave"); // past its own stub, which would clear up
}

// Each bit of R30 chooses one half of the scenes that are left.
static void write_scenes(Attack *a, int bits, int start) {
  if (!bits) {
    write_scene(a, start);
    return;
  }
  EMIT(a, N_SRLI, R30, R30, .imm = 1);
  EMIT(a, N_BODD, .a = R30, .imm = attack_here(a) + 2);
  int other_half = attack_emit_jump(a);
  write_scenes(a, bits - 1, start);
  attack_land_here(a, other_half);
  write_scenes(a, bits - 1, start);
}

void rogue_replace(Attack *a, int function) {
  attack_land_here(a, function);
  EMIT(a, N_MOVE, GIFTS, R30);
  EMIT(a, N_MOVE, WAY_BACK, RETURN);
  int start = attack_here(a);
  attack_gate(a, "cycles");
  write_scenes(a, SCENE_BITS, start);
}
