#include "machines/cable/lines.h"

#include "machines/cable/hash.h"
#include "target/runtime/flash.h"

uint32_t lines_hash(const Rom *rom) {
  uint32_t hash = hash_bytes(HASH_SEED, rom->flash->data, rom->flash->len);
  return hash_bytes(hash, rom->flash_marks->data, rom->flash_marks->len);
}

void lines_append(GByteArray *out, const Rom *rom) {
  uint32_t seed = lines_hash(rom);
  for (size_t line = 0; line < rom->flash->len / LINE_BYTES; line++) {
    size_t start = out->len;
    g_byte_array_append(out, rom->flash_marks->data + line * LINE_MARK_BYTES, LINE_MARK_BYTES);
    g_byte_array_append(out, rom->flash->data + line * LINE_BYTES, LINE_BYTES);
    uint32_t hash = GUINT32_TO_LE(hash_bytes(seed + line, out->data + start, out->len - start));
    g_byte_array_append(out, (const uint8_t *)&hash, sizeof hash);
  }
}
