#include "program/opcode.h"

#include "program/compartment.h"
#include "program/word.h"

#include <math.h>
#include <string.h>

#define FIELD(name) .offset = offsetof(Instruction, name)

static const Operand r_dest = {OPERAND_R, "destination", FIELD(dest)},
                     r_result = {OPERAND_R, "destination", FIELD(dest), .not_3f = true},
                     r_a = {OPERAND_R, "source", FIELD(a)},
                     r_a_not_3f = {OPERAND_R, "source", FIELD(a), .not_3f = true},
                     r_b = {OPERAND_R, "second source", FIELD(b)},
                     r_type = {OPERAND_R, "type register", FIELD(a)},
                     r_count = {OPERAND_R, "count register", FIELD(b)};

static const Operand p_dest = {OPERAND_P, "destination", FIELD(dest)},
                     p_source = {OPERAND_P, "pointer", FIELD(pointer)},
                     p_copied = {OPERAND_P, "source", FIELD(pointer), .not_3f = true};

static const Operand p_result = {OPERAND_P, "destination", FIELD(dest), .not_3f = true},
                     p_stored = {OPERAND_P, "source", FIELD(b)},
                     p_second = {OPERAND_P, "second pointer", FIELD(b)};

static const Operand f_dest = {OPERAND_F, "destination", FIELD(dest)},
                     f_result = {OPERAND_F, "destination", FIELD(dest), .not_3f = true},
                     f_a = {OPERAND_F, "source", FIELD(a)},
                     f_b = {OPERAND_F, "second source", FIELD(b)};

static const Operand bit = {OPERAND_WIDTH, "width", FIELD(bit)},
                     bit_or_0 = {OPERAND_WIDTH, "width", FIELD(bit), .may_be_zero = true},
                     a_bit = {OPERAND_WIDTH, "source width", FIELD(a_bit)},
                     b_bit = {OPERAND_WIDTH, "count width", FIELD(b_bit)},
                     f_bit = {OPERAND_FLOAT_WIDTH, "width", FIELD(bit)},
                     f_bit_or_0 = {OPERAND_FLOAT_WIDTH, "width", FIELD(bit), .may_be_zero = true},
                     f_a_bit = {OPERAND_FLOAT_WIDTH, "source width", FIELD(a_bit)};

static const Operand saved_r = {OPERAND_SAVED, "integer count", FIELD(frame.integers)},
                     saved_p = {OPERAND_SAVED, "pointer count", FIELD(frame.pointers)},
                     saved_f = {OPERAND_SAVED, "float count", FIELD(frame.floats)},
                     saved_f_bit = {OPERAND_FLOAT_WIDTH, "float width", FIELD(frame.float_bit),
                                    .may_be_zero = true};

static const Operand type = {OPERAND_TYPE, "type", FIELD(type)},
                     label = {OPERAND_LABEL, "label", FIELD(label)},
                     opt = {OPERAND_OPT, "opt", FIELD(opt)},
                     value = {OPERAND_SIGNED, "value", FIELD(value)},
                     debug_register = {OPERAND_NUMBER, "debug register", FIELD(dest)},
                     kind = {OPERAND_NUMBER, "kind", FIELD(value)},
                     zero = {OPERAND_ZERO, .role = "reserved operand"},
                     real = {OPERAND_REAL, .role = "value"},
                     elements = {OPERAND_ELEMENTS, .role = "elements"},
                     numbers = {OPERAND_NUMBERS, .role = "numbers"};

static const Operand number = {OPERAND_SIGNED, "constant", FIELD(constant)},
                     offset = {OPERAND_SIGNED, "offset", FIELD(constant)},
                     size = {OPERAND_NUMBER, "size", FIELD(constant), .limit = LARGEST_FRAME + 1},
                     bytes = {OPERAND_NUMBER, "size", FIELD(constant), .limit = LARGEST_OBJECT + 1},
                     position = {OPERAND_NUMBER, "position", FIELD(mode), .limit = LARGEST_OBJECT},
                     alignment = {OPERAND_NUMBER, "alignment", FIELD(opt), .limit = 13},
                     object_mode = {OPERAND_NUMBER, "mode", FIELD(mode), .limit = OBJECT_MODES},
                     shift = {OPERAND_NUMBER, "shift", FIELD(mode), .limit = 3},
                     scale = {OPERAND_NUMBER, "scale", FIELD(constant), .limit = PROBED_SCALES},
                     first_bit = {OPERAND_NUMBER, "first bit", FIELD(mode), .limit = 32},
                     field_bits = {OPERAND_NUMBER, "width", FIELD(constant), .limit = 32},
                     order = {OPERAND_NUMBER, "condition", FIELD(mode), .limit = WORD_PARITY},
                     test = {OPERAND_NUMBER, "condition", FIELD(mode), .limit = WORD_PARITY + 1},
                     hint = {OPERAND_NUMBER, "hint", FIELD(opt), .limit = 2},
                     service = {OPERAND_NUMBER, "service", FIELD(mode), .limit = SERVICE_COUNT};

static const Operand arguments = {OPERAND_NUMBER, "count of arguments", FIELD(mode),
                                  .limit = MOST_CROSSING_ARGUMENTS + 1},
                     results = {OPERAND_NUMBER, "count of results", FIELD(mode),
                                .limit = MOST_CROSSING_RESULTS + 1},
                     grant = {OPERAND_NUMBER, "kind", FIELD(mode), .limit = GRANT_KINDS},
                     compartment = {OPERAND_NUMBER, "compartment", FIELD(mode),
                                    .limit = MOST_COMPARTMENTS};

#define SAME(...)                                                                                  \
  {                                                                                                \
    {__VA_ARGS__}, {                                                                               \
      __VA_ARGS__                                                                                  \
    }                                                                                              \
  }

// clang-format off
static const OperandLists
  w_move      = SAME(&r_result, &r_a),
  w_registers = SAME(&r_result, &r_a, &r_b),
  w_constant  = SAME(&r_result, &r_a, &number),
  w_index     = SAME(&r_result, &r_a, &r_b, &shift),
  w_probe     = SAME(&r_result, &r_a, &r_b, &scale),
  w_field     = SAME(&r_result, &r_a, &first_bit, &field_bits),
  w_compare   = SAME(&order, &r_result, &r_a, &r_b),
  w_load      = SAME(&type, &r_result, &r_a, &offset),
  w_loadx     = SAME(&type, &r_result, &r_a, &r_b, &shift),
  w_store     = SAME(&type, &r_b, &r_a, &offset),
  w_get       = SAME(&type, &r_result, &offset),
  w_put       = SAME(&type, &r_b, &offset),
  w_address   = SAME(&r_result, &label),
  w_frame     = SAME(&offset),
  w_branch    = SAME(&test, &r_a, &r_b, &label, &hint),
  w_branchi   = SAME(&test, &r_a, &number, &label, &hint),
  w_call      = SAME(&r_result, &label, &size),
  w_callr     = SAME(&r_result, &r_a, &size),
  w_jump      = SAME(&r_a),
  w_runtime   = SAME(&service),
  w_invoke    = SAME(&r_a, &size, &arguments),
  w_entry     = SAME(&label, &results),
  w_grant     = SAME(&grant, &number),
  w_part      = SAME(&compartment),
  w_object    = SAME(&bytes, &object_mode, &alignment),
  w_init      = SAME(&position, &number),
  w_link      = SAME(&position, &label, &number);

static const OperandLists
  //              wire order                                  listing order
  none         = {{NULL},                                     {NULL}},
  define       = {{&label, &opt},                             {&opt, &label}},
  constant     = {{&value, &r_dest, &bit_or_0},               {&bit_or_0, &r_dest, &value}},
  address      = {{&label, &p_dest},                          {&p_dest, &label}},
  condition    = {{&r_a},                                     {&r_a}},
  load         = {{&p_source, &type, &zero, &r_result, &bit}, {&bit, &r_result, &type, &p_source}},
  store        = {{&r_a_not_3f, &bit, &p_source, &type, &zero},
                  {&bit, &r_a_not_3f, &type, &p_source}},
  advance      = {{&p_source, &type, &r_a, &bit, &p_dest},
                  {&bit, &p_dest, &type, &p_source, &r_a}},
  p_load       = {{&p_source, &type, &zero, &p_result},       {&p_result, &type, &p_source}},
  p_store      = {{&p_stored, &p_source, &type, &zero},       {&p_stored, &type, &p_source}},
  p_difference = {{&p_source, &p_second, &type, &r_result, &bit},
                  {&bit, &r_result, &type, &p_source, &p_second}},
  p_compare    = {{&p_source, &p_second, &r_dest, &bit},      {&bit, &r_dest, &p_source, &p_second}},
  p_set        = {{&p_result},                                {&p_result}},
  p_push       = {{&p_source},                                {&p_source}},
  push         = {{&r_a, &bit},                               {&bit, &r_a}},
  pop          = {{&r_result, &bit},                          {&bit, &r_result}},
  arithmetic   = {{&r_a, &r_b, &r_result, &bit},              {&bit, &r_result, &r_a, &r_b}},
  extend       = {{&r_a_not_3f, &r_b, &r_result, &bit},       {&bit, &r_result, &r_a_not_3f, &r_b}},
  copy         = {{&p_copied, &p_dest},                       {&p_dest, &p_copied}},
  compare      = {{&r_a, &r_b, &a_bit, &r_dest, &bit},        {&bit, &a_bit, &r_dest, &r_a, &r_b}},
  data         = {{&type, &elements},                         {&type, &elements}},
  allocate     = {{&r_type, &a_bit, &r_count, &b_bit, &p_dest},
                  {&p_dest, &r_type, &a_bit, &r_count, &b_bit}},
  release      = {{&p_source, &r_type, &a_bit, &r_count, &b_bit},
                  {&p_source, &r_type, &a_bit, &r_count, &b_bit}},
  frame        = {{&saved_r, &bit_or_0, &saved_p, &saved_f, &saved_f_bit, &zero},
                  {&saved_r, &bit_or_0, &saved_p, &saved_f, &saved_f_bit}},
  f_constant   = {{&real, &f_dest, &f_bit_or_0},              {&f_bit_or_0, &f_dest, &real}},
  f_copy       = {{&f_a, &f_a_bit, &f_dest, &f_bit},          {&f_bit, &f_a_bit, &f_dest, &f_a}},
  to_float     = {{&r_a, &a_bit, &f_result, &f_bit},          {&f_bit, &a_bit, &f_result, &r_a}},
  to_integer   = {{&f_a, &f_a_bit, &r_result, &bit},          {&bit, &f_a_bit, &r_result, &f_a}},
  f_compare    = {{&f_a, &f_b, &f_a_bit, &r_dest, &bit},      {&bit, &f_a_bit, &r_dest, &f_a, &f_b}},
  f_arithmetic = {{&f_a, &f_b, &f_result, &f_bit},            {&f_bit, &f_result, &f_a, &f_b}},
  debug        = {{&value, &debug_register},                  {&debug_register, &value}},
  remark       = {{&kind, &numbers},                          {&kind, &numbers}};
// clang-format on

#define ROW(name, operands, prefixes) [OP_##name] = {#name, &(operands), OP_##name, prefixes}

enum { PREFIX_0_1 = PREFIX_0 | PREFIX_1 };

static const OpcodeInfo table[] = {
    ROW(NOP, none, 0),
    ROW(LB, define, 0),
    ROW(LIMM, constant, 0),
    ROW(PLIMM, address, 0),
    ROW(CND, condition, 0),
    ROW(LMEM, load, PREFIX_0_1),
    ROW(SMEM, store, PREFIX_0_1 | PREFIX_2),
    ROW(PLMEM, p_load, 0),
    ROW(PSMEM, p_store, 0),
    ROW(PNULL, p_set, 0),
    ROW(PADD, advance, 0),
    ROW(PDIF, p_difference, 0),
    ROW(OR, arithmetic, PREFIX_0_1),
    ROW(XOR, arithmetic, PREFIX_0_1),
    ROW(AND, arithmetic, PREFIX_0_1),
    ROW(SBX, extend, PREFIX_0_1),
    ROW(ADD, arithmetic, PREFIX_0_1),
    ROW(SUB, arithmetic, PREFIX_0_1),
    ROW(MUL, arithmetic, PREFIX_0_1),
    ROW(SHL, arithmetic, PREFIX_0_1),
    ROW(SAR, arithmetic, PREFIX_0_1),
    ROW(DIV, arithmetic, PREFIX_0_1),
    ROW(MOD, arithmetic, PREFIX_0_1),
    ROW(PCP, copy, 0),
    ROW(CMPE, compare, 0),
    ROW(CMPNE, compare, 0),
    ROW(CMPL, compare, 0),
    ROW(CMPGE, compare, 0),
    ROW(CMPLE, compare, 0),
    ROW(CMPG, compare, 0),
    ROW(TSTZ, compare, 0),
    ROW(TSTNZ, compare, 0),
    ROW(PCMPE, p_compare, 0),
    ROW(PCMPNE, p_compare, 0),
    ROW(PCMPL, p_compare, 0),
    ROW(PCMPGE, p_compare, 0),
    ROW(PCMPLE, p_compare, 0),
    ROW(PCMPG, p_compare, 0),
    ROW(DATA, data, 0),
    ROW(TALLOC, allocate, 0),
    ROW(TFREE, release, 0),
    ROW(MALLOC, allocate, 0),
    ROW(MFREE, release, 0),
    ROW(PUSH, push, 0),
    ROW(POP, pop, 0),
    ROW(PPUSH, p_push, 0),
    ROW(PPOP, p_set, 0),
    ROW(ENTER, frame, 0),
    ROW(LEAVE, frame, 0),
    ROW(FLIMM, f_constant, 0),
    ROW(FCP, f_copy, 0),
    ROW(CNVIF, to_float, 0),
    ROW(CNVFI, to_integer, PREFIX_0),
    ROW(FCMPE, f_compare, 0),
    ROW(FCMPNE, f_compare, 0),
    ROW(FCMPL, f_compare, 0),
    ROW(FCMPGE, f_compare, 0),
    ROW(FCMPLE, f_compare, 0),
    ROW(FCMPG, f_compare, 0),
    ROW(FADD, f_arithmetic, 0),
    ROW(FSUB, f_arithmetic, 0),
    ROW(FMUL, f_arithmetic, 0),
    ROW(FDIV, f_arithmetic, 0),
    ROW(WMOV, w_move, 0),
    ROW(WADD, w_registers, 0),
    ROW(WSUB, w_registers, 0),
    ROW(WMUL, w_registers, 0),
    ROW(WAND, w_registers, 0),
    ROW(WOR, w_registers, 0),
    ROW(WXOR, w_registers, 0),
    ROW(WSHL, w_registers, 0),
    ROW(WSHR, w_registers, 0),
    ROW(WSAR, w_registers, 0),
    ROW(WMULH, w_registers, 0),
    ROW(WDIV, w_registers, 0),
    ROW(WREM, w_registers, 0),
    ROW(WINDEX, w_index, 0),
    ROW(WSET, w_compare, 0),
    ROW(WMASK, w_compare, 0),
    ROW(WPROBE, w_probe, 0),
    ROW(WADDI, w_constant, 0),
    ROW(WANDI, w_constant, 0),
    ROW(WORI, w_constant, 0),
    ROW(WXORI, w_constant, 0),
    ROW(WSHLI, w_constant, 0),
    ROW(WSHRI, w_constant, 0),
    ROW(WSARI, w_constant, 0),
    ROW(WAPART, w_registers, 0),
    ROW(WROL, w_registers, 0),
    ROW(WROR, w_registers, 0),
    ROW(WFIELD, w_field, 0),
    ROW(WSIGN8, w_move, 0),
    ROW(WSIGN16, w_move, 0),
    ROW(WLOAD, w_load, 0),
    ROW(WLOADX, w_loadx, 0),
    ROW(WSTORE, w_store, 0),
    ROW(WGET, w_get, 0),
    ROW(WPUT, w_put, 0),
    ROW(WADDR, w_address, 0),
    ROW(WFRAME, w_frame, 0),
    ROW(WBRANCH, w_branch, 0),
    ROW(WBRANCHI, w_branchi, 0),
    ROW(WCALL, w_call, 0),
    ROW(WCALLR, w_callr, 0),
    ROW(WJUMP, w_jump, 0),
    ROW(WRUNTIME, w_runtime, 0),
    ROW(WINVOKE, w_invoke, 0),
    ROW(WOBJECT, w_object, 0),
    ROW(WINIT, w_init, 0),
    ROW(WLINK, w_link, 0),
    ROW(WENTRY, w_entry, 0),
    ROW(WGRANT, w_grant, 0),
    ROW(WCOMPARTMENT, w_part, 0),
    ROW(LIDR, debug, 0),
    ROW(REM, remark, 0),
};

const OpcodeInfo *opcode_info(uint32_t op) {
  return op < G_N_ELEMENTS(table) && table[op].name ? &table[op] : NULL;
}

const OpcodeInfo *opcode_named(const char *name) {
  for (const OpcodeInfo *info = table; info < table + G_N_ELEMENTS(table); info++)
    if (info->name && info->name[0] == name[0] && !strcmp(info->name, name))
      return info;
  return NULL;
}

typedef union {
  float value;
  uint32_t bits;
} Single;

typedef union {
  double value;
  uint64_t bits;
} Double;

uint64_t real_to_bits(RealMode mode, double value) {
  return mode == REAL_SINGLE ? (Single){(float)value}.bits : (Double){value}.bits;
}

double real_from_bits(RealMode mode, uint64_t bits) {
  return mode == REAL_SINGLE ? (Single){.bits = bits}.value : (Double){.bits = bits}.value;
}

// Unlike ==, this tells -0 from 0 and one NaN from another.
static bool identical(double a, double b) {
  return real_to_bits(REAL_DOUBLE, a) == real_to_bits(REAL_DOUBLE, b);
}

RealMode real_mode(double value) {
  if (fabs(value) <= INT32_MAX && identical((int32_t)value, value))
    return REAL_INTEGER;
  double single = real_from_bits(REAL_SINGLE, real_to_bits(REAL_SINGLE, value));
  return identical(single, value) ? REAL_SINGLE : REAL_DOUBLE;
}
