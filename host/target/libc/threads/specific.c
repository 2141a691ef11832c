// Thread-specific storage. No key is given twice, so a value is never seen through a later one.
#include "guard.h"
#include "thread.h"

enum { MOST_KEYS = 16 };

static Guard guard;
static unsigned keys_given;

// A key's place is its remainder, and 0 is no key.
static struct {
  tss_t key;
  tss_dtor_t destructor;
} places[MOST_KEYS];

static _Thread_local struct {
  tss_t key;
  void *value;
} values[MOST_KEYS];

static bool is_key(tss_t key) {
  return key && places[key % MOST_KEYS].key == key;
}

void *tss_get(tss_t key) {
  return is_key(key) && values[key % MOST_KEYS].key == key ? values[key % MOST_KEYS].value : NULL;
}

int tss_set(tss_t key, void *value) {
  if (!is_key(key))
    return thrd_error;
  values[key % MOST_KEYS].key = key;
  values[key % MOST_KEYS].value = value;
  return thrd_success;
}

static tss_dtor_t destructor_of(tss_t key) {
  GUARD(&guard);
  return is_key(key) ? places[key % MOST_KEYS].destructor : NULL;
}

// A destructor may set values again.
static void destroy_specifics(void) {
  for (int i = 0; i < TSS_DTOR_ITERATIONS * MOST_KEYS; i++) {
    void *value = values[i % MOST_KEYS].value;
    tss_dtor_t destructor = value ? destructor_of(values[i % MOST_KEYS].key) : NULL;
    if (destructor) {
      values[i % MOST_KEYS].value = NULL;
      destructor(value);
    }
  }
}

int tss_create(tss_t *key, tss_dtor_t destructor) {
  GUARD(&guard);
  for (unsigned place = 0; place < MOST_KEYS; place++)
    if (!places[place].key) {
      places[place].key = *key = ++keys_given * MOST_KEYS + place;
      places[place].destructor = destructor;
      __destroy_specifics = destroy_specifics;
      return thrd_success;
    }
  return thrd_error;
}

void tss_delete(tss_t key) {
  GUARD(&guard);
  if (is_key(key))
    places[key % MOST_KEYS].key = 0;
}
