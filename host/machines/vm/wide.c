#include "machines/vm/wide.h"

#include "machines/vm/access.h"
#include "machines/vm/bus.h"
#include "machines/vm/real.h"
#include "machines/vm/storage.h"
#include "program/effects.h"

bool wide_applies(const Machine *m, const Step *step) {
  const Instruction *in = step->source;
  if (in->op == OP_ENTER || in->op == OP_LEAVE || has_wide_width(in))
    return true;
  uint64_t are_wide = (uint64_t)(m->integers[in->a].bit < 0) << in->a |
                      (uint64_t)(m->integers[in->b].bit < 0) << in->b;
  return are_wide && are_wide & registers_read(in).integers;
}

static int tag_of(const Machine *m, int number) {
  return m->integers[number].bit == UNKNOWN_WIDTH ? WIDEST_INTEGER : abs(m->integers[number].bit);
}

static mpz_srcptr value_of(Machine *m, int number) {
  if (m->integers[number].bit >= 0)
    mpz_set_si(m->wide[number], m->integers[number].value);
  return m->wide[number];
}

static int32_t low_word(const mpz_t number) {
  return (int32_t)(mpz_sgn(number) * mpz_get_ui(number));
}

static void cut(mpz_t number, int bit) {
  bool is_negative = mpz_tstbit(number, bit - 1);
  (is_negative ? mpz_cdiv_r_2exp : mpz_fdiv_r_2exp)(number, number, bit);
}

// The result is in m->exact.
static bool set_exact(Machine *m, const Instruction *in) {
  if (big_width(m->exact) > (size_t)in->bit) {
    REQUIRE(in->prefixes & PREFIX_0, BITS_RANGE_OVER);
    cut(m->exact, in->bit);
  }
  m->integers[in->dest] = (IntegerState){low_word(m->exact), in->bit > 32 ? -in->bit : in->bit};
  mpz_swap(m->wide[in->dest], m->exact);
  return true;
}

static bool set_small(Machine *m, const Instruction *in, int64_t value) {
  mpz_set_si(m->exact, value);
  return set_exact(m, in);
}

// A count beyond every width has the same effect as any other such.
static int count_of(const mpz_t number) {
  return mpz_sgn(number) < 0                      ? -1
         : mpz_cmp_si(number, WIDEST_INTEGER) > 0 ? WIDEST_INTEGER + 1
                                                  : (int)mpz_get_si(number);
}

static bool calculate_wide(Machine *m, const Instruction *in) {
  static void (*const plain[])(mpz_ptr, mpz_srcptr, mpz_srcptr) = {
      [OP_OR] = mpz_ior,  [OP_XOR] = mpz_xor, [OP_AND] = mpz_and,    [OP_ADD] = mpz_add,
      [OP_SUB] = mpz_sub, [OP_MUL] = mpz_mul, [OP_DIV] = mpz_tdiv_q, [OP_MOD] = mpz_tdiv_r};
  bool is_loose = in->prefixes & PREFIX_1, b_is_count = !plain[in->op];
  REQUIRE(tag_of(m, in->a) >= (is_loose || in->op == OP_SBX ? 1 : in->bit), BAD_BITS);
  REQUIRE(tag_of(m, in->b) >= (is_loose || b_is_count ? 1 : in->bit), BAD_BITS);
  mpz_srcptr a = value_of(m, in->a), b = value_of(m, in->b);
  int count = count_of(b);
  if (in->op == OP_SBX) {
    REQUIRE(count >= 1 && count <= in->bit, BAD_R2);
    REQUIRE(is_loose || tag_of(m, in->a) >= count, BAD_BITS);
    mpz_set(m->exact, a);
    cut(m->exact, count);
  } else if (b_is_count) {
    REQUIRE(count >= 0, BAD_R2);
    (in->op == OP_SHL ? mpz_mul_2exp : mpz_fdiv_q_2exp)(m->exact, a, count);
  } else {
    REQUIRE(in->op < OP_DIV || count, DIVISION_BY_ZERO);
    plain[in->op](m->exact, a, b);
  }
  return set_exact(m, in);
}

static bool compare_wide(Machine *m, const Step *step, const Instruction *in) {
  REQUIRE(tag_of(m, in->a) >= in->a_bit && tag_of(m, in->b) >= in->a_bit, BAD_BITS);
  bool is_test = in->op >= OP_TSTZ;
  (is_test ? mpz_and : mpz_sub)(m->exact, value_of(m, in->a), value_of(m, in->b));
  REQUIRE(is_test || in->a_bit >= 32 || !mpz_sgn(m->exact) ||
              mpz_sizeinbase(m->exact, 2) < (size_t)in->a_bit,
          BAD_BITS);
  return set_small(m, in, step->orders & ORDER_LESS << (mpz_sgn(m->exact) + 1) ? -1 : 0);
}

// Keeps two bits more than a float holds and one for all the others, so that it is rounded once.
static bool wide_to_real(Machine *m, const Step *step, const Instruction *in) {
  REQUIRE(tag_of(m, in->a) >= in->a_bit, BAD_BITS);
  mpz_srcptr number = value_of(m, in->a);
  int dropped = MAX((int)mpz_sizeinbase(number, 2) - (in->bit == 32 ? 27 : 56), 0);
  mpz_tdiv_q_2exp(m->exact, number, dropped);
  int64_t top = labs(mpz_get_si(m->exact)) | !mpz_divisible_2exp_p(number, dropped);
  return set_real(m, step, ldexp((double)(mpz_sgn(number) * top), dropped));
}

static bool real_to_wide(Machine *m, const Instruction *in) {
  if (!check_real(m, in->a, in->a_bit))
    return false;
  double value = m->reals[in->a].value;
  REQUIRE(isfinite(value) || in->prefixes & PREFIX_0, BITS_RANGE_OVER);
  mpz_set_d(m->exact, isfinite(value) ? value : 0);
  return set_exact(m, in);
}

static bool load_wide(Machine *m, Step narrow, const Instruction *in) {
  narrow.bit = 32;
  if (in->prefixes & PREFIX_1)
    return load(m, &narrow) || bus_load_element(m, &narrow);
  narrow.prefixes = PREFIX_0;
  if (!load(m, &narrow) && !bus_load_element(m, &narrow))
    return false;
  int64_t word = m->integers[in->dest].value;
  return set_small(m, in, in->type == TYPE_UINT32 ? (uint32_t)word : word);
}

static bool store_wide(Machine *m, const Step *step, const Instruction *in) {
  REQUIRE(tag_of(m, in->a) >= in->bit || in->prefixes & PREFIX_2, BAD_BITS);
  mpz_srcptr number = value_of(m, in->a);
  int64_t too_large = (INT64_C(1) << 40) + (uint32_t)low_word(number);
  if (store_value(m, step, mpz_fits_slong_p(number) ? mpz_get_si(number) : too_large))
    return true;
  const Array *array = m->pointers[step->pointer].array;
  REQUIRE(!array || !array->device_at || in->prefixes || mpz_fits_sint_p(number), BITS_RANGE_OVER);
  return bus_store_element(m, step, low_word(number));
}

// The nearest 32-bit value serves as well as the whole, for a type, a count or an offset.
static IntegerState saturated(Machine *m, int number) {
  mpz_srcptr value = value_of(m, number);
  int32_t nearest = mpz_sgn(value) < 0 ? INT32_MIN : INT32_MAX;
  return (IntegerState){mpz_fits_sint_p(value) ? low_word(value) : nearest, 32};
}

static bool fits_wide(Machine *m, int number, int bit) {
  return big_width(value_of(m, number)) <= (size_t)bit;
}

static bool move_pointer_wide(Machine *m, Step narrow, const Instruction *in) {
  REQUIRE(tag_of(m, in->a) >= in->bit, BAD_BITS);
  REQUIRE(fits_wide(m, in->a, in->bit), BITS_RANGE_OVER);
  IntegerState whole = m->integers[in->a];
  bool is_near = fits_wide(m, in->a, 32);
  m->integers[in->a] = saturated(m, in->a);
  narrow.bit = 32;
  bool moved = move_pointer(m, &narrow);
  m->integers[in->a] = whole;
  return moved && (is_near || trap(m, TRAP_PTR_RANGE_OVER));
}

static bool allocate_wide(Machine *m, Instruction in) {
  REQUIRE(tag_of(m, in.a) >= in.a_bit && tag_of(m, in.b) >= in.b_bit, BAD_BITS);
  REQUIRE(fits_wide(m, in.a, in.a_bit) && fits_wide(m, in.b, in.b_bit), BITS_RANGE_OVER);
  IntegerState type = m->integers[in.a], count = m->integers[in.b];
  m->integers[in.a] = saturated(m, in.a);
  m->integers[in.b] = saturated(m, in.b);
  in.a_bit = in.b_bit = 32;
  bool done = (in.op == OP_TALLOC || in.op == OP_MALLOC ? storage_allocate : storage_free)(m, &in);
  m->integers[in.a] = type;
  m->integers[in.b] = count;
  return done;
}

// The stack holds the registers' tags, and their digits are kept beside it.
static void save_digits(Machine *m, int number, int bit) {
  guint at = m->saved_digits->len;
  g_array_set_size(m->saved_digits, at + digits_for(bit));
  big_to_digits(value_of(m, number), &g_array_index(m->saved_digits, int32_t, at), digits_for(bit));
  m->memory.stack_bytes += digits_for(bit) * sizeof(int32_t);
}

static void restore_digits(Machine *m, mpz_t number, int bit) {
  guint at = m->saved_digits->len - digits_for(bit);
  big_from_digits(number, &g_array_index(m->saved_digits, int32_t, at), digits_for(bit));
  g_array_set_size(m->saved_digits, at);
  m->memory.stack_bytes -= digits_for(bit) * sizeof(int32_t);
}

static bool enter_wide(Machine *m, const Instruction *in) {
  if (!storage_enter(m, in))
    return false;
  for (int i = 0; i < in->frame.integers; i++)
    if (m->integers[i].bit < 0 && tag_of(m, i) <= in->bit)
      save_digits(m, i, tag_of(m, i));
  return true;
}

static bool leave_wide(Machine *m, const Instruction *in) {
  if (!storage_leave(m, in))
    return false;
  for (int i = in->frame.integers - 1; i >= 0; i--)
    if (tag_of(m, i) > in->bit && m->integers[i].bit != UNKNOWN_WIDTH)
      m->integers[i] = (IntegerState){0};
    else if (m->integers[i].bit < 0)
      restore_digits(m, m->wide[i], tag_of(m, i));
  return true;
}

static bool push_wide(Machine *m, const Instruction *in) {
  REQUIRE(tag_of(m, in->a) >= in->bit, BAD_BITS);
  REQUIRE(fits_wide(m, in->a, in->bit), BITS_RANGE_OVER);
  if (!storage_push_value(m, in, (Pointer){.index = m->integers[in->a].value}))
    return false;
  if (in->bit > 32)
    save_digits(m, in->a, in->bit);
  return true;
}

static bool pop_wide(Machine *m, const Instruction *in) {
  if (!storage_pop(m, in))
    return false;
  restore_digits(m, m->exact, in->bit);
  return set_exact(m, in);
}

// For an instruction whose only wide part is the tag of its result.
static bool widen_result(Machine *m, const Instruction *in) {
  return set_small(m, in, m->integers[in->dest].value);
}

bool wide_execute(Machine *m, const Step *step) {
  const Instruction *in = step->source;
  switch (in->op) {
  case OP_LIMM: constant_get(m->exact, in); return set_exact(m, in);
  case OP_OR ... OP_MOD: return calculate_wide(m, in);
  case OP_CMPE ... OP_TSTNZ: return compare_wide(m, step, in);
  case OP_LMEM: return load_wide(m, *step, in);
  case OP_SMEM: return store_wide(m, step, in);
  case OP_PADD: return move_pointer_wide(m, *step, in);
  case OP_TALLOC ... OP_MFREE: return allocate_wide(m, *in);
  case OP_ENTER: return enter_wide(m, in);
  case OP_LEAVE: return leave_wide(m, in);
  case OP_PUSH: return push_wide(m, in);
  case OP_POP: return pop_wide(m, in);
  case OP_CNVIF: return wide_to_real(m, step, in);
  case OP_CNVFI: return real_to_wide(m, in);
  case OP_FCMPE ... OP_FCMPG: return compare_reals(m, step) && widen_result(m, in);
  default: {
    Step narrow = *step;
    narrow.bit = 32;
    return relate_pointers(m, &narrow) && widen_result(m, in);
  }
  }
}

void wide_report(const Machine *m, int number, Outcome *outcome) {
  if (m->integers[number].bit < 0)
    outcome_set_integer(outcome, number, m->wide[number], tag_of(m, number));
}

void wide_init(Machine *m) {
  for (int i = 0; i < REGISTER_COUNT; i++)
    mpz_init(m->wide[i]);
  mpz_init(m->exact);
  m->saved_digits = g_array_new(false, false, sizeof(int32_t));
}

void wide_clear(Machine *m) {
  for (int i = 0; i < REGISTER_COUNT; i++)
    mpz_clear(m->wide[i]);
  mpz_clear(m->exact);
  g_array_unref(m->saved_digits);
}
