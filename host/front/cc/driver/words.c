#include "front/cc/driver/words.h"

#include "base/file.h"
#include "base/syntax/scanner.h"
#include <string.h>

// For all response files together, since one may name itself.
enum { MOST_FILES = 1000, MOST_BYTES = 16 << 20 };

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

void words_clear(Words *words) {
  g_queue_clear(&words->queue);
}

void words_append(Words *words, char *const *more) {
  for (; *more; more++)
    g_queue_push_tail(&words->queue, (char *)g_intern_string(*more));
}

const char *words_take(Words *words) {
  char *word = g_queue_pop_head(&words->queue);
  if (word)
    g_ptr_array_add(words->taken, word);
  return word;
}

static const char *skip(const char *text, const char *prefix) {
  return g_str_has_prefix(text, prefix) ? text + strlen(prefix) : text;
}

static bool read_response_file(Words *words, const char *path, GError **error) {
  g_autoptr(GBytes) bytes = file_read(path, MOST_BYTES, error);
  if (!bytes || !text_check(path, bytes, error))
    return false;
  if (++words->files > MOST_FILES || (words->bytes += g_bytes_get_size(bytes)) > MOST_BYTES)
    return fail(error, path,
                "response files are past the limit of %d files or %d MiB; does one "
                "name itself?",
                MOST_FILES, MOST_BYTES >> 20);
  const char *text = skip(g_bytes_get_data(bytes, NULL), BYTE_ORDER_MARK);
  g_autoptr(GRegex) line_end = g_regex_new("\r\n?", G_REGEX_RAW, 0, NULL);
  g_autofree char *lines = g_regex_replace_literal(line_end, text, -1, 0, "\n", 0, NULL);
  g_autoptr(GError) cause = NULL;
  g_auto(GStrv) found = NULL;
  int count = 0;
  if (!g_shell_parse_argv(lines, &count, &found, &cause) &&
      !g_error_matches(cause, G_SHELL_ERROR, G_SHELL_ERROR_EMPTY_STRING))
    return fail(error, path, "a quote is not closed, or the file ends in a backslash");
  while (count)
    g_queue_push_head(&words->queue, (char *)g_intern_string(found[--count]));
  return true;
}

const char *words_take_expanded(Words *words, GError **error) {
  const char *word;
  while ((word = words_take(words)) && *word == '@' && !g_file_test(word, G_FILE_TEST_EXISTS))
    if (!read_response_file(words, word + 1, error))
      return NULL;
  return word;
}

static bool matches(const char *spelling, const char *word, Option *option) {
  if (spelling[2] == '~')
    return !strncmp(word, spelling, 2) &&
           g_pattern_match_simple(spelling + 3, skip(skip(word + 2, "no-"), "error="));
  size_t length = strlen(spelling) - 1;
  char ending = spelling[length];
  if (ending != ':' && ending != '=')
    return g_pattern_match_simple(spelling, word);
  if (strncmp(word, spelling, length) != 0 || (ending == '=' && !strchr("=", word[length])))
    return false;
  g_autofree char *name = g_strndup(spelling, length);
  option->name = g_intern_string(name);
  option->value = word[length] ? word + length + (ending == '=') : NULL;
  return true;
}

static bool has_spelling(const Rule *rule, const char *word, Option *option) {
  g_auto(GStrv) spellings = g_strsplit(rule->spellings, " ", -1);
  for (char **spelling = spellings; *spelling; spelling++)
    if (matches(*spelling, word, option))
      return true;
  return false;
}

bool words_match(Words *words, const Rule *rules, const char *word, const char *shown,
                 Option *option, GError **error) {
  *option = (Option){.word = word};
  while (rules->spellings && !has_spelling(rules, word, option))
    rules++;
  option->action = rules->action;
  if (!rules->spellings)
    return fail(error, g_get_prgname(), "unknown or unsupported option '%s'", shown);
  if (rules->refusal)
    return fail(error, g_get_prgname(), "unsupported option '%s': %s", shown, rules->refusal);
  return !option->name || option->value || (option->value = words_take(words)) ||
         fail(error, g_get_prgname(), "the option '%s' needs a value", shown);
}
