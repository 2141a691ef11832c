// Clocks a Verilated model that has the ports of osecpu_harness.
#pragma once

#include "sim/harness/simulator.hpp"
#include "target/runtime/flash.h"
#include <unistd.h>
#include <verilated.h>

struct NoWaves {};

// Waves cost speed even while they are off, so each format has a model of its own.
template <class Model, class Waves = NoWaves> class Running : public Simulator {
  static constexpr bool has_waves = !std::is_same_v<Waves, NoWaves>;

public:
  Running(const SimulatorOptions &options, std::shared_ptr<Surroundings> surroundings)
      : options(options), around(std::move(surroundings)),
        flash(options.panel ? options.panel->flash : flash_new(true)) {
    constexpr int POWER_ON_CYCLES = 16;
    flash_put(flash, FLASH_OFFSET, options.flash, options.flash_size);
    if (options.flash_disturbed_at)
      flash_disturb(flash, static_cast<uint64_t>(*options.flash_disturbed_at * CLOCK_KHZ));
    context.randReset(2);
    context.randSeed(options.seed);
    context.traceEverOn(has_waves);
    context.threads(1);
    model = std::make_unique<Model>(&context);
    model->uses_pins = options.uses_pins;
    model->uses_bus = around->serves_bus();
    model->rx = model->power_on = model->flash_in = 1;
    model->byte_in_valid = model->bus_ack = model->bus_err = model->bus_interrupt = 0;
    for (int i = 0; i < POWER_ON_CYCLES; i++)
      tick();
    model->power_on = 0;
  }

  ~Running() override {
    model->final();
    if (options.panel)
      options.panel->now = cycles;
    else
      flash_free(flash);
#ifdef COVERAGE_COUNTS // from `make coverage`
    std::string path = COVERAGE_COUNTS "/XXXXXX";
    if (close(mkstemp(path.data())) == 0)
      context.coveragep()->write(path.c_str());
#endif
  }

  bool open_waves() {
    waves = std::make_unique<Waves>(options.waves_errno);
    waves->tracer.set_time_unit("1ps");
    waves->tracer.set_time_resolution("1ps");
    model->trace(&waves->tracer, INT32_MAX);
    return waves->open(options.waves);
  }

  void send(const uint8_t *bytes, size_t size) override {
    line.queue(bytes, size);
    starved_for = 0;
  }

  size_t run(uint64_t limit, uint8_t *bytes, size_t room) override {
    if (is_off()) {
      cycles += limit;
      starved_for = 0;
      return 0;
    }
    return options.uses_pins ? run<true>(limit, bytes, room) : run<false>(limit, bytes, room);
  }

  bool is_idle() const override {
    return starved_for >= IDLE_CYCLES;
  }

  void reread_inputs() override {
    due = 0;
  }

private:
  static constexpr int LONGEST_POLL = 16; // cycles between two reads of an empty queue, in a loop
  static constexpr int IDLE_CYCLES = 4 * CYCLES_PER_BYTE;

  bool is_off() const {
    return options.panel && cycles >= options.panel->off_at;
  }

  void edge(int level) {
    model->clk = level;
    model->eval();
    if constexpr (has_waves)
      if (waves && model->running)
        record(2 * cycles + level);
  }

  static uint64_t picoseconds(uint64_t half_cycles) {
    return half_cycles * 500'000'000 / CLOCK_KHZ;
  }

  // Time starts with the first program.
  void record(uint64_t half_cycle) {
    first_recorded = std::min(first_recorded, half_cycle);
    waves->dump(picoseconds(half_cycle - first_recorded));
  }

  void tick() {
    edge(0);
    if (cycles > first_start)
      context.time(picoseconds(2 * (cycles - first_start))); // for a peripheral's $time
    edge(1);
    cycles++;
  }

  void report_retirement() const {
    Retirement word = {cycles,
                       model->retired_pc,
                       model->retired_writes != 0,
                       model->retired_row,
                       model->retired_tag,
                       model->retired_value};
    options.on_retire(options.context, &word);
  }

  // The answer lasts for one cycle, and is dropped if the core has given up.
  void attend_bus() {
    if (model->bus_cycle && !was_in_bus_cycle) {
      bus = {model->bus_writes != 0,
             model->bus_address,
             model->bus_lanes,
             model->bus_written,
             false,
             cycles};
      around->serve(cycles, &bus);
    }
    was_in_bus_cycle = model->bus_cycle;
    bool answers = was_in_bus_cycle && cycles >= bus.answered_at;
    model->bus_ack = answers && !bus.fails;
    model->bus_err = answers && bus.fails;
    model->bus_read = bus.data;
    model->bus_interrupt = around->interrupts();
    bus.answered_at = answers || !was_in_bus_cycle ? NEVER : bus.answered_at;
    due = std::min(due, answers ? cycles + 1 : bus.answered_at);
  }

  __attribute__((noinline)) void attend_pins() {
    model->flash_in =
        flash_exchange(flash, cycles, model->flash_select, model->flash_clock, model->flash_out);
    if (model->program_starts) {
      around->program_starts(cycles);
      first_start = std::min(first_start, cycles - 1); // the tick has been counted
    }
    around->show(cycles, {model->trapped != 0, model->leds, model->pmod_out, model->pmod_drives});
    PanelInputs inputs = around->inputs(cycles, &due);
    model->buttons = inputs.buttons;
    model->pmod_in = (inputs.pmod & ~model->pmod_drives) | (model->pmod_out & model->pmod_drives);
    if (options.panel) // in SystemC it lags behind the core
      due = std::min(due, options.panel->off_at);
    if (model->uses_bus)
      attend_bus();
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
      if (model->changed || cycles >= due) {
        attend_pins();
        if (is_off())
          break;
      }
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
  std::shared_ptr<Surroundings> around;
  Flash *flash;
  VerilatedContext context;
  std::unique_ptr<Model> model;
  std::unique_ptr<Waves> waves;
  BusCycle bus = {};
  uint64_t last_starved = 0, due = 0, first_start = NEVER, first_recorded = NEVER;
  int starved_for = 0;
  bool was_in_bus_cycle = false;
};
