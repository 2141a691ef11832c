#define SC_INCLUDE_DYNAMIC_PROCESSES
#include "sim/systemc/osecpu_systemc.h"

#include "encoding.h"
#include "sim/harness/simulator.hpp"
#include "target/runtime/flash.h"
#include <fstream>
#include <iterator>

using sc_core::sc_time;

namespace osecpu {

sc_time Core::time_of(uint64_t cycles) {
  return {static_cast<double>(cycles) / CLOCK_KHZ, sc_core::SC_MS};
}

uint64_t Core::cycles_in(const sc_time &time) {
  return std::llround(time.to_seconds() * CLOCK_KHZ * 1000);
}

// SystemC's time catches up with the core before anything is seen outside.
class Core::Inside : public Surroundings {
public:
  explicit Inside(Core &core) : core(core) {}

  void run() {
    for (;;) {
      uint8_t bytes[256];
      while (core.rx.size() && core.rx->nb_read(*bytes))
        simulator->send(bytes, 1);
      size_t size = simulator->run(quantum(), bytes, sizeof bytes);
      catch_up(simulator->cycles);
      for (size_t i = 0; i < size && core.tx.size(); i++)
        core.tx->write(bytes[i]);
      drive(core.idle, simulator->is_idle());
    }
  }

  std::unique_ptr<Simulator> simulator;

private:
  static uint64_t quantum() {
    uint64_t cycles = cycles_in(tlm::tlm_global_quantum::instance().get());
    return cycles ? cycles : CLOCK_KHZ / 100;
  }

  static void catch_up(uint64_t cycle) {
    if (time_of(cycle) > sc_core::sc_time_stamp())
      sc_core::wait(time_of(cycle) - sc_core::sc_time_stamp());
  }

  // Lets the platform answer what it has just been shown, before the inputs are read again.
  static void settle() {
    constexpr int DELTA_CYCLES = 4;
    for (int i = 0; i < DELTA_CYCLES; i++)
      sc_core::wait(sc_core::SC_ZERO_TIME);
  }

  template <class T> static void drive(Out<T> &port, T value) {
    if (port.size())
      port->write(value);
  }

  static unsigned level_of(In<unsigned> &port) {
    return port.size() ? port->read() : 0;
  }

  void program_starts(uint64_t cycle) override {
    catch_up(cycle);
    core.starts.notify();
    settle();
  }

  void show(uint64_t cycle, PanelOutputs now) override {
    if (std::tie(now.trapped, now.leds, now.pmod, now.pmod_drives) ==
        std::tie(shown.trapped, shown.leds, shown.pmod, shown.pmod_drives))
      return;
    shown = now;
    catch_up(cycle);
    drive(core.trapped, now.trapped);
    drive<unsigned>(core.leds, now.leds);
    drive<unsigned>(core.pmod_out, now.pmod);
    drive<unsigned>(core.pmod_drives, now.pmod_drives);
    settle();
  }

  PanelInputs inputs(uint64_t cycle, uint64_t *due) override {
    *due = cycle + quantum();
    return {static_cast<uint8_t>(level_of(core.buttons) & 0xF),
            static_cast<uint16_t>(level_of(core.pmod_in))};
  }

  bool serves_bus() const override {
    return true;
  }

  void serve(uint64_t cycle, BusCycle *bus) override {
    catch_up(cycle);
    tlm::tlm_generic_payload transfer;
    transfer.set_command(bus->writes ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
    transfer.set_address(bus->address * sizeof bus->data);
    transfer.set_data_ptr(reinterpret_cast<unsigned char *>(&bus->data));
    transfer.set_data_length(sizeof bus->data);
    transfer.set_streaming_width(sizeof bus->data);
    unsigned char enables[sizeof bus->data];
    for (unsigned lane = 0; lane < sizeof enables; lane++)
      enables[lane] = bus->lanes >> lane & 1 ? TLM_BYTE_ENABLED : TLM_BYTE_DISABLED;
    if (bus->lanes != (1 << sizeof enables) - 1) {
      transfer.set_byte_enable_ptr(enables);
      transfer.set_byte_enable_length(sizeof enables);
    }
    sc_time delay;
    core.bus->b_transport(transfer, delay);
    bus->fails = !transfer.is_response_ok();
    bus->answered_at = cycles_in(sc_core::sc_time_stamp() + delay);
    if (core.interrupt.size())
      settle();
  }

  bool interrupts() const override {
    return core.interrupt.size() && core.interrupt->read();
  }

  Core &core;
  PanelOutputs shown = {};
};

void Core::start(const SimulatorOptions &options) {
  constexpr int STACK_BYTES = 1 << 20;
  inside = std::make_shared<Inside>(*this);
  inside->simulator.reset(verilated_new(options, inside));
  if (!inside->simulator)
    SC_REPORT_ERROR("osecpu", "cannot write the waves");
  sc_core::sc_spawn_options thread;
  thread.set_stack_size(STACK_BYTES);
  sc_core::sc_spawn([this] { inside->run(); }, "run", &thread);
}

Core::Core(const sc_core::sc_module_name &name, const SimulatorOptions &options) : sc_module(name) {
  start(options);
}

static uint32_t signature_of(const std::vector<uint8_t> &flash) {
  return flash.size() < 4 ? 0 : flash[3] << 24 | flash[2] << 16 | flash[1] << 8 | flash[0];
}

Core::Core(const sc_core::sc_module_name &name, const std::string &flash_file) : sc_module(name) {
  std::ifstream file(flash_file, std::ios::binary);
  if (!file && !flash_file.empty())
    SC_REPORT_ERROR("osecpu", ("cannot read " + flash_file).c_str());
  std::vector<uint8_t> flash(std::istreambuf_iterator<char>(file), {});
  if (!flash_file.empty() && signature_of(flash) != FLASH_SIGNATURE)
    SC_REPORT_ERROR("osecpu",
                    (flash_file + " is not from this release's osecpu-as --format flash").c_str());
  SimulatorOptions options = {};
  options.seed = 1;
  options.flash = flash.data();
  options.flash_size = flash.size();
  start(options);
}

Simulator &Core::simulator() const {
  return *inside->simulator;
}

// The simulator holds on to `inside`.
Core::~Core() {
  inside->simulator.reset();
}

} // namespace osecpu
