#include "back/translate/contexts/recipes.h"

#include "back/translate/data.h"
#include "back/translate/memory.h"
#include "program/compartment.h"
#include "program/word.h"
#include "target/runtime/context_layout.h"

enum { BLOCK_OVERHEAD = 8 }; // on average

// Returns where the contents go.
static size_t begin_object(Translator *t, Shape shape, int slot, size_t contents) {
  size_t start = reserve(t, RECIPE_CONTENTS);
  put(t, start + RECIPE_SIZE, shape.bytes, 4);
  put(t, start + RECIPE_ALIGNMENT, MAX(shape.alignment, BLOCK_ALIGNMENT), 2);
  put(t, start + RECIPE_ATTRIBUTES, shape.attributes, 2);
  put(t, start + RECIPE_SLOT, TABLE_BIAS + 4 * slot, 2);
  put(t, start + RECIPE_CONTENTS_SIZE, (contents + 3) / 4 * 4, 2);
  return reserve(t, contents);
}

// Up to the zeros at its end
static size_t contents_of(const Program *program, int at) {
  size_t bytes =
      program_at(program, at)->op == OP_DATA ? shape_of(program_at(program, at)).bytes : 0;
  while (is_initialiser_at(program, ++at))
    bytes = program_at(program, at)->mode + 4;
  return bytes;
}

static bool names_floats(const Program *program, int compartment) {
  for (int at = program->compartment_at[compartment]; at < compartment_end(program, compartment);
       at++)
    if (registers_read(program_at(program, at)).floats |
        registers_written(program_at(program, at)).floats)
      return true;
  return false;
}

static void end_list(Translator *t) {
  put(t, reserve(t, 4), -1, 4);
}

static void place_links(Translator *t, const GArray *links) {
  for (guint i = 0; i < links->len; i++) {
    Link link = g_array_index(links, Link, i);
    size_t start = reserve(t, LINK_BYTES);
    put(t, start + LINK_POSITION, link.position, 4);
    put(t, start + LINK_SLOT, TABLE_BIAS + 4 * link.slot, 2);
    put(t, start + LINK_TARGET, TABLE_BIAS + 4 * link.target, 2);
    put(t, start + LINK_OFFSET, link.offset, 4);
  }
  end_list(t);
}

size_t place_recipe(Translator *t, int compartment, bool of_own) {
  int slots = t->compartments[compartment].slots[of_own];
  bool has_floats = of_own && names_floats(t->program, compartment);
  if (of_own && !slots && !has_floats)
    return 0;
  size_t recipe = t->data_bytes, bytes = TABLE_BIAS + 4 * (size_t)slots;
  size_t table = begin_object(t, (Shape){TABLE_ATTRIBUTES, bytes, 1}, 0, of_own ? 0 : bytes);
  if (!of_own)
    fill_table(t, compartment, table + TABLE_BIAS);
  if (has_floats)
    begin_object(t, (Shape){OSE_TYPE_RAW, float_bytes(t), 1}, -1, 0);
  g_autoptr(GArray) links = g_array_new(false, false, sizeof(Link));
  for (guint i = 0; i < t->placed->len; i++) {
    Placed object = placed_at(t, i);
    if (object.holder != compartment || object.is_own != of_own || (!of_own && object.pointer))
      continue;
    Shape shape = shape_of(program_at(t->program, object.at));
    fill_object(t, object, begin_object(t, shape, object.slot, contents_of(t->program, object.at)),
                links);
    bytes += shape.bytes + BLOCK_OVERHEAD;
  }
  end_list(t);
  place_links(t, links);
  t->built_bytes += of_own ? 0 : bytes;
  return recipe;
}
