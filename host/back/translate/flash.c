#include "back/translate/flash.h"

#include "back/translate/memory.h"
#include "target/runtime/flash.h"

static void grow(GByteArray *bytes, size_t size) {
  size_t old = bytes->len;
  memset(g_byte_array_set_size(bytes, size)->data + old, 0, size - old);
}

// The first line stays empty, since an empty slot has its number.
size_t flash_reserve(Translator *t, size_t bytes) {
  size_t start = MAX(t->rom->flash->len, LINE_BYTES);
  size_t lines = (start + bytes + LINE_BYTES - 1) / LINE_BYTES;
  grow(t->rom->flash, lines * LINE_BYTES);
  grow(t->rom->flash_marks, lines * LINE_MARK_BYTES);
  return start;
}

void flash_put_word(Translator *t, size_t place, uint32_t word, bool is_pointer) {
  memcpy(t->rom->flash->data + place, &(uint32_t){GUINT32_TO_LE(word)}, sizeof word);
  t->rom->flash_marks->data[place / 32] |= is_pointer << place / 4 % 8;
}

size_t flash_add_words(Translator *t, const uint32_t *words, size_t count) {
  size_t start = flash_reserve(t, 4 * count);
  for (size_t i = 0; i < count; i++)
    flash_put_word(t, start + 4 * i, words[i], false);
  return start;
}

void place_line_cache(Translator *t) {
  size_t first_words = reserve(t, LINE_CACHE_BYTES) + 4;
  put_pointer(t, AT_LINE_CACHE, POINTER(ROOT_DESCRIPTOR, DATA_BASE + first_words));
}

// A stored program's packets come first. They fill both memories, and name each pointer.
bool flash_check_room(const Translator *t, GError **error) {
  size_t packets = 4 * CODE_WORDS + 5 * DATA_BYTES / 2;
  size_t room = (FLASH_PROGRAM_ROOM - packets) / LINE_IN_FLASH * LINE_BYTES;
  return t->rom->flash->len <= room ||
         fail_as(error, ERROR_TOO_LARGE, (Place){.path = program_name(t->program)},
                 "the program is too large for the core: its code and constants need %u bytes of "
                 "the flash, and there is room for %zu",
                 t->rom->flash->len, room);
}
