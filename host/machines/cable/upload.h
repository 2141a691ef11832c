// The host's side of the loader. Both functions reset the board from any state. Whatever is damaged
// on the way is sent again, a limited number of times. On failure the channel has the error.
#pragma once

#include "machines/cable/channel.h"

// Finds the board and sends it the packets, the last of which is GO.
bool upload_program(Channel *channel, const GArray *packets);

// The same in silence, to a board that has been found. To start a program again, a GO will do.
bool upload_packets(Channel *channel, const Packet *packets, unsigned count);
