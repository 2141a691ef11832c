// The OSECPU system as a SystemC module: the Verilated core with its memories, loader, flash and
// built-in devices. It keeps its own clock, and runs ahead of SystemC's time by the TLM global
// quantum, or by 10 microseconds if none is set. Compile as C++17. See docs/guide/systemc.md.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <systemc>
#include <tlm>
#include <tlm_utils/simple_initiator_socket.h>

struct Simulator;
struct SimulatorOptions;

namespace osecpu {

// The device wishboneN starts at N times this many bytes on the bus.
constexpr uint64_t WINDOW_BYTES = 4096;

class Core : public sc_core::sc_module {
  template <class Interface>
  using Optional = sc_core::sc_port<Interface, 1, sc_core::SC_ZERO_OR_MORE_BOUND>;
  template <class T> using In = Optional<sc_core::sc_signal_in_if<T>>;
  template <class T> using Out = Optional<sc_core::sc_signal_inout_if<T>>;

public:
  // Blocking transfers of one aligned word, with byte enables if the access is narrower. Any
  // response but OK is the trap BUS_ERROR.
  tlm_utils::simple_initiator_socket<Core> bus{"bus"};

  // The other ports may be left unbound.
  Optional<sc_core::sc_fifo_in_if<uint8_t>> rx{"rx"};
  Optional<sc_core::sc_fifo_out_if<uint8_t>> tx{"tx"};
  In<unsigned> buttons{"buttons"}, pmod_in{"pmod_in"};
  Out<unsigned> leds{"leds"}, pmod_out{"pmod_out"}, pmod_drives{"pmod_drives"};
  In<bool> interrupt{"interrupt"}; // the peripherals' request, a level
  Out<bool> trapped{"trapped"};
  Out<bool> idle{"idle"}; // it does nothing but wait for a byte on rx

  // Boots from a file made by `osecpu-as --format flash`. With none, it waits for a host on rx.
  explicit Core(const sc_core::sc_module_name &name, const std::string &flash_file = "");
  Core(const sc_core::sc_module_name &name, const SimulatorOptions &options); // for osecpu-sim
  Simulator &simulator() const;                                               // likewise
  ~Core() override;

  static sc_core::sc_time time_of(uint64_t cycles);
  static uint64_t cycles_in(const sc_core::sc_time &time);
  const sc_core::sc_event &program_starts() const {
    return starts;
  }

private:
  class Inside;
  void start(const SimulatorOptions &options);

  std::shared_ptr<Inside> inside;
  sc_core::sc_event starts;
};

} // namespace osecpu
