#include "machines/vm/devices.h"

#include "encoding.h"
#include "program/device.h"

enum { PMOD_LEVELS, PMOD_OUTPUTS, PMOD_DIRECTIONS };

// Gives the register's address among the built-in devices.
static bool reach(Machine *m, int at, int64_t offset, int *address) {
  const Device *device = device_at(m->program, at);
  if (g_str_has_prefix(device->name, "wishbone"))
    return outcome_trap(m->outcome, TRAP_BUS_TIMEOUT, "the vm has nothing on its Wishbone port");
  *address = (device->address + (int)offset / 4) % 16;
  return true;
}

static int pmod_shift(int address) {
  return address >= OSE_AT_PMOD1 ? 8 : 0;
}

static int32_t read_register(Machine *m, int address) {
  Panel *panel = services_panel(m->services);
  PanelOutputs out = panel->shown;
  int64_t now = services_time(m->services), due;
  PanelInputs in = panel_inputs(panel, now, &due);
  uint16_t pmod[] = {[PMOD_LEVELS] = (in.pmod & ~out.pmod_drives) | (out.pmod & out.pmod_drives),
                     [PMOD_OUTPUTS] = out.pmod,
                     [PMOD_DIRECTIONS] = out.pmod_drives};
  switch (address) {
  case OSE_AT_LEDS: return out.leds;
  case OSE_AT_BUTTONS: return in.buttons;
  case OSE_AT_TIMER: return (int32_t)(now - m->timer_start);
  default: return pmod[MIN(address % 4, PMOD_DIRECTIONS)] >> pmod_shift(address) & 0xFF;
  }
}

static void write_register(Machine *m, int address, uint8_t value) {
  Panel *panel = services_panel(m->services);
  PanelOutputs out = panel->shown;
  uint16_t *pins = address % 4 == PMOD_OUTPUTS ? &out.pmod : &out.pmod_drives;
  if (address == OSE_AT_TIMER)
    m->timer_start = services_time(m->services);
  else if (address == OSE_AT_LEDS)
    out.leds = value;
  else if (address % 4 != PMOD_LEVELS)
    *pins = (*pins & ~(0xFF << pmod_shift(address))) | value << pmod_shift(address);
  panel_show(panel, services_time(m->services), out);
}

bool devices_load(Machine *m, int at, int64_t offset, int size, int32_t *value) {
  (void)size;
  int address = 0;
  if (!reach(m, at, offset, &address))
    return false;
  *value = read_register(m, address) >> offset % 4 * 8;
  return true;
}

bool devices_store(Machine *m, int at, int64_t offset, int size, int32_t value) {
  (void)size;
  int address = 0;
  if (!reach(m, at, offset, &address))
    return false;
  if (offset % 4 == 0)
    write_register(m, address, value);
  return true;
}

void devices_start(Machine *m) {
  m->timer_start = 0;
}

void devices_end(Machine *m) {
  (void)m;
}

// None of these devices interrupts.
int devices_interrupt(Machine *m, bool *wakes) {
  (void)m;
  *wakes = false;
  return -1;
}

void devices_taken(Machine *m, int source) {
  (void)m, (void)source;
}

uint64_t devices_next_event(Machine *m) {
  (void)m;
  return UINT64_MAX;
}
