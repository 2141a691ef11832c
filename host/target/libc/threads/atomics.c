// What clang calls for an atomic object that is too large for one operation, or less aligned than
// its size. Their names are the compiler's own, so C cannot define them directly.
#include "guard.h"
#include <stdbool.h>
#include <string.h>

#define NAMED(name) __asm__("__atomic_" #name)

static Guard guard;

bool is_lock_free(size_t size, const void *object) NAMED(is_lock_free);
void load(size_t size, const void *object, void *value, int order) NAMED(load);
void store(size_t size, void *object, const void *value, int order) NAMED(store);
void exchange(size_t size, void *object, const void *value, void *old, int order) NAMED(exchange);
bool compare(size_t size, void *object, void *expected, const void *value, int order,
             int order_if_unequal) NAMED(compare_exchange);

bool is_lock_free(size_t size, const void *object) {
  return size <= 8 && !(size & (size - 1)) && !((uintptr_t)object & (size - 1));
}

void load(size_t size, const void *object, void *value, int order) {
  store(size, value, object, order);
}

void store(size_t size, void *object, const void *value, __attribute__((unused)) int order) {
  GUARD(&guard);
  memcpy(object, value, size);
}

void exchange(size_t size, void *object, const void *value, void *old, int order) {
  GUARD(&guard);
  uint32_t held[(size + 3) / 4]; // `old` may be `value`
  memcpy(held, object, size);
  store(size, object, value, order);
  memcpy(old, held, size);
}

bool compare(size_t size, void *object, void *expected, const void *value, int order,
             __attribute__((unused)) int order_if_unequal) {
  GUARD(&guard);
  bool is_equal = !memcmp(object, expected, size);
  store(size, is_equal ? object : expected, is_equal ? value : object, order);
  return is_equal;
}
