// An entry holds only while two things are as they were. The files that were read give the comments
// and columns of the debug data. The preprocessor's output tells of a new header that hides an old
// one, of __has_include and of __TIME__; making it also writes the rules for make.
#include "front/cc/cache/objects.h"

#include "base/file.h"
#include "base/syntax/scanner.h"
#include "front/cc/cache/cache.h"
#include "front/cc/clang.h"
#include <string.h>
#include <sys/stat.h>
#include <time.h>

// The files, their hash, that of the preprocessor's output, clang's messages and its bitcode
#define ENTRY "(aayssayay)"

typedef struct {
  const char *source;
  char *const *options;
  GPtrArray *paths_read;
} Compilation;

typedef struct {
  int64_t time;
  guint paths_read; // by earlier compilations
} Start;

static int64_t nanoseconds(struct timespec time) {
  return time.tv_sec * INT64_C(1000000000) + time.tv_nsec;
}

// By the clock that files are stamped with.
static int64_t now(void) {
  struct timespec time;
  clock_gettime(CLOCK_REALTIME_COARSE, &time);
  return nanoseconds(time);
}

// Some file systems round the time down, to two seconds.
static bool is_older(const char *path, int64_t time) {
  struct stat file;
  if (stat(path, &file))
    return false;
  file.st_ctim.tv_sec += file.st_ctim.tv_nsec ? 0 : 2;
  return nanoseconds(file.st_ctim) < time;
}

// False if one is a pipe, which cannot be read again, or has changed since that time.
static bool add_files(GChecksum *hash, const char *const *paths, int64_t time) {
  for (; *paths; paths++) {
    g_autoptr(GBytes) bytes = g_file_test(*paths, G_FILE_TEST_IS_REGULAR)
                                  ? file_read(*paths, LARGEST_SOURCE, NULL)
                                  : NULL;
    if (!bytes || !is_older(*paths, time))
      return false;
    cache_key_add_bytes(hash, bytes);
  }
  return true;
}

static char *hash_of_files(const char *const *paths, int64_t time) {
  g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
  return add_files(hash, paths, time) ? g_strdup(g_checksum_get_string(hash)) : NULL;
}

// The line `# 1 "PATH" 1` enters a file. Only these lines name the system's headers too.
static void list_entered(const char *text, GHashTable *paths) {
  g_autoptr(GRegex) entry = g_regex_new("^# 1 \"(?!<built-in>|<command line>)(.*)\" 1",
                                        G_REGEX_RAW | G_REGEX_MULTILINE, 0, NULL);
  g_autoptr(GMatchInfo) match = NULL;
  for (g_regex_match(entry, text, 0, &match); g_match_info_matches(match);
       g_match_info_next(match, NULL)) {
    g_autofree char *quoted = g_match_info_fetch(match, 1);
    g_hash_table_add(paths, g_strcompress(quoted));
  }
}

// NULL also if an option such as -P has taken the files' names out. `entered` may be NULL.
static char *hash_of_preprocessed(const Compilation *c, GHashTable *entered) {
  g_autoptr(GString) messages = g_string_new(NULL);
  g_autoptr(GBytes) text = clang_run(c->source, "-E", c->options, c->paths_read, messages, NULL);
  if (!text || !g_str_has_prefix(g_bytes_get_data(text, NULL), "# 1 \""))
    return NULL;
  if (entered)
    list_entered(g_bytes_get_data(text, NULL), entered);
  g_autoptr(GChecksum) hash = g_checksum_new(G_CHECKSUM_SHA256);
  cache_key_add_bytes(hash, text);
  cache_key_add_text(hash, messages->str);
  return g_strdup(g_checksum_get_string(hash));
}

static GChecksum *key_of(const Compilation *c) {
  g_autoptr(GChecksum) key = cache_key_new();
  if (!key || g_str_equal(c->source, "-") || g_strv_contains((const char **)c->options, "-v"))
    return NULL;
  cache_key_add_text(key, clang_has_colours() ? "object, in colour" : "object");
  cache_key_add_text(key, c->source);
  cache_key_add_list(key, c->options);
  return add_files(key, (const char *[]){c->source, NULL}, INT64_MAX) ? g_steal_pointer(&key)
                                                                      : NULL;
}

static GBytes *recall(const Compilation *c, GChecksum *key, GString *messages) {
  g_autoptr(GBytes) bytes = cache_get(key);
  if (!bytes)
    return NULL;
  g_autoptr(GVariant) entry =
      g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENTRY), bytes, false));
  g_autofree const char **paths = NULL;
  const char *old_files, *old_text, *old_messages;
  g_autoptr(GVariant) bitcode = NULL;
  g_variant_get(entry, "(^a&ay&s&s^&ay@ay)", &paths, &old_files, &old_text, &old_messages,
                &bitcode);
  g_autofree char *files = hash_of_files(paths, INT64_MAX);
  g_autofree char *text = g_strcmp0(files, old_files) ? NULL : hash_of_preprocessed(c, NULL);
  if (g_strcmp0(text, old_text))
    return NULL;
  g_string_append(messages, old_messages);
  return g_variant_get_data_as_bytes(bitcode);
}

// Nothing is kept if a file has changed since clang started, since it may have seen either text.
static void keep(const Compilation *c, GChecksum *key, Start start, const char *messages,
                 GBytes *bitcode) {
  g_autoptr(GHashTable) read = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_hash_table_add(read, g_strdup(c->source));
  for (guint i = start.paths_read; i < c->paths_read->len; i++) {
    if (!g_file_test(c->paths_read->pdata[i], G_FILE_TEST_IS_REGULAR))
      return;
    g_hash_table_add(read, g_strdup(c->paths_read->pdata[i]));
  }
  g_autofree char *text = hash_of_preprocessed(c, read);
  g_autofree const char **paths = (const char **)g_hash_table_get_keys_as_array(read, NULL);
  g_autofree char *files = text ? hash_of_files(paths, start.time) : NULL;
  if (!files)
    return;
  g_autoptr(GVariant) entry = g_variant_ref_sink(
      g_variant_new("(^aayss^ay@ay)", paths, files, text, messages,
                    g_variant_new_from_bytes(G_VARIANT_TYPE_BYTESTRING, bitcode, true)));
  g_autoptr(GBytes) bytes = g_variant_get_data_as_bytes(entry);
  cache_put(key, bytes);
}

GBytes *compile_unless_cached(const char *source, char *const *options, GPtrArray *paths_read,
                              GString *messages, GError **error) {
  Compilation c = {source, options, paths_read};
  g_autoptr(GChecksum) key = key_of(&c);
  GBytes *bitcode = key ? recall(&c, key, messages) : NULL;
  if (bitcode)
    return bitcode;
  Start start = {now(), paths_read->len};
  bitcode = clang_run(source, "-c", options, paths_read, messages, error);
  if (key && bitcode)
    keep(&c, key, start, messages->str, bitcode);
  return bitcode;
}
