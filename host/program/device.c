#include "program/device.h"

#include "encoding.h"
#include <string.h>

enum { WINDOW_WORDS = DEVICE_WINDOW_WORDS, BUILT_IN = DEVICE_BUILT_IN };

#define WISHBONE(n) "wishbone" #n, (n) * WINDOW_WORDS, WINDOW_WORDS, false
#define STORAGE(n)                                                                                 \
  "storage" #n, DEVICE_STORAGE + (n) * STORAGE_PART_SECTORS, STORAGE_PART_SECTORS, false

static const Device devices[] = {
    {"leds", BUILT_IN + OSE_AT_LEDS, 1, false},
    {"buttons", BUILT_IN + OSE_AT_BUTTONS, 1, true},
    {"pmod0", BUILT_IN + OSE_AT_PMOD0, 3, false},
    {"pmod1", BUILT_IN + OSE_AT_PMOD1, 3, false},
    {"timer", BUILT_IN + OSE_AT_TIMER, 1, false},
    {"interrupts", BUILT_IN + OSE_AT_INTERRUPTS, 3, false},
    {"edges", BUILT_IN + OSE_AT_EDGES, 3, false},
    {"timer0", BUILT_IN + OSE_AT_TIMER0, 1, false},
    {"timer1", BUILT_IN + OSE_AT_TIMER1, 1, false},
    {"watchdog", BUILT_IN + OSE_AT_WATCHDOG, 1, false},
    {"uart", BUILT_IN + OSE_AT_UART, 3, false},
    {"spi", BUILT_IN + OSE_AT_SPI, 2, false},
    {"pwm", BUILT_IN + OSE_AT_PWM, OSE_PWM_DUTY + OSE_PWM_CHANNELS, false},
    {WISHBONE(0)},
    {WISHBONE(1)},
    {WISHBONE(2)},
    {WISHBONE(3)},
    {WISHBONE(4)},
    {WISHBONE(5)},
    {WISHBONE(6)},
    {WISHBONE(7)},
    {STORAGE(0)},
    {STORAGE(1)},
    {STORAGE(2)},
    {STORAGE(3)},
    {STORAGE(4)},
    {STORAGE(5)},
    {STORAGE(6)},
    {STORAGE(7)},
};

const Device *device_named(const char *name) {
  for (size_t i = 0; i < G_N_ELEMENTS(devices); i++)
    if (g_str_equal(devices[i].name, name))
      return &devices[i];
  return NULL;
}

const Device *device_of_remark(const Instruction *in) {
  char name[16] = "";
  if (in->op != OP_REM || in->value != REMARK_DEVICE || in->items->len >= sizeof name)
    return NULL;
  for (guint i = 0; i < in->items->len; i++)
    name[i] = (char)CLAMP(g_array_index(in->items, int32_t, i), 1, INT8_MAX);
  return device_named(name);
}

const Device *device_at(const Program *program, int index) {
  return index > 0 ? device_of_remark(program_at(program, index - 1)) : NULL;
}

int device_bytes(const Program *program, int index) {
  const Instruction *in = program_at(program, index);
  return in->op == OP_WOBJECT ? in->constant : in->items ? 4 * (int)in->items->len : 0;
}

bool names_device(const Program *program, const char *name) {
  for (int i = 0; i < program_length(program); i++) {
    const Device *device = device_of_remark(program_at(program, i));
    if (device && (!name || g_str_has_prefix(device->name, name)))
      return true;
  }
  return false;
}

Instruction device_remark(const Device *device) {
  GArray *items = g_array_new(false, false, sizeof(int32_t));
  for (const char *at = device->name; *at; at++)
    g_array_append_vals(items, &(int32_t){(uint8_t)*at}, 1);
  return (Instruction){OP_REM, .value = REMARK_DEVICE, .items = items};
}
