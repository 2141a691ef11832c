#include "front/cc/passes/lower/lower.h"

#include "front/cc/ir/services.h"
#include "front/cc/ir/versions.h"

#include <string.h>

enum { LONGEST_OPEN_COPY = 64, LONGEST_OPEN_FOR_SIZE = 8 }; // in bytes, and in accesses

static unsigned bits_of(Value value) {
  return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static Type integer_type(const Editor *editor, unsigned bits) {
  return LLVMIntTypeInContext(editor->context, bits);
}

static Value cast(Editor *editor, Value value, unsigned bits, bool is_signed) {
  return LLVMBuildIntCast2(editor->builder, value, integer_type(editor, bits), is_signed, "");
}

static Value like(Value value, int64_t number) {
  return LLVMConstInt(LLVMTypeOf(value), number, true);
}

static Value binary(Editor *editor, LLVMOpcode opcode, Value a, Value b) {
  return LLVMBuildBinOp(editor->builder, opcode, a, b, "");
}

static Value choose(Editor *editor, LLVMIntPredicate predicate, Value a, Value b, Value yes,
                    Value no) {
  return LLVMBuildSelect(editor->builder, LLVMBuildICmp(editor->builder, predicate, a, b, ""), yes,
                         no, "");
}

// "sadd.sat", "umul.with.overflow" and their kin, computed at twice the width.
static Value checked_arithmetic(Editor *editor, Value call, const char *name) {
  bool is_signed = name[0] == 's';
  unsigned bits = bits_of(operand_of(call, 0));
  Value a = cast(editor, operand_of(call, 0), 2 * bits, is_signed);
  Value b = cast(editor, operand_of(call, 1), 2 * bits, is_signed);
  Value exact = binary(editor, name[1] == 'a' ? LLVMAdd : name[1] == 's' ? LLVMSub : LLVMMul, a, b);
  Value cut = cast(editor, exact, bits, false), whole = cast(editor, cut, 2 * bits, is_signed);
  if (strstr(name, ".sat")) {
    Value most = binary(editor, LLVMLShr, like(cut, -1), like(cut, is_signed));
    Value limit = choose(editor, LLVMIntSLT, exact, like(exact, 0),
                         LLVMBuildNot(editor->builder, most, ""), most);
    return choose(editor, LLVMIntEQ, exact, whole, cut, limit);
  }
  Value pair = LLVMBuildInsertValue(editor->builder, LLVMGetUndef(LLVMTypeOf(call)), cut, 0, "");
  return LLVMBuildInsertValue(editor->builder, pair,
                              LLVMBuildICmp(editor->builder, LLVMIntNE, exact, whole, ""), 1, "");
}

static Value rotated(Editor *editor, Value word, Value count, bool is_left) {
  return edit_call(editor, is_left ? BUILT_IN "rotate_left" : BUILT_IN "rotate_right", editor->word,
                   2, (Value[]){word, count});
}

static Value funnel_shift(Editor *editor, Value call, bool is_left) {
  Value high = operand_of(call, 0), low = operand_of(call, 1), one = like(low, 1);
  if (high == low && bits_of(low) == 32)
    return rotated(editor, low, operand_of(call, 2), is_left);
  Value count = binary(editor, LLVMURem, operand_of(call, 2), like(low, bits_of(low)));
  if (LLVMIsAConstantInt(count) && !LLVMIsNull(count)) {
    Value rest = binary(editor, LLVMSub, like(low, bits_of(low)), count);
    return binary(editor, LLVMOr, binary(editor, LLVMShl, high, is_left ? count : rest),
                  binary(editor, LLVMLShr, low, is_left ? rest : count));
  }
  Value rest = binary(editor, LLVMSub, like(low, bits_of(low) - 1), count);
  high = is_left ? high : binary(editor, LLVMShl, high, one);
  low = is_left ? binary(editor, LLVMLShr, low, one) : low;
  return binary(editor, LLVMOr, binary(editor, LLVMShl, high, is_left ? count : rest),
                binary(editor, LLVMLShr, low, is_left ? rest : count));
}

static Value reversed(Editor *editor, Value value, unsigned unit) {
  unsigned bits = bits_of(value);
  if (unit == 8 && bits == 32) {
    Value even = like(value, 0x00FF00FF), byte = like(value, 8);
    return binary(editor, LLVMOr,
                  rotated(editor, binary(editor, LLVMAnd, value, even), byte, false),
                  binary(editor, LLVMAnd, rotated(editor, value, byte, true), even));
  }
  Value result = like(value, 0);
  for (unsigned at = 0; at < bits; at += unit) {
    Value part = binary(editor, LLVMAnd, binary(editor, LLVMLShr, value, like(value, at)),
                        like(value, (1 << unit) - 1));
    result = binary(editor, LLVMOr, result,
                    binary(editor, LLVMShl, part, like(value, bits - unit - at)));
  }
  return result;
}

// Trailing zeros become ones.
static Value count_bits(Editor *editor, Value value, const char *name) {
  unsigned bits = bits_of(value), words = (bits + 31) / 32;
  bool counts_leading = name[2] == 'l';
  if (name[2] == 't')
    value = binary(editor, LLVMAnd, LLVMBuildNot(editor->builder, value, ""),
                   binary(editor, LLVMSub, value, like(value, 1)));
  Value sum = word_constant(editor, 0);
  for (unsigned i = 0; i < words; i++) {
    Value word = cast(editor, binary(editor, LLVMLShr, value, like(value, 32 * i)), 32, false);
    Value count =
        edit_call(editor, counts_leading ? "__helper_leading_zeros" : "__helper_count_ones",
                  editor->word, 1, &word);
    sum = binary(editor, LLVMAdd, sum, count);
    if (counts_leading && i)
      sum = choose(editor, LLVMIntEQ, word, like(word, 0), sum, count);
  }
  return cast(editor,
              binary(editor, LLVMSub, sum, like(sum, counts_leading ? 32 * words - bits : 0)), bits,
              false);
}

// The magnitude of one float, with the sign of another or none.
static Value with_sign(Editor *editor, Value real, Value sign) {
  Type type = integer_type(editor, LLVMSizeOfTypeInBits(editor->layout, LLVMTypeOf(real)));
  Value bits = LLVMBuildBitCast(editor->builder, real, type, "");
  Value mask = binary(editor, LLVMLShr, like(bits, -1), like(bits, 1));
  bits = binary(editor, LLVMAnd, bits, mask);
  if (sign)
    bits = binary(editor, LLVMOr, bits,
                  binary(editor, LLVMAnd, LLVMBuildBitCast(editor->builder, sign, type, ""),
                         LLVMBuildNot(editor->builder, mask, "")));
  return LLVMBuildBitCast(editor->builder, bits, LLVMTypeOf(real), "");
}

// Each class of floats is a range of bit patterns. The set's bits are the two kinds of NaN, and
// then the classes from minus to plus infinity.
static Value is_in_classes(Editor *editor, Value real, uint64_t set) {
  unsigned width = LLVMSizeOfTypeInBits(editor->layout, LLVMTypeOf(real));
  if (width != 32 && width != 64)
    return NULL;
  uint64_t sign = 1ULL << (width - 1), normal = 1ULL << (width == 32 ? 23 : 52);
  uint64_t infinity = sign - normal;
  uint64_t starts[] = {0, 1, normal, infinity, infinity + 1, infinity + normal / 2, sign};
  static const int class_bits[] = {6, 7, 8, 9, 0, 1, 5, 4, 3, 2, 0, 1};
  Value bits = LLVMBuildBitCast(editor->builder, real, integer_type(editor, width), "");
  Value result = LLVMConstNull(integer_type(editor, 1));
  for (int i = 0, first = 0; i < 12; i++) {
    if (!(set >> class_bits[i] & 1)) {
      first = i + 1;
    } else if (i % 6 == 5 || !(set >> class_bits[i + 1] & 1)) {
      Value from = like(bits, (int64_t)(starts[first % 6] + i / 6 * sign));
      Value size = like(bits, (int64_t)(starts[i % 6 + 1] - starts[first % 6]));
      Value inside =
          LLVMBuildICmp(editor->builder, LLVMIntULT, binary(editor, LLVMSub, bits, from), size, "");
      result = binary(editor, LLVMOr, result, inside);
      first = i + 1;
    }
  }
  return result;
}

static Value word_at(Editor *editor, Value pointer, unsigned index) {
  return LLVMBuildGEP2(editor->builder, editor->word, pointer,
                       (Value[]){word_constant(editor, index)}, 1, "");
}

static bool is_word_aligned(const Editor *editor, Value call, int index) {
  int64_t offset = 0;
  if (object_size(editor->layout,
                  strip_offsets(editor->layout, operand_of(call, index), &offset)) >= 0)
    return offset % 4 == 0;
  LLVMAttributeRef alignment = LLVMGetCallSiteEnumAttribute(
      call, index + 1, LLVMGetEnumAttributeKindForName("align", strlen("align")));
  return alignment && LLVMGetEnumAttributeValue(alignment) >= 4;
}

// The object's own end may fall inside a word.
static void fill_openly(Editor *editor, Value to, Value byte, uint64_t bytes) {
  Value word = binary(editor, LLVMMul, byte, like(byte, 0x01010101));
  for (uint64_t at = 0, size; at < bytes; at += size) {
    size = bytes - at >= 4 ? 4 : bytes - at >= 2 ? 2 : 1;
    LLVMBuildStore(editor->builder, cast(editor, word, 8 * size, false),
                   edit_offset(editor, to, word_constant(editor, (int64_t)at)));
  }
}

static void copy_openly(Editor *editor, Value to, Value from, uint64_t bytes) {
  Value words[LONGEST_OPEN_COPY / 4];
  for (unsigned i = 0; i < bytes / 4; i++)
    words[i] = LLVMBuildLoad2(editor->builder, editor->word, word_at(editor, from, i), "");
  for (unsigned i = 0; i < bytes / 4; i++)
    LLVMBuildStore(editor->builder, words[i], word_at(editor, to, i));
}

static Value copy_or_fill(Editor *editor, Value call, bool fills) {
  Value to = operand_of(call, 0), from = operand_of(call, 1),
        length = cast(editor, operand_of(call, 2), 32, false);
  uint64_t bytes = LLVMIsAConstantInt(length) ? LLVMConstIntGetZExtValue(length) : UINT64_MAX;
  from = fills ? cast(editor, from, 32, false) : from;
  uint64_t longest = !has_attribute(function_of(call), "optsize")
                         ? LONGEST_OPEN_COPY
                         : LONGEST_OPEN_FOR_SIZE * (fills ? 4 : 2);
  if (bytes > longest || !is_word_aligned(editor, call, 0) ||
      (!fills && (bytes % 4 || !is_word_aligned(editor, call, 1))))
    return edit_call(editor, fills ? "__helper_fill" : "__helper_copy", editor->nothing, 3,
                     (Value[]){to, from, length});
  Value before = LLVMGetPreviousInstruction(call);
  (fills ? fill_openly : copy_openly)(editor, to, from, bytes);
  for (Value in = call;
       is_volatile_in_source(call) && (in = LLVMGetPreviousInstruction(in)) != before;)
    if (LLVMIsALoadInst(in) || LLVMIsAStoreInst(in))
      LLVMSetVolatile(in, true);
  return to;
}

static bool is_among(const char *name, const char *const *prefixes) {
  while (*prefixes && !g_str_has_prefix(name, *prefixes))
    prefixes++;
  return *prefixes;
}

#define IS(...) is_among(name, (const char *const[]){__VA_ARGS__, NULL})

// `name` follows "llvm.". What has no result gives any value but NULL.
static Value lower_intrinsic(Editor *editor, Value call, const char *name) {
  Value a = operand_of(call, 0), b = LLVMGetNumArgOperands(call) > 1 ? operand_of(call, 1) : NULL;
  if (IS("lifetime", "assume", "experimental.noalias", "va_start", "prefetch", "expect",
         "donothing"))
    return a;
  if (IS("mem"))
    return copy_or_fill(editor, call, IS("memset"));
  if (IS("trap", "debugtrap", "ubsantrap"))
    return edit_call(editor, "__osecpu_abort", editor->nothing, 0, NULL);
  if (kind_of(call) == LLVMVectorTypeKind)
    return NULL;
  if (IS("smax", "smin", "umax", "umin"))
    return choose(editor, name[0] == 's' ? LLVMIntSLT : LLVMIntULT, a, b, name[2] == 'a' ? b : a,
                  name[2] == 'a' ? a : b);
  if (IS("abs")) {
    Value sign = binary(editor, LLVMAShr, a, like(a, bits_of(a) - 1));
    return binary(editor, LLVMSub, binary(editor, LLVMXor, a, sign), sign);
  }
  if (IS("sadd.", "uadd.", "ssub.", "usub.", "smul.with", "umul.with"))
    return checked_arithmetic(editor, call, name);
  if (IS("fshl", "fshr"))
    return funnel_shift(editor, call, IS("fshl"));
  if (IS("bswap", "bitreverse"))
    return reversed(editor, a, IS("bswap") ? 8 : 1);
  if (IS("ctpop", "ctlz", "cttz"))
    return count_bits(editor, a, name);
  if (IS("is.fpclass"))
    return is_in_classes(editor, a, LLVMConstIntGetZExtValue(b));
  return IS("fabs", "copysign") ? with_sign(editor, a, b) : NULL;
}

static Value quotient_of(Editor *editor, Value a, Value b, bool is_signed) {
  int64_t divisor = LLVMIsAConstantInt(b) ? LLVMConstIntGetSExtValue(b) : 0;
  if (is_signed && divisor > 0 && !(divisor & (divisor - 1))) {
    Value bias =
        binary(editor, LLVMAnd, binary(editor, LLVMAShr, a, like(a, 63)), like(a, divisor - 1));
    return binary(editor, LLVMAShr, binary(editor, LLVMAdd, a, bias),
                  like(a, __builtin_ctzll(divisor)));
  }
  if (divisor > 0 && !editor->traits.for_size)
    return edit_call(
        editor, is_signed ? "__helper_divide_signed_by_constant" : "__helper_divide_by_constant",
        LLVMTypeOf(a), 3, (Value[]){a, b, like(a, (int64_t)(UINT64_MAX / divisor))});
  return edit_call(editor, is_signed ? "__helper_divide_signed" : "__helper_divide", LLVMTypeOf(a),
                   2, (Value[]){a, b});
}

static Value lower_division(Editor *editor, Value in) {
  LLVMOpcode opcode = opcode_of(in);
  bool is_signed = opcode == LLVMSDiv || opcode == LLVMSRem,
       divides = opcode == LLVMSDiv || opcode == LLVMUDiv;
  if (kind_of(in) != LLVMIntegerTypeKind || bits_of(in) <= 32 || bits_of(in) > 64)
    return NULL;
  Value a = cast(editor, operand_of(in, 0), 64, is_signed),
        b = cast(editor, operand_of(in, 1), 64, is_signed);
  Value quotient = quotient_of(editor, a, b, is_signed);
  return cast(editor,
              divides ? quotient : binary(editor, LLVMSub, a, binary(editor, LLVMMul, quotient, b)),
              bits_of(in), false);
}

// The runtime converts only signed words.
static Value lower_conversion(Editor *editor, Value in) {
  LLVMOpcode opcode = opcode_of(in);
  bool is_signed = converts_signed(in), to_real = opcode == LLVMSIToFP || opcode == LLVMUIToFP;
  Value from = operand_of(in, 0), integer = to_real ? from : in;
  if (kind_of(integer) != LLVMIntegerTypeKind || bits_of(integer) < 32U + is_signed ||
      bits_of(integer) > 64)
    return NULL;
  if (to_real)
    return edit_call(
        editor, kind_of(in) == LLVMFloatTypeKind ? "__helper_to_float" : "__helper_to_double",
        LLVMTypeOf(in), 2,
        (Value[]){cast(editor, from, 64, is_signed), word_constant(editor, is_signed)});
  from = LLVMBuildFPCast(editor->builder, from, LLVMDoubleTypeInContext(editor->context), "");
  return cast(editor, edit_call(editor, "__helper_from_double", integer_type(editor, 64), 1, &from),
              bits_of(in), false);
}

// Such a word may still hold a pointer, if it turns out to be aligned.
static Value lower_unaligned(Editor *editor, Value in) {
  LLVMBuilderRef builder = editor->builder;
  bool writes = opcode_of(in) == LLVMStore;
  Value value = writes ? operand_of(in, 0) : in, pointer = operand_of(in, writes);
  bool is_pointer = kind_of(value) == LLVMPointerTypeKind;
  unsigned bits = is_pointer ? 32 : kind_of(value) == LLVMIntegerTypeKind ? bits_of(value) : 0;
  int64_t offset = 0;
  if (LLVMGetAlignment(in) >= 4 || (bits != 32 && bits != 64))
    return NULL;
  if (object_size(editor->layout, strip_offsets(editor->layout, pointer, &offset)) >= 0) {
    LLVMSetAlignment(in, offset % 4 ? 1 : 4);
    return NULL;
  }
  Value whole = !writes      ? LLVMConstNull(integer_type(editor, bits))
                : is_pointer ? LLVMBuildPtrToInt(builder, value, editor->word, "")
                             : value;
  for (unsigned i = 0; i < bits / 32; i++) {
    Value at = word_at(editor, pointer, i), shift = like(whole, 32 * i);
    if (writes)
      edit_call(editor, "__helper_store_unaligned", editor->nothing, 2,
                (Value[]){at, cast(editor, binary(editor, LLVMLShr, whole, shift), 32, false)});
    else
      whole = binary(
          editor, LLVMOr, whole,
          binary(editor, LLVMShl,
                 cast(editor, edit_call(editor, "__helper_load_unaligned", editor->word, 1, &at),
                      bits, false),
                 shift));
  }
  return is_pointer && !writes ? LLVMBuildIntToPtr(builder, whole, editor->pointer, "") : whole;
}

static Value lower(Editor *editor, Value in) {
  switch (opcode_of(in)) {
  case LLVMCall:
    return g_str_has_prefix(called_name(in), "llvm.")
               ? lower_intrinsic(editor, in, called_name(in) + strlen("llvm."))
               : NULL;
  case LLVMUDiv:
  case LLVMSDiv:
  case LLVMURem:
  case LLVMSRem: return lower_division(editor, in);
  case LLVMFPToUI:
  case LLVMFPToSI:
  case LLVMUIToFP:
  case LLVMSIToFP: return lower_conversion(editor, in);
  case LLVMLoad:
  case LLVMStore: return lower_unaligned(editor, in);
  default: return NULL;
  }
}

// Twice, since an intrinsic may leave a division.
void lower_operations(Editor *editor) {
  for (int pass = 0; pass < 2; pass++)
    EACH_FUNCTION (function, editor->module)
      EACH_INSTRUCTION (in, function) {
        edit_before(editor, in);
        Value lowered = lower(editor, in);
        if (lowered)
          edit_replace(in, lowered);
      }
}
