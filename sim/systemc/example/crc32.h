// The CRC-32 unit of docs/peripherals.md as a TLM-2.0 target. It answers at wishbone0.
#pragma once

#include <cstring>
#include <systemc>
#include <tlm>
#include <tlm_utils/simple_target_socket.h>

class Crc32 : public sc_core::sc_module {
public:
  tlm_utils::simple_target_socket<Crc32> bus{"bus"};

  explicit Crc32(const sc_core::sc_module_name &name) : sc_module(name) {
    bus.register_b_transport(this, &Crc32::transport);
  }

private:
  enum { AT_SUM = 0, AT_BYTE = 4 };

  void transport(tlm::tlm_generic_payload &transfer, sc_core::sc_time &delay) {
    uint32_t word = 0;
    transfer.set_response_status(tlm::TLM_OK_RESPONSE);
    if (transfer.get_data_length() != sizeof word) {
      transfer.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    } else if (transfer.get_address() == AT_SUM && transfer.is_read()) {
      word = ~remainder;
      std::memcpy(transfer.get_data_ptr(), &word, sizeof word);
    } else if (transfer.get_address() == AT_SUM) {
      std::memcpy(&word, transfer.get_data_ptr(), sizeof word);
      remainder = ~word;
    } else if (transfer.get_address() == AT_BYTE && transfer.is_write()) {
      std::memcpy(&word, transfer.get_data_ptr(), sizeof word);
      add(word & 0xFF);
      delay += sc_core::sc_time(170, sc_core::SC_NS);
    } else {
      transfer.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    }
  }

  void add(uint32_t byte) {
    remainder ^= byte;
    for (int bit = 0; bit < 8; bit++)
      remainder = remainder >> 1 ^ (remainder & 1 ? 0xEDB88320 : 0);
  }

  uint32_t remainder = UINT32_MAX;
};
