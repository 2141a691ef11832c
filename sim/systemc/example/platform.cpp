// A platform of the core, a TLM peripheral and a terminal. It runs the program in a flash file.
#include "crc32.h"
#include <iostream>
#include <osecpu_systemc.h>

class Platform : public sc_core::sc_module {
public:
  SC_HAS_PROCESS(Platform);

  Platform(const sc_core::sc_module_name &name, const std::string &flash_file)
      : sc_module(name), core("core", flash_file) {
    core.bus.bind(crc.bus);
    core.tx.bind(serial);
    core.trapped.bind(trapped);
    core.idle.bind(idle);
    SC_THREAD(show_text);
    SC_THREAD(await_end);
  }

  sc_core::sc_signal<bool> trapped{"trapped"};

private:
  void show_text() {
    for (;;)
      std::cout << serial.read();
  }

  void await_end() {
    wait(idle.posedge_event());
    sc_core::sc_pause();
  }

  osecpu::Core core;
  Crc32 crc{"crc"};
  sc_core::sc_fifo<uint8_t> serial{"serial"};
  sc_core::sc_signal<bool> idle{"idle"};
};

int sc_main(int argc, char **argv) {
  if (argc != 2) {
    std::cerr << "usage: platform PROGRAM.flash\n";
    return 2;
  }
  Platform platform("platform", argv[1]);
  sc_core::sc_start();
  std::cerr << "ended at " << sc_core::sc_time_stamp() << '\n';
  return platform.trapped.read();
}
