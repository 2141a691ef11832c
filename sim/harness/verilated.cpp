#include "Vbare.h"
#include "Vfast.h"
#include "Vfst.h"
#include "Vvcd.h"
#include "sim/harness/running.hpp"
#include "sim/harness/waves.hpp"

template <class Model, class Waves>
static Simulator *recording(const SimulatorOptions &options, std::shared_ptr<Surroundings> around) {
  auto simulator = std::make_unique<Running<Model, Waves>>(options, std::move(around));
  return simulator->open_waves() ? simulator.release() : nullptr;
}

Simulator *verilated_new(const SimulatorOptions &options, std::shared_ptr<Surroundings> around) {
  if (!options.waves && !options.uses_pins && options.may_be_bare)
    return new Running<Vbare>(options, std::move(around));
  if (!options.waves)
    return new Running<Vfast>(options, std::move(around));
  return options.waves_are_fst ? recording<Vfst, FstWaves>(options, std::move(around))
                               : recording<Vvcd, VcdWaves>(options, std::move(around));
}
