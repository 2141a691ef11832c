// Copies and fills. The compiler calls helpers for what has no short sequence; none may need
// another.
#include "../bits.h"
#include "../parts.h"
#include "../runtime.h"

static bool is_aligned(const void *pointer) {
  return !((uintptr_t)pointer & 3);
}

// Up to eight units. All are loaded first, since a load waits behind a store.
#define COPY(Unit, count, to, from)                                                                \
  do {                                                                                             \
    Unit held[count];                                                                              \
    _Pragma("unroll") for (int i = 0; i < (count); i++) held[i] = ((const Unit *)(from))[i];       \
    _Pragma("unroll") for (int i = 0; i < (count); i++)((Unit *)(to))[i] = held[i];                \
  } while (0)

// The loops are unrolled by hand, and hardly at all in a program that is built for size.
#define REPEAT_UNTIL(end)                                                                          \
  NOT_UNROLLED                                                                                     \
  for (const char *const stop = end; to != stop;)
#define UP(Unit, count)                                                                            \
  ({                                                                                               \
    COPY(Unit, count, to, from);                                                                   \
    to += (count) * sizeof(Unit), from += (count) * sizeof(Unit);                                  \
  })
#define DOWN(Unit, count)                                                                          \
  ({                                                                                               \
    to -= (count) * sizeof(Unit), from -= (count) * sizeof(Unit);                                  \
    COPY(Unit, count, to, from);                                                                   \
  })

INLINED static void __helper_copy_down(char *to, const char *from, size_t size) {
  char *start = to;
  to += size, from += size;
  if (!(((uintptr_t)to ^ (uintptr_t)from) & 3)) {
    NOT_UNROLLED
    while (UNLIKELY(!is_aligned(to)) && to != start)
      DOWN(char, 1);
    if (!__for_size)
      REPEAT_UNTIL(to - ((to - start) & -16)) DOWN(Word, 4);
    REPEAT_UNTIL(to - ((to - start) & -4)) DOWN(Word, 1);
  } else if (!__for_size) {
    REPEAT_UNTIL(to - (size & -4)) DOWN(char, 4);
  }
  REPEAT_UNTIL(start) DOWN(char, 1);
}

// Whole words are moved wherever both sides allow it, since only they carry pointers.
void __helper_copy(char *to, const char *from, size_t size) {
  if (UNLIKELY((uintptr_t)to - (uintptr_t)from < size)) {
    BARRIER(); // keeps the next test off the usual path
    if (LIKELY(size < 1 << 30))
      return __helper_copy_down(to, from, size);
  }
  if (UNLIKELY(((uintptr_t)to | (uintptr_t)from) & 3)) {
    if (((uintptr_t)to ^ (uintptr_t)from) & 3) {
      if (!__for_size)
        REPEAT_UNTIL(to + (size & -4)) UP(char, 4);
      size = __for_size ? size : size & 3;
      REPEAT_UNTIL(to + size) UP(char, 1);
      return;
    }
    NOT_UNROLLED
    for (; !is_aligned(to) && size; size--)
      UP(char, 1);
  }
  if (__for_size) {
    REPEAT_UNTIL(to + (size & -16)) UP(Word, 4);
    REPEAT_UNTIL(to + (size & 12)) UP(Word, 1);
    REPEAT_UNTIL(to + (size & 3)) UP(char, 1);
    return;
  }
  if (UNLIKELY(size >= 64)) {
    const char *stop = to + (size & -64);
    NOT_UNROLLED
    do
      UP(Word, 8), UP(Word, 8);
    while (to != stop);
    if (LIKELY(!(size & 63)))
      return;
  }
  if (UNLIKELY(size & 32))
    UP(Word, 8);
  if (size & 16)
    UP(Word, 4);
  if (size & 8)
    UP(Word, 2);
  if (size & 4)
    UP(Word, 1);
  if (UNLIKELY(size & 3)) {
    if (size & 2)
      UP(Half, 1);
    if (size & 1)
      UP(char, 1);
  }
}

#define FILL(Unit, count)                                                                          \
  ({                                                                                               \
    _Pragma("unroll") for (int i = 0; i < (count); i++)((Unit *)to)[i] = (Unit)word;               \
    to += (count) * sizeof(Unit);                                                                  \
  })

void __helper_fill(char *to, uint32_t byte, size_t size) {
  uint32_t word = byte * 0x01010101;
  NOT_UNROLLED
  for (; UNLIKELY(!is_aligned(to)) && size; size--)
    FILL(char, 1);
  if (__for_size) {
    REPEAT_UNTIL(to + (size & -4)) FILL(Word, 1);
  } else {
    if (size >= 64)
      REPEAT_UNTIL(to + (size & -64)) FILL(Word, 16);
    if (size & 32)
      FILL(Word, 8);
    if (size & 16)
      FILL(Word, 4);
    if (size & 8)
      FILL(Word, 2);
    if (size & 4)
      FILL(Word, 1);
  }
  if (UNLIKELY(size & 3)) {
    if (size & 2)
      FILL(Half, 1);
    if (size & 1)
      FILL(char, 1);
  }
}

#define MOVE(Type, a, b, swaps)                                                                    \
  ({                                                                                               \
    Type held = *(Type *)(b);                                                                      \
    if (swaps)                                                                                     \
      *(Type *)(b) = *(Type *)(a);                                                                 \
    *(Type *)(a) = held;                                                                           \
  })

// The next three do the work of a program's own loop over bytes, which goes up or down by `step`.
// Bytes at the same place in their words never meet others, so whole words give the same result.
INLINED static void move_bytes(char *a, char *b, size_t count, int step, bool swaps) {
  if (__builtin_expect(!(((uintptr_t)a ^ (uintptr_t)b) & 3), false) && count >= 4) {
    int first = step >> 31 & 3;
#pragma nounroll
    for (; __builtin_expect(!is_aligned(a - first), false); count--, a += step, b += step)
      MOVE(char, a, b, swaps);
#pragma nounroll
    for (a -= first, b -= first; count >= 4; count -= 4, a += 4 * step, b += 4 * step)
      MOVE(Word, a, b, swaps);
    a += first, b += first;
  }
#pragma nounroll
  for (; count; count--, a += step, b += step)
    MOVE(char, a, b, swaps);
}

void __helper_copy_bytes(char *to, char *from, size_t count, int step) {
  move_bytes(to, from, count, step, false);
}

void __helper_swap_bytes(char *a, char *b, size_t count, int step) {
  move_bytes(a, b, count, step, true);
}

// A pointer may stray only so far.
void __helper_try_bytes(const volatile char *at, size_t count, int step) {
  if (count)
    (void)at[0], (void)at[(count < 0x8000 ? (int)count - 1 : 0x7FFF) * step];
}

uint32_t __helper_load_unaligned(const uint8_t *at) {
  if (is_aligned(at))
    return *(const Word *)at;
  return at[0] | at[1] << 8 | at[2] << 16 | (uint32_t)at[3] << 24;
}

void __helper_store_unaligned(uint8_t *at, uint32_t word) {
  if (is_aligned(at))
    *(Word *)at = word;
  else
    at[0] = word, at[1] = word >> 8, at[2] = word >> 16, at[3] = word >> 24;
}
