#include "machines/vm/activity.h"

#include "machines/vm/globals.h"

Activity *activity_new(Machine *m, int compartment, uint32_t stack_bytes) {
  Activity *activity = g_new0(Activity, 1);
  for (int i = 0; i < REGISTER_COUNT; i++) {
    activity->integers[i].bit = 32;
    mpz_init(activity->wide[i]);
  }
  activity->pointers[P2F].type = TYPE_SYSTEM_ENTRY;
  activity->saved_digits = g_array_new(false, false, sizeof(int32_t));
  objects_park(&m->objects, &activity->objects, activity->integers, stack_bytes);
  activity_exchange(m, activity);
  bool fits = globals_make_own(&m->objects, compartment);
  activity_exchange(m, activity);
  if (fits)
    return activity;
  activity_free(m, activity);
  return NULL;
}

void activity_free(Machine *m, Activity *activity) {
  activity_exchange(m, activity);
  m->objects.locals.floor = 0;
  objects_release_locals(&m->objects, 0);
  globals_free_own(&m->objects);
  m->memory.frames.floor = 0;
  drop_frames(&m->memory);
  activity_exchange(m, activity);
  objects_unpark(&m->objects, &activity->objects);
  for (int i = 0; i < REGISTER_COUNT; i++)
    mpz_clear(activity->wide[i]);
  g_array_unref(activity->saved_digits);
  g_free(activity->frames.bytes);
  g_free(activity);
}

void activity_exchange(Machine *m, Activity *activity) {
  EXCHANGE(m->integers, activity->integers);
  EXCHANGE(m->pointers, activity->pointers);
  EXCHANGE(m->reals, activity->reals);
  EXCHANGE(m->wide, activity->wide);
  EXCHANGE(m->saved_digits, activity->saved_digits);
  EXCHANGE(m->memory.frames, activity->frames);
  EXCHANGE(m->step, activity->step);
  objects_exchange(&m->objects, &activity->objects);
}
