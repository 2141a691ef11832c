#include "machines/vm/context.h"

#include <string.h>

Context *context_new(Machine *m) {
  Context *context = g_new0(Context, 1);
  for (int i = 0; i < REGISTER_COUNT; i++) {
    context->integers[i].bit = 32;
    mpz_init(context->wide[i]);
  }
  context->saved_digits = g_array_new(false, false, sizeof(int32_t));
  if (objects_park_new(&m->objects, &context->objects, context->integers))
    return context;
  context_free(m, context);
  return NULL;
}

void context_free(Machine *m, Context *context) {
  objects_unpark(&m->objects, &context->objects);
  for (int i = 0; i < REGISTER_COUNT; i++)
    mpz_clear(context->wide[i]);
  g_array_unref(context->saved_digits);
  g_free(context->frames.bytes);
  g_free(context);
}

void context_exchange(Machine *m, Context *context) {
  EXCHANGE(m->integers, context->integers);
  EXCHANGE(m->pointers, context->pointers);
  EXCHANGE(m->reals, context->reals);
  EXCHANGE(m->wide, context->wide);
  EXCHANGE(m->saved_digits, context->saved_digits);
  EXCHANGE(m->memory.frames, context->frames);
  EXCHANGE(m->step, context->step);
  objects_exchange(&m->objects, &context->objects);
}
