// The parts that come with the simulator, made from their descriptions.
#pragma once

#include "base/error.h"
#include "machines/bench/panel.h"

#define PART_KINDS "terminal, w25q, bme280, wire or pulses"

// Checks a description, and lists copies of its files' names, unless the lists are NULL.
bool catalogue_check(const char *text, GPtrArray *inputs, GPtrArray *outputs, GError **error);

bool catalogue_attach(const char *text, Panel *panel, GError **error);
