#include "machines/cable/handshake.h"

#include <stdlib.h>

// A reset is a long run of bytes that must all arrive, so a noisy line may need several.
enum { TRIES_PER_ROUND = 3 };

// In milliseconds
enum { ANSWER_TIME = 300, SEARCH_TIME = 120, SLOW_ANSWER_TIME = 2000 };

// With fewer cycles to a bit, the queue overflows while the loader clears the memory.
enum { LEAST_CYCLES_PER_BIT = 8, MOST_BAUD_ERROR_PERCENT = 2 };

enum { HELLO_BYTES = 16 };

#define FLASH_IT "program it with their bitstream (make flash)"

Hello hello_read(Channel *channel) {
  Hello hello = {.protocol = channel_byte(channel)};
  hello.revision = channel_byte(channel);
  hello.revision |= channel_byte(channel) << 8;
  hello.echo = channel_word(channel);
  hello.clock_khz = channel_word(channel);
  uint32_t sizes = channel_word(channel);
  hello.code_words = (sizes & 0xFFFF) << 8;
  hello.data_bytes = sizes >> 16 << 8;
  return hello;
}

static bool clock_suits(uint32_t khz, int baud) {
  int64_t hertz = khz * INT64_C(1000), cycles = (hertz + baud / 2) / baud;
  return cycles >= LEAST_CYCLES_PER_BIT &&
         llabs(cycles * baud - hertz) * 100 <= hertz * MOST_BAUD_ERROR_PERCENT;
}

static bool check_board(const Port *port, Hello board, GError **error) {
  if (board.protocol != PROTOCOL_VERSION || board.revision != OSE_REVISION)
    return fail(error, port->name,
                "the board has protocol %d and core revision %d, and these tools need %d and "
                "%d; " FLASH_IT,
                board.protocol, board.revision, PROTOCOL_VERSION, OSE_REVISION);
  if (board.code_words != CODE_WORDS || board.data_bytes != DATA_BYTES)
    return fail(error, port->name,
                "the board has %u words of code and %u bytes of data, and these tools need %d and "
                "%d; " FLASH_IT,
                board.code_words, board.data_bytes, CODE_WORDS, DATA_BYTES);
  return !port->baud || clock_suits(board.clock_khz, port->baud) ||
         fail(error, port->name,
              "the board's clock of %u kHz cannot keep to %d baud; in its board.mk, make the clock "
              "a multiple of the rate, %d times or more",
              board.clock_khz, port->baud, LEAST_CYCLES_PER_BIT);
}

// The answer repeats a random word. An answer to an earlier try shows that the board is just slow.
static bool greet(Channel *channel, int milliseconds) {
  channel_restart(channel);
  channel->was_restarted = false;
  Packet packet = {PACKET_HELLO, .count = 1, .words = {g_random_int()}};
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  packet_append_reset(bytes);
  packet_append(bytes, &(uint32_t){HASH_SEED}, &packet);
  channel_write(channel, bytes);

  int64_t start = channel->time;
  for (int left = milliseconds; left > 0 && channel_wait(channel, left, true);
       left = milliseconds - (int)((channel->time - start) / 1000)) {
    channel->was_restarted |= channel_peek(channel) == MESSAGE_RESTARTED;
    if (channel->payload_end >= HELLO_BYTES && channel_byte(channel) == MESSAGE_HELLO) {
      Hello hello = hello_read(channel);
      if (hello.echo == packet.words[0])
        return check_board(channel->port, hello, &channel->error);
      milliseconds = SLOW_ANSWER_TIME;
    }
    channel->payload_at = channel->payload_end;
    channel->units = 0;
  }
  channel_garbled(channel, "the board no longer answers; check its cable and its power");
  return false;
}

bool handshake(Channel *channel) {
  return greet(channel, ANSWER_TIME);
}

// These two return whether the matter is settled, by an answer or by an error that will last.
static bool try_round(Channel *channel) {
  for (int i = 0; i < TRIES_PER_ROUND; i++)
    if (handshake(channel) || !channel->is_garbled)
      return true;
  return false;
}

static bool try_other_rates(Channel *channel) {
  static const int rates[] = {3000000, 2000000, 1500000, 1000000, 921600,
                              500000,  460800,  230400,  115200};
  Port *port = channel->port;
  int first = port->baud;
  for (size_t i = 0; port->set_baud && i < G_N_ELEMENTS(rates); i++) {
    if (rates[i] == first || !port->set_baud(port, rates[i]))
      continue;
    if (greet(channel, SEARCH_TIME) && port->insists_on_baud)
      fail(&channel->error, port->name, "the board runs at %d baud, not %d; give --baud %d",
           rates[i], first, rates[i]);
    if (!channel->is_garbled)
      return true;
  }
  if (port->set_baud)
    port->set_baud(port, first);
  return false;
}

bool handshake_first(Channel *channel) {
  if (try_round(channel) || try_other_rates(channel) || try_round(channel))
    return !channel->error;
  channel_restart(channel);
  return fail(&channel->error, channel->port->name, "%s",
              channel->has_heard
                  ? "something answers here, but not as an OSECPU does; if the cable is sound, the "
                    "board has another bitstream: program it (make flash)"
                  : "nothing answers here; check that this is the board's serial port, and that "
                    "the board has the OSECPU bitstream (make flash)");
}
