#include "back/translate/rom.h"

#include "target/runtime/layout.h"

void rom_free(Rom *rom) {
  g_array_unref(rom->code);
  g_array_unref(rom->origins);
  g_free(rom->label_address);
  g_free(rom->label_slot);
  g_byte_array_unref(rom->data);
  g_array_unref(rom->pointers);
  g_array_unref(rom->descriptors);
  g_array_unref(rom->pushes);
  g_array_unref(rom->safe_only);
  g_free(rom);
}

int rom_origin(const Rom *rom, uint32_t address) {
  uint32_t index = address - LOADER_WORDS;
  return index < rom->origins->len ? g_array_index(rom->origins, int, index) : NO_INSTRUCTION;
}
