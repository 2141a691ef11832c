#include "link/upload.h"

enum { MOST_FRUITLESS_TRIES = 8 };

// In milliseconds: for an answer, and for a kilobyte on the wire with time to spare.
enum { ANSWER_TIME = 300, KILOBYTE_TIME = 10 };

static void check_board(Channel *channel, uint32_t versions, uint32_t sizes) {
  int protocol = versions >> 8 & 0xFF, revision = (int)(versions >> 16);
  uint32_t code_words = (sizes & 0xFFFF) << 8, data_bytes = sizes >> 16 << 8;
  if (protocol != PROTOCOL_VERSION || revision != OSE_REVISION)
    fail(&channel->error, channel->port->name,
         "the board has protocol %d and core revision %d, and these tools need %d and %d; "
         "program it with their bitstream (make flash)",
         protocol, revision, PROTOCOL_VERSION, OSE_REVISION);
  else if (code_words != CODE_WORDS || data_bytes != DATA_BYTES)
    fail(&channel->error, channel->port->name,
         "the board has %u words of code and %u bytes of data, and these tools need %d and %d",
         code_words, data_bytes, CODE_WORDS, DATA_BYTES);
}

// The answer repeats a random word, which tells it from the answer to an earlier try.
static bool greet(Channel *channel) {
  channel_restart(channel);
  Packet hello = {PACKET_HELLO, .count = 1, .words = {g_random_int()}};
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  packet_append_reset(bytes);
  packet_append(bytes, &(uint32_t){HASH_SEED}, &hello);
  channel_write(channel, bytes);

  int64_t deadline = channel->port->now(channel->port) + ANSWER_TIME * INT64_C(1000);
  while (channel->port->now(channel->port) < deadline && channel_wait(channel, ANSWER_TIME, true)) {
    if (channel->payload_end >= 16 && channel->payload[0] == MESSAGE_HELLO) {
      uint32_t versions = channel_word(channel), echo = channel_word(channel);
      channel_word(channel); // the clock
      uint32_t sizes = channel_word(channel);
      if (echo == hello.words[0]) {
        check_board(channel, versions, sizes);
        return !channel->error;
      }
    }
    channel->payload_at = channel->payload_end;
    channel->units = 0;
  }
  channel_garbled(channel, "no OSECPU answers here; check that this is the board's serial port, "
                           "and that the board has the bitstream (make flash)");
  return false;
}

// Sends the packets from `first` on, and returns how many the board is known to have.
static unsigned send_from(Channel *channel, const GArray *packets, unsigned first) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  for (unsigned i = first; i < packets->len; i++)
    packet_append(bytes, &channel->hash, &g_array_index(packets, Packet, i));
  channel_write(channel, bytes);

  bool answered =
      channel_wait(channel, ANSWER_TIME + (int)bytes->len / 1024 * KILOBYTE_TIME, false);
  int message = answered ? channel_byte(channel) : 0;
  if (message == MESSAGE_STARTED)
    return packets->len;
  unsigned good = 0;
  for (int shift = 0; shift < 24 && message == MESSAGE_BAD_PACKET; shift += 8)
    good |= (unsigned)channel_byte(channel) << shift;
  channel_garbled(channel, "the upload keeps being damaged on its way; check the cable");
  // With no clear answer the program may have started, and changed its data.
  return message == MESSAGE_BAD_PACKET && good < packets->len - first ? first + good : 0;
}

bool upload(Channel *channel, const GArray *packets) {
  unsigned done = 0, most_done = 0;
  for (int tries = 0; tries < MOST_FRUITLESS_TRIES; tries++) {
    if (greet(channel))
      done = send_from(channel, packets, done);
    if (done == packets->len) {
      channel->units = 0;
      channel->gives_credit = true;
      return true;
    }
    if (!channel->is_garbled)
      break;
    tries = done > most_done ? -1 : tries;
    most_done = MAX(done, most_done);
  }
  return false;
}
