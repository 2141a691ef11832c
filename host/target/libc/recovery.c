// Catching a trap, and starting a compartment afresh.
#include "contexts.h"
#include "runtime.h"
#include "threads/guard.h"
#include "traps.h"
#include <errno.h>
#include <osecpu.h>
#include <string.h>
#include <unistd.h>

// By number, and ending with one that has no name. The linker replaces it in a program with
// compartments.
__attribute__((weak)) const struct __compartment {
  const char *name;
  void (*construct)(void);
} __compartments[] = {{"main", NULL}, {NULL, NULL}};

_Static_assert(sizeof(struct ose_fault) - offsetof(struct ose_fault, compartment) ==
                   4 * FAULT_WORDS,
               "the runtime writes the compartment's number and the places");

int ose_try(void (*work)(void *), void *argument, struct ose_fault *fault) {
  unsigned *record = fault ? (unsigned *)&fault->compartment : NULL;
  const Guard *held = __has_threads ? __own.last_guard : NULL;
  int trap = __try(work, argument, record);
  if (__has_threads && trap)
    __drop_guards(held);
  if (fault && trap) {
    fault->trap = __trap_name(trap);
    fault->compartment = __compartments[*record].name;
  } else if (fault) {
    *fault = (struct ose_fault){0};
  }
  return trap;
}

static void put(const char *text) {
  SYSTEM(text, CALL_WRITE, STDERR_FILENO, strlen(text));
}

// A host knows the source, and writes that in place of the number.
static void put_place(unsigned place) {
  char text[] = "  in 0x00000\n";
  char *end = text + sizeof text - ((place - 1) >> 16 ? 2 : 3);
  *end = '\n';
  for (int i = 0; end[-1 - i] != 'x'; i++)
    end[-1 - i] = "0123456789ABCDEF"[(place - 1) >> 4 * i & 15];
  SYSTEM(text, CALL_WRITE, STDERR_FILENO | WRITE_PLACE, end + 1 - text, place);
}

void ose_print_fault(const struct ose_fault *fault) {
  if (!fault->trap)
    return;
  put(fault->trap);
  if (__compartments[1].name) {
    put(" in compartment ");
    put(fault->compartment);
  }
  put("\n");
  for (int i = 0; i < OSE_FAULT_PLACES && fault->places[i]; i++)
    put_place(fault->places[i]);
}

static int number_of(const char *compartment) {
  for (int number = 0; __compartments[number].name; number++)
    if (!strcmp(__compartments[number].name, compartment))
      return number;
  errno = ENOENT;
  return -1;
}

int ose_restart(const char *compartment) {
  int number = number_of(compartment);
  if (number < 0)
    return -1;
  __osecpu_restart(number);
  if (__compartments[number].construct)
    __compartments[number].construct();
  return 0;
}

int ose_usage(const char *compartment, struct ose_usage *usage) {
  int number = compartment ? number_of(compartment) : -1;
  if (compartment && number < 0)
    return -1;
  uint64_t both = __osecpu_usage(number);
  *usage = (struct ose_usage){(size_t)both, (size_t)(both >> 32)};
  return 0;
}
