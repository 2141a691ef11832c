// Packets out and checked bytes in, over a port. After the first failure every call does nothing,
// and reads give zeros, so a parser need only look at `error` at the end of a message.
#pragma once

#include "machines/cable/packet.h"
#include "machines/cable/port.h"

typedef struct {
  Port *port;
  void (*attend)(void *context); // called whenever time passes; it may fail the channel
  void *context;
  GError *error;
  bool offers_input;  // sends PAUSE too; see relay.s
  bool was_restarted; // the board said so at the last handshake
  bool is_garbled;    // the failure is the line's, so a reset may cure it

  // In microseconds. `time` stands still while the host is held up, which is not the board's fault.
  int64_t time, port_time;
  bool has_heard;    // any byte at all
  int more_patience; // in milliseconds, for a slow line

  uint32_t hash;           // of the packets sent
  uint32_t units;          // of the frames taken
  uint32_t units_credited; // as last told to the board
  int64_t credit_time;
  bool gives_credit; // only the runtime takes it
  bool asks_pause;   // along with each credit

  uint8_t raw[4096]; // received, and not yet checked
  size_t raw_at, raw_end;
  uint8_t payload[256];
  size_t payload_at, payload_end;
} Channel;

// Fails the channel because of what came, or did not come, over the line.
void channel_garbled(Channel *channel, const char *format, ...) G_GNUC_PRINTF(2, 3);

void channel_write(Channel *channel, const GByteArray *bytes);
void channel_send(Channel *channel, const Packet *packet);

// Forgets any failure of the line and all that has been received.
void channel_restart(Channel *channel);

static inline bool channel_has_byte(const Channel *channel) {
  return channel->payload_at < channel->payload_end;
}

// Whether a checked byte is ready within the time. With `skips_noise`, bytes that start no sound
// frame are passed over.
bool channel_wait(Channel *channel, int milliseconds, bool skips_noise);

// These fail if the bytes do not come soon.
uint8_t channel_peek(Channel *channel);
uint8_t channel_byte(Channel *channel);
uint32_t channel_word(Channel *channel);
