#include "tests/core/preloaded.h"

#include "back/native/word.h"
#include "machines/cable/packet.h"
#include "tests/core/devices.h"
#include <string.h>

enum { NOTHING_RECEIVED = 256, QUIET_CYCLES = 32 };

typedef struct {
  Port port; // first, so that a Port * is a Board *
  Bench *bench;
  GByteArray *received;
  unsigned taken;
  uint64_t cycles, started;
  const Preloading *how;
  GRand *random;
  int calm_left;
} Board;

// The loop that clears the data would undo the preloading, so its branch becomes a no-op.
static const GArray *loader(void) {
  static GArray *words;
  if (words)
    return words;
  words = translate_loader();
  for (unsigned i = 0; i < words->len; i++) {
    Native branch, first;
    uint32_t *word = &g_array_index(words, uint32_t, i);
    if (native_decode(*word, &branch) && branch.op == N_BNE &&
        native_decode(g_array_index(words, uint32_t, branch.imm), &first) && first.op == N_SW)
      *word = native_encode((Native){N_JUMP, .imm = (int)i + 1});
  }
  return words;
}

static void show_oldest(Board *board) {
  board->bench->ports[OSE_PORT_RECEIVE] =
      board->taken < board->received->len ? board->received->data[board->taken] : NOTHING_RECEIVED;
}

static bool board_write(Port *port, const uint8_t *bytes, size_t size, GError **error) {
  (void)error;
  Board *board = (Board *)port;
  if (size >= RESET_BYTES && bytes[0] == 0xFF) {
    bench_restart(board->bench);
    memcpy(board->bench->code, loader()->data, loader()->len * sizeof(uint32_t));
    board->taken = board->received->len + RESET_BYTES;
  }
  g_byte_array_append(board->received, bytes, size);
  show_oldest(board);
  return true;
}

// The line stays high until the interrupt is taken, and the source until a cycle after that.
static void play_storm(Board *board, const Observed *seen) {
  Storm *storm = board->how->storm;
  Bench *bench = board->bench;
  if (seen->interrupted) {
    storm->taken++;
    storm->left[bench->source]--;
    bench->interrupt = false;
    board->calm_left = g_rand_int_range(board->random, 0, 2 * storm->calm);
  } else if (!bench->interrupt && !seen->handling && board->calm_left-- <= 0) {
    bench->source = g_rand_int_range(board->random, 0, NO_SOURCE + 1);
    bench->interrupt = storm->left[bench->source] > 0;
  }
}

static Observed run_cycle(Board *board) {
  Observed seen;
  bench_cycle(board->bench, &seen);
  if (board->how->storm)
    play_storm(board, &seen);
  if (seen.bus.route == ROUTE_BUILT_IN && seen.bus.writes)
    write_lanes(&board->bench->built_in[seen.bus.address % BUILT_IN_WORDS], seen.bus);
  if (board->how->watch)
    board->how->watch(board->how->context, &seen);
  return seen;
}

static ssize_t board_read(Port *port, uint8_t *bytes, size_t room, int milliseconds,
                          GError **error) {
  (void)error;
  Board *board = (Board *)port;
  size_t size = 0;
  for (uint64_t end = board->cycles + (uint64_t)milliseconds * CLOCK_KHZ;
       board->cycles < end && size < room; board->cycles++) {
    Observed seen = run_cycle(board);
    switch (seen.writes_port ? seen.port : PORTS) {
    case OSE_PORT_RECEIVE:
      board->taken++;
      show_oldest(board);
      break;
    case OSE_PORT_SEND:
      bytes[size++] = seen.sent;
      end = board->cycles + QUIET_CYCLES;
      break;
    case OSE_PORT_CLOCK_LOW: board->started = board->cycles; break;
    case OSE_PORT_CLOCK_HIGH:
      board->bench->ports[OSE_PORT_CLOCK_LOW] = board->cycles - board->started;
    }
  }
  return (ssize_t)size;
}

static int64_t board_now(Port *port) {
  return (int64_t)(((Board *)port)->cycles * 1000 / CLOCK_KHZ);
}

static void preload(Bench *bench, const Rom *rom) {
  memcpy(bench->code + LOADER_WORDS, rom->code->data, rom->code->len * sizeof(uint32_t));
  memset(bench->marks, 0, DATA_WORDS);
  for (unsigned i = 0; i < DATA_WORDS; i++)
    bench->data[(DATA_BASE / 4 + i) % DATA_WORDS] =
        i < rom->data->len / 4 ? ((const uint32_t *)rom->data->data)[i] : 0;
  bench->ports[OSE_PORT_CLOCK_KHZ] = CLOCK_KHZ;
  bench->wishbone_ack = true;
}

bool run_preloaded(const Preloading *how, const Program *program, const Rom *rom,
                   Services *services, Outcome *outcome, GError **error) {
  g_autoptr(GByteArray) received = g_byte_array_new();
  g_autoptr(GRand) random = g_rand_new_with_seed(how->seed);
  Board board = {{"the core", board_write, board_read, .now = board_now},
                 bench_new(!how->lacks_tags, how->seed),
                 .received = received,
                 .how = how,
                 .random = random};
  preload(board.bench, rom);
  Rom rest = *rom;
  rest.code = &(GArray){0};
  rest.data = &(GByteArray){0};
  bool ran = session_run(&board.port, program, &rest, services, outcome, error);
  bench_free(board.bench);
  return ran;
}
