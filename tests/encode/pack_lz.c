#include "tests/encode/pack.h"

typedef struct {
  GByteArray *out;
  guint word; // where the current control word is
  int room;
} Packer;

static void put_byte(Packer *packer, uint8_t byte) {
  g_byte_array_append(packer->out, &byte, 1);
}

static void put_bit(Packer *packer, bool bit) {
  if (packer->room == 0) {
    packer->word = packer->out->len;
    packer->room = 16;
    put_byte(packer, 0);
    put_byte(packer, 0);
  }
  packer->room--;
  packer->out->data[packer->word + packer->room / 8] |= bit << packer->room % 8;
}

static void put_gamma(Packer *packer, uint32_t number) {
  for (int bit = g_bit_storage(number) - 2; bit >= 0; bit--) {
    put_bit(packer, number >> bit & 1);
    put_bit(packer, bit == 0);
  }
}

static void put_match(Packer *packer, Item item, bool same_distance) {
  put_gamma(packer, same_distance ? 2 : 3 + (item.distance - 1) / 256);
  if (!same_distance)
    put_byte(packer, item.distance - 1);
  uint32_t n = item.length - 1 - (item.distance > 3328);
  put_bit(packer, n == 2 || n == 3);
  put_bit(packer, n == 1 || n == 3);
  if (n > 3)
    put_gamma(packer, n - 2);
}

GByteArray *pack_lz(const GArray *items) {
  Packer packer = {.out = g_byte_array_new()};
  put_byte(&packer, 0x01);
  put_byte(&packer, 0x80);
  uint32_t distance = 1;
  for (guint i = 0; i < items->len; i++) {
    Item item = g_array_index(items, Item, i);
    put_bit(&packer, item.length == 0);
    if (item.length == 0) {
      put_byte(&packer, item.literal);
    } else {
      put_match(&packer, item, item.distance == distance);
      distance = item.distance;
    }
  }
  put_bit(&packer, 0);
  put_gamma(&packer, 0x10000);
  return packer.out;
}
