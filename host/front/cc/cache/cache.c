// An entry is a file that is named by its key, and ends with a hash of that and of its contents.
#include "front/cc/cache/cache.h"

#include "base/file.h"
#include <glib/gstdio.h>
#include <link.h>
#include <string.h>
#include <unistd.h>
#include <utime.h>

// A small entry counts as more, since all are listed whenever one is added.
enum { MOST_BYTES = 256 << 20, LARGEST_ENTRY = MOST_BYTES / 4, LEAST_COUNTED = 128 << 10 };
enum { SEAL_BYTES = 64 };

typedef struct {
  char *path;
  struct stat status;
} Listed;

// Whoever else could write there could choose what the compiler puts out. A missing home is not
// made.
static char *private_folder(void) {
  if (!g_strcmp0(g_getenv("OSECPU_CACHE"), "off") || !g_path_is_absolute(g_get_user_cache_dir()))
    return NULL;
  g_autofree char *folder = g_build_filename(g_get_user_cache_dir(), "osecpu", NULL);
  g_mkdir(g_get_user_cache_dir(), 0700);
  g_mkdir(folder, 0700);
  struct stat status;
  bool is_private = !stat(folder, &status) && S_ISDIR(status.st_mode) &&
                    status.st_uid == geteuid() && !(status.st_mode & 077);
  return is_private ? g_steal_pointer(&folder) : NULL;
}

void cache_key_add(GChecksum *key, const void *bytes, size_t size) {
  g_checksum_update(key, (const guchar *)&size, sizeof size);
  g_checksum_update(key, bytes, (gssize)size);
}

void cache_key_add_bytes(GChecksum *key, GBytes *bytes) {
  cache_key_add(key, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
}

void cache_key_add_text(GChecksum *key, const char *text) {
  cache_key_add(key, text, text ? strlen(text) + 1 : 0);
}

void cache_key_add_list(GChecksum *key, char *const *list) {
  do
    cache_key_add_text(key, *list);
  while (*list++);
}

// These are too large to read each time. No program can set the time of a file's last change.
static void add_tool(GChecksum *key, const char *path) {
  struct stat file = {0};
  stat(path, &file);
  uint64_t identity[] = {file.st_dev,         file.st_ino,          file.st_size,
                         file.st_ctim.tv_sec, file.st_ctim.tv_nsec, file.st_mtim.tv_sec,
                         file.st_mtim.tv_nsec};
  cache_key_add(key, identity, sizeof identity);
}

static int add_loaded(struct dl_phdr_info *object, G_GNUC_UNUSED size_t size, void *key) {
  add_tool(key, *object->dlpi_name ? object->dlpi_name : "/proc/self/exe");
  return 0;
}

GChecksum *cache_key_new(void) {
  g_autofree char *folder = private_folder();
  if (!folder)
    return NULL;
  GChecksum *key = g_checksum_new(G_CHECKSUM_SHA256);
  g_autofree char *library = file_shipped("libc.bc"), *here = g_get_current_dir();
  dl_iterate_phdr(add_loaded, key);
  add_tool(key, CLANG);
  add_tool(key, LLVM_TOOLS "../lib"); // it changes when one of clang's own libraries is replaced
  add_tool(key, library);
  cache_key_add_text(key, here);
  return key;
}

static char *seal_of(GChecksum *key, const void *bytes, size_t size) {
  g_autoptr(GChecksum) seal = g_checksum_new(G_CHECKSUM_SHA256);
  cache_key_add_text(seal, g_checksum_get_string(key));
  cache_key_add(seal, bytes, size);
  return g_strdup(g_checksum_get_string(seal));
}

GBytes *cache_get(GChecksum *key) {
  g_autofree char *folder = private_folder();
  g_autofree char *path =
      folder ? g_build_filename(folder, g_checksum_get_string(key), NULL) : NULL;
  g_autoptr(GBytes) file = path ? file_read(path, LARGEST_ENTRY + SEAL_BYTES, NULL) : NULL;
  if (!file || g_bytes_get_size(file) < SEAL_BYTES)
    return NULL;
  const char *bytes = g_bytes_get_data(file, NULL);
  size_t size = g_bytes_get_size(file) - SEAL_BYTES;
  g_autofree char *seal = seal_of(key, bytes, size);
  if (!g_str_equal(seal, bytes + size))
    return NULL;
  utime(path, NULL);
  return g_bytes_new_from_bytes(file, 0, size);
}

static int newest_first(const void *a, const void *b) {
  struct timespec first = ((const Listed *)a)->status.st_mtim,
                  second = ((const Listed *)b)->status.st_mtim;
  return first.tv_sec != second.tv_sec ? (first.tv_sec < second.tv_sec ? 1 : -1)
                                       : (int)(second.tv_nsec - first.tv_nsec);
}

// What a killed compiler has left goes the same way.
static void remove_least_used(const char *folder) {
  g_autoptr(GDir) names = g_dir_open(folder, 0, NULL);
  g_autoptr(GArray) files = g_array_new(false, false, sizeof(Listed));
  for (const char *name; names && (name = g_dir_read_name(names));) {
    Listed file = {.path = g_build_filename(folder, name, NULL)};
    lstat(file.path, &file.status);
    g_array_append_val(files, file);
  }
  g_array_sort(files, newest_first);
  int64_t bytes = 0;
  for (guint i = 0; i < files->len; i++) {
    const Listed *file = &g_array_index(files, Listed, i);
    if ((bytes += MAX(file->status.st_size, LEAST_COUNTED)) > MOST_BYTES)
      g_unlink(file->path);
    g_free(file->path);
  }
}

// The file takes its name when it is whole, so other compilers may be at work.
void cache_put(GChecksum *key, GBytes *entry) {
  g_autofree char *folder = private_folder();
  size_t size;
  const char *bytes = g_bytes_get_data(entry, &size);
  if (!folder || size > LARGEST_ENTRY)
    return;
  g_autofree char *path = g_build_filename(folder, g_checksum_get_string(key), NULL);
  g_autofree char *seal = seal_of(key, bytes, size);
  g_autoptr(GString) file = g_string_append(g_string_new_len(bytes, (gssize)size), seal);
  g_file_set_contents_full(path, file->str, (gssize)file->len,
                           G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0600,
                           NULL);
  remove_least_used(folder);
}
