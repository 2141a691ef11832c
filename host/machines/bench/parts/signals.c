// The simplest parts: a wire between two pins, and a pulse generator.
#include "machines/bench/kind.h"

typedef struct {
  Part part;
  uint16_t from, to;
} Wire;

static void carry(Part *part, uint64_t cycle, uint16_t levels) {
  (void)cycle;
  const Wire *wire = (Wire *)part;
  part_drive(part, wire->to, levels & wire->from);
}

static Part *make_wire(const Value *values, GError **error) {
  (void)error;
  Wire wire = {{.react = carry}, values[0].pin, values[1].pin};
  return g_memdup2(&wire, sizeof wire);
}

const PartKind wire_kind = {
    "wire",
    make_wire,
    {{"from", SETTING_PIN, .otherwise = REQUIRED}, {"to", SETTING_PIN, .otherwise = REQUIRED}}};

enum { PIN, PERIOD, HIGH, AFTER, COUNT };

typedef struct {
  Part part;
  uint64_t period, high, first, count;
} Pulses;

static void start_pulses(Part *part, uint64_t cycle, uint64_t off_at) {
  (void)off_at;
  ((Pulses *)part)->first += cycle;
}

static void pulse(Part *part, uint64_t cycle, uint16_t levels) {
  (void)levels;
  const Pulses *pulses = (Pulses *)part;
  uint64_t passed = cycle - pulses->first, phase = passed % pulses->period;
  bool is_on = cycle >= pulses->first && passed / pulses->period < pulses->count;
  part_drive(part, part->pins, is_on && phase < pulses->high);
  if (is_on)
    part->due = cycle - phase + (phase < pulses->high ? pulses->high : pulses->period);
  else if (cycle < pulses->first)
    part->due = pulses->first;
}

static Part *make_pulses(const Value *values, GError **error) {
  uint64_t period = values[PERIOD].cycles;
  Pulses pulses = {{.react = pulse, .start = start_pulses},
                   period,
                   values[HIGH].text ? values[HIGH].cycles : period / 2,
                   values[AFTER].text ? values[AFTER].cycles : period,
                   values[COUNT].text ? (uint64_t)values[COUNT].number : NEVER};
  if (pulses.high && pulses.high < period)
    return g_memdup2(&pulses, sizeof pulses);
  fail(error, "pulses", "a pulse must last a cycle or more, and less than its period");
  return NULL;
}

const PartKind pulses_kind = {"pulses",
                              make_pulses,
                              {[PIN] = {"pin", SETTING_PIN, .otherwise = REQUIRED},
                               [PERIOD] = {"period", SETTING_TIME, .otherwise = REQUIRED},
                               [HIGH] = {"high", .type = SETTING_TIME},
                               [AFTER] = {"after", .type = SETTING_TIME},
                               [COUNT] = {"count", SETTING_WHOLE, .most = UINT32_MAX}}};
