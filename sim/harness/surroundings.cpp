#include "sim/harness/surroundings.hpp"

namespace {

class AtPanel : public Surroundings {
public:
  explicit AtPanel(Panel *panel) : panel(panel) {}

  void program_starts(uint64_t cycle) override {
    if (panel)
      panel_start_program(panel, cycle);
  }

  void show(uint64_t cycle, PanelOutputs outputs) override {
    if (panel)
      panel_show(panel, cycle, outputs);
  }

  PanelInputs inputs(uint64_t cycle, uint64_t *due) override {
    *due = NEVER;
    return panel ? panel_inputs(panel, cycle, due) : PanelInputs{};
  }

private:
  Panel *panel;
};

} // namespace

std::shared_ptr<Surroundings> surroundings_of(Panel *panel) {
  return std::make_shared<AtPanel>(panel);
}
