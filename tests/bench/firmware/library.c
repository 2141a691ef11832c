// Prints the cycles of one call of each of the C library's busiest functions, and of the operations
// that the compiler makes calls of. Operands are volatile, so that nothing is folded.
#include <math.h>
#include <osecpu.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { ROUNDS = 32, LONG = 1024, SORTED = 200 };

static _Alignas(4) char first[LONG + 8], second[LONG + 8];
static char *volatile to = first, *volatile from = second, *volatile found;
static volatile size_t size;
static volatile int number, numbers[ROUNDS + 1];
static volatile float single, singles[ROUNDS + 1];
static volatile double real, reals[ROUNDS + 1];
static volatile int64_t wide, wides[ROUNDS + 1];
static int keys[SORTED];

static uint32_t chance(void) {
  static uint32_t state = 1;
  state ^= state << 13, state ^= state >> 17, state ^= state << 5;
  return state;
}

#define TIME(rounds, work)                                                                         \
  ({                                                                                               \
    uint32_t start = ose_cycles();                                                                 \
    _Pragma("nounroll") for (int i = 0; i < (rounds); i++)(void)(work);                            \
    (int)((uint32_t)ose_cycles() - start);                                                         \
  })

// `bare` has the same loop, loads and stores as `work`.
#define ROW(name, work, bare)                                                                      \
  printf("%s\t%d\n", name, (TIME(ROUNDS, work) - TIME(ROUNDS, bare) + ROUNDS / 2) / ROUNDS)
#define CALL(name, work) ROW(name, work, found = to)
#define UNARY(name, result, operands, work)                                                        \
  ROW(name, (result) = work((operands)[i]), (void)(operands)[i])
#define BINARY(name, result, operands, op)                                                         \
  ROW(name, (result) = (operands)[i] op(operands)[i + 1],                                          \
      ((result) = (operands)[i], (void)(operands)[i + 1]))

// Both buffers get the same text.
static void fill(size_t length) {
  for (size_t i = 0; i < sizeof first; i++)
    first[i] = second[i] = (char)(i < length ? 'a' + i % 23 : 0);
  size = length;
}

static void time_strings(size_t length) {
  fill(length);
  printf("Of %zu bytes:\t\n", length);
  CALL("  memcpy", memcpy(to, from, size));
  CALL("  memset", memset(to, 1, size));
  CALL("  memcpy, out of line with the words", memcpy(to + 1, from, size));
  CALL("  memmove, upward", memmove(to + 4, to, size));
  fill(length);
  CALL("  memcmp", number = memcmp(to, from, size));
  CALL("  memcmp, out of line with the words", number = memcmp(to + 1, from + 1, size));
  CALL("  memchr", found = memchr(from, 'z', size));
  CALL("  strlen", number = (int)strlen(from));
  CALL("  strcmp", number = strcmp(to, from));
  CALL("  strncmp", number = strncmp(to, from, size));
  CALL("  strcasecmp", number = strcasecmp(to, from));
  CALL("  strncpy", strncpy(to, from, size));
  CALL("  strstr", found = strstr(from, "dz"));
  CALL("  strspn, of letters", number = (int)strspn(from, "abcdefghijklmnopqrstuvwxyz"));
  CALL("  strtok", found = strtok(from, ","));
  CALL("  strcpy", strcpy(to, from)); // NOLINT(clang-analyzer-security.*)
  CALL("  strchr", found = strchr(from, 'z'));
  CALL("  strcspn, of three characters", number = (int)strcspn(from, " ,;"));
}

static void time_structures(void) {
  typedef struct {
    int words[12];
  } Words;
  typedef struct {
    char bytes[48];
  } Bytes;
  CALL("A copy of a structure of 12 words", *(Words *)to = *(Words *)from);
  CALL("  and of one of 48 bytes", *(Bytes *)to = *(Bytes *)from);
}

static void time_arithmetic(void) {
  for (int i = 0; i <= ROUNDS; i++) {
    numbers[i] = (int)chance() >> chance() % 24;
    singles[i] = (float)(reals[i] = (chance() % 200000 + 1) / 977.0);
    wides[i] = (int64_t)((uint64_t)chance() << 31 ^ chance()) >> (i % 2 ? 20 + chance() % 36 : 0);
  }
  BINARY("float: add", single, singles, +);
  BINARY("float: subtract", single, singles, -);
  BINARY("float: multiply", single, singles, *);
  BINARY("float: divide", single, singles, /);
  ROW("float: compare", number = singles[i] < singles[i + 1],
      (single = singles[i], singles[i + 1]));
  UNARY("float: from int", single, numbers, (float));
  UNARY("float: to int", number, singles, (int));
  UNARY("float: to double", real, singles, (double));
  UNARY("sqrtf", single, singles, sqrtf);
  BINARY("double: add", real, reals, +);
  BINARY("double: subtract", real, reals, -);
  BINARY("double: multiply", real, reals, *);
  BINARY("double: divide", real, reals, /);
  ROW("double: compare with 0", number = reals[i] < 0, (number = i, reals[i]));
  ROW("double: compare", number = reals[i] < reals[i + 1], (real = reals[i], reals[i + 1]));
  UNARY("double: from int", real, numbers, (double));
  UNARY("double: from unsigned", real, numbers, (double)(unsigned));
  UNARY("double: from 64 bits", real, wides, (double));
  UNARY("double: to int", number, reals, (int));
  UNARY("double: to float", single, reals, (float));
  UNARY("sqrt", real, reals, sqrt);
  ROW("64 bits: multiply", wide = (int64_t)((uint64_t)wides[i] * wides[i + 1]),
      (wide = wides[i], wides[i + 1]));
  ROW("64 bits: shift", wide = wides[i] >> i, wide = wides[i]);
  ROW("64 bits: divide", wide = wides[i & ~1] / wides[i | 1], (wide = wides[i & ~1], wides[i | 1]));
  ROW("64 bits: divide by 1,000", wide = wides[i] / 1000, wide = wides[i]);
}

static void time_text(void) {
  CALL("snprintf of 20 letters", snprintf(to, 99, "twenty letters long."));
  CALL("snprintf(\"%d\") of 12345", snprintf(to, 99, "%d", 12345));
  CALL("snprintf(\"%-8s %5u %08x\")", snprintf(to, 99, "%-8s %5u %08x", "name", 789, 0xBEEF));
  CALL("snprintf(\"%lld\") of 18 digits", snprintf(to, 99, "%lld", 123456789012345678));
  CALL("snprintf(\"%.2f\") of 123.456", snprintf(to, 99, "%.2f", 123.456));
  CALL("snprintf(\"%g\") of 0.00123", snprintf(to, 99, "%g", 0.00123));
  CALL("snprintf(\"%.17g\") of 1e100", snprintf(to, 99, "%.17g", 1e100));
  char *end;
  int value;
  static char file[ROUNDS * 20 + 1];
  FILE *memory = fmemopen(file, sizeof file, "w");
  sprintf(from, "12345 name 0.12345678901234567 123.456");
  CALL("fputs of 20 letters", fputs("twenty letters long.", memory));
  CALL("atoi of 12345", number = atoi(from));
  CALL("strtol of 12345", number = strtol(from, &end, 0));
  CALL("strtod of 123.456", real = strtod(from + 31, &end));
  CALL("strtod of 17 digits", real = strtod(from + 11, &end));
  CALL("sscanf(\"%d %s\")", sscanf(from, "%d %9s", &value, to)); // NOLINT(cert-err34-c)
}

static int compare(const void *a, const void *b) {
  return *(const int *)a - *(const int *)b;
}

static void time_sorting(void) {
  for (int i = 0; i < SORTED; i++)
    keys[i] = (int)(chance() >> 8);
  size = sizeof *keys;
  printf("qsort of 200 ints\t%d\n", TIME(1, qsort(keys, SORTED, size, compare)));
  CALL("bsearch among them", found = bsearch(keys + 3 * i, keys, SORTED, size, compare));
}

int main(void) {
  static const volatile size_t lengths[] = {7, 32, LONG};
  for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++)
    time_strings(lengths[i]);
  time_structures();
  time_arithmetic();
  time_text();
  time_sorting();
}
