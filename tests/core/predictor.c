#include "tests/core/predictor.h"

bool predictor_is_wrong(Predictor *p, int address, bool hint_is_wrong, int64_t fetched,
                        int64_t ends) {
  for (; p->learnt < p->made; p->learnt++) {
    Lesson lesson = p->lessons[p->learnt % LESSONS_UNDER_WAY];
    if (lesson.cycle >= fetched)
      break;
    p->entries[lesson.index] = lesson.value;
  }
  int index = address % PREDICTOR_ENTRIES;
  Prediction old = p->entries[index];
  bool is_wrong = hint_is_wrong != old.overrules;
  p->lessons[p->made++ % LESSONS_UNDER_WAY] =
      (Lesson){ends, index, {old.overrules != (is_wrong && old.doubts), is_wrong}};
  p->overruled += old.overrules;
  return is_wrong;
}
