#include "tests/core/bench.h"

#include "Vtagged.h"
#include "Vtagged___024root.h"
#include "Vuntagged.h"
#include "Vuntagged___024root.h"

namespace {

struct AnyBench : Bench {
  virtual ~AnyBench() = default;
  virtual void restart() = 0;
  virtual void cycle(Observed *observed) = 0;
};

template <class Model> class BenchOf : public AnyBench {
public:
  explicit BenchOf(uint32_t seed) : AnyBench() {
    context.randReset(2);
    context.randSeed(static_cast<int>(seed % INT32_MAX) + 1);
    context.threads(1);
    model = std::make_unique<Model>(&context);
    code = &model->rootp->osecpu_bench__DOT__code__DOT__words[0];
    data = &model->rootp->osecpu_bench__DOT__data__DOT__words[0];
    marks = &model->rootp->osecpu_bench__DOT__tags__DOT__bits[0];
  }

  void restart() override {
    constexpr int RESET_CYCLES = 8;
    model->restarts = 1;
    for (int i = 0; i < RESET_CYCLES; i++)
      tick();
    model->restarts = 0;
    // The pipeline starts with random words, which may have taught it something.
    for (auto &entry :
         model->rootp->osecpu_bench__DOT__core__DOT__predictor__DOT__ram__DOT__entries.m_storage)
      entry = 0;
  }

  void cycle(Observed *observed) override {
    model->port_value = ports[model->port_read_number];
    model->recalls = recall;
    model->interrupts = interrupt;
    model->interrupt_source = source;
    model->read_value = built_in[model->read_address];
    model->read_fails = absent >> model->read_address & 1;
    model->wb_data = wishbone_value;
    model->wb_ack = wishbone_ack;
    model->wb_err = wishbone_err;
    tick();
    *observed = {model->retired != 0,        model->faulted != 0,    model->interrupt_taken != 0,
                 model->retired_writes != 0, model->retired_pc,      model->retired_row,
                 model->retired_tag,         model->retired_value,   model->wrote_code != 0,
                 model->wrote_lanes,         model->wrote_mark != 0, model->wrote_address,
                 model->wrote_value,         model->port_write != 0, model->port_write_number,
                 model->port_write_value,    bus_access(),           model->in_second_file != 0};
  }

private:
  BusAccess bus_access() const {
    bool is_built_in = model->written || model->was_read;
    return {is_built_in       ? ROUTE_BUILT_IN
            : model->wb_cycle ? ROUTE_WISHBONE
                              : ROUTE_NONE,
            model->is_write != 0, model->address, model->lanes, model->value};
  }

  void tick() {
    model->clk = 0;
    model->eval();
    model->clk = 1;
    model->eval();
  }

  VerilatedContext context;
  std::unique_ptr<Model> model;
};

} // namespace

Bench *bench_new(bool has_tags, uint32_t seed) {
  Bench *bench = has_tags ? static_cast<Bench *>(new BenchOf<Vtagged>(seed))
                          : static_cast<Bench *>(new BenchOf<Vuntagged>(seed));
  bench_restart(bench);
  return bench;
}

void bench_free(Bench *bench) {
  delete static_cast<AnyBench *>(bench);
}

void bench_restart(Bench *bench) {
  static_cast<AnyBench *>(bench)->restart();
}

void bench_cycle(Bench *bench, Observed *observed) {
  static_cast<AnyBench *>(bench)->cycle(observed);
}
