// Each block is an object of its own, which the runtime makes and zeroes.
#include "runtime.h"
#include <stdlib.h>

__attribute__((malloc)) static inline void *allocate(size_t size) {
  return __osecpu_allocate(size);
}

void *malloc(size_t size) {
  return allocate(size);
}

void *calloc(size_t count, size_t size) {
  return __builtin_mul_overflow(count, size, &size) ? NULL : allocate(size);
}

// Objects are aligned to a word, and no type needs more.
void *aligned_alloc(size_t alignment, size_t size) {
  return alignment <= 4 ? allocate(size) : NULL;
}

void free(void *block) {
  if (block)
    __osecpu_free(block);
}

void *realloc(void *block, size_t size) {
  size_t old_size = block ? __osecpu_size(block) : 0;
  void *moved = allocate(size);
  if (moved && block) {
    __builtin_memcpy(moved, block, old_size < size ? old_size : size);
    __osecpu_free(block);
  }
  return moved;
}
