#include "machines/vm/objects.h"

#include "program/heap.h"
#include "program/word.h"

enum { FIRST_NUMBER = (DEAD_TAG >> NUMBER_SHIFT) + 1, LEAST_STACK = 1024, KEPT_OBJECTS = 16 };

// A sweep reads every word, so it waits until it can take back a number for each so many.
enum { BYTES_PER_DEAD = 512, FEWEST_DEAD = 4096 };

static bool give_memory(Object *object, uint32_t size) {
  uint32_t capacity = (MAX(size, 1) + 3) & ~3U;
  if (!(object->bytes = g_try_malloc0(2 * (size_t)capacity)))
    return false;
  object->tags = (int32_t *)(object->bytes + capacity);
  object->capacity = capacity;
  return true;
}

// Tags that are zero are left alone, so that the host need not give them memory.
static void copy_contents(Object *to, uint32_t offset, const Object *from, uint32_t size) {
  if (size)
    memcpy(to->bytes + offset, from->bytes, size);
  for (uint32_t word = 0; word < size / 4; word++)
    if (from->tags[word])
      to->tags[offset / 4 + word] = from->tags[word];
}

static WordStack new_stack(uint32_t bytes) {
  return (WordStack){{.start = VM_STACK_LIMIT},
                     VM_STACK_LIMIT,
                     VM_STACK_LIMIT - bytes,
                     VM_STACK_LIMIT,
                     VM_STACK_LIMIT};
}

static Object *add_number(Objects *objects) {
  Object *object = g_new0(Object, 1);
  object->tag = CODE_TAG | (int32_t)objects->all->len << NUMBER_SHIFT;
  g_ptr_array_add(objects->all, object);
  objects->by_number = (Object **)objects->all->pdata;
  return object;
}

static void free_record(void *record) {
  Object *object = record;
  if (object->capacity)
    g_free(object->bytes);
  g_free(object);
}

void objects_start(Objects *objects, const Program *program, IntegerState *registers) {
  objects->program = program;
  objects->registers = registers;
  objects->all = g_ptr_array_new_with_free_func(free_record);
  objects->spare = g_ptr_array_new();
  objects->of_label = g_new0(IntegerState, program->label_count);
  objects->own_labels = g_array_new(false, false, sizeof(int));
  objects->parked = g_ptr_array_new();
  objects->stack = new_stack(VM_STACK_LIMIT);
  addresses_start(&objects->addresses);
  while (objects->all->len < FIRST_NUMBER)
    add_number(objects);
}

void objects_clear(Objects *objects) {
  addresses_clear(&objects->addresses);
  g_free(objects->stack.memory.bytes);
  g_free(objects->of_label);
  g_ptr_array_unref(objects->all);
  g_ptr_array_unref(objects->spare);
  g_array_unref(objects->own_labels);
  g_ptr_array_unref(objects->parked);
}

static void bury(const Objects *objects, int32_t *tag) {
  if (*tag > DEAD_TAG && !object_is_alive(object_of(objects, (IntegerState){0, *tag})))
    *tag = DEAD_TAG;
}

static void sweep_object(const Objects *objects, const Object *object) {
  for (uint32_t word = 0; object->capacity && word < object->size / 4; word++)
    bury(objects, &object->tags[word]);
}

static void sweep_activity(const Objects *objects, IntegerState *registers,
                           const WordStack *stack) {
  for (int i = 0; i < REGISTER_COUNT; i++)
    bury(objects, &registers[i].bit);
  sweep_object(objects, &stack->memory);
}

// Gives every dead pointer the number that no object has, so that the others can come again.
static void sweep(Objects *objects) {
  sweep_activity(objects, objects->registers, &objects->stack);
  for (guint i = 0; i < objects->parked->len; i++) {
    const ParkedObjects *parked = objects->parked->pdata[i];
    sweep_activity(objects, parked->registers, &parked->stack);
  }
  for (guint number = FIRST_NUMBER; number < objects->all->len; number++) {
    Object *object = objects->all->pdata[number];
    sweep_object(objects, object);
    if (object->kind == OBJECT_DEAD)
      g_ptr_array_add(objects->spare, object);
  }
  objects->dead = 0;
}

// It may sweep, so every pointer must be in its place.
static Object *take_number(Objects *objects) {
  int64_t bytes = objects->in_heap.bytes + objects->in_locals.bytes + objects->stack_bytes;
  int64_t alive = objects->in_heap.objects + objects->in_locals.objects;
  if (!objects->spare->len && objects->dead >= FEWEST_DEAD + alive + bytes / BYTES_PER_DEAD)
    sweep(objects);
  return objects->spare->len ? g_ptr_array_steal_index(objects->spare, objects->spare->len - 1)
                             : add_number(objects);
}

Reference object_refer(const Objects *objects, IntegerState word) {
  return (Reference){word, objects->last_serial};
}

IntegerState object_referred(const Objects *objects, Reference reference) {
  IntegerState word = reference.word;
  if (points_to_data(word) &&
      (objects_is_dead(objects, word) || object_of(objects, word)->serial > reference.last_serial))
    word.bit = DEAD_TAG;
  return word;
}

Charge object_charge(ObjectKind kind, int64_t size) {
  switch (kind) {
  case OBJECT_HEAP:
  case OBJECT_FILE:
  case OBJECT_THREAD: return (Charge){(size + 11) & ~7, 1};
  case OBJECT_LOCAL: return (Charge){(size + 15) & ~7, 1};
  case OBJECT_LOAN:
  case OBJECT_REVOKED_LOAN: return (Charge){24, 1};
  default: return (Charge){0};
  }
}

// The sign is 1 for a new object, and -1 for one that goes.
static inline void count(Objects *objects, const Object *object, int sign) {
  objects_charge(objects, object->compartment, object_charge(object->kind, object->extent), sign);
  Charge *used = object->kind >= OBJECT_LOCAL ? &objects->in_locals : &objects->in_heap;
  used->bytes += object->kind < OBJECT_LOAN ? sign * (int64_t)object->extent : 0;
  used->objects += sign;
}

// As on the core, the heap leaves a little for the copies of own objects.
static bool has_room(const Objects *objects, ObjectKind kind, uint32_t size) {
  bool is_local = kind >= OBJECT_LOCAL;
  Charge used = is_local ? objects->in_locals : objects->in_heap;
  if (kind == OBJECT_HEAP || kind == OBJECT_THREAD)
    used = (Charge){used.bytes + KEPT_BYTES, used.objects + KEPT_OBJECTS};
  return size <= LARGEST_OBJECT && used.objects < MOST_OBJECTS &&
         (kind == OBJECT_LOAN || used.bytes + size <= (is_local ? VM_STACK_LIMIT : VM_HEAP_LIMIT));
}

// A number and addresses, for an object that is still dead. NULL if there are none.
static Object *reserve(Objects *objects, uint32_t size, uint32_t alignment) {
  uint32_t start = addresses_take(&objects->addresses, size, MAX(alignment, BLOCK_ALIGNMENT));
  if (!start)
    return NULL;
  Object *object = take_number(objects);
  object->start = start;
  object->extent = size;
  return object;
}

static Object *give_up(Objects *objects, Object *reserved) {
  addresses_give_back(&objects->addresses, reserved->start);
  g_ptr_array_add(objects->spare, reserved);
  return NULL;
}

static Object *bring_to_life(Objects *objects, Object *object, ObjectKind kind, int compartment) {
  object->size = object->extent;
  object->kind = kind;
  object->compartment = compartment;
  object->serial = ++objects->last_serial;
  count(objects, object, 1);
  object->link.data = object;
  g_queue_push_tail_link(&objects->owned[object->compartment], &object->link);
  if (kind >= OBJECT_LOCAL) {
    object->older_local = objects->locals.newest;
    objects->locals.newest = object;
    objects->locals.count++;
  }
  return object;
}

Object *object_new(Objects *objects, ObjectKind kind, uint32_t size, uint32_t alignment) {
  Object *object = has_room(objects, kind, size) ? reserve(objects, size, alignment) : NULL;
  if (!object)
    return NULL;
  if (kind != OBJECT_LOAN && !give_memory(object, size))
    return give_up(objects, object);
  return bring_to_life(objects, object, kind, objects->compartment);
}

void object_hand_over(Objects *objects, Object *object, int compartment) {
  g_queue_unlink(&objects->owned[object->compartment], &object->link);
  g_queue_push_tail_link(&objects->owned[object->compartment = compartment], &object->link);
}

Object *object_lend(Objects *objects, Object *lender, uint32_t from_word, uint32_t end,
                    bool read_only) {
  Object *loan = object_new(objects, OBJECT_LOAN, end - 4 * from_word, 1);
  if (!loan)
    return NULL;
  loan->bytes = lender->bytes + 4 * (size_t)from_word;
  loan->tags = lender->tags + from_word;
  loan->read_only = read_only || lender->read_only;
  loan->lender = lender;
  loan->older_loan = lender->newest_loan;
  lender->newest_loan = loan;
  return loan;
}

// Loans of loans may go too deep for a recursion.
static void revoke_loans(Object *first) {
  for (Object *object = first; object != first || object->newest_loan;) {
    if (object->newest_loan) {
      object = object->newest_loan;
      continue;
    }
    object->kind = OBJECT_REVOKED_LOAN;
    object->size = 0;
    object->lender->newest_loan = object->older_loan;
    object = g_steal_pointer(&object->lender);
  }
}

void object_free(Objects *objects, Object *object) {
  revoke_loans(object);
  for (Object **link = object->lender ? &object->lender->newest_loan : NULL; link;)
    if (*link == object)
      *link = object->older_loan, link = NULL;
    else
      link = &(*link)->older_loan;
  count(objects, object, -1);
  g_queue_unlink(&objects->owned[object->compartment], &object->link);
  objects->dead++;
  addresses_give_back(&objects->addresses, object->start);
  if (object->capacity)
    g_free(object->bytes);
  *object = (Object){object->start, .tag = object->tag, .extent = object->extent};
}

// An object that grows gets room to grow further, and one that shrinks keeps it for a while, so
// that many small steps take no long time.
Object *object_resize(Objects *objects, Object *object, uint32_t size) {
  bool fits =
      size <= LARGEST_OBJECT && objects->in_heap.bytes + size - object->size <= VM_HEAP_LIMIT;
  Object *resized = fits ? reserve(objects, size, 1) : NULL;
  if (!resized)
    return NULL;
  if (size >= object->capacity / 2 && size <= object->capacity) {
    for (uint32_t at = size; at < object->size; at++)
      object->bytes[at] = 0, object->tags[at / 4] = 0;
    EXCHANGE(resized->bytes, object->bytes);
    EXCHANGE(resized->tags, object->tags);
    EXCHANGE(resized->capacity, object->capacity);
  } else if (give_memory(resized, size > object->size ? size + size / 2 : size)) {
    copy_contents(resized, 0, object, MIN(size, object->size));
  } else {
    return give_up(objects, resized);
  }
  bring_to_life(objects, resized, OBJECT_HEAP, object->compartment);
  object_free(objects, object);
  return resized;
}

void objects_release_locals(Objects *objects, int keep) {
  for (Locals *locals = &objects->locals; locals->count - locals->floor > keep; locals->count--) {
    Object *newest = locals->newest;
    locals->newest = newest->older_local;
    object_free(objects, newest);
  }
}

void objects_deepen_stack(Objects *objects, int64_t lowest) {
  Object *memory = &objects->stack.memory, old = *memory;
  if (lowest >= memory->start)
    return;
  memory->size = MAX(1U << g_bit_storage(VM_STACK_LIMIT - lowest - 1), LEAST_STACK);
  memory->start = VM_STACK_LIMIT - memory->size;
  if (!give_memory(memory, memory->size))
    g_error("out of memory");
  copy_contents(memory, memory->size - old.size, &old, old.size);
  objects->stack_bytes += memory->size - old.size;
  g_free(old.bytes);
}

void objects_wipe_stack(Objects *objects, int64_t below) {
  WordStack *stack = &objects->stack;
  if (stack->lowest >= below)
    return;
  int64_t offset = stack->lowest - stack->memory.start;
  memset(stack->memory.bytes + offset, 0, below - stack->lowest);
  object_unmark(&stack->memory, offset, below - stack->lowest);
  stack->lowest = below;
}

void objects_park(Objects *objects, ParkedObjects *parked, IntegerState *registers,
                  uint32_t stack_bytes) {
  *parked = (ParkedObjects){registers, new_stack(stack_bytes),
                            .own = g_new0(IntegerState, objects->own_labels->len)};
  g_ptr_array_add(objects->parked, parked);
}

void objects_unpark(Objects *objects, ParkedObjects *parked) {
  g_ptr_array_remove_fast(objects->parked, parked);
  objects->stack_bytes -= parked->stack.memory.size;
  g_free(parked->stack.memory.bytes);
  g_free(parked->own);
}

void objects_exchange(Objects *objects, ParkedObjects *parked) {
  EXCHANGE(objects->stack, parked->stack);
  EXCHANGE(objects->locals, parked->locals);
  EXCHANGE(objects->has_own, parked->has_own);
  for (guint i = 0; i < objects->own_labels->len; i++)
    EXCHANGE(objects->of_label[g_array_index(objects->own_labels, int, i)], parked->own[i]);
}

Likeness object_likeness(Objects *objects, IntegerState word) {
  const Program *program = objects->program;
  for (guint number = FIRST_NUMBER; word.bit == 32 && number < objects->all->len; number++) {
    const Object *object = objects->all->pdata[number];
    if (!object_is_alive(object) || (uint32_t)word.value - object->start > object->size)
      continue;
    Likeness likeness = {{POINTER_DATA, 0, offset_in(object, word), object->size}, -1};
    for (int label = 0; label < program->label_count && object->kind == OBJECT_STATIC; label++)
      if (program->object_at[label] == object->at)
        likeness.label = label;
    return likeness;
  }
  return (Likeness){0};
}
