// Every kind of argument and result, between two compartments.
#pragma once

#include <stdarg.h>
#include <stdint.h>

typedef struct {
  char name[10];
  int *count;
} Large;

typedef struct {
  short x, y;
} Small;

typedef int64_t Wide(int a, char b, int c, int d, int e, int f, int g, int64_t h, double i,
                     const char *j, signed char k);

Wide wide;
Large renamed(Large large, char initial);
Small swapped(Small small);
signed char negated(signed char n);
int sum(int count, ...);
int late_sum(int a, int b, int c, int d, int e, int f, int g, int h, int i, int count, ...);
void say(const char *format, va_list arguments);
int64_t call_wide(Wide *function);
Large call_large(Large (*function)(Large, char), Large large);
int countdown(int n, int (*again)(int *));
int (*negator(void))(int);
int is_wide(Wide *function);
void *identity(uintptr_t bits);
