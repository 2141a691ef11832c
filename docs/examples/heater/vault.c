#include "vault.h"

#include <stdint.h>

enum { ROUNDS = 32 };

uint32_t key[4] = {0x6B657921, 0x0BADC0DE, 0x5EC2E75E, 0xFEEDFACE};
static unsigned last_serial;

// Half of the order's block, enciphered with XTEA
static uint32_t tag_of(uint32_t left, uint32_t right) {
  for (uint32_t round = 0, sum = 0; round < ROUNDS; round++) {
    left += ((right << 4 ^ right >> 5) + right) ^ (sum + key[sum & 3]);
    sum += 0x9E3779B9;
    right += ((left << 4 ^ left >> 5) + left) ^ (sum + key[sum >> 11 & 3]);
  }
  return left;
}

bool vault_accepts(unsigned power, unsigned serial, unsigned tag) {
  if (serial <= last_serial || tag != tag_of(power, serial))
    return false;
  last_serial = serial;
  return true;
}
