#include "machines/cable/monitor.h"

#include <string.h>

static void await_ready(Channel *channel) {
  if (channel_byte(channel) != MESSAGE_READY)
    channel_garbled(channel, "the board did not answer the debugger; check the cable");
}

static void request(Channel *channel, const Packet *packet) {
  channel_send(channel, packet);
  await_ready(channel);
}

void monitor_peek(Channel *channel, int address, TaggedWord *words, size_t count) {
  channel_send(channel, &(Packet){PACKET_PEEK, address, 1, {count}});
  for (size_t i = 0; i < count; i++)
    words[i] = tagged_word_read(channel);
  await_ready(channel);
}

void monitor_poke(Channel *channel, int address, uint32_t value, int tag) {
  request(channel, &(Packet){PACKET_POKE, address, 2, {value, tag}});
}

void monitor_exchange_files(Channel *channel) {
  request(channel, &(Packet){.kind = PACKET_EXCHANGE});
}

void monitor_patch(Channel *channel, const CodePatch *patches, size_t count) {
  for (size_t done = 0; done < count; done += MOST_REPLY_WORDS / 2) {
    Packet packet = {PACKET_PATCH, .count = (int)MIN(2 * (count - done), MOST_REPLY_WORDS)};
    memcpy(packet.words, patches + done, packet.count * sizeof *packet.words);
    request(channel, &packet);
  }
}

void monitor_retag(Channel *channel, int tag, uint64_t skipped) {
  request(channel, &(Packet){PACKET_RETAG, 0, 3, {tag, (uint32_t)skipped, skipped >> 32}});
}

void monitor_resume(Channel *channel, SiteRange sites) {
  uint32_t stack = POINTER(STACK_DESCRIPTOR, DATA_BASE) + sites.stack - sites.includes_handlers;
  request(channel, &(Packet){PACKET_RESUME, 0, 3, {sites.from, sites.span, stack}});
}
