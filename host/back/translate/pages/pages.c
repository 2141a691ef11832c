// The code memory holds the runtime, the stubs, the pinned pages, and frames for the others.
//
// A *link* is a branch to another page, which the kernel fills in when it is first taken. A *stub*
// is a link that is always there, so that a pointer to it stays the same wherever its target is. A
// page that a handler may run is *pinned*; its links are filled in here.
#include "back/translate/pages/pages.h"

#include "back/translate/emit/emit.h"
#include "back/translate/flash.h"
#include "back/translate/memory.h"
#include "back/translate/pages/breaks.h"
#include "back/translate/pages/resident.h"
#include "program/compartment.h"
#include "program/word.h"

// A pointer in data can do without a stub, though a jump through it is then slow.
enum { MOST_OPTIONAL_STUBS = 2048, FEWEST_FRAMES = 16 };

static int page_of(int index) {
  return index / PAGE_WORDS;
}

static bool is_pinned(const Translator *t, int index) {
  return t->pages.frame_of[page_of(index)];
}

static void want_stub(Translator *t, int index) {
  if (!is_pinned(t, index) && !t->pages.stub_of[index])
    t->pages.stub_of[index] = (int)g_array_append_val(t->pages.stubs, index)->len;
}

// A pointer to a label must equal any other to it, unless it only says where to return.
static bool is_near_pointer(const Translator *t, int index, Mark mark) {
  int target = index_of_mark(t, mark);
  return page_of(target) == page_of(index) && target > index &&
         (mark >= t->program->label_count ||
          program_at(t->program, t->program->label_at[mark])->opt > 1);
}

static void find_stubs(Translator *t) {
  t->pages.stub_of[0] = (int)g_array_append_vals(t->pages.stubs, &(int){0}, 1)->len; // the start
  for (int i = 0; i < (int)t->words->len; i++) {
    Native word = g_array_index(t->words, Native, i);
    if (has_mark(word) &&
        (is_pinned(t, i) || (word.op == N_POINT && !is_near_pointer(t, i, word.imm))))
      want_stub(t, index_of_mark(t, word.imm));
  }
  const Program *program = t->program;
  for (int label = 0; label < program->label_count; label++)
    if (names_entry(program, label)) {
      want_stub(t, index_of_mark(t, label));
      want_stub(t, index_of_mark(t, program_at(program, program->object_at[label])->label));
    }
  for (int i = 0; i < program_length(program) && t->pages.stubs->len < MOST_OPTIONAL_STUBS; i++) {
    const Instruction *in = program_at(program, i);
    if (in->op == OP_WLINK && program->object_at[in->label] < 0)
      want_stub(t, index_of_mark(t, in->label));
  }
}

static int page_count(const Translator *t) {
  return page_of((int)t->words->len);
}

static void place_tables(Translator *t) {
  t->pages.frames_at = reserve(t, 2 * (size_t)(FRAME_COUNT + 2)); // and the end of a search
  t->pages.groups_at = reserve(t, 4 * (t->words->len / LINK_GROUP_WORDS + 1));
  put_pointer(t, AT_FRAMES, POINTER(ROOT_DESCRIPTOR, DATA_BASE + t->pages.frames_at));
  put(t, AT_LINK_GROUPS, t->pages.groups_at, 4);
  put(t, AT_STUBS_END, t->rom->program_start + t->pages.stubs->len, 4);
  int first = MAX(t->pages.first_loose_frame, FRAME_COUNT - (t->plan.squeezed_to ?: FRAME_COUNT));
  put(t, AT_FIRST_LOOSE_FRAME, first * PAGE_WORDS, 4);
  put(t, AT_NEXT_FRAME, first * PAGE_WORDS, 4);
  put(t, AT_PAGES_END, CODE_WORDS + t->words->len, 4);
  if (t->program->has_stops)
    put(t, AT_BREAKPOINTS, reserve(t, BREAKPOINT_BITS / 8), 4);
  for (int i = 0; i < FAR_DESCRIPTORS; i++)
    set_descriptor(t, FIRST_DATA_DESCRIPTOR + i, CODE_OF_FAR_CODE, 0, 0);
}

void pages_lay_out(Translator *t) {
  bool *is_resident = find_resident_words(t);
  break_into_pages(t, &is_resident);
  t->rom->code_start = CODE_WORDS;
  t->rom->frames = g_new0(uint16_t, FRAME_COUNT);
  t->pages = (Pages){g_new0(int, page_count(t) + 1), g_new0(int, t->words->len + 1),
                     .stubs = g_array_new(false, false, sizeof(int))};
  for (guint i = 0; i < t->words->len; i++)
    t->pages.frame_of[page_of((int)i)] |= is_resident[i];
  g_free(is_resident);
  find_stubs(t);
  int frame = page_of(t->rom->program_start + (int)t->pages.stubs->len + PAGE_WORDS - 1);
  for (int page = 0; page < page_count(t); page++)
    if (t->pages.frame_of[page])
      t->pages.frame_of[page] = frame++;
  t->pages.first_loose_frame = frame;
  place_tables(t);
}

static uint32_t pointer_to_word(const Translator *t, int index) {
  if (is_pinned(t, index))
    return t->pages.frame_of[page_of(index)] * PAGE_WORDS + index % PAGE_WORDS;
  return t->pages.stub_of[index] ? (uint32_t)t->rom->program_start + t->pages.stub_of[index] - 1
                                 : FAR_POINTERS + CODE_WORDS + index;
}

uint32_t pointer_to_mark(const Translator *t, Mark mark) {
  return t->plan.is_paged ? pointer_to_word(t, index_of_mark(t, mark))
                          : (uint32_t)address_of_mark(t, mark);
}

bool pages_check_room(const Translator *t, GError **error) {
  int room = (FRAME_COUNT - FEWEST_FRAMES) * PAGE_WORDS - t->rom->program_start;
  int needed = t->pages.first_loose_frame * PAGE_WORDS - t->rom->program_start;
  return needed <= room ||
         fail_as(error, ERROR_TOO_LARGE, (Place){.path = program_name(t->program)},
                 "the program is too large for the core: its handlers, all that they may call, and "
                 "its %u pointers to code need %d words that stay on the chip, and there is room "
                 "for %d",
                 t->pages.stubs->len, needed, room);
}

static uint32_t aimed(Native word, uint32_t target) {
  word.imm = (int32_t)(target % CODE_WORDS);
  return native_encode(word);
}

// Returns its number.
static int add_link(GArray *links, Native word, int site, int target) {
  uint32_t link[] = {aimed(word, site % PAGE_WORDS), CODE_WORDS + target};
  return (int)g_array_append_vals(links, link, 2)->len / 2 - 1;
}

// In the flash, a target below PAGE_WORDS is in the same page.
static void make_loose_page(const Translator *t, const Native *words, int start, GArray *links,
                            int first_of_group, uint32_t *page) {
  int spare = PAGE_WORDS;
  for (int i = 0; i < PAGE_WORDS; i++) {
    Native marked = g_array_index(t->words, Native, start + i), word = words[start + i];
    if (!has_mark(marked))
      continue;
    int target = index_of_mark(t, marked.imm);
    if (word.op == N_POINT ? is_near_pointer(t, start + i, marked.imm)
                           : page_of(target) == page_of(start)) {
      page[i] = aimed(word, target % PAGE_WORDS);
    } else if (word.op == N_POINT || is_pinned(t, target)) {
      page[i] = aimed(word, pointer_to_word(t, target));
    } else {
      int faults_at = is_conditional_branch(word) ? --spare : i;
      page[i] = aimed(word, faults_at);
      page[faults_at] = native_encode(UNLINKED(add_link(links, word, i, target) - first_of_group));
    }
  }
}

static void set_word(Rom *rom, int address, uint32_t word, int origin) {
  g_array_index(rom->code, uint32_t, address - LOADER_WORDS) = word;
  g_array_index(rom->origins, int, address - LOADER_WORDS) = origin;
}

static void pin_page(Translator *t, const Native *words, int start) {
  int frame = t->pages.frame_of[page_of(start)];
  t->rom->frames[frame] = page_of(CODE_WORDS + start);
  put(t, t->pages.frames_at + 2 * (size_t)frame, t->rom->frames[frame], 2);
  for (int i = start; i < start + PAGE_WORDS; i++) {
    Native marked = g_array_index(t->words, Native, i);
    set_word(t->rom, frame * PAGE_WORDS + i - start,
             has_mark(marked) ? aimed(words[i], pointer_to_word(t, index_of_mark(t, marked.imm)))
                              : native_encode(words[i]),
             NO_INSTRUCTION);
  }
}

void pages_link(Translator *t, const Native *words) {
  Rom *rom = t->rom;
  g_autoptr(GArray) links = g_array_new(false, true, sizeof(uint32_t));
  int size = CODE_WORDS + (int)t->words->len - LOADER_WORDS;
  g_array_set_size(rom->code, size);
  g_array_set_size(rom->origins, size);
  for (int address = rom->program_start; address < CODE_WORDS; address++)
    set_word(rom, address, native_encode(UNLINKED(0)), NO_INSTRUCTION);
  for (guint i = 0; i < t->pages.stubs->len; i++) {
    int target = g_array_index(t->pages.stubs, int, i), address = rom->program_start + (int)i;
    add_link(links, (Native){.op = N_JUMP}, address, target);
    g_array_index(rom->origins, int, address - LOADER_WORDS) =
        MAX(g_array_index(t->origins, int, target), NO_INSTRUCTION);
  }
  for (int i = 0; i < (int)t->words->len; i++) {
    bool is_linear = has_mark(g_array_index(t->words, Native, i));
    set_word(rom, CODE_WORDS + i,
             is_linear ? aimed(words[i], words[i].imm) : native_encode(words[i]),
             g_array_index(t->origins, int, i));
  }
  rom->paged_words = LOADER_WORDS + (int)rom->code->len - t->pages.first_loose_frame * PAGE_WORDS;

  put(t, AT_PAGES, flash_reserve(t, 0) - 4 * CODE_WORDS, 4);
  for (int start = 0, first_of_group = 0; start < (int)t->words->len; start += PAGE_WORDS) {
    uint32_t page[PAGE_WORDS];
    memcpy(page, &g_array_index(rom->code, uint32_t, CODE_WORDS + start - LOADER_WORDS),
           sizeof page);
    if (start % LINK_GROUP_WORDS == 0)
      put(t, t->pages.groups_at + 4 * (size_t)(start / LINK_GROUP_WORDS),
          first_of_group = (int)links->len / 2, 4);
    if (is_pinned(t, start))
      pin_page(t, words, start);
    else
      make_loose_page(t, words, start, links, first_of_group, page);
    flash_add_words(t, page, PAGE_WORDS);
  }
  put(t, AT_LINKS, flash_add_words(t, (const uint32_t *)links->data, links->len), 4);
  put(t, AT_LINK_COUNT, links->len / 2, 4);
}
