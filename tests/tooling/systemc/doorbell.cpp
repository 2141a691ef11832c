// A platform whose one peripheral raises the interrupt at a store, and drops it at a load. The load
// gives the byte enables of that store.
#include <cstring>
#include <osecpu_systemc.h>
#include <tlm_utils/simple_target_socket.h>

using namespace sc_core;

namespace {

struct Doorbell : sc_module {
  tlm_utils::simple_target_socket<Doorbell> bus{"bus"};
  sc_signal<bool> rings;
  uint32_t enables = 0;

  explicit Doorbell(const sc_module_name &name) : sc_module(name) {
    bus.register_b_transport(this, &Doorbell::transport);
  }

  void transport(tlm::tlm_generic_payload &transfer, sc_time & /*delay*/) {
    if (transfer.is_read())
      std::memcpy(transfer.get_data_ptr(), &enables, sizeof enables);
    else if (transfer.get_byte_enable_length() == sizeof enables)
      std::memcpy(&enables, transfer.get_byte_enable_ptr(), sizeof enables);
    rings.write(transfer.is_write());
    transfer.set_response_status(tlm::TLM_OK_RESPONSE);
  }
};

} // namespace

int sc_main(int /*argc*/, char **argv) {
  osecpu::Core core("core", argv[1]);
  Doorbell bell("bell");
  sc_signal<unsigned> leds;
  core.bus.bind(bell.bus);
  core.interrupt.bind(bell.rings);
  core.leds.bind(leds);
  for (int i = 0; i < 100 && !leds.read(); i++)
    sc_start(1, SC_MS);
  return static_cast<int>(leds.read());
}
