#include "sim/cable.h"

#include "encoding.h"

enum { SLICE_CYCLES = 4000 };

typedef struct {
  int64_t due;
  uint8_t byte;
} Parcel;

typedef struct {
  Port port; // first, so that a Port * is a Cable *
  Simulator *simulator;
  CableOptions options;
  GRand *random;
  int64_t skipped;  // time that the board spent waiting, and was not simulated
  GArray *parcels;  // for the host
  unsigned arrived; // so many of them wait in the bridge
  CableFigures figures;
  GString *tap; // or NULL
} Cable;

static int64_t cable_now(Port *port) {
  const Cable *cable = (Cable *)port;
  double khz = CLOCK_KHZ * (1 + cable->options.skew / 100);
  return cable->skipped + (int64_t)((double)simulator_cycles(cable->simulator) * 1000 / khz);
}

static bool happens(Cable *cable, double chance) {
  return chance > 0 && g_rand_double(cable->random) < chance;
}

static bool is_at_host_rate(const Cable *cable) {
  return cable->port.baud == cable->options.baud;
}

// A host at this rate can talk to a program that stands alone.
static bool is_terminal(const Cable *cable) {
  return cable->port.baud == OSE_TERMINAL_BAUD && !is_at_host_rate(cable);
}

// Returns how many times the byte arrives.
static int carry(Cable *cable, uint8_t *byte) {
  bool rates_agree = is_at_host_rate(cable) || is_terminal(cable);
  const CableOptions *options = &cable->options;
  if (!rates_agree || happens(cable, options->corrupt))
    *byte ^= g_rand_int_range(cable->random, 1, 256);
  return happens(cable, options->drop) ? 0 : 1 + happens(cable, options->repeat);
}

static bool cable_write(Port *port, const uint8_t *bytes, size_t size, GError **error) {
  (void)error;
  Cable *cable = (Cable *)port;
  cable->figures.to_board += size;
  for (size_t i = 0; i < size; i++) {
    uint8_t byte = bytes[i];
    for (int copies = carry(cable, &byte); copies; copies--)
      simulator_send(cable->simulator, &byte, 1);
  }
  return true;
}

static int64_t next_due(const Cable *cable) {
  return cable->arrived < cable->parcels->len
             ? g_array_index(cable->parcels, Parcel, cable->arrived).due
             : INT64_MAX;
}

static void run_board(Cable *cable) {
  uint8_t bytes[SLICE_CYCLES];
  size_t size = simulator_run(cable->simulator, SLICE_CYCLES, bytes, sizeof bytes);
  cable->figures.to_host += size;
  if (cable->tap)
    g_string_append_len(cable->tap, (char *)bytes, (gssize)size);
  for (size_t i = 0; i < size; i++) {
    Parcel parcel = {cable_now(&cable->port) + (int64_t)(cable->options.latency * 1000), bytes[i]};
    for (int copies = carry(cable, &parcel.byte); copies; copies--)
      g_array_append_val(cable->parcels, parcel);
  }
}

static void advance(Cable *cable, int64_t end) {
  if (simulator_is_idle(cable->simulator))
    cable->skipped += MAX(MIN(end, next_due(cable)) - cable_now(&cable->port), 0);
  else
    run_board(cable);
  for (int64_t now = cable_now(&cable->port); next_due(cable) <= now;)
    if (cable->arrived < BRIDGE_BYTES)
      cable->arrived++;
    else
      g_array_remove_index(cable->parcels, cable->arrived);
}

static ssize_t cable_read(Port *port, uint8_t *bytes, size_t room, int milliseconds,
                          GError **error) {
  (void)error;
  Cable *cable = (Cable *)port;
  int64_t end = cable_now(port) + milliseconds * INT64_C(1000);
  while (!(room && cable->arrived) && cable_now(port) < end)
    advance(cable, end);
  size_t size = MIN(room, cable->arrived);
  for (size_t i = 0; i < size; i++)
    bytes[i] = g_array_index(cable->parcels, Parcel, i).byte;
  g_array_remove_range(cable->parcels, 0, size);
  cable->arrived -= size;
  return (ssize_t)size;
}

static bool cable_set_baud(Port *port, int baud) {
  const Cable *cable = (Cable *)port;
  port->baud = baud;
  simulator_tune(cable->simulator, 1 + cable->options.skew / 100,
                 is_terminal(cable) ? OSE_TERMINAL_BAUD : BAUD);
  return true;
}

static void note_start(Port *port, unsigned done, unsigned total) {
  if (done == total)
    ((Cable *)port)->figures.started = cable_now(port);
}

Port *cable_new(Simulator *simulator, const CableOptions *options) {
  Cable *cable = g_new(Cable, 1);
  *cable = (Cable){{"the simulated board", cable_write, cable_read, cable_now, BAUD,
                    .set_baud = cable_set_baud, .on_progress = note_start},
                   simulator,
                   *options,
                   g_rand_new_with_seed(options->seed),
                   .parcels = g_array_new(false, false, sizeof(Parcel))};
  cable->options.baud = options->baud ? options->baud : BAUD;
  cable_set_baud(&cable->port, BAUD);
  return &cable->port;
}

void cable_free(Port *port) {
  Cable *cable = (Cable *)port;
  g_rand_free(cable->random);
  g_array_unref(cable->parcels);
  g_free(cable);
}

CableFigures cable_figures(Port *port) {
  CableFigures figures = ((Cable *)port)->figures;
  figures.ended = cable_now(port);
  return figures;
}

void cable_tap(Port *port, GString *sent) {
  ((Cable *)port)->tap = sent;
}

bool cable_is_carrying(const Port *port) {
  return ((const Cable *)port)->parcels->len;
}

GOptionGroup *cable_option_group(CableOptions *options) {
  const GOptionEntry entries[] = {
      {"drop", 0, 0, G_OPTION_ARG_DOUBLE, &options->drop, "Lose bytes, as in 1e-4", "CHANCE"},
      {"double", 0, 0, G_OPTION_ARG_DOUBLE, &options->repeat, "Deliver bytes twice", "CHANCE"},
      {"corrupt", 0, 0, G_OPTION_ARG_DOUBLE, &options->corrupt, "Change bytes", "CHANCE"},
      {"fault-seed", 0, 0, G_OPTION_ARG_INT, &options->seed, "Seed the choice of bytes", "N"},
      {"latency", 0, 0, G_OPTION_ARG_DOUBLE, &options->latency,
       "Delay every byte to the host, as USB does", "MS"},
      {"skew", 0, 0, G_OPTION_ARG_DOUBLE, &options->skew,
       "Run the board's clock fast, or below 0 slow", "PERCENT"},
      {"baud", 0, 0, G_OPTION_ARG_INT, &options->baud, "Make noise unless the host sets this rate",
       "RATE"},
      {0},
  };
  GOptionGroup *group = g_option_group_new("cable", "Faults of the simulated board's cable:",
                                           "Show how to make the cable faulty", NULL, NULL);
  g_option_group_add_entries(group, entries);
  return group;
}

static bool is_within(double value, double least, double most) {
  return value >= least && value <= most;
}

const char *cable_complaint(const CableOptions *options) {
  if (!is_within(options->drop, 0, 1) || !is_within(options->repeat, 0, 1) ||
      !is_within(options->corrupt, 0, 1))
    return "--drop, --double and --corrupt take a chance from 0 to 1";
  if (!is_within(options->latency, 0, 255))
    return "--latency takes 0 to 255 milliseconds";
  return is_within(options->skew, -50, 50) ? NULL : "--skew takes -50 to 50 percent";
}

bool cable_is_asked_for(const CableOptions *options) {
  return options->drop || options->repeat || options->corrupt || options->latency ||
         options->skew || options->baud;
}
