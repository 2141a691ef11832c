#include "tools/dap/sources.h"

#include <string.h>
#include <sys/stat.h>

static char *path_from(const char *folder, const char *name) {
  g_autofree char *path = g_canonicalize_filename(name, folder);
  return g_utf8_validate(path, -1, NULL) && g_file_test(path, G_FILE_TEST_IS_REGULAR)
             ? g_steal_pointer(&path)
             : NULL;
}

static char *find_path(const char *program, const char *name) {
  g_autofree char *folder = g_strdup(program);
  char *path = NULL;
  while (!path && !g_str_equal(folder, "/")) {
    char *outer = g_path_get_dirname(folder);
    g_free(folder);
    path = path_from(folder = outer, name);
  }
  return path ? path : path_from(NULL, name);
}

void sources_locate(Session *s, const char *program) {
  guint count = s->d->program->files->len;
  s->paths = g_new0(char *, count + 1);
  for (guint file = 0; file < count; file++) {
    const SourceFile *source = program_file(s->d->program, (int)file);
    char *path = find_path(program, source->name);
    if (path && !source->text && g_str_equal(path, program)) // a binary
      g_clear_pointer(&path, g_free);
    s->paths[file] = path ? path : g_strdup("");
  }
}

void sources_place(const Session *s, json_t *object, const char *key, int file, int line) {
  const SourceFile *known = program_file(s->d->program, file);
  bool is_shown = line && (*s->paths[file] || known->text);
  json_object_set_new(object, "line", json_integer(is_shown ? line - 1 + s->first_line : 0));
  json_object_set_new(object, "column", json_integer(is_shown ? s->first_column : 0));
  if (!is_shown)
    return;
  g_autofree char *name = g_path_get_basename(known->name);
  json_object_set_new(
      object, key,
      *s->paths[file]
          ? json_pack("{so ss}", "name", json_text(name, -1), "path", s->paths[file])
          : json_pack("{so si}", "name", json_text(name, -1), "sourceReference", file + 1));
}

static bool are_one_file(const char *path, const char *other) {
  struct stat a, b;
  return !stat(path, &a) && !stat(other, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
}

// An image may have been built elsewhere. A file that was not found then goes by its own name.
int sources_match(const Session *s, const json_t *source) {
  const char *path = json_string_value(json_object_get(source, "path"));
  json_int_t reference = json_integer_value(json_object_get(source, "sourceReference"));
  int count = (int)s->d->program->files->len, namesake = -1;
  if (reference > 0 || !path)
    return reference > 0 && reference <= count ? (int)reference - 1 : -1;
  g_autofree char *wanted = g_path_get_basename(path);
  for (int file = 0; file < count; file++) {
    g_autofree char *name = g_path_get_basename(program_file(s->d->program, file)->name);
    if (are_one_file(path, s->paths[file]))
      return file;
    if (!*s->paths[file] && g_str_equal(name, wanted))
      namesake = file;
  }
  return namesake;
}

bool request_source(Session *s, json_t *arguments, json_t *body, GError **error) {
  json_t *source = json_object_get(arguments, "source");
  int file = sources_match(s, source ? source : arguments);
  const char *text = file < 0 ? NULL : program_file(s->d->program, file)->text;
  if (text)
    json_object_set_new(body, "content", json_text(text, -1));
  return text || debugger_fail(error, "The program has no text of that source.");
}
