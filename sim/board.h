// A simulated board, whose bytes go through a cable and the UART's pins.
#pragma once

#include "sim/cable.h"
#include "sim/machine.h"

// Makes `link` a symbolic link to the board's serial port, and serves until a signal ends it.
bool board_serve(const char *link, const RtlOptions *options, const CableOptions *cable,
                 GError **error);

// Runs one program on a board in this process, where all times are the board's own.
bool board_run(const RtlOptions *options, const CableOptions *cable, const Program *program,
               const Rom *rom, Services *services, Outcome *outcome, CableFigures *figures,
               GError **error);
