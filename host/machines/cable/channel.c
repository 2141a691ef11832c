#include "machines/cable/channel.h"

#include <string.h>

enum { HASH_BYTES = 4 };

// In milliseconds
enum { PATIENCE = 2000, CREDIT_PERIOD = 100, PAUSE_PERIOD = 2, LONGEST_WRITE = 10000 };

void channel_garbled(Channel *channel, const char *format, ...) {
  if (channel->error)
    return;
  va_list arguments;
  va_start(arguments, format);
  g_autofree char *cause = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  fail(&channel->error, channel->port->name, "%s", cause);
  channel->is_garbled = true;
}

static void pass_time(Channel *channel, int most_milliseconds) {
  int64_t now = channel->port->now(channel->port);
  channel->time += MIN(now - channel->port_time, most_milliseconds * INT64_C(1000));
  channel->port_time = now;
  if (channel->attend)
    channel->attend(channel->context);
}

static void write_bytes(Channel *channel, const uint8_t *bytes, size_t size) {
  pass_time(channel, CREDIT_PERIOD);
  if (!channel->error)
    channel->port->write(channel->port, bytes, size, &channel->error);
  pass_time(channel, LONGEST_WRITE);
}

void channel_write(Channel *channel, const GByteArray *bytes) {
  write_bytes(channel, bytes->data, bytes->len);
}

void channel_send(Channel *channel, const Packet *packet) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  packet_append(bytes, &channel->hash, packet);
  channel_write(channel, bytes);
}

void channel_restart(Channel *channel) {
  if (channel->is_garbled)
    g_clear_error(&channel->error);
  channel->is_garbled = channel->gives_credit = false;
  channel->hash = HASH_SEED;
  channel->units = channel->units_credited = 0;
  channel->raw_at = channel->raw_end = channel->payload_at = channel->payload_end = 0;
}

// Credit is repeated while the line is quiet, in case it was lost.
static void give_credit(Channel *channel) {
  bool calls = channel->asks_pause || channel->offers_input;
  bool is_due = channel->units != channel->units_credited ||
                channel->time - channel->credit_time >=
                    (calls ? PAUSE_PERIOD : CREDIT_PERIOD) * INT64_C(1000);
  if (!channel->gives_credit || !is_due)
    return;
  write_bytes(channel, (uint8_t[]){CREDIT | channel->units, PAUSE}, 1 + calls);
  channel->units_credited = channel->units;
  channel->credit_time = channel->time;
}

static size_t frame_size(const Channel *channel, size_t at) {
  return 1 + channel->raw[at] + HASH_BYTES;
}

static bool is_whole(const Channel *channel, size_t at) {
  return at < channel->raw_end && at + frame_size(channel, at) <= channel->raw_end;
}

static bool is_sound(const uint8_t *frame, uint32_t units) {
  uint32_t hash;
  memcpy(&hash, frame + 1 + *frame, sizeof hash);
  return *frame && GUINT32_FROM_LE(hash) == hash_bytes(HASH_SEED + units, frame, 1 + *frame);
}

// The watchdog may cut a frame short, and the loader's first one then follows.
static bool ends_with_restart(const Channel *channel) {
  enum { SIZE = 2 + HASH_BYTES };
  if (channel->raw_end - channel->raw_at < SIZE)
    return false;
  const uint8_t *frame = channel->raw + channel->raw_end - SIZE;
  return frame[0] == 1 && frame[1] == MESSAGE_RESTARTED && is_sound(frame, 0);
}

static bool take_frame(Channel *channel, size_t at) {
  const uint8_t *frame = channel->raw + at;
  if (!is_sound(frame, channel->units))
    return false;
  memcpy(channel->payload, frame + 1, *frame);
  channel->payload_at = 0;
  channel->payload_end = *frame;
  channel->raw_at = at + frame_size(channel, at);
  channel->units += ((frame_size(channel, at) - 1) >> UNIT_SHIFT) + 1;
  return true;
}

static bool find_frame(Channel *channel) {
  for (size_t at = channel->raw_at; at < channel->raw_end; at++)
    if (is_whole(channel, at) && take_frame(channel, at))
      return true;
  size_t longest = 1 + UINT8_MAX + HASH_BYTES;
  channel->raw_at = MAX(channel->raw_at + longest, channel->raw_end) - longest;
  return false;
}

static void receive(Channel *channel, int milliseconds) {
  channel->raw_end -= channel->raw_at;
  memmove(channel->raw, channel->raw + channel->raw_at, channel->raw_end);
  channel->raw_at = 0;
  ssize_t size = channel->error
                     ? 0
                     : channel->port->read(channel->port, channel->raw + channel->raw_end,
                                           sizeof channel->raw - channel->raw_end, milliseconds,
                                           &channel->error);
  channel->raw_end += MAX(size, 0);
  channel->has_heard |= size > 0;
  pass_time(channel, 2 * CREDIT_PERIOD);
}

bool channel_wait(Channel *channel, int milliseconds, bool skips_noise) {
  if (channel_has_byte(channel))
    return !channel->error;
  pass_time(channel, CREDIT_PERIOD);
  int64_t start = channel->time;
  while (!channel->error) {
    if (skips_noise ? find_frame(channel)
                    : is_whole(channel, channel->raw_at) && take_frame(channel, channel->raw_at))
      return true;
    // The board sends a frame without a pause, so one that has begun must end.
    bool has_begun = !skips_noise && channel->raw_at < channel->raw_end;
    int left = (has_begun ? PATIENCE + channel->more_patience : milliseconds) -
               (int)((channel->time - start) / 1000);
    if (has_begun &&
        (left <= 0 || is_whole(channel, channel->raw_at) || ends_with_restart(channel)))
      channel_garbled(channel, "bytes from the board were lost or damaged; check the cable, and "
                               "that no other program reads the port");
    if (left <= 0)
      break;
    give_credit(channel);
    receive(channel, MIN(left, CREDIT_PERIOD));
  }
  return false;
}

uint8_t channel_peek(Channel *channel) {
  if (channel_wait(channel, PATIENCE + channel->more_patience, false))
    return channel->payload[channel->payload_at];
  channel_garbled(channel, "the board fell silent in the middle of a message; check its cable and "
                           "its power");
  return 0;
}

uint8_t channel_byte(Channel *channel) {
  uint8_t byte = channel_peek(channel);
  channel->payload_at += channel_has_byte(channel);
  return byte;
}

uint32_t channel_word(Channel *channel) {
  uint32_t word = 0;
  for (int shift = 0; shift < 32; shift += 8)
    word |= (uint32_t)channel_byte(channel) << shift;
  return word;
}
