// osecpu-new: starts a project, as a copy of the one that is shipped.
#include "base/command.h"
#include "base/file.h"
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define HIDDEN                                                                                     \
  "dot-" // stands for a dot, so that the files do not act on the folders that ship them

enum { LARGEST_FILE = 1 << 20 };

static bool copy_folder(const char *from, const char *to, GPtrArray *made, GError **error);

static bool copy(const char *from, const char *to, GPtrArray *made, GError **error) {
  if (g_file_test(from, G_FILE_TEST_IS_DIR))
    return copy_folder(from, to, made, error);
  g_autoptr(GBytes) bytes = file_read(from, LARGEST_FILE, error);
  g_ptr_array_add(made, g_strdup(to));
  return bytes && file_write(to, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

static bool copy_folder(const char *from, const char *to, GPtrArray *made, GError **error) {
  g_autoptr(GDir) folder = g_dir_open(from, 0, NULL);
  if (!folder)
    return fail(error, from, "cannot open: %s", g_strerror(errno));
  if (mkdir(to, 0777))
    return fail(error, to, "cannot make a new folder: %s", g_strerror(errno));
  g_ptr_array_add(made, g_strdup(to));
  for (const char *name; (name = g_dir_read_name(folder));) {
    bool is_hidden = g_str_has_prefix(name, HIDDEN);
    g_autofree char *source = g_build_filename(from, name, NULL);
    g_autofree char *target =
        g_strconcat(to, is_hidden ? "/." : "/", name + is_hidden * strlen(HIDDEN), NULL);
    if (!copy(source, target, made, error))
      return false;
  }
  return true;
}

int main(int argc, char **argv) {
  g_auto(GStrv) folders = NULL;
  const GOptionEntry options[] = {
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &folders, NULL, NULL},
      {0},
  };
  g_autoptr(GOptionContext) command = command_new(
      "FOLDER",
      "Makes a new folder with a C program, its makefile, a test and the editor's settings.",
      options);
  if (!command_parse(command, &argc, &argv))
    return EXIT_BAD_USAGE;
  if (!folders || !folders[0] || folders[1]) {
    command_misused("name one folder to make");
    return EXIT_BAD_USAGE;
  }
  g_autofree char *shipped = file_shipped("project");
  g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GError) error = NULL;
  if (copy_folder(shipped, folders[0], made, &error))
    return 0;
  for (guint i = made->len; i--;)
    remove(made->pdata[i]);
  command_report(error);
  return EXIT_BAD_INPUT;
}
