// The Verilated core and its bus, with or without width tags, and with its memories laid open.
#pragma once

#include "back/native/machine.h"
#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { DATA_WORDS = DATA_BYTES / 4, PORTS = 16, BUILT_IN_WORDS = 64, NO_SOURCE = 7 };

typedef enum { ROUTE_NONE, ROUTE_BUILT_IN, ROUTE_WISHBONE } Route;

typedef struct {
  Route route;
  bool writes;
  int address, lanes; // of a word
  uint32_t value;
} BusAccess;

// What the word in W did. The details mean something only under the flags before them.
typedef struct {
  bool retired, faulted, interrupted, writes_row;
  int address, row, tag;
  uint32_t value;

  bool writes_code;
  int lanes; // the bytes of a data word that it stored
  bool mark;
  int stored_at;
  uint32_t stored;

  bool writes_port;
  int port;
  uint32_t sent;

  BusAccess bus; // a built-in device's strobe, or any cycle of a Wishbone access
  bool handling; // from this cycle on
} Observed;

typedef struct {
  uint32_t *code, *data;
  uint8_t *marks;
  uint32_t ports[PORTS]; // what `in` reads

  // Inputs, for the cycle that was last observed
  bool recall, interrupt;
  int source;
  uint32_t built_in[BUILT_IN_WORDS], wishbone_value;
  uint64_t absent; // a bit for each built-in word
  bool wishbone_ack, wishbone_err;
} Bench;

// All of its state is random. It has been restarted.
Bench *bench_new(bool has_tags, uint32_t seed);
void bench_free(Bench *bench);

// Empties the pipeline. The next word will be the one at address 0.
void bench_restart(Bench *bench);

void bench_cycle(Bench *bench, Observed *observed);

#ifdef __cplusplus
}
#endif
