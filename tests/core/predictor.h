// The branch predictor of docs/internals/pipeline.md, which changes only the time.
#pragma once

#include "back/native/machine.h"
#include <stdbool.h>
#include <stdint.h>

enum { PREDICTOR_ENTRIES = 1 << OSE_PREDICTOR_BITS, LESSONS_UNDER_WAY = 8 };

typedef struct {
  bool overrules, doubts;
} Prediction;

typedef struct {
  int64_t cycle; // in which it is written
  int index;
  Prediction value;
} Lesson;

typedef struct {
  Prediction entries[PREDICTOR_ENTRIES];
  Lesson lessons[LESSONS_UNDER_WAY];
  int64_t made, learnt; // of those
  int64_t overruled;
} Predictor;

// Whether the fetch goes the wrong way, at a branch that is in F and in W in those cycles.
bool predictor_is_wrong(Predictor *p, int address, bool hint_is_wrong, int64_t fetched,
                        int64_t ends);
