// The thermometer of a Bosch BME280, on an I2C bus.
#pragma once

#include <stdbool.h>

bool sensor_start(unsigned scl_pin, unsigned sda_pin);

// In hundredths of a degree Celsius. A handler may call it.
bool sensor_read(int *temperature);
