// The host's side of the loader.
#pragma once

#include "link/channel.h"

// Resets the board from any state and sends it the packets, the last of which is GO. Whatever is
// damaged on the way is sent again, a limited number of times. On failure the channel has the
// error.
bool upload(Channel *channel, const GArray *packets);
