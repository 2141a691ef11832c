#include "back/translate/rom.h"

#include "target/runtime/layout.h"
#include <string.h>

void rom_free(Rom *rom) {
  g_array_unref(rom->code);
  g_array_unref(rom->origins);
  g_free(rom->label_address);
  g_free(rom->label_slot);
  g_free(rom->frames);
  g_byte_array_unref(rom->data);
  g_byte_array_unref(rom->flash);
  g_byte_array_unref(rom->flash_marks);
  g_hash_table_unref(rom->constants);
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

const Constant *rom_constant(const Rom *rom, uint32_t pointer) {
  return g_hash_table_lookup(rom->constants, &(int){(int)(pointer >> OSE_ADDRESS_BITS)});
}

uint32_t rom_data_address(const Rom *rom, uint32_t pointer) {
  return rom_constant(rom, pointer) ? pointer : GET(OSE_PTR_ADDRESS, pointer);
}

static uint32_t data_at(const Rom *rom, size_t offset, size_t bytes) {
  uint32_t value = 0;
  memcpy(&value, rom->data->data + offset, bytes);
  return GUINT32_FROM_LE(value);
}

Descriptor rom_descriptor(const Rom *rom, uint32_t pointer) {
  uint32_t number = GET(OSE_PTR_DESCRIPTOR, pointer), generation = GET(OSE_PTR_GENERATION, pointer);
  uint32_t name = PUT(OSE_PTR_GENERATION, generation);
  if (number >= FIRST_SHARED_DESCRIPTOR) {
    size_t shelf = data_at(rom, AT_SHELVES + 2 * (generation - 1), 2);
    return (Descriptor){name | data_at(rom, shelf + SHELF_ATTRIBUTES, 1),
                        data_at(rom, shelf + 4 * (size_t)(number - FIRST_SHARED_DESCRIPTOR), 4)};
  }
  for (guint i = 0; i < rom->descriptors->len; i++) {
    Descriptor descriptor = g_array_index(rom->descriptors, Descriptor, i);
    if (GET(OSE_PTR_DESCRIPTOR, descriptor.attributes) == number)
      return (Descriptor){name | descriptor.attributes, descriptor.bounds};
  }
  return (Descriptor){.attributes = OSE_TYPE_CODE};
}
