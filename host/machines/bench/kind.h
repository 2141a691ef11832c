// A kind of part, and the settings that it takes: "KIND:NAME=VALUE,NAME=VALUE".
#pragma once

#include "base/error.h"
#include "machines/bench/part.h"

enum { MOST_SETTINGS = 8 };

typedef enum {
  SETTING_PIN,
  SETTING_WHOLE,
  SETTING_REAL,
  SETTING_TIME,
  SETTING_INPUT, // a file
  SETTING_OUTPUT,
} SettingType;

#define REQUIRED ""

typedef struct {
  const char *name;
  SettingType type;
  const char *otherwise; // the value if none is given; or REQUIRED; or NULL, which leaves it zeroed
  double least, most;    // of a number
} Setting;

typedef struct {
  const char *text; // lasts only while the part is made
  uint16_t pin;     // as a set
  uint64_t cycles;
  double number;
} Value;

typedef struct {
  const char *name;
  Part *(*make)(const Value *values, GError **error); // in the order of the settings
  Setting settings[MOST_SETTINGS + 1];
} PartKind;

extern const PartKind terminal_kind, w25q_kind, bme280_kind, wire_kind, pulses_kind;
