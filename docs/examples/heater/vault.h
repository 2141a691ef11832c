// Holds the key with which orders are signed. It runs in the compartment "vault".
#pragma once

#include <stdbool.h>

// True if the tag is right, and the serial number is above every one that was accepted before.
bool vault_accepts(unsigned power, unsigned serial, unsigned tag);
