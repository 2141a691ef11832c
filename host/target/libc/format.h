// One conversion of printf.
#pragma once

#include "file.h"

enum { FLAG_LEFT = 1, FLAG_PLUS = 2, FLAG_SPACE = 4, FLAG_ALTERNATE = 8, FLAG_ZEROS = 16 };

typedef struct {
  FILE *file;
  int written;
  int flags, width, precision; // precision is negative if there is none
  char letter;
} Format;

void __format_put(Format *format, char c);

// Writes what comes before a body of that length, and returns how many spaces must follow it.
int __format_open(Format *format, const char *prefix, int length);
void __format_repeat(Format *format, char c, int count);
const char *__format_sign(const Format *format, bool is_negative);

void __format_real(Format *format, double value);
