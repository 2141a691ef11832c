#include "back/native/forms.h"

#define SLOT(name, KIND, member, ...)                                                              \
  static const Slot name = {.kind = SLOT_##KIND, offsetof(Native, member), __VA_ARGS__}
#define PLAIN false
#define SIGNED true
#define WITH(upper) false, true, upper

SLOT(dest, ROW, dest, OSE_DEST, PLAIN);
SLOT(dest_b, ROW, dest, OSE_B, PLAIN);
SLOT(dest_base, ROW, dest, OSE_DEST, WITH(OSE_BANK));
SLOT(dest_b_base, ROW, dest, OSE_B, WITH(OSE_BANK));
SLOT(dest_move, ROW, dest, OSE_DEST, WITH(OSE_MOVE_BANK));
SLOT(dest_direct, ROW, dest, OSE_B, WITH(OSE_DIRECT_BANK));
SLOT(a, ROW, a, OSE_A, PLAIN);
SLOT(base, ROW, a, OSE_A, WITH(OSE_BANK));
SLOT(b, ROW, b, OSE_B, PLAIN);
SLOT(small, NUMBER, b, OSE_B, SIGNED);
SLOT(imm, NUMBER, imm, OSE_IMM, SIGNED);
SLOT(upper, NUMBER, imm, OSE_IMM, WITH(OSE_UPPER_BITS));
SLOT(count, NUMBER, imm, OSE_WIDTH, PLAIN);
SLOT(raw_offset, NUMBER, imm, OSE_RAW_OFFSET, SIGNED);
SLOT(typed_offset, NUMBER, imm, OSE_TYPED_OFFSET, SIGNED);
SLOT(port, NUMBER, imm, OSE_ARGUMENT, PLAIN);
SLOT(target, ADDRESS, imm, OSE_IMM, PLAIN);
SLOT(checks, DETAIL, detail, FIELD_LOW(OSE_PROBE), 0, PLAIN);
SLOT(width, DETAIL, detail, OSE_A, PLAIN);
SLOT(dropped, DETAIL, detail, OSE_SHIFT_DROPPED, PLAIN);
SLOT(mask, DETAIL, detail, OSE_SET_MASK, PLAIN);
SLOT(follow, DETAIL, detail, OSE_FOLLOW, PLAIN);
SLOT(scale, DETAIL, detail, OSE_ACCESS_SCALE, PLAIN);
SLOT(access_r, DETAIL, detail, OSE_ACCESS, PLAIN);
SLOT(access_d, DETAIL, detail, OSE_DEST, PLAIN);

#define OF(...) .slots = {__VA_ARGS__}
#define RAW(...) RAW_BANK, OF(__VA_ARGS__)
#define TYPED(...) TYPED_BANK, OF(__VA_ARGS__)
#define ALU(op) PUT(OSE_ALU, OSE_ALU_##op)
#define ALU_IMM(op) (ALU(op) | PUT(OSE_HAS_IMM, 1))
#define LEFT PUT(OSE_SHIFT_LEFT, 1)
#define ARITHMETIC PUT(OSE_SHIFT_SIGNED, 1)
#define ROTATES PUT(OSE_SHIFT_ROTATES, 1)
#define EXTENDS(bits) (ALU_IMM(SHIFT) | ROTATES | ARITHMETIC | PUT(OSE_SHIFT_DROPPED, 32 - (bits)))
#define MISC(op) (ALU(MISC) | PUT(OSE_MISC, OSE_MISC_##op))
#define BRANCH(cond) (PUT(OSE_BRANCH, 1) | PUT(OSE_COND, OSE_COND_##cond))
#define BRANCH_IMM(cond) (BRANCH(cond) | PUT(OSE_B_IS_IMM, 1))
#define POINTING (BRANCH_IMM(DIRECT) | PUT(OSE_DIRECT_WRITES, 1))
#define FORM(form) (PUT(OSE_POINTER, 1) | PUT(OSE_FORM, OSE_FORM_##form))
#define USE(use) (FORM(REGISTER) | PUT(OSE_USE, OSE_USE_##use))
#define JUMP_TO (USE(MOVE) | PUT(OSE_MOVE_JUMPS, 1))
#define SWITCH (JUMP_TO | PUT(OSE_MOVE_SWITCHES, 1))
#define SIZE(size, sign) (PUT(OSE_ACCESS_SIZE, size) | PUT(OSE_ACCESS_SIGNED, sign))

// clang-format off
#define CONDITION(COND, name) \
  [N_S##COND] = {"s" name, MISC(SET) | OSE_COND_##COND, OF(&dest, &a, &b, &mask)}, \
  [N_B##COND] = {"b" name, BRANCH(COND), OF(&a, &b, &target, &follow)}, \
  [N_B##COND##I] = {"b" name, BRANCH_IMM(COND), OF(&a, &small, &target, &follow)}
#define LOAD(OP, name, size) \
  [OP] = {name, FORM(LOAD) | PUT(OSE_DEST, size), RAW(&dest_b, &base, &raw_offset)}, \
  [OP##_AT] = {name, USE(LOAD) | (size), RAW(&dest, &base, &b, &scale)}
#define STORE(OP, name, size) \
  [OP] = {name, FORM(STORE) | PUT(OSE_DEST, size), RAW(&b, &base, &raw_offset)}

const NativeForm native_forms[NATIVE_OP_COUNT] = {
  [N_ADD] = {"add", ALU(ADD), OF(&dest, &a, &b, &checks)},
  [N_SUB] = {"sub", ALU(SUB), OF(&dest, &a, &b, &checks)},
  [N_MUL] = {"mul", ALU(MUL), OF(&dest, &a, &b, &checks)},
  [N_AND] = {"and", ALU(AND), OF(&dest, &a, &b, &checks)},
  [N_OR]  = {"or",  ALU(OR),  OF(&dest, &a, &b, &checks)},
  [N_XOR] = {"xor", ALU(XOR), OF(&dest, &a, &b, &checks)},
  [N_SLL] = {"sll", ALU(SHIFT) | LEFT,       OF(&dest, &a, &b)},
  [N_SRL] = {"srl", ALU(SHIFT),              OF(&dest, &a, &b)},
  [N_SRA] = {"sra", ALU(SHIFT) | ARITHMETIC, OF(&dest, &a, &b)},
  [N_ROL] = {"rol", ALU(SHIFT) | ROTATES | LEFT, OF(&dest, &a, &b)},
  [N_ROR] = {"ror", ALU(SHIFT) | ROTATES,        OF(&dest, &a, &b)},

  [N_ADDI]         = {"add",  ALU_IMM(SUB), OF(&dest_b, &a, &imm)},
  [N_ADDI_CHECKED] = {"addc", ALU_IMM(ADD), OF(&dest_b, &a, &imm)},
  [N_MULI_CHECKED] = {"mulc", ALU_IMM(MUL), OF(&dest_b, &a, &imm)},
  [N_ANDI]         = {"and",  ALU_IMM(AND), OF(&dest_b, &a, &imm)},
  [N_ORI]          = {"or",   ALU_IMM(OR),  OF(&dest_b, &a, &imm)},
  [N_XORI]         = {"xor",  ALU_IMM(XOR), OF(&dest_b, &a, &imm)},
  [N_SLLI] = {"sll", ALU_IMM(SHIFT) | LEFT,       OF(&dest_b, &a, &count)},
  [N_SRLI] = {"srl", ALU_IMM(SHIFT),              OF(&dest_b, &a, &count)},
  [N_SRAI] = {"sra", ALU_IMM(SHIFT) | ARITHMETIC, OF(&dest_b, &a, &count)},
  [N_RORI] = {"ror", ALU_IMM(SHIFT) | ROTATES,    OF(&dest_b, &a, &count, &dropped)},
  [N_SEXTB] = {"sextb", EXTENDS(8),  OF(&dest_b, &a)},
  [N_SEXTH] = {"sexth", EXTENDS(16), OF(&dest_b, &a)},
  [N_LUI]  = {"lui", ALU_IMM(MISC) | PUT(OSE_UPPER, 3), OF(&dest_b, &upper)},
  [N_LI]   = {"li",  ALU_IMM(MISC),                     OF(&dest_b, &imm, &width)},

  CONDITION(EQ, "eq"), CONDITION(NE, "ne"), CONDITION(LT, "lt"), CONDITION(GE, "ge"),
  CONDITION(LTU, "ltu"), CONDITION(GEU, "geu"),
  [N_BODD]  = {"bodd",  BRANCH_IMM(ODD),                 OF(&a, &target, &follow)},
  [N_BEVEN] = {"beven", BRANCH_IMM(ODD) | PUT(OSE_B, 1), OF(&a, &target, &follow)},

  [N_JUMP]    = {"jump",  BRANCH_IMM(DIRECT) | PUT(OSE_FOLLOW, 1), OF(&target)},
  [N_CALL]    = {"call",  POINTING | PUT(OSE_FOLLOW, 1),             OF(&dest_direct, &target)},
  [N_POINT]    = {"point", POINTING,                               OF(&dest_direct, &target)},
  [N_GATE]    = {"gate",  POINTING | PUT(OSE_DIRECT_GATE, 1),          OF(&dest_direct, &target)},
  [N_MOVE]    = {"move",  USE(MOVE),                             OF(&dest_move, &base)},
  [N_JUMP_TO] = {"jump",  JUMP_TO,                               OF(&base)},
  [N_LEAVE]   = {"leave", JUMP_TO | PUT(OSE_MOVE_LEAVES, 1),     OF(&base)},
  [N_SWITCH]  = {"switch", SWITCH,                               OF(&base)},
  [N_SWITCH_AND_LEAVE] = {"switch_and_leave", SWITCH | PUT(OSE_MOVE_LEAVES, 1), OF(&base)},

  LOAD(N_LBU, "lbu", SIZE(0, 0)), LOAD(N_LB, "lb", SIZE(0, 1)),
  LOAD(N_LHU, "lhu", SIZE(1, 0)), LOAD(N_LH, "lh", SIZE(1, 1)), LOAD(N_LW, "lw", SIZE(2, 0)),
  STORE(N_SB, "sb", SIZE(0, 0)), STORE(N_SH, "sh", SIZE(1, 0)), STORE(N_SW, "sw", SIZE(2, 0)),
  [N_ADVANCEI] = {"advance", FORM(ADVANCE), RAW(&dest_b_base, &base, &imm)},
  [N_ADVANCE]  = {"advance", USE(ADVANCE),  RAW(&dest_base, &base, &b)},
  [N_INDEX]    = {"index",   USE(INDEX),    RAW(&dest_base, &base, &b, &scale)},

  [N_TYPED_LOAD]     = {"load",    FORM(LOAD),    TYPED(&dest_b, &base, &typed_offset, &access_d)},
  [N_TYPED_STORE]    = {"store",   FORM(STORE),   TYPED(&b, &base, &typed_offset, &access_d)},
  [N_TYPED_ADVANCEI] = {"advance", FORM(ADVANCE), TYPED(&dest_b_base, &base, &typed_offset, &access_d)},
  [N_TYPED_LOAD_AT]  = {"load",    USE(LOAD),     TYPED(&dest, &base, &b, &access_r)},
  [N_TYPED_ADVANCE]  = {"advance", USE(ADVANCE),  TYPED(&dest_base, &base, &b, &access_r)},
  [N_TYPED_INDEX]    = {"index",   USE(INDEX),    TYPED(&dest_base, &base, &b, &access_r)},

  [N_DIVIDE]    = {"divide",    MISC(DIVIDE),                             OF(&a, &b)},
  [N_HIGH]      = {"high",      MISC(READ) | PUT(OSE_READ_HIGH, 1),       OF(&dest)},
  [N_QUOTIENT]  = {"quotient",  MISC(READ) | PUT(OSE_READ_QUOTIENT, 1),   OF(&dest)},
  [N_REMAINDER] = {"remainder", MISC(READ) | PUT(OSE_READ_REMAINDER, 1),  OF(&dest)},
  [N_GET_TAG]   = {"get_tag",   MISC(GET_TAG),                            OF(&dest, &a)},
  [N_SET_TAG]   = {"set_tag",   MISC(SET_TAG),                            OF(&dest, &a, &b)},

  [N_GET_BOUNDS]     = {"get_bounds",     MISC(GET_DESCRIPTOR) | PUT(OSE_GET_BOUNDS, 1), OF(&dest, &a)},
  [N_GET_ATTRIBUTES] = {"get_attributes", MISC(GET_DESCRIPTOR) | PUT(OSE_GET_ATTRIBUTES, 1),
                        OF(&dest, &a)},
  [N_SET_DESCRIPTOR]      = {"set_descriptor",      MISC(SET_DESCRIPTOR), OF(&a, &b)},
  [N_GET_FAULT]      = {"get_fault",      MISC(GET_FAULT), OF(&dest)},
  [N_GET_HIGH]       = {"get_high",       MISC(GET_FAULT) | PUT(OSE_GET_HIGH, 1), OF(&dest)},
  [N_GET_POINTER]    = {"get_pointer",    MISC(GET_FAULT) | PUT(OSE_GET_POINTER, 1), OF(&dest)},
  [N_IN]             = {"in",             MISC(IN),        OF(&dest, &port)},
  [N_OUT]            = {"out",            MISC(OUT),       OF(&port, &a)},
  [N_SET_CODE]       = {"set_code",       MISC(SET_CODE),  OF(&a, &b)},
};
// clang-format on
