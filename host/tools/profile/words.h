// A profile of the core. The runtime's cycles count for the word that entered it.
#pragma once

#include "machines/outcome/retirement.h"
#include "tools/profile/profile.h"

typedef struct WordCounter WordCounter;

WordCounter *word_counter_new(Profile *profile);
void word_counter_free(WordCounter *counter);

// It takes each word that retires, in order, and then the run's count of cycles.
void word_counter_retire(WordCounter *counter, const Retirement *retired);
void word_counter_end(WordCounter *counter, uint64_t cycles);
