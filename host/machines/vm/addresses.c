#include "machines/vm/addresses.h"

enum { ALL_BITS = 32 };

// A buddy allocator. A block without halves is wholly free, or wholly taken.
typedef struct AddressBlock {
  int free_bits; // of the largest free block in it, or 0
  struct AddressBlock *halves;
} Block;

static uint32_t take(Block *block, int bits, int wanted) {
  if (bits == wanted) {
    block->free_bits = 0;
    return 0;
  }
  if (!block->halves)
    block->halves = g_memdup2((Block[]){{bits - 1, NULL}, {bits - 1, NULL}}, 2 * sizeof(Block));
  Block *halves = block->halves;
  bool is_upper = halves[0].free_bits < wanted;
  uint32_t start = take(&halves[is_upper], bits - 1, wanted);
  block->free_bits = MAX(halves[0].free_bits, halves[1].free_bits);
  return (uint32_t)is_upper << (bits - 1) | start;
}

static void give_back(Block *block, int bits, uint32_t start) {
  Block *halves = block->halves;
  if (halves)
    give_back(&halves[start >> (bits - 1) & 1], bits - 1, start);
  if (halves && MIN(halves[0].free_bits, halves[1].free_bits) == bits - 1)
    g_clear_pointer(&block->halves, g_free);
  block->free_bits = block->halves ? MAX(halves[0].free_bits, halves[1].free_bits) : bits;
}

static void free_halves(Block *block) {
  for (int i = 0; block->halves && i < 2; i++)
    free_halves(&block->halves[i]);
  g_free(block->halves);
}

void addresses_start(Addresses *addresses) {
  addresses->given = addresses->returned = CODE_WINDOWS;
  addresses->blocks = g_memdup2(&(Block){ALL_BITS, NULL}, sizeof(Block));
  take(addresses->blocks, ALL_BITS, WINDOWS_BITS);
  while (addresses->returned < WINDOWS)
    addresses_give_back(addresses, addresses->returned << WINDOW_BITS);
}

void addresses_clear(Addresses *addresses) {
  free_halves(addresses->blocks);
  g_free(addresses->blocks);
}

// A block also has the address just past its object.
uint32_t addresses_take(Addresses *addresses, uint32_t size, uint32_t alignment) {
  if (size <= WINDOW_BYTES - 2 * WINDOW_MARGIN && addresses->given != addresses->returned)
    return (uint32_t)addresses->freed[addresses->given++ % WINDOWS] << WINDOW_BITS | WINDOW_MARGIN;
  int bits = (int)g_bit_storage(MAX(size, alignment - 1));
  return bits <= addresses->blocks->free_bits ? take(addresses->blocks, ALL_BITS, bits) : 0;
}

void addresses_give_back(Addresses *addresses, uint32_t start) {
  if (is_in_window(start))
    addresses->freed[addresses->returned++ % WINDOWS] = start >> WINDOW_BITS;
  else
    give_back(addresses->blocks, ALL_BITS, start);
}
