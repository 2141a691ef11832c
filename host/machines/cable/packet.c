#include "machines/cable/packet.h"

#include "machines/cable/lines.h"
#include "machines/services/random.h"
#include "target/runtime/flash.h"
#include <string.h>

static void append_word(GByteArray *out, uint32_t *hash, uint32_t word) {
  uint8_t bytes[] = {word, word >> 8, word >> 16, word >> 24};
  g_byte_array_append(out, bytes, sizeof bytes);
  *hash = hash_bytes(*hash, bytes, sizeof bytes);
}

void packet_append(GByteArray *out, uint32_t *hash, const Packet *packet) {
  append_word(out, hash,
              PUT(PACKET_KIND, packet->kind) | PUT(PACKET_WORDS, packet->count) |
                  PUT(PACKET_ADDRESS, packet->address));
  for (int i = 0; i < packet->count; i++)
    append_word(out, hash, packet->words[i]);
  append_word(out, hash, *hash);
}

// The bytes of 0xFF bring a receiver into step, and end any key that was cut short. The 0 ends the
// reset, and the board drops it.
void packet_append_reset(GByteArray *out) {
  uint8_t bytes[RESET_BYTES] = {0}, *at = bytes + RESET_BYTES - 1 - KEY_BYTES;
  memset(bytes, 0xFF, at - bytes);
  for (unsigned key = 0; key != OSE_KEY_END;
       key = key % 256 * 2 + (key >> 8 == (key >> OSE_KEY_TAP & 1)))
    *at++ = 0xFE | key;
  g_byte_array_append(out, bytes, sizeof bytes);
}

// CMake learns a type's size by searching an image for a string, so no short string is cut in two.
static int words_for_packet(int kind, const uint32_t *words, size_t left) {
  enum { LONGEST_STRING = 16 }; // words
  for (int back = 0; kind == PACKET_DATA && left > MOST_PACKET_WORDS && back < LONGEST_STRING;
       back++)
    if (!(words[MOST_PACKET_WORDS - 1 - back] >> 24))
      return MOST_PACKET_WORDS - back;
  return (int)MIN(left, MOST_PACKET_WORDS);
}

void packets_add(GArray *packets, int kind, int address, const void *words, size_t count) {
  static const uint32_t zeros[MOST_PACKET_WORDS];
  for (size_t done = 0; done < count;) {
    const uint32_t *rest = (const uint32_t *)words + done;
    Packet packet = {kind, address + (int)done, words_for_packet(kind, rest, count - done), {0}};
    memcpy(packet.words, rest, sizeof(uint32_t) * packet.count);
    done += packet.count;
    if (kind != PACKET_DATA || memcmp(packet.words, zeros, sizeof zeros) != 0)
      g_array_append_val(packets, packet);
  }
}

Settings settings_of(const ServicesOptions *options, const Rom *rom) {
  Random random = random_seeded(options->seed);
  bool stops = options->stop_call && options->stop_count <= UINT32_MAX;
  return (Settings){stops ? options->stop_call->number : NO_STOP_CALL,
                    options->stop_count,
                    {random.x, random.y, random.z, random.w},
                    FLASH_LOADED,
                    lines_hash(rom)};
}

uint32_t password_of(const Rom *rom) {
  uint32_t hash = hash_bytes(lines_hash(rom), (const uint8_t *)rom->code->data,
                             sizeof(uint32_t) * rom->code->len);
  uint32_t password = 0;
  for (int i = 0; i < 4; i++, hash /= 26)
    password = password << 8 | ('A' + hash % 26);
  return password;
}

GArray *packets_of_upload(const Rom *rom, const Settings *settings) {
  G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);
  G_STATIC_ASSERT(AT_SETTINGS + sizeof *settings == AT_WATCH);
  GArray *packets = g_array_new(false, false, sizeof(Packet));
  g_array_append_vals(packets, &(Packet){.kind = PACKET_CLEAR}, 1);
  packets_add(packets, PACKET_CODE, LOADER_WORDS, rom->code->data,
              rom->code->len - rom->paged_words);
  packets_add(packets, PACKET_DATA, 0, rom->data->data, rom->data->len / 4);
  packets_add(packets, PACKET_DATA, AT_SETTINGS / 4, settings, sizeof *settings / 4);
  packets_add(packets, PACKET_POINTERS, 0, rom->pointers->data, rom->pointers->len);
  packets_add(packets, PACKET_DESCRIPTORS, 0, rom->descriptors->data,
              (size_t)rom->descriptors->len * 2);
  return g_array_append_vals(packets, &(Packet){.kind = PACKET_GO, .address = rom->start}, 1);
}
