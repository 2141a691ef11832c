// osecpu-sim --model systemc: the example's platform, with the host on its serial port.
#include "sim/harness/simulator.hpp"
#include "sim/systemc/example/crc32.h"
#include "sim/systemc/osecpu_systemc.h"
#include <cstdlib>

using namespace sc_core;
using osecpu::Core;

namespace {

class Platform : public sc_module, public Simulator {
public:
  SC_HAS_PROCESS(Platform);

  Platform(const sc_module_name &name, const SimulatorOptions &options)
      : sc_module(name), core("core", options), panel(surroundings_of(options.panel)) {
    core.bus.bind(crc.bus);
    core.rx.bind(to_core);
    core.tx.bind(from_core);
    core.buttons.bind(buttons);
    core.pmod_in.bind(pmod_in);
    core.leds.bind(leds);
    core.pmod_out.bind(pmod_out);
    core.pmod_drives.bind(pmod_drives);
    core.trapped.bind(trapped);
    core.idle.bind(idle);
    if (options.panel && options.panel->parts) // they answer in any cycle
      tlm::tlm_global_quantum::instance().set(Core::time_of(1));
    SC_THREAD(feed);
    SC_THREAD(collect);
    SC_THREAD(press);
    SC_METHOD(show);
    sensitive << leds << pmod_out << pmod_drives << trapped;
  }

  void send(const uint8_t *bytes, size_t size) override {
    unsent.insert(unsent.end(), bytes, bytes + size);
    sent.notify(SC_ZERO_TIME);
  }

  size_t run(uint64_t limit, uint8_t *bytes, size_t room) override {
    if (unread.empty())
      sc_start(Core::time_of(limit));
    cycles = now();
    size_t size = std::min(room, unread.size());
    std::copy_n(unread.begin(), size, bytes);
    unread.erase(unread.begin(), unread.begin() + size);
    return size;
  }

  bool is_idle() const override {
    return idle.read() && core.simulator().is_idle() && unsent.empty() && unread.empty() &&
           to_core.num_free() == FIFO_BYTES;
  }

  Line &serial_line() override {
    return core.simulator().serial_line();
  }

private:
  static constexpr int FIFO_BYTES = 4096;

  static uint64_t now() {
    return Core::cycles_in(sc_time_stamp());
  }

  void feed() {
    for (;; wait(sent))
      for (; !unsent.empty(); unsent.pop_front())
        to_core.write(unsent.front());
  }

  void collect() {
    for (;;) {
      unread.push_back(from_core.read());
      sc_pause();
    }
  }

  void press() {
    for (uint64_t due = 0;;) {
      PanelInputs inputs = panel->inputs(now(), &due);
      buttons.write(inputs.buttons);
      pmod_in.write(inputs.pmod);
      due = std::min<uint64_t>(due, now() + 1000 * CLOCK_KHZ);
      wait(Core::time_of(due - now()), core.program_starts() | shown);
      if (core.program_starts().triggered())
        panel->program_starts(now());
    }
  }

  void show() {
    panel->show(now(), {trapped.read(), static_cast<uint8_t>(leds.read()),
                        static_cast<uint16_t>(pmod_out.read()),
                        static_cast<uint16_t>(pmod_drives.read())});
    shown.notify();
  }

  Core core;
  Crc32 crc{"crc"};
  std::shared_ptr<Surroundings> panel;
  std::deque<uint8_t> unsent, unread;
  sc_event sent, shown;
  sc_fifo<uint8_t> to_core{FIFO_BYTES}, from_core{FIFO_BYTES};
  sc_signal<unsigned> buttons, pmod_in, leds, pmod_out, pmod_drives;
  sc_signal<bool> trapped, idle;
};

// SystemC's own main prints a banner before it calls sc_main.
const int no_banner = setenv("SYSTEMC_DISABLE_COPYRIGHT_MESSAGE", "1", 1);

} // namespace

const char simulator_model[] = "systemc";

Simulator *simulator_new(const SimulatorOptions *options) {
  try {
    return new Platform("platform", *options);
  } catch (const sc_report &) {
    return nullptr;
  }
}

// The build gives osecpu-sim's main this name.
extern "C" int simulator_main(int argc, char **argv);

int sc_main(int argc, char **argv) {
  return simulator_main(argc, argv);
}
