// Packets go in batches, with a HELLO after each but the last. Its answer is the receipt, and the
// host keeps enough batches on their way that it never waits for one.
#include "machines/cable/upload.h"

#include "machines/cable/handshake.h"

enum { MOST_FRUITLESS_TRIES = 12 };

// In packets. The window is a tenth of a second at 3 Mbaud.
enum { BATCH = 4, WINDOW = 64 };

typedef struct {
  Channel *channel;
  const Packet *packets;
  unsigned count;
  unsigned done; // the board is known to have so many
  bool shows_progress;
} Upload;

static void set_done(Upload *upload, unsigned done) {
  Port *port = upload->channel->port;
  upload->done = done;
  if (upload->shows_progress && port->on_progress)
    port->on_progress(port, done, upload->count);
}

static unsigned send_batch(const Upload *upload, unsigned first) {
  Channel *channel = upload->channel;
  unsigned end = MIN(first + BATCH, upload->count);
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  for (unsigned i = first; i < end; i++)
    packet_append(bytes, &channel->hash, &upload->packets[i]);
  if (end < upload->count) {
    packet_append(bytes, &channel->hash, &(Packet){PACKET_HELLO, .count = 1, .words = {end}});
    channel->hash = HASH_SEED;
  }
  channel_write(channel, bytes);
  return end;
}

static void send_rest(Upload *upload) {
  Channel *channel = upload->channel;
  unsigned sent = upload->done;
  int message;
  for (;; set_done(upload, upload->done + BATCH)) {
    while (sent < upload->count && sent - upload->done < WINDOW)
      sent = send_batch(upload, sent);
    message = channel_byte(channel);
    if (upload->done + BATCH >= upload->count || message != MESSAGE_HELLO ||
        hello_read(channel).echo != upload->done + BATCH)
      break;
  }
  if (message == MESSAGE_STARTED && upload->done + BATCH >= upload->count) {
    set_done(upload, upload->count);
    return;
  }
  unsigned good = 0;
  for (int shift = 0; shift < 24 && message == MESSAGE_BAD_PACKET; shift += 8)
    good |= (unsigned)channel_byte(channel) << shift;
  if (message == MESSAGE_BAD_PACKET && good <= BATCH && upload->done + good < upload->count)
    set_done(upload, upload->done + good);
  else if (sent == upload->count) // the program may have started, and changed its data
    set_done(upload, 0);
  channel_garbled(channel, "the upload keeps being damaged on its way; check the cable, and that "
                           "no other program reads the port");
}

// The first handshake has been tried.
static bool complete(Upload *upload) {
  Channel *channel = upload->channel;
  unsigned most_done = 0;
  for (int tries = 1;; tries++) {
    if (!channel->error)
      send_rest(upload);
    tries = upload->done > most_done ? 0 : tries;
    most_done = MAX(upload->done, most_done);
    if (!channel->is_garbled || tries == MOST_FRUITLESS_TRIES)
      break;
    handshake(channel);
  }
  channel->units = 0;
  channel->gives_credit = true;
  return !channel->error;
}

bool upload_program(Channel *channel, const GArray *packets) {
  Upload upload = {channel, &g_array_index(packets, Packet, 0), packets->len, 0, true};
  if (!handshake_first(channel))
    return false;
  if (!complete(&upload))
    set_done(&upload, upload.count);
  return !channel->error;
}

bool upload_packets(Channel *channel, const Packet *packets, unsigned count) {
  handshake(channel);
  return complete(&(Upload){channel, packets, count, 0, false});
}
