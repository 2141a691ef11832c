// What surrounds a simulated board, for every model alike: its LEDs and buttons, its flash, and the
// wires from its pins to the parts on the bench. See docs/guide/bench.md.
#pragma once

#include "machines/bench/flash.h"
#include "machines/bench/part.h"

#define POWER_WAS_CUT "the power was cut"

typedef struct {
  bool trapped;
  uint8_t leds;
  uint16_t pmod, pmod_drives;
} PanelOutputs;

typedef struct {
  uint8_t buttons;
  uint16_t pmod; // a pin that the board drives reads as driven
} PanelInputs;

// Sets some inputs, so long after a program's start.
typedef struct {
  uint64_t delay;
  PanelInputs chosen, levels;
} Stimulus;

typedef struct {
  Stimulus *script; // in the order of time
  size_t script_length;
  uint64_t power_lasts; // from the first program's start
  bool takes_keys;      // a digit and Enter at the terminal press or release that button
  bool is_quiet;        // changes are not printed
  PanelInputs held;     // levels that stay high, unless something drives the pin
  Flash *flash;
  struct FlashFile *flash_file; // or NULL
  struct PinWaves *waves;       // or NULL
  Part *parts;

  PanelOutputs shown;
  PanelInputs levels, scripted;
  size_t played;
  uint8_t keys;
  uint16_t taken, fought_over; // the parts' pins, and those that have been warned about
  uint64_t now, start, due, keys_due, off_at;
  bool has_started, is_off;
} Panel;

// Nobody touches its inputs, and its flash is erased.
Panel *panel_new(void);
void panel_free(Panel *panel);

// Takes the part, before the first program starts.
void panel_attach(Panel *panel, Part *part);

// Calls of these three must come in the order of time.
void panel_start_program(Panel *panel, uint64_t cycle);
void panel_show(Panel *panel, uint64_t cycle, PanelOutputs outputs);   // prints to standard error
PanelInputs panel_inputs(Panel *panel, uint64_t cycle, uint64_t *due); // when they may next change

// Takes the parts off, and completes the files. False if any could not be written.
bool panel_finish(Panel *panel, struct _GError **error);
