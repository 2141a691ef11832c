// Results that are kept from run to run, in the user's cache folder. It only saves time, so it has
// no errors: what cannot be kept, or comes back damaged, is made again.
#pragma once

#include <glib.h>
#include <stdbool.h>

// A hash of the compiler itself and of the working folder, to which the caller adds all else that
// its result depends on. NULL if there is no cache.
GChecksum *cache_key_new(void);

// These mark where the item ends. A text may be NULL.
void cache_key_add(GChecksum *key, const void *bytes, size_t size);
void cache_key_add_bytes(GChecksum *key, GBytes *bytes);
void cache_key_add_text(GChecksum *key, const char *text);
void cache_key_add_list(GChecksum *key, char *const *list);

// Nothing can be added to the key after these. The first gives NULL if there is no such entry.
GBytes *cache_get(GChecksum *key);
void cache_put(GChecksum *key, GBytes *entry);
