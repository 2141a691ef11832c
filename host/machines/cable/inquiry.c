#include "machines/cable/inquiry.h"

#include "machines/cable/contexts.h"
#include "machines/cable/trap.h"

// If an inquiry was cut short, the first password only ends that one.
enum { TRIES = 2 };

// In milliseconds. A simulated board takes seconds for a frame at this rate.
enum { LONGEST_SILENCE = 1000, LONGEST_FRAME = 10000 };

static bool is_answered(Channel *channel, const Rom *rom) {
  uint32_t password = GUINT32_TO_BE(password_of(rom));
  g_autoptr(GByteArray) bytes =
      g_byte_array_append(g_byte_array_new(), (const uint8_t *)&password, sizeof password);
  channel_restart(channel);
  channel_write(channel, bytes);
  channel->has_heard = true;
  for (int waited = 0; channel->has_heard && waited < LONGEST_FRAME; waited += LONGEST_SILENCE) {
    channel->has_heard = false;
    if (channel_wait(channel, LONGEST_SILENCE, true))
      return channel_byte(channel) == MESSAGE_END;
  }
  return false;
}

static void read_ending(Channel *channel, const Program *program, const Rom *rom,
                        Outcome *outcome) {
  channel->gives_credit = true;
  *outcome = (Outcome){0};
  Ending ending = ending_read(channel, program, rom, outcome);
  outcome->cycles = 0; // the clock has run on
  outcome->instruction = rom_origin(rom, ending.site - 1);
  Trap trap = ending.kind == ENDING_CALL ? TRAP_BAD_BITS : ending.trap; // as alone.s has it
  if (!channel->error && !trap)
    fail(&channel->error, channel->port->name, "the program has ended without a trap");
  if (!channel->error)
    trap_explain(program, trap, 0, outcome);
  if (!channel->error && outcome->instruction >= 0)
    contexts_trace_trap(channel, program, rom, &ending, outcome);
  channel_send(channel, &(Packet){.kind = PACKET_FINISH});
}

bool inquire(Port *port, const Program *program, const Rom *rom, Outcome *outcome, GError **error) {
  Channel channel = {.port = port, .more_patience = LONGEST_FRAME};
  int tries = 0;
  while (tries < TRIES && !is_answered(&channel, rom))
    tries++;
  if (tries < TRIES)
    read_ending(&channel, program, rom, outcome);
  else if (!channel.error)
    fail(&channel.error, port->name,
         "the board has no trap of this program to report; it is still running, has been "
         "restarted, or holds another program or build");
  if (!channel.error)
    return true;
  *outcome = (Outcome){STATUS_REJECTED, .instruction = NO_INSTRUCTION};
  g_propagate_error(error, channel.error);
  return false;
}
