#include "back/translate/rom.h"

#include "target/runtime/layout.h"

void rom_free(Rom *rom) {
  g_array_unref(rom->code);
  g_array_unref(rom->origins);
  g_free(rom->label_address);
  g_free(rom->label_slot);
  g_free(rom->frames);
  g_byte_array_unref(rom->data);
  g_byte_array_unref(rom->flash);
  g_byte_array_unref(rom->flash_marks);
  g_array_unref(rom->pointers);
  g_array_unref(rom->descriptors);
  g_array_unref(rom->pushes);
  g_array_unref(rom->safe_only);
  g_clear_pointer(&rom->symbols, g_hash_table_unref);
  g_clear_pointer(&rom->gates, g_ptr_array_unref);
  g_free(rom);
}

uint32_t rom_linear_address(const Rom *rom, uint32_t address) {
  if (!rom->frames)
    return address;
  if (address < CODE_WORDS && rom->frames[address / PAGE_WORDS])
    return rom->frames[address / PAGE_WORDS] * PAGE_WORDS + address % PAGE_WORDS;
  return address >= FAR_POINTERS ? address - FAR_POINTERS : address;
}

int rom_origin(const Rom *rom, uint32_t address) {
  uint32_t index = rom_linear_address(rom, address) - LOADER_WORDS;
  return index < rom->origins->len ? MAX(g_array_index(rom->origins, int, index), NO_INSTRUCTION)
                                   : NO_INSTRUCTION;
}
