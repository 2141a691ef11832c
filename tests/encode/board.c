#include "tests/encode/board.h"

#include <string.h>

void say(Mock *mock, const void *payload, uint8_t size) {
  uint8_t frame[256] = {size};
  memcpy(frame + 1, payload, size);
  uint32_t hash = hash_bytes(HASH_SEED + mock->units, frame, 1 + size);
  g_byte_array_append(mock->said, frame, 1 + size);
  g_byte_array_append(mock->said, (uint8_t *)&hash, sizeof hash);
  mock->units += ((size + sizeof hash) >> UNIT_SHIFT) + 1;
}

static bool mock_write(Port *port, const uint8_t *bytes, size_t size, GError **error) {
  (void)error;
  Mock *mock = (Mock *)port;
  uint32_t *last = mock->last;
  size_t fresh = MIN(size, sizeof mock->last), kept = sizeof mock->last - fresh;
  memmove(last, (uint8_t *)last + fresh, kept);
  memcpy((uint8_t *)last + kept, bytes + size - fresh, fresh);
  if (size >= RESET_BYTES && bytes[0] == 0xFF)
    mock->units = 0;
  bool resumes = (uint16_t)last[0] == (PACKET_GO | PUT(PACKET_WORDS, 1));
  if (last[0] == (PACKET_HELLO | PUT(PACKET_WORDS, 1))) {
    say(mock, (uint32_t[]){mock->versions, last[1], mock->clock_khz, mock->sizes}, 16);
  } else if (resumes || (uint16_t)last[1] == PACKET_GO) {
    say(mock, (uint8_t[]){MESSAGE_STARTED}, 1);
    mock->units = resumes ? last[1] : 0;
    mock->has_started = true;
  }
  return true;
}

static ssize_t mock_read(Port *port, uint8_t *bytes, size_t room, int milliseconds,
                         GError **error) {
  (void)error;
  Mock *mock = (Mock *)port;
  if (!mock->said->len && mock->has_started && mock->speak && mock->now >= mock->next_speech) {
    mock->speak(mock);
    mock->next_speech = mock->now + mock->gap;
  }
  size_t size = MIN(room, mock->said->len);
  if (size)
    memcpy(bytes, mock->said->data, size);
  g_byte_array_remove_range(mock->said, 0, size);
  mock->now += size ? 5000 : milliseconds * 1000;
  if (mock->now >= mock->interrupt_time && !mock->interrupted) {
    mock->interrupted = true;
    g_usleep(11000); // the services look at the flag once in 10 ms of real time
  }
  g_assert_true(mock->now < mock->interrupt_time + 5 * SECOND);
  return (ssize_t)size;
}

static int64_t mock_now(Port *port) {
  return ((Mock *)port)->now;
}

Mock sound_board(void) {
  return (Mock){{"mock", mock_write, mock_read, mock_now, .baud = 3000000},
                MESSAGE_HELLO | PROTOCOL_VERSION << 8 | OSE_REVISION << 16,
                42000,
                CODE_WORDS >> 8 | DATA_BYTES >> 8 << 16,
                .interrupt_time = SECOND};
}
