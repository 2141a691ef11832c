// The runtime's services, which the compiler knows by name, and the system calls.
#pragma once

#include "../../program/calls.h"
#include <stddef.h>
#include <stdint.h>

#define INLINED __attribute__((always_inline))
#define NOT_UNROLLED _Pragma("nounroll")
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

// The compiler moves no access of memory across it.
#define BARRIER() __asm__ volatile("" ::: "memory")

void *__osecpu_allocate(size_t), *__osecpu_allocate_aligned(size_t size, size_t alignment);
void *__osecpu_resize(void *, size_t);
void __osecpu_free(void *), __osecpu_release(int), __osecpu_unwind(int);
size_t __osecpu_size(void *);
int __osecpu_mark(void), __osecpu_depth(void), __osecpu_khz(void);
uint64_t __osecpu_cycles(void);
int __osecpu_input(void);
void __osecpu_handle(int source, void (*handler)(void)), __osecpu_wait(void);
int __osecpu_in_handler(void), __osecpu_is_dead(const void *);
_Noreturn void __osecpu_abort(void), __osecpu_refuse(void);
void __osecpu_check(_Bool is_inside);

// The calling function's return address, and a return to such an address.
void *__osecpu_return_address(void);
_Noreturn void __osecpu_leap(int result, void *address);

// R30 to R38, then the bytes and the numbers. The result is R30, with R31 above it.
uint64_t __osecpu_system(int, int, int, int, int, int, int, int, int, const void *, const void *);

#define NINE_WORDS(call, a, b, c, d, e, f, g, h, ...) call, a, b, c, d, e, f, g, h
#define SYSTEM(bytes, ...)                                                                         \
  __osecpu_system(NINE_WORDS(__VA_ARGS__, 0, 0, 0, 0, 0, 0, 0, 0), bytes, NULL)

static inline void *array_of(uint64_t result) {
  return (void *)(uintptr_t)(result >> 32);
}

// Number 0 is the program. The last is NULL.
char **__arguments(void);

// All that exit() does before the program ends
void __prepare_exit(void);

// That calls these, if they are set.
extern void (*__close_files)(void), (*__drain_uart)(void);
