// What starts a program with no host.
#pragma once

#include "back/translate/rom.h"

// Takes a verified program, and fails if it does not fit the core.
Rom *boot_translate(const Program *program, GError **error);

// The packets that load the ROM and start it. They say where in the flash its lines are.
GBytes *boot_packets(const Rom *rom, uint32_t lines_address);
