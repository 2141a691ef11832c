#pragma once

#include <stddef.h>

// The picture, the keys and the clock. docs/reference/system-calls.md has the rules; colours are
// 0xRRGGBB.

// What a shape does to a pixel. OSE_OUTLINE may be added, for a rectangle or an oval.
enum { OSE_SET = 0, OSE_OR = 4, OSE_XOR = 8, OSE_AND = 12, OSE_OUTLINE = 32 };

enum {
  OSE_NO_KEY = -1,
  OSE_KEY_PAGE_UP = 0x1020,
  OSE_KEY_PAGE_DOWN,
  OSE_KEY_END,
  OSE_KEY_HOME,
  OSE_KEY_LEFT,
  OSE_KEY_UP,
  OSE_KEY_RIGHT,
  OSE_KEY_DOWN,
  OSE_KEY_INSERT,
  OSE_KEY_DELETE
};

void ose_open_window(int width, int height, unsigned colour);
void ose_draw_point(int mode, unsigned colour, int x, int y);
void ose_draw_line(int mode, unsigned colour, int x0, int y0, int x1, int y1);
void ose_draw_rect(int mode, unsigned colour, int x, int y, int width, int height);
void ose_draw_oval(int mode, unsigned colour, int x, int y, int width, int height);
void ose_draw_text(int mode, unsigned colour, int x, int y, int scale, const char *text);

// Shows the picture, and waits.
void ose_sleep(int milliseconds);

// The oldest key that has not been read, or OSE_NO_KEY.
int ose_key(void);

// From 0 to `limit`, from the host's generator, which --seed sets.
int ose_random(int limit);

unsigned long long ose_cycles(void);
unsigned ose_clock_khz(void);

// Recovery from traps; see docs/guide/recovery.md.

enum { OSE_FAULT_PLACES = 15 };

struct ose_fault {
  const char *trap;                  // its name, such as "DEAD_PTR"
  const char *compartment;           // in which it happened
  unsigned places[OSE_FAULT_PLACES]; // where, and then the calls that led there; then zeros
};

// Calls work(argument). Gives 0 if that returns, and nonzero after a trap. `fault` may be NULL.
int ose_try(void (*work)(void *), void *argument, struct ose_fault *fault);

// Writes it to standard error, with functions and lines if there is a host.
void ose_print_fault(const struct ose_fault *fault);

// These two give 0, or -1 if no compartment has that name.

// Gives a compartment fresh globals, and frees all that it has allocated.
int ose_restart(const char *compartment);

// What counts against its quota. NULL stands for the caller's own.
struct ose_usage {
  size_t bytes, objects;
};
int ose_usage(const char *compartment, struct ose_usage *usage);

// As an argument of a call: a pointer to just those bytes, which dies when the call returns.
#define ose_lend(pointer, size) __osecpu_lend(pointer, size, 0)
#define ose_lend_read_only(pointer, size) __osecpu_lend(pointer, size, 1)
void *__osecpu_lend(const void *, size_t, int is_read_only);
