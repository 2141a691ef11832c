#include "machines/vm/globals.h"

#include "program/compartment.h"
#include "program/device.h"
#include "program/word.h"

static bool is_own(const Program *program, int at) {
  return program_at(program, at)->op == OP_WOBJECT && program_at(program, at)->mode == OBJECT_OWN;
}

static bool outlives_restarts(const Program *program, int at) {
  if (program_at(program, at)->op == OP_WENTRY || device_at(program, at))
    return true;
  bool is_constant = program_at(program, at)->mode == OBJECT_READ_ONLY;
  while (is_constant && is_initialiser_at(program, ++at))
    is_constant = program_at(program, at)->op != OP_WLINK;
  return is_constant;
}

static Object *make(Objects *objects, int at) {
  const Instruction *in = program_at(objects->program, at);
  bool is_entry = in->op == OP_WENTRY, is_device = device_at(objects->program, at);
  Object *object =
      object_new(objects, is_entry ? OBJECT_ENTRY : OBJECT_STATIC,
                 is_entry || is_device ? 0 : in->constant, is_entry ? 1 : 1U << in->opt);
  if (!object)
    return NULL;
  object->at = at;
  object->is_device = is_device;
  object->read_only = in->mode == OBJECT_READ_ONLY;
  object_hand_over(objects, object, compartment_of(objects->program, at));
  return object;
}

static void initialise(Objects *objects, Object *object) {
  for (int at = object->at + 1; is_initialiser_at(objects->program, at); at++) {
    const Instruction *in = program_at(objects->program, at);
    IntegerState word = word_integer(in->constant);
    if (in->op == OP_WLINK)
      word = objects->of_label[in->label];
    if (in->op == OP_WLINK && in->constant)
      word = word_advance(objects, word, in->constant);
    memcpy(object->bytes + in->mode, &word.value, sizeof word.value);
    object->tags[in->mode / 4] = word.bit >= WORD_POINTER ? word.bit : 0;
  }
}

// Makes the object of each of these labels, once for all that name the same; or else none.
static bool make_named(Objects *objects, const GArray *labels) {
  g_autoptr(GHashTable) made = g_hash_table_new(NULL, NULL);
  g_autoptr(GPtrArray) all = g_ptr_array_new();
  bool fit = true;
  for (guint i = 0; fit && i < labels->len; i++) {
    int label = g_array_index(labels, int, i), at = objects->program->object_at[label];
    Object *object = g_hash_table_lookup(made, program_at(objects->program, at));
    if (!object && (fit = (object = make(objects, at)))) {
      g_hash_table_insert(made, program_at(objects->program, at), object);
      g_ptr_array_add(all, object);
    }
    objects->of_label[label] = fit ? object_start(object) : word_integer(0);
  }
  for (guint i = 0; i < all->len; i++)
    (fit ? initialise : object_free)(objects, all->pdata[i]);
  for (guint i = 0; !fit && i < labels->len; i++)
    objects->of_label[g_array_index(labels, int, i)] = word_integer(0);
  return fit;
}

bool globals_load(Objects *objects, const int *step_from) {
  const Program *program = objects->program;
  g_autoptr(GArray) labels = g_array_new(false, false, sizeof(int));
  for (int label = 0; label < program->label_count; label++) {
    int at = program->object_at[label];
    if (at < 0 && program->label_at[label] >= 0) // see word_code_pointer()
      objects->of_label[label] = (IntegerState){step_from[program->label_at[label]] + 1, CODE_TAG};
    if (at >= 0 && is_own(program, at))
      g_array_append_val(objects->own_labels, label);
    if (at >= 0 && (!is_own(program, at) || compartment_of(program, at) == MAIN_COMPARTMENT))
      g_array_append_val(labels, label);
  }
  objects->has_own = 1U << MAIN_COMPARTMENT;
  return make_named(objects, labels);
}

static int compartment_of_own(const Objects *objects, guint index) {
  int label = g_array_index(objects->own_labels, int, index);
  return compartment_of(objects->program, objects->program->object_at[label]);
}

bool globals_make_own(Objects *objects, int compartment) {
  if (objects->has_own >> compartment & 1)
    return true;
  g_autoptr(GArray) labels = g_array_new(false, false, sizeof(int));
  for (guint i = 0; i < objects->own_labels->len; i++)
    if (compartment_of_own(objects, i) == compartment)
      g_array_append_val(labels, g_array_index(objects->own_labels, int, i));
  bool fit = make_named(objects, labels);
  objects->has_own |= (uint32_t)fit << compartment;
  return fit;
}

void globals_free_own(Objects *objects) {
  for (guint i = 0; i < objects->own_labels->len; i++) {
    IntegerState pointer = objects->of_label[g_array_index(objects->own_labels, int, i)];
    if (objects->has_own >> compartment_of_own(objects, i) & 1 &&
        object_is_alive(object_of(objects, pointer)))
      object_free(objects, object_of(objects, pointer));
  }
  objects->has_own = 0;
}

void globals_restart(Objects *objects, int compartment) {
  const Program *program = objects->program;
  for (GList *link = objects->owned[compartment].head; link;) {
    Object *object = link->data;
    link = link->next;
    if (object->kind == OBJECT_HEAP || object->kind == OBJECT_FILE ||
        (object->kind == OBJECT_STATIC && !outlives_restarts(program, object->at)))
      object_free(objects, object);
  }
  objects->has_own &= ~(1U << compartment);
  for (guint i = 0; i < objects->parked->len; i++)
    ((ParkedObjects *)objects->parked->pdata[i])->has_own &= ~(1U << compartment);
  g_autoptr(GArray) labels = g_array_new(false, false, sizeof(int));
  for (int label = 0; label < program->label_count; label++) {
    int at = program->object_at[label];
    if (at >= 0 && compartment_of(program, at) == compartment && !is_own(program, at) &&
        !outlives_restarts(program, at))
      g_array_append_val(labels, label);
  }
  make_named(objects, labels); // they take the room that the old ones had
}
