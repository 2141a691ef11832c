#include "sim/machine.h"

#include "program/device.h"
#include <errno.h>

// A port that hands whole bytes to the system behind the UART.
typedef struct {
  Port port; // first, so that a Port * is a DirectPort *
  Simulator *simulator;
  Panel *panel;
} DirectPort;

static bool direct_write(Port *port, const uint8_t *bytes, size_t size, GError **error) {
  (void)error;
  simulator_send(((DirectPort *)port)->simulator, bytes, size);
  return true;
}

static ssize_t direct_read(Port *port, uint8_t *bytes, size_t room, int milliseconds,
                           GError **error) {
  (void)error;
  uint64_t cycles = (uint64_t)milliseconds * CLOCK_KHZ;
  return (ssize_t)simulator_run(((DirectPort *)port)->simulator, cycles, bytes, room);
}

static int64_t direct_now(Port *port) {
  return (int64_t)(simulator_cycles(((DirectPort *)port)->simulator) * 1000 / CLOCK_KHZ);
}

static void direct_put_flash(Port *port, uint32_t address, const uint8_t *bytes, size_t size) {
  flash_put(((DirectPort *)port)->panel->flash, address, bytes, size);
}

bool needs_optional_devices(const Program *program) {
  static const char *const names[] = {"edges", "timer0", "timer1", "watchdog",
                                      "uart",  "spi",    "pwm"};
  for (size_t i = 0; i < G_N_ELEMENTS(names); i++)
    if (names_device(program, names[i]))
      return true;
  return false;
}

bool rtl_names_fst(const char *path) {
  const char *ending = path ? strrchr(path, '.') : NULL;
  return ending && !g_ascii_strcasecmp(ending, ".fst");
}

Simulator *rtl_start(const RtlOptions *options, SimulatorOptions more, GError **error) {
  more.uses_pins |= !!options->cable;
  more.seed = options->seed;
  more.on_retire = options->on_retire;
  more.context = options->context;
  more.waves = options->waves;
  more.waves_are_fst = options->waves_are_fst;
  more.flash_disturbed_at = options->flash_disturbed_at;
  more.waves_errno = options->waves_errno ? options->waves_errno : more.waves_errno;
  more.panel = options->panel;
  more.wiring = options->wiring;
  more.flash = options->flash ? g_bytes_get_data(options->flash, &more.flash_size) : NULL;
  Simulator *simulator = simulator_new(&more);
  if (!simulator)
    fail(error, options->waves, "cannot write: %s", g_strerror(errno));
  return simulator;
}

bool rtl_run(const RtlOptions *options, const Program *program, const Rom *rom, Services *services,
             Outcome *outcome, GError **error) {
  int waves_errno = 0;
  SimulatorOptions more = {.may_be_bare = !needs_optional_devices(program),
                           .waves_errno = &waves_errno};
  Simulator *simulator = rtl_start(options, more, error);
  if (!simulator)
    return false;
  DirectPort direct = {{"the simulated core", direct_write, direct_read, .now = direct_now,
                        .may_run_again = !options->on_retire && !options->waves,
                        .put_flash = options->panel ? direct_put_flash : NULL},
                       simulator,
                       options->panel};
  Port *cable = options->cable ? cable_new(simulator, options->cable) : NULL;
  bool ran = session_run(cable ? cable : &direct.port, program, rom, services, outcome, error);
  if (options->panel && options->panel->is_off) { // so the board has no last word
    g_clear_error(error);
    *outcome = (Outcome){.instruction = NO_INSTRUCTION, .cycles = options->panel->power_lasts};
    ran = !outcome_stop(outcome, POWER_WAS_CUT);
  }
  if (cable && options->figures)
    *options->figures = cable_figures(cable);
  g_clear_pointer(&cable, cable_free);
  simulator_free(simulator);
  return ran &&
         (!waves_errno || fail(error, options->waves, "cannot write: %s", g_strerror(waves_errno)));
}
