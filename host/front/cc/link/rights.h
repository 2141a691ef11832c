// What --grant and --quota give each compartment. The first of the list has every right.
#pragma once

#include "front/cc/link/compartment.h"

// Each option is NAME:ITEM,ITEM... Either list may be NULL.
bool rights_read(const GPtrArray *compartments, const GPtrArray *grants, const GPtrArray *quotas,
                 GError **error);
bool rights_hold(const Compartment *compartment, Grant kind, int value);

// Starts the compartment in the listing, with its name and its rights.
void rights_append(Listing *listing, const Compartment *compartment, int number);
// Fails if the lines from `first` on name a device that it is not granted.
bool rights_check_devices(const Listing *listing, guint first, const Compartment *compartment,
                          GError **error);
