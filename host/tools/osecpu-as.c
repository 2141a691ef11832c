#include "assemble/assemble.h"
#include "base/command.h"
#include "base/file.h"
#include "ose/ose.h"
#include "program/verify.h"

#include <stdio.h>
#include <sys/stat.h>

static Program *read_program(const char *path, AssembleOptions options, GError **error) {
  g_autoptr(GBytes) file = file_read(path, LARGEST_SOURCE, error);
  if (!file)
    return NULL;
  if (ose_recognise(file))
    return ose_read(path, file, error);
  g_autoptr(GString) warnings = options.warnings = g_string_new(NULL);
  Program *program = assemble_bytes(path, file, &options, error);
  fputs(warnings->str, stderr);
  return program;
}

static bool is_same_file(const char *one, const char *other) {
  struct stat a, b;
  return stat(one, &a) == 0 && stat(other, &b) == 0 && S_ISREG(a.st_mode) && a.st_dev == b.st_dev &&
         a.st_ino == b.st_ino;
}

static bool convert(const char *input, const char *output, AssembleOptions options,
                    GError **error) {
  if (is_same_file(input, output))
    return fail(error, output, "the output would replace the input");
  g_autoptr(Program) program = read_program(input, options, error);
  if (!program || !program_verify(program, error))
    return false;
  g_autoptr(GBytes) bytes = ose_write(program);
  return file_write(output, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

// GLib takes "-I folder" but not cc's "-Ifolder".
static GStrv split_joined_options(char **argv) {
  g_autoptr(GStrvBuilder) words = g_strv_builder_new();
  for (bool in_options = true; *argv; argv++) {
    const char *word = *argv;
    in_options &= strcmp(word, "--") != 0;
    if (in_options && word[0] == '-' && word[1] && strchr("IDo", word[1]) && word[2])
      g_strv_builder_add_many(words, (char[]){'-', word[1], 0}, word + 2, NULL);
    else
      g_strv_builder_add(words, word);
  }
  return g_strv_builder_end(words);
}

int main(int argc, char **argv) {
  g_autofree char *output = NULL, *format = NULL;
  g_auto(GStrv) inputs = NULL, folders = NULL, defines = NULL;
  const GOptionEntry options[] = {
      {"output", 'o', 0, G_OPTION_ARG_FILENAME, &output, "Write to FILE", "FILE"},
      {"format", 0, 0, G_OPTION_ARG_STRING, &format, "What to write: ose", "FORMAT"},
      {"include", 'I', 0, G_OPTION_ARG_FILENAME_ARRAY, &folders, "Look for headers in FOLDER",
       "FOLDER"},
      {"define", 'D', 0, G_OPTION_ARG_FILENAME_ARRAY, &defines, "Define a macro", "NAME[=VALUE]"},
      {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &inputs, NULL, NULL},
      {0},
  };
  g_autoptr(GOptionContext) command =
      command_new("FILE", "Assembles a source file (.oas, .ask), or converts a .ose.", options);
  g_auto(GStrv) words = split_joined_options(argv);
  argc = (int)g_strv_length(words);
  g_autofree char **unparsed = g_memdup2(words, (argc + 1) * sizeof *words);
  if (!command_parse(command, &argc, &unparsed))
    return EXIT_BAD_USAGE;
  const char *misuse = !inputs || !inputs[0] || inputs[1]     ? "give one input file"
                       : !output                              ? "name the output file with -o"
                       : format && strcmp(format, "ose") != 0 ? "the only format is ose"
                                                              : NULL;
  if (misuse) {
    command_misused("%s", misuse);
    return EXIT_BAD_USAGE;
  }
  g_autoptr(GError) error = NULL;
  if (convert(inputs[0], output, (AssembleOptions){folders, defines, NULL}, &error))
    return 0;
  command_report(error);
  return EXIT_BAD_INPUT;
}
