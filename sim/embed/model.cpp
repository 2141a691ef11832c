// The library's model: the Verilated RTL, wired to its user.
#include "sim/embed/wiring.h"
#include "sim/harness/simulator.hpp"

namespace {

class Wired : public Surroundings {
public:
  explicit Wired(Wiring *wiring) : wiring(wiring) {}

  ~Wired() override {
    wiring->simulator = nullptr;
  }

  void program_starts(uint64_t cycle) override {
    wiring->program_starts(wiring);
    panel_start_program(wiring->panel, cycle);
  }

  void show(uint64_t cycle, PanelOutputs outputs) override {
    panel_show(wiring->panel, cycle, outputs);
  }

  PanelInputs inputs(uint64_t cycle, uint64_t *due) override {
    uint64_t pause = wiring->reach(wiring);
    PanelInputs levels = panel_inputs(wiring->panel, cycle, due);
    *due = std::min(*due, pause);
    return levels;
  }

  bool serves_bus() const override {
    return wiring->has_bus;
  }

  void serve(uint64_t /*cycle*/, BusCycle *bus) override {
    uint32_t address = bus->address * sizeof bus->data;
    if (!wiring->transfer(wiring, address, bus->lanes, bus->writes, &bus->data, &bus->fails))
      bus->answered_at = NEVER;
  }

  bool interrupts() const override {
    return wiring->interrupts;
  }

private:
  Wiring *wiring;
};

} // namespace

const char simulator_model[] = "rtl";

Simulator *simulator_new(const SimulatorOptions *options) {
  Wiring *wiring = options->wiring;
  return wiring->simulator = verilated_new(*options, std::make_shared<Wired>(wiring));
}
