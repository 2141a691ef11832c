// Every conversion, flag and length of printf and swprintf.
#include "chance.h"
#include <locale.h>
#include <math.h>
#include <wchar.h>

static char format[40], text[500];
static wchar_t wide_format[40], wide[500];

// The format always takes a width and a precision, in the place of any that it lacks.
#define TRY(value)                                                                                 \
  do {                                                                                             \
    __typeof__(value) held = value;                                                                \
    size_t size = below(4) ? (int)sizeof text : below(12);                                         \
    text[0] = '\0';                                                                                \
    int length = snprintf(text, size, format, width, precision, held);                             \
    printf("%s %d %d: %d %s", format, width, precision, length, text);                             \
    length = swprintf(wide, below(4) ? 500 : 1 + below(9), wide_format, width, precision, held);   \
    printf(" %d %ls\n", length, length < 0 ? L"" : wide);                                          \
  } while (0)

// Formats with no more than a flag and a width have a quick way of their own.
static void try_plain_format(void) {
  static const char *const kinds[] = {"d",   "u",   "x", "X", "c",   "ld",
                                      "lld", "llu", "s", "f", ".%uf"};
  int kind = below(11), shift = below(70);
  char *end = stpcpy(format, below(2) ? "%" : "a %%b%");
  end = add_some(end, kind == 4 || kind == 8 ? "-" : "-0", 1);
  end += below(2) ? sprintf(end, "%u", 1 + below(24)) : 0;
  end += sprintf(end, kinds[kind], below(10));
  strcpy(end, below(2) ? "" : "|.");
  size_t size = below(2) ? (int)sizeof text : 1 + below(30);
  uint64_t bits = any_bits();
  double real = below(2) ? ldexp((double)(int64_t)bits, -shift) : any_double();
  int length = kind < 6    ? snprintf(text, size, format, (int)bits | (kind == 4 ? 64 : 0))
               : kind < 8  ? snprintf(text, size, format, bits)
               : kind == 8 ? snprintf(text, size, format, &"plain text"[below(11)])
                           : snprintf(text, size, format, below(30) ? real : -0.0);
  printf("%s: %d %s\n", format, length, text);
}

int main(void) {
  static const char *const lengths[] = {"", "", "hh", "h", "l", "z", "t", "ll", "j"};
  setlocale(LC_ALL, "C.UTF-8");
  printf("%4$s %2$0*1$lld %5$-#7.*1$Lf|%%3$f %3$c %2$llx\n", 3, 7LL, 'c', "four", 2.5L);
  for (int round = 0; round < ROUNDS; round++) {
    try_plain_format();
    char letter = one_of("diuoxXeEfFgGgaAcs");
    _Bool is_integer = strchr("diuoxX", letter), is_text = strchr("cs", letter);
    int length = below(is_integer ? 9 : 5);
    length = is_integer || length == 4 ? length : 0;
    int width = below(60) - 25, precision = letter == 'c' ? -1 : below(below(9) ? 24 : 120) - 4;
    char *end = add_some(stpcpy(format, "%"), is_text ? "-" : "-+ #0", 3);
    if (below(2))
      sprintf(end, "*.*%s%c|", lengths[length], letter);
    else
      sprintf(strcpy(format, "%d %d %") + 7, "%.0d.%d%s%c|", width & 31, precision & 31,
              lengths[length], letter);
    for (size_t i = 0; i < sizeof format; i++)
      wide_format[i] = format[i];
    if (is_integer && length >= 7)
      TRY(any_bits());
    else if (is_integer)
      TRY((int)any_bits());
    else if (letter == 'c')
      TRY(length ? L"aé€𝄞"[below(4)] : one_of("az~"));
    else if (letter == 's')
      TRY(length ? (const void *)(&L"aé€𝄞 wide"[below(9)]) : (const void *)(&"plain é€"[below(7)]));
    else
      TRY(any_double());
  }
}
