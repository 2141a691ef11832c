// The words of a command line that are still to be read, and tables that tell what options mean.
#pragma once

#include "base/error.h"

typedef struct {
  GQueue queue;        // interned strings
  size_t files, bytes; // of response files so far
  GPtrArray *taken;    // gets each word
} Words;

void words_clear(Words *words);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Words, words_clear)

void words_append(Words *words, char *const *more);
// The next word, as it stands, or NULL.
const char *words_take(Words *words);
// The same, after each @FILE in front has been replaced by its words. NULL also with an error.
const char *words_take_expanded(Words *words, GError **error);

// `spellings` are separated by spaces, and may have wildcards. A '~' after the first letter stands
// for any "no-" and "error=". One that ends in ':' takes a value,
// joined to it or as the next word; one that ends in '=' takes it after that sign or as the next
// word. A rule with a `refusal` says why its options cannot be honoured.
typedef struct {
  int action;
  const char *spellings, *refusal;
} Rule;

typedef struct {
  int action;
  const char *word;
  const char *name, *value; // NULL unless it takes a value
} Option;

// Finds the first rule for `word`, of those before one with no spellings, and takes its value.
// `shown` is the word for messages.
bool words_match(Words *words, const Rule *rules, const char *word, const char *shown,
                 Option *option, GError **error);
