#include "back/translate/homes.h"

#include "back/translate/data.h"
#include "back/translate/flash_constants.h"
#include "back/translate/memory.h"
#include "back/translate/pages/resident.h"
#include "program/compartment.h"
#include "program/word.h"
#include "target/runtime/flash.h"

// The order in which constants go to the flash. A read there is slow, and a small table is often
// read in a loop, where a text is read once. So tables go last.
typedef enum { RANK_LARGE, RANK_TEXT, RANK_TABLE, RANKS } Rank;

enum {
  LARGE = DATA_BYTES / 16,
  LEAST_ROOM = DATA_BYTES / 8,  // for the stack and locals, once anything has to move
  CROWDED = DATA_BYTES * 5 / 8, // a large program with a heap makes room if it has less than this
  SHARED_STATICS = SHELF_COUNT * SHARED_DESCRIPTORS * 3 / 4,
};

typedef struct {
  int at;
  uint32_t size;
  Rank rank;
} Candidate;

typedef struct {
  const Translator *t;
  Home *homes;
  bool *is_resident;
  int64_t room;  // bytes that are left,
  int remaining; // and unshared descriptors
  bool has_moved;
} Choice;

static bool is_text(const Program *program, int at) {
  while (is_initialiser_at(program, ++at)) {
    const Instruction *in = program_at(program, at);
    for (uint32_t bytes = in->constant; bytes; bytes >>= 8)
      if (!g_ascii_isprint((char)bytes) && !g_ascii_isspace((char)bytes) && (uint8_t)bytes < 0x80)
        return false;
    if (in->op == OP_WLINK)
      return false;
  }
  return true;
}

// Each object that lies in memory from the start, and that no handler is known to use
static GArray *find_movable(const Choice *c) {
  GArray *movable = g_array_new(false, false, sizeof(Candidate));
  const Program *program = c->t->program;
  for (guint i = 0; i < c->t->placed->len; i++) {
    Placed object = placed_at(c->t, i);
    if (!object.pointer || object.is_own || c->t->placed_as[object.at] != (int)i + 1 ||
        c->is_resident[object.at] || device_at(program, object.at))
      continue;
    uint32_t size = shape_of(program_at(program, object.at)).bytes;
    Rank rank = size >= LARGE ? RANK_LARGE : is_text(program, object.at) ? RANK_TEXT : RANK_TABLE;
    g_array_append_vals(movable, &(Candidate){object.at, size, rank}, 1);
  }
  return movable;
}

static int by_rank_and_size(const void *a, const void *b) {
  const Candidate *first = a, *second = b;
  return (int)first->rank - (int)second->rank
             ?: (first->size < second->size) - (first->size > second->size);
}

static bool may_be_in_flash(const Program *program, int at) {
  const Instruction *in = program_at(program, at);
  return in->op == OP_WOBJECT && in->mode == OBJECT_READ_ONLY && 1 << in->opt <= CONSTANT_MARGIN;
}

static void move(Choice *c, const Candidate *object, Home home) {
  c->homes[object->at] = home;
  c->room += home == HOME_FLASH ? ((int64_t)object->size + 3) / 4 * 4 : -4;
  c->remaining++;
  c->has_moved = true;
}

static bool has_heap(const Translator *t) {
  return t->facts.services >> SERVICE_ALLOCATE & 1;
}

// With less, constants start to move. A program that fits the chip stays there if it can run at
// all.
static int64_t least_room(const Translator *t, int descriptors) {
  if (!has_heap(t))
    return t->largest_frame + SPARE_STACK + (t->facts.has_locals ? KEPT_BYTES : 0);
  return t->plan.is_paged || descriptors < 0 ? CROWDED : LEAST_ROOM;
}

// The flash's lines take memory too, so a few constants are not worth it.
static bool needs_flash(const Choice *c, const GArray *movable) {
  if (c->t->plan.squeezed_to || c->remaining < -SHARED_STATICS)
    return true;
  int64_t bytes = 0;
  for (guint i = 0; i < movable->len; i++) {
    const Candidate *object = &g_array_index(movable, Candidate, i);
    bytes += may_be_in_flash(c->t->program, object->at) ? object->size : 0;
  }
  return c->room < least_room(c->t, c->remaining) &&
         bytes > (c->room < 0 ? LINE_CACHE_BYTES : LARGE);
}

// A handler may be handed a pointer to any small constant, and cannot wait for the flash.
static void choose_constants(Choice *c, const GArray *movable) {
  const Translator *t = c->t;
  int64_t wanted[RANKS] = {has_heap(t) ? DATA_BYTES / 2 : LEAST_ROOM,
                           has_heap(t) && !t->facts.has_handlers ? DATA_BYTES * 7 / 8 : LEAST_ROOM,
                           LEAST_ROOM};
  int count = 0;
  for (guint i = 0; i < movable->len && count < MOST_CONSTANTS; i++) {
    const Candidate *object = &g_array_index(movable, Candidate, i);
    bool is_wanted = t->plan.squeezed_to
                         ? !t->facts.has_handlers
                         : c->room + 4 * MIN(c->remaining, 0) < wanted[object->rank] ||
                               c->remaining < -SHARED_STATICS;
    if (!is_wanted || !may_be_in_flash(t->program, object->at))
      continue;
    move(c, object, HOME_FLASH);
    c->remaining -= descriptors_for_constant(object->size, count++);
  }
}

// Texts first, and of the others those that the program names last
static void choose_shared(Choice *c, const GArray *movable) {
  for (int pass = 0; pass < 2; pass++)
    for (guint i = movable->len; i-- && (c->remaining < 0 || c->t->plan.squeezed_to);) {
      const Candidate *object = &g_array_index(movable, Candidate, i);
      bool is_literal = object->rank == RANK_TEXT && may_be_in_flash(c->t->program, object->at);
      if (c->homes[object->at] == HOME_MEMORY && (pass || is_literal))
        move(c, object, HOME_SHARED);
    }
}

Home *choose_homes(const Translator *t) {
  Choice c = {t, .room = DATA_BYTES - LOADER_BYTES - (int64_t)(t->data_bytes + t->built_bytes),
              .remaining = FIRST_SHARED_DESCRIPTOR - LEFT_BY_HEAP - t->descriptors};
  if (!t->plan.is_paged && c.room >= least_room(t, c.remaining) && c.remaining >= 0)
    return NULL;
  g_autofree Home *homes = c.homes = g_new0(Home, program_length(t->program));
  g_autofree bool *is_resident = c.is_resident = find_resident_objects(t);
  g_autoptr(GArray) movable = find_movable(&c), sorted = g_array_copy(movable);
  g_array_sort(sorted, by_rank_and_size);
  if (needs_flash(&c, sorted))
    choose_constants(&c, sorted);
  choose_shared(&c, movable);
  return c.has_moved || t->plan.squeezed_to ? g_steal_pointer(&homes) : NULL;
}
