// What the host sends: packets, and the list of them that loads a program.
#pragma once

#include "back/translate/translate.h"
#include "machines/cable/hash.h"
#include "machines/services/services.h"
#include "target/runtime/layout.h"

typedef struct {
  int kind, address, count;
  uint32_t words[MOST_PACKET_WORDS];
} Packet;

// Appends a packet's bytes. `hash` runs on from one packet to the next.
void packet_append(GByteArray *out, uint32_t *hash, const Packet *packet);

// Appends the bytes that reset a board, whatever it is doing.
void packet_append_reset(GByteArray *out);

// What the runtime needs to know about one run.
typedef struct {
  uint32_t stop_call, stop_count; // a call number, or NO_STOP_CALL; with no host see AT_PASSWORD
  uint32_t random[4];
  uint32_t lines, lines_hash; // see AT_LINES
} Settings;

enum { NO_STOP_CALL = 1 << 16 };

Settings settings_of(const ServicesOptions *options, const Rom *rom);

// What a program with no host must be sent, highest byte first, to report how it has ended. It is
// four capitals, which depend on all of its code.
uint32_t password_of(const Rom *rom);

// Appends the Packets for so many words. Data that is all zero gets none, so CLEAR comes first.
void packets_add(GArray *packets, int kind, int address, const void *words, size_t count);

// The Packets that load a ROM and start it.
GArray *packets_of_upload(const Rom *rom, const Settings *settings);
