#include "machines/bench/panel.h"

#include "machines/bench/flash_file.h"
#include "machines/bench/pin_waves.h"
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { KEY_MICROSECONDS = 5000 };
enum { MOST_ROUNDS = 32 }; // parts that answer each other for ever are cut short

Panel *panel_new(void) {
  Panel *panel = g_new(Panel, 1);
  *panel = (Panel){.power_lasts = NEVER, .flash = flash_new(true), .due = NEVER, .off_at = NEVER};
  return panel;
}

void panel_free(Panel *panel) {
  panel_finish(panel, NULL);
  flash_free(panel->flash);
  g_free(panel->script);
  g_free(panel);
}

void panel_attach(Panel *panel, Part *part) {
  Part **last = &panel->parts;
  while (*last)
    last = &(*last)->next;
  *last = part;
  panel->taken |= part->pins;
}

static void say(const Panel *panel, uint64_t cycle, const char *name, const char *text) {
  uint64_t microseconds = (cycle - panel->start) * 1000 / CLOCK_KHZ;
  if (panel->is_quiet)
    return;
  fflush(stdout);
  fprintf(stderr, "[%10.3f ms] %s %s\n", (double)microseconds / 1000, name, text);
}

// The highest bit comes first, and a pin that is not driven is a dash.
static void say_bits(const Panel *panel, uint64_t cycle, const char *name, unsigned levels,
                     unsigned drives) {
  char bits[9] = "";
  for (int i = 0; i < 8; i++)
    bits[7 - i] = "--01"[(drives >> i & 1) << 1 | (levels >> i & 1)];
  say(panel, cycle, name, bits);
}

// In the background, reading the terminal would stop the process.
static void read_keys(Panel *panel, uint64_t cycle) {
  char line[64];
  panel->keys_due = cycle + cycles_in(KEY_MICROSECONDS);
  panel->takes_keys = isatty(STDIN_FILENO);
  if (tcgetpgrp(STDIN_FILENO) != getpgrp() ||
      poll(&(struct pollfd){.fd = STDIN_FILENO, .events = POLLIN}, 1, 0) < 1)
    return;
  uint8_t old = panel->keys;
  for (ssize_t size = read(STDIN_FILENO, line, sizeof line); size-- > 0;)
    if (line[size] >= '0' && line[size] <= '3')
      panel->keys ^= 1 << (line[size] - '0');
  if (panel->keys != old)
    say_bits(panel, cycle, "buttons", panel->keys, 0xF);
}

// Returns when the next stimulus comes. Until a program starts, the script stands at its time 0.
static uint64_t play_script(Panel *panel, uint64_t cycle) {
  PanelInputs *now = &panel->scripted;
  for (; panel->played < panel->script_length; panel->played++) {
    const Stimulus *next = &panel->script[panel->played];
    if (next->delay > (panel->has_started ? cycle - panel->start : 0))
      return panel->has_started ? panel->start + next->delay : NEVER;
    now->buttons = (now->buttons & ~next->chosen.buttons) | next->levels.buttons;
    now->pmod = (now->pmod & ~next->chosen.pmod) | next->levels.pmod;
  }
  return NEVER;
}

// The board wins over a part, a part that drives low over one that drives high, and any part over
// the resistors and the script. Gives the pins that are driven both ways.
static uint16_t resolve(Panel *panel) {
  PanelOutputs board = panel->shown;
  uint16_t weak = panel->scripted.pmod | panel->held.pmod, low = 0, high = 0;
  for (const Part *part = panel->parts; part; part = part->next) {
    weak |= part->pulls_up;
    low |= part->drives & ~part->levels;
    high |= part->drives & part->levels;
  }
  uint16_t board_high = board.pmod_drives & board.pmod;
  panel->levels = (PanelInputs){panel->scripted.buttons | panel->keys | panel->held.buttons,
                                board_high | ((weak | high) & ~low & ~board.pmod_drives)};
  return (high | board_high) & (low | (board.pmod_drives & ~board.pmod));
}

static bool let_parts_react(Panel *panel, uint64_t cycle) {
  bool has_reacted = false;
  for (Part *part = panel->parts; part && panel->has_started; part = part->next)
    if (part->due <= cycle || (part->seen ^ panel->levels.pmod) & part->pins) {
      part->seen = panel->levels.pmod;
      part->due = NEVER;
      part->react(part, cycle, part->seen);
      part->due = MAX(part->due, cycle + 1);
      has_reacted = true;
    }
  return has_reacted;
}

static void warn_of_fights(Panel *panel, uint64_t cycle, uint16_t pins) {
  for (pins &= ~panel->fought_over; pins; pins &= pins - 1) {
    g_autofree char *name = g_strdup_printf("warning: pin %d", __builtin_ctz(pins));
    say(panel, cycle, name, "is driven high and low at once");
    panel->fought_over |= pins & -pins;
  }
}

static void record(const Panel *panel, uint64_t cycle) {
  if (panel->waves && panel->has_started)
    pin_waves_record(panel->waves, cycle, panel->levels.pmod, panel->shown.leds,
                     panel->levels.buttons);
}

static void settle(Panel *panel, uint64_t cycle) {
  if (panel->takes_keys && cycle >= panel->keys_due)
    read_keys(panel, cycle);
  uint64_t due = play_script(panel, cycle);
  uint16_t fights = resolve(panel);
  for (int round = 0; round < MOST_ROUNDS && let_parts_react(panel, cycle); round++)
    fights = resolve(panel);
  warn_of_fights(panel, cycle, fights);
  for (const Part *part = panel->parts; part && panel->has_started; part = part->next)
    due = MIN(due, part->due);
  due = MIN(due, panel->off_at);
  panel->due = panel->takes_keys ? MIN(due, panel->keys_due) : due;
  record(panel, cycle);
}

// Lets everything happen that comes before that cycle. False if the power is off by then.
static bool reach(Panel *panel, uint64_t cycle) {
  while (panel->due < MIN(cycle, panel->off_at))
    settle(panel, panel->due);
  panel->now = cycle;
  if (cycle >= panel->off_at) {
    panel->is_off = true;
    panel->due = NEVER;
  }
  return !panel->is_off;
}

void panel_start_program(Panel *panel, uint64_t cycle) {
  if (!reach(panel, cycle))
    return;
  if (!panel->has_started) {
    panel->off_at = cycle_after(cycle, panel->power_lasts);
    flash_cut_power(panel->flash, panel->off_at);
    for (Part *part = panel->parts; part; part = part->next)
      if (part->start)
        part->start(part, cycle, panel->off_at);
  }
  panel->has_started = true;
  panel->start = cycle;
  panel->played = 0;
  panel->scripted = (PanelInputs){0};
  settle(panel, cycle);
}

// The pins of a part change too often to be printed, and waves show them all.
void panel_show(Panel *panel, uint64_t cycle, PanelOutputs outputs) {
  PanelOutputs old = panel->shown;
  unsigned changed =
      (outputs.pmod_drives ^ old.pmod_drives) | ((outputs.pmod ^ old.pmod) & outputs.pmod_drives);
  if (!reach(panel, cycle))
    return;
  panel->shown = outputs;
  if (outputs.leds != old.leds)
    say_bits(panel, cycle, "leds ", outputs.leds, 0xFF);
  for (int shift = 0; shift <= 8 && !panel->waves; shift += 8)
    if ((changed & ~panel->taken) >> shift & 0xFF)
      say_bits(panel, cycle, shift ? "pmod1" : "pmod0", outputs.pmod >> shift,
               outputs.pmod_drives >> shift);
  if (outputs.trapped && !old.trapped)
    say(panel, cycle, "the trap LED", "is on");
  if (changed || outputs.leds != old.leds)
    settle(panel, cycle);
}

PanelInputs panel_inputs(Panel *panel, uint64_t cycle, uint64_t *due) {
  if (reach(panel, cycle))
    settle(panel, cycle);
  *due = panel->due;
  return panel->levels;
}

bool panel_finish(Panel *panel, GError **error) {
  record(panel, MIN(panel->now, panel->off_at));
  bool is_whole = flash_file_close(g_steal_pointer(&panel->flash_file), error);
  is_whole &= pin_waves_close(g_steal_pointer(&panel->waves), is_whole ? error : NULL);
  while (panel->parts) {
    g_autofree Part *part = panel->parts;
    panel->parts = part->next;
    is_whole &= !part->finish || part->finish(part, is_whole ? error : NULL);
  }
  return is_whole;
}
