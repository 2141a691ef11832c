#include "front/cc/driver/linking.h"

#include "back/image/export.h"
#include "back/image/image.h"
#include "back/translate/translate.h"
#include "base/command.h"
#include "base/file.h"
#include "front/cc/cache/cache.h"
#include "front/cc/driver/libraries.h"
#include "front/cc/driver/sources.h"
#include "front/cc/link/archive.h"
#include "front/cc/link/map.h"
#include "front/cc/link/part.h"
#include "front/ose/bounds.h"
#include "program/fast.h"
#include "program/print.h"
#include "target/runtime/layout.h"
#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

// Whatever we have of these is in the C library.
static const char *const built_in_libraries[] = {
    "c", "m", "g", "gcc", "gcc_eh", "c_nano", "nosys", "pthread", "rt", "dl", "atomic", NULL};

// -l:NAME is the whole name of the file.
static char *find_library(const Request *request, const char *name) {
  for (char **folder = (char **)request->library_folders->pdata; *folder; folder++)
    for (const char *const *ending = (const char *[]){".a", ".so", NULL}; *ending; ending++) {
      g_autofree char *file =
          *name == ':' ? g_strdup(name + 1) : g_strconcat("lib", name, *ending, NULL);
      g_autofree char *path = g_build_filename(*folder, file, NULL);
      if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return g_steal_pointer(&path);
    }
  return NULL;
}

static bool add_file(Libraries *libraries, const char *path, const Input *input, GError **error) {
  g_autoptr(GBytes) bytes = file_read(path, LARGEST_OBJECT_FILE, error);
  return bytes && (archive_recognise(bytes) ? libraries_add(libraries, path, bytes, input, error)
                                            : linker_add_bitcode(libraries->linker, path, bytes,
                                                                 input->compartment, error));
}

// Firmware writes `-lc -lboard`, or a group of both, to get the C library its _write.
static void want_hooks_of(Linker *linker, const char *library) {
  if (!g_strv_contains((const char *[]){"c", "g", "c_nano", NULL}, library))
    return;
  linker_want(linker, "_write");
  linker_want(linker, "_read");
}

static bool add_library(Job *job, Libraries *libraries, const Input *input, GError **error) {
  char *path = find_library(job->request, input->name);
  want_hooks_of(libraries->linker, input->name);
  if (!path)
    return g_strv_contains(built_in_libraries, input->name) ||
           fail(error, g_get_prgname(), "cannot find -l%s in any folder that -L names",
                input->name);
  g_ptr_array_add(job->paths_read, path);
  return add_file(libraries, path, input, error);
}

static bool add_input(Job *job, Libraries *libraries, const Input *input, const char *output,
                      GError **error) {
  switch (input->kind) {
  case INPUT_GROUP_START: libraries_start_group(libraries); return true;
  case INPUT_GROUP_END: return libraries_end_group(libraries, error);
  case INPUT_LIBRARY: return add_library(job, libraries, input, error);
  case INPUT_C:
  case INPUT_FILE: break;
  }
  if (input_is_assembly(input)) {
    Program *program = source_assemble(job, input, error);
    return program && linker_add_assembly(libraries->linker, program, input->compartment, error);
  }
  if (!input_is_c(input))
    return input_check_language(input, error) && add_file(libraries, input->name, input, error);
  g_autoptr(GBytes) bitcode = source_compile(job, input, output, error);
  return bitcode &&
         linker_add_bitcode(libraries->linker, input->name, bitcode, input->compartment, error);
}

static bool add_guest(Job *job, Linker *linker, const char *option, GError **error) {
  const char *path = strchr(option, '=');
  if (!path || !path[1])
    return fail(error, g_get_prgname(), "write --guest NAME=FILE");
  g_autofree char *name = g_strndup(option, path++ - option);
  Program *program = source_load_guest(job, path, error);
  return program && linker_add_guest(linker, program, name, error);
}

static bool add_inputs(Job *job, Linker *linker, const char *output, GError **error) {
  const Request *request = job->request;
  for (char **name = (char **)request->wanted->pdata; *name; name++)
    linker_want(linker, *name);
  if (request->goal != GOAL_JOINED && request->goal != GOAL_SHARED)
    linker_want(linker, "main");
  for (char **guest = (char **)request->guests->pdata; *guest; guest++)
    if (!add_guest(job, linker, *guest, error))
      return false;
  g_auto(Libraries) libraries = libraries_new(linker, job->paths_read);
  for (guint i = 0; i < request->inputs->len; i++)
    if (!add_input(job, &libraries, request_input_at(request, i), output, error))
      return false;
  return libraries_finish(&libraries, error);
}

static bool write_maps(Job *job, const Linker *linker, const Program *program, GError **error) {
  g_autoptr(GString) text = g_string_new(NULL);
  if (job->request->map) {
    linker_append_map(text, linker, program);
    if (!job_write_text(job, job->request->map, text, error))
      return false;
  }
  if (!job->request->prints_totals || !program)
    return true;
  map_append_totals(g_string_truncate(text, 0), program);
  return file_print(text->str, text->len, error);
}

static Program *compile(const Request *request, Linker *linker, bool for_size, GError **error) {
  g_autoptr(Program) program = linker_program(linker, for_size, error);
  if (!program)
    return NULL;
  if (request->strips)
    program_strip(program);
  program_choose_mode(program, request->mode);
  if (program_length(program) <= MOST_INSTRUCTIONS)
    return g_steal_pointer(&program);
  fail(error, program_name(program),
       TOO_MANY_INSTRUCTIONS ", of which each initialised word of data takes one");
  return NULL;
}

static bool write_runnable(const char *path, GBytes *image, bool is_for_vm, GError **error) {
  g_autofree char *simulator = file_tool("osecpu-sim"), *word = g_shell_quote(simulator);
  g_autoptr(GString) text = g_string_new(NULL);
  g_string_printf(text, "#!/bin/sh\nexec %s --headless%s -- \"$0\" \"$@\"\n", word,
                  is_for_vm ? " --model vm" : "");
  g_string_append_len(text, g_bytes_get_data(image, NULL), (gssize)g_bytes_get_size(image));
  struct stat file;
  return file_write(path, text->str, text->len, error) &&
         (stat(path, &file) || !S_ISREG(file.st_mode) ||
          !chmod(path, file.st_mode | (file.st_mode & 0444) >> 2) ||
          fail(error, path, "cannot make it executable: %s", g_strerror(errno)));
}

static size_t words_of(const Program *program) {
  Footprint footprint = translate_footprint(program);
  g_array_unref(footprint.origins);
  return footprint.words;
}

// Counting costs a translation, and few instructions take more than four words.
static bool nearly_fits_the_chip(const Program *program) {
  size_t words = program_length(program) > CODE_WORDS / 4 ? words_of(program) : 0;
  return words > CODE_WORDS && words <= CODE_WORDS * 3 / 2;
}

// The program is compiled again, for size, if it is too large or if that keeps it on the chip.
// `again` gets the last one that was compiled, which the linker's map is of.
static GBytes *fit_program(const Request *request, Linker *linker, const OutputFormat *format,
                           const Program *first, Program **again, GError **error) {
  g_autoptr(GBytes) quick = first ? format->write(first, error) : NULL;
  if (quick ? !nearly_fits_the_chip(first) : !error_is(*error, ERROR_TOO_LARGE))
    return g_steal_pointer(&quick);
  g_clear_error(error);
  if (!(*again = compile(request, linker, true, error)))
    return NULL;
  if (!quick || words_of(*again) <= CODE_WORDS)
    return format->write(*again, error);
  g_clear_pointer(again, program_free);
  if (!request->map && !request->prints_totals)
    return g_steal_pointer(&quick);
  *again = compile(request, linker, false, error);
  return *again ? g_steal_pointer(&quick) : NULL;
}

static void show_map(const Linker *linker, const Program *program) {
  g_autoptr(GString) map = g_string_new(NULL);
  linker_append_map(map, linker, program);
  fprintf(stderr, "%s\n", map->str);
}

// An image that does not fit the core is still made, for the vm.
static GBytes *make_program(Job *job, Linker *linker, const OutputFormat *format, bool *is_for_vm,
                            GError **error) {
  const Request *request = job->request;
  g_autoptr(Program) first = compile(request, linker, false, error), again = NULL;
  g_autoptr(GBytes) bytes = first && *is_for_vm
                                ? image_write_for_vm(first)
                                : fit_program(request, linker, format, first, &again, error);
  const Program *program = again ? again : first;
  if (error_is(*error, ERROR_TOO_LARGE)) {
    show_map(linker, program);
    *is_for_vm = first && format->write == image_write && !request->must_fit;
    if (*is_for_vm) {
      command_say(program_name(first), "warning", "%s", error_cause(*error));
      g_clear_error(error);
      bytes = image_write_for_vm(first);
    } else if (g_strcmp0(request->map, "-")) {
      write_maps(job, linker, program, NULL);
    }
  }
  return bytes && write_maps(job, linker, program, error) ? g_steal_pointer(&bytes) : NULL;
}

// The maps need a compilation, and so does the warning that a program is too large.
static GBytes *make_unless_cached(Job *job, Linker *linker, const OutputFormat *format,
                                  bool *is_for_vm, GError **error) {
  const Request *request = job->request;
  g_autoptr(GChecksum) key = request->map || request->prints_totals ? NULL : linker_key(linker);
  if (!key)
    return make_program(job, linker, format, is_for_vm, error);
  cache_key_add_list(key, (char **)request->words->pdata);
  bool was_for_vm = *is_for_vm;
  GBytes *bytes = cache_get(key);
  if (!bytes && (bytes = make_program(job, linker, format, is_for_vm, error)) &&
      *is_for_vm == was_for_vm)
    cache_put(key, bytes);
  return bytes;
}

static bool write_program(Job *job, Linker *linker, const char *output, GError **error) {
  const Request *request = job->request;
  const OutputFormat *format = output_format(NULL, output);
  bool is_for_vm = request->is_for_vm && format->write == image_write;
  g_autoptr(GBytes) bytes = job_claim(job, output, error)
                                ? make_unless_cached(job, linker, format, &is_for_vm, error)
                                : NULL;
  if (!bytes)
    return false;
  const char *path = file_output_path(output);
  return request->is_runnable && image_recognise(bytes)
             ? write_runnable(path, bytes, is_for_vm, error)
             : file_write(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), error);
}

static bool write_assembly(Job *job, Linker *linker, const char *output, GError **error) {
  bool is_part;
  g_autoptr(Program) program = linker_program_or_part(linker, &is_part, error);
  g_autoptr(GString) text = g_string_new(NULL);
  if (program)
    (is_part ? part_print : program_print)(text, program);
  return program && write_maps(job, linker, program, error) &&
         job_write_text(job, output, text, error);
}

// There is no loader, so a shared library is an archive of one object.
static bool write_object(Job *job, Linker *linker, const char *output, GError **error) {
  bool is_shared = job->request->goal == GOAL_SHARED;
  g_autoptr(GBytes) bitcode = linker_bitcode(linker, is_shared, error);
  if (!bitcode)
    return false;
  g_autoptr(GBytes) bytes = is_shared ? archive_of(bitcode) : g_bytes_ref(bitcode);
  bool has_map = job->request->map || job->request->prints_totals;
  g_autoptr(Program) part = has_map ? linker_part(linker, error) : NULL;
  return (!has_map || (part && write_maps(job, linker, part, error))) &&
         job_write(job, output, bytes, error);
}

static const char *first_name(const Request *request) {
  const Input *input = request_input_at(request, 0);
  while (!input->name)
    input++;
  return input->name;
}

// A configure script looks for a.out, and gives up on a compiler whose default has another name.
static char *output_of(const Job *job) {
  const char *first = first_name(job->request);
  switch (job->request->goal) {
  case GOAL_ASSEMBLY: return job_output(job, first, ".oas");
  case GOAL_JOINED: return job_output(job, "app", ".o");
  case GOAL_SHARED: return job_output(job, "app", ".so");
  default:
    return g_str_equal(first, "conftest.c") ? job_output(job, "a", ".out")
                                            : job_output(job, "app", ".bin");
  }
}

bool link_all(Job *job, GError **error) {
  const Request *request = job->request;
  g_autofree char *output = output_of(job);
  bool makes_object = request->goal == GOAL_JOINED || request->goal == GOAL_SHARED;
  g_autoptr(Linker) linker = linker_new(makes_object ? output : first_name(request), request->link);
  return add_inputs(job, linker, output, error) &&
         (makes_object || !request->profile ||
          linker_follow_profile(linker, request->profile, error)) &&
         (makes_object                     ? write_object
          : request->goal == GOAL_ASSEMBLY ? write_assembly
                                           : write_program)(job, linker, output, error);
}
