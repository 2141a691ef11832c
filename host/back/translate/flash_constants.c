#include "back/translate/flash_constants.h"

#include "back/translate/flash.h"
#include "back/translate/memory.h"
#include "target/runtime/flash.h"

// A large constant has names in a row, since its pointers carry from one into the next. They are of
// the last generation, because only then does the core fault at that.
static int names_in_a_row(uint32_t size) {
  return size <= DATA_BYTES ? 0 : (int)((size + 2 * CONSTANT_MARGIN) / ADDRESS_SPACE) + 1;
}

int descriptors_for_constant(uint32_t size, int others) {
  return names_in_a_row(size) + (others % CONSTANTS_A_DESCRIPTOR == 0);
}

static size_t record_of(uint32_t name) {
  uint32_t generation = name / DESCRIPTOR_COUNT % (1 << CONSTANT_GENERATION_BITS);
  return (name % DESCRIPTOR_COUNT << CONSTANT_GENERATION_BITS | generation) << CONSTANT_RECORD_BITS;
}

static void put_records(Translator *t, size_t records, Constant constant) {
  int first = (int)(constant.start >> OSE_ADDRESS_BITS);
  for (int name = first; name < first + MAX(names_in_a_row(constant.size), 1); name++) {
    size_t record = records + record_of(name);
    flash_put_word(t, record + CONSTANT_START, constant.start, false);
    flash_put_word(t, record + CONSTANT_SIZE, constant.size, false);
    flash_put_word(t, record + CONSTANT_PLACE, constant.place, false);
    g_hash_table_insert(t->rom->constants, g_memdup2(&name, sizeof name),
                        g_memdup2(&constant, sizeof constant));
  }
}

void name_constants(Translator *t) {
  g_autoptr(GArray) constants = g_array_new(false, false, sizeof(Constant));
  int first = t->descriptors, small = 0, large = 0;
  size_t bytes = 0;
  for (int at = 0; t->plan.homes && at < program_length(t->program); at++) {
    if (t->plan.homes[at] != HOME_FLASH)
      continue;
    uint32_t size = program_at(t->program, at)->constant;
    int row = names_in_a_row(size);
    uint32_t start =
        row ? PUT(OSE_PTR_GENERATION, LAST_GENERATION) | POINTER(first + large, CONSTANT_MARGIN)
            : PUT(OSE_PTR_GENERATION, 1 + small % CONSTANTS_A_DESCRIPTOR) |
                  POINTER(first + small / CONSTANTS_A_DESCRIPTOR, CONSTANT_MARGIN);
    large += row;
    small += !row;
    t->constant_at = t->constant_at ?: g_new0(uint32_t, program_length(t->program));
    t->constant_at[at] = start;
    g_array_append_vals(constants, &(Constant){start, size, bytes}, 1);
    bytes += (size + 3) / 4 * 4;
  }
  if (!constants->len)
    return;
  int count = MAX(large, (small + CONSTANTS_A_DESCRIPTOR - 1) / CONSTANTS_A_DESCRIPTOR);
  for (int i = 0; i < count; i++)
    set_descriptor(t, t->descriptors++, OSE_TYPE_RAW, 0, 0);
  size_t place = flash_reserve(t, t->rom->constant_bytes = bytes);
  size_t records = flash_reserve(t, record_of(count)) - record_of(first);
  for (guint i = 0; i < constants->len; i++) {
    Constant constant = g_array_index(constants, Constant, i);
    put_records(t, records, (Constant){constant.start, constant.size, place + constant.place});
  }
  put(t, AT_FIRST_CONSTANT, POINTER(first, 0), 4);
  put(t, AT_CONSTANTS_SPAN, POINTER(count, 0), 4);
  put(t, AT_CONSTANT_RECORDS, records, 4);
}
