#include "sensor.h"

#include <osecpu_board.h>
#include <stdint.h>
#include <unistd.h>

enum { ADDRESS = 0x76, BME280 = 0x60 };
enum { CALIBRATION = 0x88, CHIP_ID = 0xD0, CONTROL = 0xF4, TEMPERATURE = 0xFA };
enum { MEASURE_TEMPERATURE = 1 << 5, CONTINUOUSLY = 3, FIRST_MEASUREMENT_MICROSECONDS = 5000 };

static struct ose_i2c bus;
static struct {
  uint16_t zero;
  int16_t slope, curve;
} calibration;

static bool read_registers(uint8_t first, void *bytes, size_t size) {
  return !ose_i2c_transfer(&bus, ADDRESS, &first, 1, bytes, size);
}

bool sensor_start(unsigned scl_pin, unsigned sda_pin) {
  static const uint8_t setting[] = {CONTROL, MEASURE_TEMPERATURE | CONTINUOUSLY};
  uint8_t id;
  return !ose_i2c_open(&bus, scl_pin, sda_pin, 400000) && read_registers(CHIP_ID, &id, 1) &&
         id == BME280 && read_registers(CALIBRATION, &calibration, sizeof calibration) &&
         !ose_i2c_transfer(&bus, ADDRESS, setting, sizeof setting, NULL, 0) &&
         !usleep(FIRST_MEASUREMENT_MICROSECONDS);
}

// The calibration is a parabola, which gives 5,120ths of a degree.
bool sensor_read(int *temperature) {
  uint8_t raw[3];
  if (!read_registers(TEMPERATURE, raw, sizeof raw))
    return false;
  int64_t above = (raw[0] << 12 | raw[1] << 4 | raw[2] >> 4) - 16 * calibration.zero;
  int fine = (int)((above * calibration.slope >> 14) + (above * above * calibration.curve >> 34));
  *temperature = (fine * 5 + 128) >> 8;
  return true;
}
