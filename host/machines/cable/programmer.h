// Puts a large program's lines into the board's flash, through runtime/programmer.s.
#pragma once

#include "machines/cable/channel.h"

// Writes only the blocks that differ, and checks each. On failure the channel has the error.
bool program_flash(Channel *channel, const Rom *rom);
