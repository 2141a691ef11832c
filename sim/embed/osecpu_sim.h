/* The OSECPU simulator as a library, for C99 and C++. See docs/guide/embedding.md.
 * Link with: pkg-config --cflags --libs osecpu */
#ifndef OSECPU_SIM_H
#define OSECPU_SIM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One simulated processor. Use it from one thread only. A pointer that it gives out lasts until its
 * next load, run or stop. */
typedef struct Osecpu Osecpu;

typedef enum {
  OSECPU_RTL = 0,  /* the Verilog core, with the library as its host */
  OSECPU_VM = 1,   /* the interpreter, whose cycles are instructions */
  OSECPU_BOARD = 2 /* the Verilog core with no host: reads and writes are its serial bytes */
} OsecpuModel;

typedef enum {
  /* After these three it can run on. */
  OSECPU_PAUSED = 0,       /* the cycles are used up */
  OSECPU_NEEDS_INPUT = 1,  /* it does nothing but wait for osecpu_write() */
  OSECPU_NEEDS_READER = 2, /* a stream holds OSECPU_MOST_UNREAD bytes or more */
  OSECPU_EXITED = 3,
  OSECPU_TRAPPED = 4,
  OSECPU_STOPPED = 5,
  OSECPU_FAILED = 6 /* see osecpu_message() */
} OsecpuStatus;

typedef enum { OSECPU_STDOUT = 1, OSECPU_STDERR = 2 } OsecpuStream;

#define OSECPU_TO_THE_END UINT64_MAX
#define OSECPU_MOST_UNREAD (16 << 20)

const char *osecpu_version(void);

/* NULL if there is no such model, or no memory for its stack. */
Osecpu *osecpu_new(OsecpuModel model);
void osecpu_free(Osecpu *cpu);

/* These six take effect at the next load. */

void osecpu_set_seed(Osecpu *cpu, uint32_t seed);     /* of the random-number call; at first 0 */
void osecpu_set_waves(Osecpu *cpu, const char *path); /* VCD, *.fst or NULL; the vm has none */

/* The words that would follow -- on a command line, and then NULL. They name the only files that
 * the program can open. */
void osecpu_set_arguments(Osecpu *cpu, const char *const *words);

/* Answers an access to wishboneN, at 4096 N plus its offset in bytes. False is the trap BUS_ERROR.
 * It may not load, run, stop or free this processor. The vm has no Wishbone port. */
typedef bool OsecpuBus(void *context, uint32_t address, bool writes, uint32_t *data);
void osecpu_set_bus(Osecpu *cpu, OsecpuBus *bus, void *context);

/* The bench's options as osecpu-sim takes them, and then NULL: --part, --input, --pin-waves,
 * --flash-file, --flash-speedup and --cut-power. See docs/guide/bench.md. If they are wrong, it
 * returns false and keeps the old ones. */
bool osecpu_set_bench(Osecpu *cpu, const char *const *words);

/* Wires a part of your own to those pins; pmod1 is bits 8 to 15. It is called as the program
 * starts, when one of its pins changes, and at the cycle that it last asked for. It may not load,
 * run, stop or free this processor. */
typedef struct {
  unsigned drives, levels; /* of the pins that it drives; these last from call to call */
  uint64_t due;            /* it must be set anew in each call */
} OsecpuAnswer;
typedef void OsecpuPart(void *context, uint64_t cycle, unsigned levels, OsecpuAnswer *answer);
void osecpu_add_part(Osecpu *cpu, unsigned pins, unsigned pulled_up, OsecpuPart *part,
                     void *context);

/* Starts afresh with an image, a .ose or a source. Nothing of it has run yet. */
bool osecpu_load_file(Osecpu *cpu, const char *path);

/* The same from memory, except for C. `name` is for messages and includes. */
bool osecpu_load(Osecpu *cpu, const char *name, const void *bytes, size_t size);

/* Runs for so many cycles, unless something else comes first. The vm pauses only once in 16,384
 * instructions. */
OsecpuStatus osecpu_run(Osecpu *cpu, uint64_t cycles);

/* Ends a program, so that its registers can be read. The core runs on until the request has
 * crossed its serial connection. */
OsecpuStatus osecpu_stop(Osecpu *cpu);

/* The cycles simulated since the load. */
uint64_t osecpu_time(const Osecpu *cpu);

/* Takes up to `room` bytes of output, and returns how many. */
size_t osecpu_read(Osecpu *cpu, OsecpuStream stream, void *bytes, size_t room);

/* Queues bytes for standard input, after a load. osecpu_end_input() puts the end behind them. */
void osecpu_write(Osecpu *cpu, const void *bytes, size_t size);
void osecpu_end_input(Osecpu *cpu);

/* For the function of osecpu_set_bus(): the bytes of the word that its access is for, as bits 0
 * to 3; and its request of an interrupt, which lasts until it is taken back or the next load. */
unsigned osecpu_bus_lanes(const Osecpu *cpu);
void osecpu_set_interrupt(Osecpu *cpu, bool is_requested);

/* The pins. pmod1 is bits 8 to 15. */

void osecpu_set_buttons(Osecpu *cpu, unsigned pressed);
void osecpu_set_pmod(Osecpu *cpu, unsigned levels);
unsigned osecpu_leds(const Osecpu *cpu);
unsigned osecpu_pmod(const Osecpu *cpu);        /* the outputs */
unsigned osecpu_pmod_drives(const Osecpu *cpu); /* which of them are driven */
bool osecpu_trap_led(const Osecpu *cpu);

/* Rows of 0xRRGGBB, or NULL if nothing has been drawn. */
const uint32_t *osecpu_picture(const Osecpu *cpu, int *width, int *height);

/* An error, a trap or a source's warnings, as the tools would print them; or "". */
const char *osecpu_message(const Osecpu *cpu);

/* How a program ended. Until then, and for OSECPU_BOARD, these give 0 or NULL. */

int32_t osecpu_exit_code(const Osecpu *cpu);
uint64_t osecpu_cycles(const Osecpu *cpu);  /* from its first instruction to its end */
const char *osecpu_trap(const Osecpu *cpu); /* such as "DIVISION_BY_ZERO" */
const char *osecpu_trap_file(const Osecpu *cpu);
int osecpu_trap_line(const Osecpu *cpu);

/* Register R00 to R2F, by its number. The width is 0 if it is undefined. The value is the low 64
 * bits. The text is all of it in decimal, written and counted as by snprintf(). */
int osecpu_register_width(const Osecpu *cpu, int number);
int64_t osecpu_register(const Osecpu *cpu, int number);
size_t osecpu_register_text(const Osecpu *cpu, int number, char *text, size_t room);

#ifdef __cplusplus
}
#endif

#endif
