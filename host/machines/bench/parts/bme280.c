// Bosch's BME280 sensor of temperature, pressure and humidity, on I2C. It has no noise to filter.
#include "machines/bench/kind.h"
#include "machines/bench/parts/i2c_target.h"
#include <math.h>
#include <string.h>

enum { SCL, SDA, ADDRESS, STRETCH, CELSIUS, PASCALS, HUMIDITY };

enum {
  AT_TRIM = 0x88,
  AT_H1 = 0xA1,
  AT_ID = 0xD0,
  AT_RESET = 0xE0,
  AT_H2 = 0xE1,
  AT_CTRL_HUM = 0xF2,
  AT_STATUS = 0xF3,
  AT_CTRL_MEAS = 0xF4,
  AT_CONFIG = 0xF5,
  AT_DATA = 0xF7,
};
enum { CHIP_ID = 0x60, RESET_WORD = 0xB6, STATUS_COPYING = 1, STATUS_MEASURING = 8 };
enum { MODE_MASK = 3, MODE_SLEEP = 0, MODE_NORMAL = 3 };
enum { COPYING_MICROSECONDS = 1000, SKIPPED = 0x80000 };

// The factory's trim, which differs from part to part. These are of the usual sizes and signs.
enum { T1 = 28210, T2 = 26530, T3 = 50 };
enum { P1 = 36950, P2 = -10620, P3 = 3024, P4 = 7400, P5 = -120, P6 = -7 };
enum { P7 = 9900, P8 = -10230, P9 = 4285 };
enum { H1 = 75, H2 = 363, H3 = 0, H4 = 315, H5 = 50, H6 = 30 };

typedef struct {
  I2cTarget target;                         // first, so that a Part * is a Sensor *
  uint32_t pressure, temperature, humidity; // as converted, in 20 bits
  uint8_t registers[256], pointer;
  uint8_t humidity_setting; // ctrl_hum, as it was at the last write of ctrl_meas
  uint64_t copied_at, started_at;
} Sensor;

// The data sheet gives each quantity from its reading. `fine` is 5120 times the temperature.

static double fine_of(double reading, double fine) {
  (void)fine;
  double x = ldexp(reading, -14) - ldexp(T1, -10);
  return x * (T2 + x * T3 / 64);
}

static double pascals_of(double reading, double fine) {
  double t = fine / 2 - 64000;
  double offset = 16 * P4 + t * (ldexp(P5, -13) + t * ldexp(P6, -29));
  double gain = P1 * (1 + t * (ldexp(P2, -34) + t * ldexp(P3, -53)));
  double p = 6250 * (0x100000 - reading - offset) / gain;
  return P7 / 16.0 + p * (1 + ldexp(P8, -19) + p * ldexp(P9, -35));
}

static double percent_of(double reading, double fine) {
  double t = ldexp(fine - 76800, -26), drift = 1 + H3 * t;
  double h =
      (reading / 16 - 64 * H4 - 4096 * H5 * t) * ldexp(H2, -16) * drift * (1 + H6 * t * drift);
  return h * (1 - h * ldexp(H1, -19));
}

// Each of those is monotonic.
static uint32_t reading_for(double (*quantity)(double, double), double fine, double wanted) {
  bool rises = quantity(1, fine) > quantity(0, fine);
  uint32_t reading = 0;
  for (uint32_t bit = SKIPPED; bit; bit /= 2)
    if ((quantity((reading | bit) - 0.5, fine) <= wanted) == rises)
      reading |= bit;
  return reading;
}

static int samples_of(unsigned setting) {
  return 1 << MIN(setting & 7, 5) >> 1;
}

// One sample gives 16 bits, and each doubling one more. The filter gives all 20.
static void put_reading(uint8_t *at, uint32_t reading, int samples, bool is_filtered) {
  reading = !samples ? SKIPPED : is_filtered ? reading : reading & -(16 / samples);
  memcpy(at, (uint8_t[]){reading >> 12, reading >> 4, reading << 4}, 3);
}

static void put_readings(Sensor *sensor, int temperatures, int pressures, int humidities) {
  uint8_t *data = sensor->registers + AT_DATA;
  bool is_filtered = sensor->registers[AT_CONFIG] >> 2 & 7;
  put_reading(data, sensor->pressure, pressures, is_filtered);
  put_reading(data + 3, sensor->temperature, temperatures, is_filtered);
  put_reading(data + 6, sensor->humidity, MIN(humidities, 1), false);
}

// Brings the status and the readings up to date. The times are the typical ones.
static void update(Sensor *sensor, uint64_t cycle) {
  static const int standby[] = {500, 62500, 125000, 250000, 500000, 1000000, 10000, 20000};
  uint8_t *registers = sensor->registers, control = registers[AT_CTRL_MEAS];
  registers[AT_STATUS] = cycle < sensor->copied_at ? STATUS_COPYING : 0;
  if ((control & MODE_MASK) == MODE_SLEEP)
    return;
  int t = samples_of(control >> 5), p = samples_of(control >> 2);
  int h = samples_of(sensor->humidity_setting);
  uint64_t duration = cycles_in(1000 + 2000 * (t + p + h) + 500 * (!!p + !!h));
  uint64_t passed = cycle - sensor->started_at;
  if (passed >= duration)
    put_readings(sensor, t, p, h);
  if ((control & MODE_MASK) == MODE_NORMAL)
    passed %= duration + cycles_in(standby[registers[AT_CONFIG] >> 5]);
  else if (passed >= duration)
    registers[AT_CTRL_MEAS] &= ~MODE_MASK;
  registers[AT_STATUS] |= passed < duration ? STATUS_MEASURING : 0;
}

static void reset(Sensor *sensor) {
  static const uint16_t trim[] = {T1, T2, T3, P1, P2, P3, P4, P5, P6, P7, P8, P9};
  static const uint8_t humidity_trim[] = {H2 % 256, H2 / 256, H3, H4 / 16, H5 % 16 * 16 + H4 % 16,
                                          H5 / 16,  H6};
  uint8_t *registers = memset(sensor->registers, 0, sizeof sensor->registers);
  for (size_t i = 0; i < sizeof trim; i++)
    registers[AT_TRIM + i] = trim[i / 2] >> i % 2 * 8;
  memcpy(registers + AT_H2, humidity_trim, sizeof humidity_trim);
  registers[AT_H1] = H1;
  registers[AT_ID] = CHIP_ID;
  put_readings(sensor, 0, 0, 0);
}

// A write is pairs of a register's address and its value.
static void take(I2cTarget *target, uint64_t cycle, unsigned index, uint8_t byte) {
  Sensor *sensor = (Sensor *)target;
  uint8_t at = sensor->pointer;
  update(sensor, cycle);
  if (index % 2 == 0) {
    sensor->pointer = byte;
  } else if (at == AT_RESET && byte == RESET_WORD) {
    reset(sensor);
    sensor->copied_at = cycle + cycles_in(COPYING_MICROSECONDS);
  } else if (at == AT_CTRL_HUM || at == AT_CONFIG) {
    sensor->registers[at] = byte;
  } else if (at == AT_CTRL_MEAS) {
    sensor->registers[at] = byte;
    sensor->humidity_setting = sensor->registers[AT_CTRL_HUM];
    sensor->started_at = cycle;
  }
}

// All bytes of one read belong to the same measurement.
static uint8_t give(I2cTarget *target, uint64_t cycle, unsigned index) {
  Sensor *sensor = (Sensor *)target;
  if (!index)
    update(sensor, cycle);
  return sensor->registers[sensor->pointer++];
}

static Part *make(const Value *values, GError **error) {
  (void)error;
  double fine = 5120 * values[CELSIUS].number;
  uint16_t wires = values[SCL].pin | values[SDA].pin;
  Sensor sensor = {{{.pulls_up = wires, i2c_target_react},
                    values[SCL].pin,
                    values[SDA].pin,
                    (uint8_t)values[ADDRESS].number,
                    values[STRETCH].cycles,
                    take,
                    give,
                    .levels = wires},
                   reading_for(pascals_of, fine, values[PASCALS].number),
                   reading_for(fine_of, fine, fine),
                   .humidity = reading_for(percent_of, fine, values[HUMIDITY].number)};
  reset(&sensor);
  return g_memdup2(&sensor, sizeof sensor);
}

const PartKind bme280_kind = {"bme280",
                              make,
                              {[SCL] = {"scl", SETTING_PIN, .otherwise = REQUIRED},
                               [SDA] = {"sda", SETTING_PIN, .otherwise = REQUIRED},
                               [ADDRESS] = {"address", SETTING_WHOLE, "0x76", 0x76, 0x77},
                               [STRETCH] = {"stretch", .type = SETTING_TIME},
                               [CELSIUS] = {"celsius", SETTING_REAL, "21.5", -40, 85},
                               [PASCALS] = {"pascals", SETTING_REAL, "101325", 30000, 110000},
                               [HUMIDITY] = {"humidity", SETTING_REAL, "40", 0, 100}}};
