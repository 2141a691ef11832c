#include "sim/harness/simulator.hpp"

void simulator_free(Simulator *simulator) {
  delete simulator;
}

void simulator_send(Simulator *simulator, const uint8_t *bytes, size_t size) {
  simulator->send(bytes, size);
}

size_t simulator_run(Simulator *simulator, uint64_t cycles, uint8_t *bytes, size_t room) {
  return simulator->run(cycles, bytes, room);
}

bool simulator_is_idle(const Simulator *simulator) {
  return simulator->is_idle();
}

void simulator_tune(Simulator *simulator, double skew, int baud) {
  simulator->serial_line().tune(skew, baud);
}

void simulator_reread_inputs(Simulator *simulator) {
  simulator->reread_inputs();
}

size_t simulator_unsent(Simulator *simulator) {
  return simulator->serial_line().unsent();
}

uint64_t simulator_cycles(const Simulator *simulator) {
  return simulator->cycles;
}
