#include "tests/encode/pack.h"

GArray *literal_items(const void *bytes, size_t size) {
  GArray *items = g_array_new(false, false, sizeof(Item));
  for (size_t i = 0; i < size; i++)
    g_array_append_vals(items, &(Item){.literal = ((const uint8_t *)bytes)[i]}, 1);
  return items;
}

// Small numbers are as likely as large ones.
static uint32_t up_to(GRand *random, uint32_t most) {
  uint32_t limit = (UINT32_C(1) << g_rand_int_range(random, 0, g_bit_storage(most) + 1)) + 1;
  return g_rand_int_range(random, 1, MIN(limit, most + 1));
}

GArray *random_items(GRand *random, int count, uint32_t shortest, uint32_t longest) {
  GArray *items = g_array_new(false, false, sizeof(Item));
  uint32_t size = 0, earlier[5] = {1, 1, 1, 1, 1};
  for (int i = 0; i < count; i++) {
    Item item = {.literal = g_rand_int(random) & (i % 3 ? 0x83 : 0xFF)};
    if (size > 0 && g_rand_boolean(random)) {
      uint32_t *distance = &earlier[g_rand_int_range(random, 0, 5)];
      if (g_rand_boolean(random))
        *distance = up_to(random, size);
      item.distance = *distance;
      item.length = shortest - 1 + up_to(random, i % 64 ? 20 : longest);
    }
    size += MAX(item.length, 1);
    g_array_append_val(items, item);
  }
  return items;
}

GByteArray *plain_bytes(const GArray *items) {
  GByteArray *plain = g_byte_array_new();
  for (guint i = 0; i < items->len; i++) {
    Item item = g_array_index(items, Item, i);
    for (uint32_t n = 0; n < MAX(item.length, 1); n++) {
      uint8_t byte = item.length ? plain->data[plain->len - item.distance] : item.literal;
      g_byte_array_append(plain, &byte, 1);
    }
  }
  return plain;
}
