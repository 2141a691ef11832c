#include "sim/simulator.h"

#include "Vfast.h"
#include "Vwaves.h"
#include "sim/line.hpp"
#include "target/runtime/layout.h"
#include <memory>
#include <verilated_vcd_c.h>

struct Simulator {
  virtual ~Simulator() = default;
  virtual size_t run(uint64_t limit, uint8_t *bytes, size_t room) = 0;

  Line line;
  uint64_t cycles = 0;
  int starved_for = 0;
};

namespace {

constexpr int POWER_ON_CYCLES = 16;
constexpr int LONGEST_POLL = 16; // cycles between two reads of an empty queue, in a waiting loop
constexpr int IDLE_CYCLES = 4 * CYCLES_PER_BYTE;

// Waves cost speed even while they are off, so they have a model of their own.
template <class Model> class Running : public Simulator {
public:
  explicit Running(const SimulatorOptions &options) : options(options) {
    context.randReset(2);
    context.randSeed(options.seed);
    context.traceEverOn(has_waves);
    context.threads(1);
    model = std::make_unique<Model>(&context);
    model->uses_pins = options.uses_pins;
    model->rx = model->power_on = model->flash_in = 1;
    model->byte_in_valid = 0;
    for (int i = 0; i < POWER_ON_CYCLES; i++)
      tick();
    model->power_on = 0;
  }

  ~Running() override { model->final(); }

  bool open_waves() {
    model->trace(&waves, INT32_MAX);
    waves.open(options.waves);
    return waves.isOpen();
  }

  size_t run(uint64_t limit, uint8_t *bytes, size_t room) override {
    return options.uses_pins ? run<true>(limit, bytes, room) : run<false>(limit, bytes, room);
  }

private:
  static constexpr bool has_waves = std::is_same_v<Model, Vwaves>;

  void edge(int level) {
    model->clk = level;
    model->eval();
    if constexpr (has_waves)
      if ((is_recording |= !model->power_on && model->retired && model->retired_pc >= RUNTIME_START))
        waves.dump((2 * cycles + level) * 500'000'000 / CLOCK_KHZ);
  }

  void tick() {
    edge(0);
    edge(1);
    cycles++;
  }

  void report_retirement() const {
    Retirement word = {cycles,             model->retired_pc,  model->retired_writes != 0,
                       model->retired_row, model->retired_tag, model->retired_value};
    options.on_retire(options.context, &word);
  }

  // The byte that the board has sent, or -1.
  template <bool uses_pins> int exchange() {
    if constexpr (uses_pins) {
      model->rx = line.next_level();
      return line.sample(model->tx);
    }
    int byte = line.next_byte(model->starved);
    model->byte_in_valid = byte >= 0;
    model->byte_in = byte;
    return model->tx_valid ? model->tx_byte : -1;
  }

  template <bool uses_pins> size_t run(uint64_t limit, uint8_t *bytes, size_t room) {
    constexpr int pause = uses_pins ? 2 * CYCLES_PER_BYTE : 32;
    size_t size = 0;
    for (uint64_t last = cycles + limit, end = last; cycles < end && size < room;) {
      tick();
      if (options.on_retire && model->retired)
        report_retirement();
      if (int byte = exchange<uses_pins>(); byte >= 0) {
        bytes[size++] = byte;
        end = std::min(last, cycles + pause);
        starved_for = 0;
      }
      if (model->starved) {
        starved_for = cycles - last_starved <= LONGEST_POLL && line.is_empty()
                          ? std::min<int>(starved_for + cycles - last_starved, IDLE_CYCLES)
                          : 0;
        last_starved = cycles;
      }
    }
    if (cycles - last_starved > LONGEST_POLL)
      starved_for = 0;
    return size;
  }

  SimulatorOptions options;
  VerilatedContext context;
  std::unique_ptr<Model> model;
  VerilatedVcdC waves;
  bool is_recording = false;
  uint64_t last_starved = 0;
};

} // namespace

Simulator *simulator_new(const SimulatorOptions *options) {
  if (!options->waves)
    return new Running<Vfast>(*options);
  auto simulator = std::make_unique<Running<Vwaves>>(*options);
  return simulator->open_waves() ? simulator.release() : nullptr;
}

void simulator_free(Simulator *simulator) {
  delete simulator;
}

void simulator_send(Simulator *simulator, const uint8_t *bytes, size_t size) {
  simulator->line.queue(bytes, size);
  simulator->starved_for = 0;
}

size_t simulator_run(Simulator *simulator, uint64_t cycles, uint8_t *bytes, size_t room) {
  return simulator->run(cycles, bytes, room);
}

bool simulator_is_idle(const Simulator *simulator) {
  return simulator->starved_for >= IDLE_CYCLES;
}

void simulator_skew(Simulator *simulator, double ratio) {
  simulator->line.set_skew(ratio);
}

size_t simulator_unsent(const Simulator *simulator) {
  return simulator->line.unsent();
}

uint64_t simulator_cycles(const Simulator *simulator) {
  return simulator->cycles;
}
