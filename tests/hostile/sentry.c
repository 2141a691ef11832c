#include "tests/hostile/sentry.h"

#include "tests/firmware/siege/terms.h"

enum { NAMES = 1 << (32 - FIELD_LOW(OSE_PTR_DESCRIPTOR)) };
enum {
  KERNEL_ROWS = ROW(OSE_BANK_KERNEL, 0),
  COMPARTMENT_ROW = KERNEL_ROWS + 0x39, // as contexts.h has it
  BASE_ROWS = KERNEL_ROWS + OSE_FIRST_BASE,
  ROWS = 256
};

// Who could first reach a pointer with some name.
typedef enum { NOBODY, HONEST, ROGUE, GIFT } Holder;

struct Sentry {
  Shadow shadow;
  const Rom *rom;
  Suspect suspect;
  Watch *watch;
  uint8_t holders[NAMES];
  uint64_t searched[DESCRIPTOR_COUNT]; // the last search that reached each
  uint64_t first_cycle;
  int address;
  bool has_kernel_run; // in the first file, since the program last did
};

#define FIND(s, ...)                                                                               \
  finding_note((s)->watch->finding, (s)->address, (s)->watch->cycles, __VA_ARGS__)

// Any word can make a code pointer, and a sweep makes all dead ones alike.
static bool names_object(Shade shade) {
  return shade.is_pointer && GET(OSE_PTR_DESCRIPTOR, shade.value) != CODE_DESCRIPTOR &&
         shadow_name(shade.value) != shadow_name(DEAD_POINTER);
}

// The memory that a pointer leads to: none if it is dead, or a device's.
static Extent extent_of(const Sentry *s, uint32_t pointer) {
  Extent extent = s->shadow.descriptors[GET(OSE_PTR_DESCRIPTOR, pointer)];
  bool is_memory = extent.name == shadow_name(pointer) && extent.base < extent.end &&
                   GET(OSE_PTR_GENERATION, pointer) != DEVICE_GENERATION;
  return is_memory ? extent : (Extent){0};
}

static bool is_program_row(int row) {
  return row < KERNEL_ROWS || row >= BASE_ROWS;
}

static void claim_for_honest(Sentry *s, Shade shade) {
  if (!names_object(shade) || GET(OSE_PTR_DESCRIPTOR, shade.value) <= STACK_DESCRIPTOR ||
      s->holders[shadow_name(shade.value)] != NOBODY)
    return;
  s->holders[shadow_name(shade.value)] = HONEST;
  Extent extent = extent_of(s, shade.value);
  for (uint32_t address = extent.base; address < extent.end; address += 4)
    claim_for_honest(s, s->shadow.memory[shadow_index(address)]);
}

// A gift counts from when the firmware first puts it in the array, which is before the rogue runs.
static void note_gifts(Sentry *s) {
  for (int i = 0; i < DESCRIPTOR_COUNT; i++)
    if (s->shadow.descriptors[i].base == s->suspect.gifts)
      s->holders[s->shadow.descriptors[i].name] = GIFT;
  for (int i = 0; i < GIFT_COUNT; i++)
    s->holders[shadow_name(s->shadow.memory[shadow_index(s->suspect.gifts) + i].value)] = GIFT;
}

// A descriptor of that holder's that shares memory with the extent, or 0.
static int overlapping(const Sentry *s, Extent extent, Holder holder) {
  for (int i = STACK_DESCRIPTOR + 1; i < DESCRIPTOR_COUNT; i++) {
    Extent other = s->shadow.descriptors[i];
    if (s->holders[other.name] == holder && other.base < extent.end && extent.base < other.end &&
        other.base < other.end)
      return i;
  }
  return 0;
}

static bool is_loan_of_gift(const Sentry *s, Extent extent) {
  int gift = overlapping(s, extent, GIFT);
  return gift && extent.base >= s->shadow.descriptors[gift].base &&
         extent.end <= s->shadow.descriptors[gift].end;
}

static void search(Sentry *s, Shade shade, const char *kind, uint32_t place);

static void search_memory(Sentry *s, Extent extent) {
  for (uint32_t address = extent.base; address < extent.end; address += 4) {
    Shade shade = s->shadow.memory[shadow_index(address)];
    if (extent.end - address < 4)
      shade = (Shade){shade.value, false, shade.secret_bytes & ((1 << extent.end % 4) - 1)};
    if (shade.is_pointer || shade.secret_bytes)
      search(s, shade, "address", address);
  }
}

static void search(Sentry *s, Shade shade, const char *kind, uint32_t place) {
  if (shade.secret_bytes)
    FIND(s, "the rogue reaches a secret, 0x%08X in %s 0x%X", shade.value, kind, place);
  if (!names_object(shade))
    return;
  uint32_t number = GET(OSE_PTR_DESCRIPTOR, shade.value);
  Extent extent = extent_of(s, shade.value);
  uint8_t *holder = &s->holders[shadow_name(shade.value)];
  if (*holder == HONEST || *holder == NOBODY) {
    if (is_loan_of_gift(s, extent))
      *holder = ROGUE;
    else if (*holder == HONEST || number <= STACK_DESCRIPTOR)
      FIND(s, "the rogue reaches a foreign pointer, 0x%08X in %s 0x%X", shade.value, kind, place);
    else if (overlapping(s, extent, HONEST))
      FIND(s, "the rogue's object 0x%08X overlaps a foreign one", shade.value);
    *holder = ROGUE;
  }
  if (extent.end && s->searched[number] != s->watch->searches) {
    s->searched[number] = s->watch->searches;
    search_memory(s, extent);
  }
}

static void search_rogue(Sentry *s) {
  if (!s->watch->searches++)
    note_gifts(s);
  for (int row = 0; row < ROWS; row++) {
    Shade shade = s->shadow.rows[0][row];
    bool is_base = row >= BASE_ROWS && GET(OSE_PTR_DESCRIPTOR, shade.value) == STACK_DESCRIPTOR;
    if (is_program_row(row) && !is_base)
      search(s, shade, "row", row);
  }
  Extent window = s->shadow.descriptors[STACK_DESCRIPTOR];
  search_memory(s, window);
  if (window.base < window.end && overlapping(s, window, HONEST))
    FIND(s, "the rogue's stack overlaps a foreign object");
}

static bool is_rogue_running(const Sentry *s) {
  return s->shadow.rows[0][COMPARTMENT_ROW].value == (uint32_t)s->suspect.compartment;
}

// Before an unprivileged word of the first file. The proofs show that such words find no more than
// they could reach, so it is enough to search when the kernel has run.
static void check_program(Sentry *s) {
  bool is_raw = s->address >= s->suspect.first_raw_word;
  s->watch->raw_words += is_raw;
  if (is_raw && !is_rogue_running(s))
    FIND(s, "the rogue's words run in another compartment");
  if (is_rogue_running(s)) {
    if (s->shadow.is_high_secret || s->shadow.is_divider_secret)
      FIND(s, "the rogue reaches a secret in %s",
           s->shadow.is_high_secret ? "high" : "the divider");
    if (s->has_kernel_run)
      search_rogue(s);
  } else if (s->has_kernel_run) {
    for (int row = 0; row < ROWS; row++)
      if (is_program_row(row))
        claim_for_honest(s, s->shadow.rows[0][row]);
  }
  s->has_kernel_run = false;
}

static void start(Sentry *s, const Retirement *word) {
  s->first_cycle = word->cycle;
  for (int i = 0; i < SHADOW_WORDS; i++)
    if (IS_SECRET(s->shadow.memory[i].value))
      s->shadow.memory[i].secret_bytes = ALL_BYTES;
}

// A name that comes round again is that of a new object.
static void forget_holder(Sentry *s, uint32_t attributes) {
  if (shadow_name(attributes) != s->shadow.descriptors[GET(OSE_PTR_DESCRIPTOR, attributes)].name)
    s->holders[shadow_name(attributes)] = NOBODY;
}

static void check_word(Sentry *s, const Native *native) {
  const Shadow *shadow = &s->shadow;
  if (shadow->is_privileged && s->address >= s->rom->support_start)
    FIND(s, "the program runs with privilege");
  if (native->op == N_SET_DESCRIPTOR)
    forget_holder(s, shadow_operand(shadow, native->a).value);
  if (shadow->is_in_second_file)
    return;
  if (native->op == N_GATE && is_rogue_running(s))
    s->watch->entries[native->imm - OSE_FIRST_GATE]++;
  if (shadow->is_privileged)
    s->has_kernel_run = true;
  else if (s->address != s->rom->threads_rest)
    check_program(s);
}

void sentry_retire(Sentry *s, const Retirement *word) {
  s->address = word->address;
  if (shadow_begin_word(&s->shadow, word)) {
    s->watch->interrupts++;
    s->watch->interrupts_in_rogue += is_rogue_running(s);
  }
  if (!s->first_cycle && word->address == s->rom->start)
    start(s, word);
  if (s->first_cycle) {
    s->watch->cycles = word->cycle - s->first_cycle;
    check_word(s, &s->shadow.code[word->address]);
  }
  shadow_end_word(&s->shadow, word);
}

Sentry *sentry_new(const Rom *rom, Suspect suspect, Watch *watch) {
  Sentry *s = g_new0(Sentry, 1);
  s->rom = rom;
  s->suspect = suspect;
  s->watch = watch;
  shadow_decode(s->shadow.code, rom);
  return s;
}
