// Asks a board that has stood alone how its program ended. Nothing on the board is changed.
#pragma once

#include "back/translate/translate.h"
#include "machines/cable/port.h"
#include "machines/outcome/outcome.h"

// The ROM is the one for standing alone, and the port is at the terminal's rate.
bool inquire(Port *port, const Program *program, const Rom *rom, Outcome *outcome, GError **error);
