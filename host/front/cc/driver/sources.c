#include "front/cc/driver/sources.h"

#include "base/command.h"
#include "base/draft.h"
#include "base/file.h"
#include "base/memory_file.h"
#include "front/assemble/assemble.h"
#include "front/cc/cache/objects.h"
#include "front/cc/clang.h"
#include "front/cc/link/stack_usage.h"
#include "tools/listing/listing.h"
#include "tools/run/load.h"
#include <string.h>

static bool has_ending(const Input *input, const char *endings) {
  g_auto(GStrv) all = g_strsplit(endings, " ", -1);
  for (char **ending = all; *ending && input->kind == INPUT_FILE; ending++)
    if (file_has_ending(input->name, *ending))
      return true;
  return false;
}

bool input_is_c(const Input *input) {
  return input->kind == INPUT_C || has_ending(input, ".c .i");
}

bool input_is_assembly(const Input *input) {
  return has_ending(input, ".oas .ask");
}

bool input_check_language(const Input *input, GError **error) {
  if (has_ending(input, ".s .asm"))
    return fail(error, input->name, "this is assembly for another machine; ours is .oas or .ask");
  if (has_ending(input, ".ose"))
    return fail(error, input->name, "this is a whole program; link it with --guest NAME=FILE");
  return !has_ending(input, ".cc .cpp .cxx .c++") ||
         fail(error, input->name, "C++ is not supported");
}

static gboolean matches(const void *word, const void *pattern) {
  return g_pattern_match_simple(pattern, word);
}

static bool has_option(const Job *job, const char *pattern) {
  return g_ptr_array_find_with_equal_func(job->request->for_clang, pattern, matches, NULL);
}

static bool wants_rules_beside(const Job *job) {
  return job->request->goal != GOAL_RULES && (has_option(job, "-MD") || has_option(job, "-MMD"));
}

// Nothing can lie beside a device, such as the /dev/null of a probe.
static char *path_beside(const char *output, const char *source, const char *ending) {
  output = file_output_path(output);
  bool is_device =
      g_file_test(output, G_FILE_TEST_EXISTS) &&
      (g_str_has_prefix(output, "/dev/std") || !g_file_test(output, G_FILE_TEST_IS_REGULAR));
  g_autofree char *name = g_path_get_basename(source);
  return path_with_ending(is_device ? name : output, ending);
}

// The rules are not written if the output cannot be.
static bool write_rules(Job *job, const char *source, const char *output, GBytes *rules,
                        GError **error) {
  g_autofree char *beside = path_beside(output, source, ".d");
  const char *path = file_output_path(job->request->rules ? job->request->rules : beside);
  return check_outputs((const char *[]){file_output_path(output), path}, 2, job->paths_read,
                       error) &&
         file_write(path, g_bytes_get_data(rules, NULL), g_bytes_get_size(rules), error);
}

static GBytes *ask_clang(Job *job, const char *source, const char *action, char *const *options,
                         GError **error) {
  g_autoptr(GString) messages = g_string_new(NULL);
  GBytes *result = g_str_equal(action, "-c")
                       ? compile_unless_cached(source, options, job->paths_read, messages, error)
                       : clang_run(source, action, options, job->paths_read, messages, error);
  fputs(messages->str, stderr);
  return result;
}

// clang writes only to memory, so it must be told the name that the rules are for.
static GBytes *run_clang(Job *job, const char *source, const char *action, const char *target,
                         GError **error) {
  char **options = (char **)job->request->for_clang->pdata;
  if (!wants_rules_beside(job))
    return ask_clang(job, source, action, options, error);
  int list = memory_file("", 0, error);
  if (list < 0)
    return NULL;
  g_autofree char *list_path = memory_file_path(list);
  bool has_target = has_option(job, "-MT") || has_option(job, "-MQ");
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_addv(builder, (const char **)options);
  g_strv_builder_add_many(builder, "-MF", list_path, has_target ? NULL : "-MQ", target, NULL);
  g_auto(GStrv) words = g_strv_builder_end(builder);
  g_autoptr(GBytes) result = ask_clang(job, source, action, words, error);
  g_autoptr(GBytes) rules = memory_file_take(list, result ? error : NULL);
  return result && rules && write_rules(job, source, target, rules, error)
             ? g_steal_pointer(&result)
             : NULL;
}

// With -c it is named after the object, and otherwise after the source.
static bool write_report(Job *job, const char *source, const char *output, const char *ending,
                         const GString *text, GError **error) {
  g_autofree char *name = g_path_get_basename(source);
  g_autofree char *path =
      path_beside(job->request->goal == GOAL_OBJECTS ? output : name, source, ending);
  return job_write_text(job, path, text, error);
}

// Code is made only when linking, so these come from a trial with the one file.
static bool write_reports(Job *job, const char *source, GBytes *bitcode, const char *output,
                          GError **error) {
  const Request *request = job->request;
  if (!request->writes_stack_usage && !request->writes_call_graph && !request->listing)
    return true;
  g_autoptr(Linker) linker = linker_new(source, (LinkOptions){0});
  g_autoptr(Program) part =
      linker_add_bitcode(linker, source, bitcode, NULL, error) ? linker_part(linker, error) : NULL;
  if (!part)
    return false;
  g_autoptr(GString) usage = g_string_new(NULL), graph = g_string_new(NULL);
  g_autoptr(GString) listing = g_string_new(NULL);
  stack_usage_append(usage, linker_compiled(linker), part);
  stack_usage_append_graph(graph, linker_compiled(linker), part);
  if (request->listing)
    listing_append_all(listing, part, "C source", (ListingView){0});
  return (!request->writes_stack_usage || write_report(job, source, output, ".su", usage, error)) &&
         (!request->writes_call_graph || write_report(job, source, output, ".ci", graph, error)) &&
         (!request->listing || job_write_text(job, request->listing, listing, error));
}

GBytes *source_compile(Job *job, const Input *input, const char *output, GError **error) {
  g_autoptr(GBytes) bitcode = run_clang(job, input->name, "-c", output, error);
  return bitcode && write_reports(job, input->name, bitcode, output, error)
             ? g_steal_pointer(&bitcode)
             : NULL;
}

static Program *read_program(Job *job, const char *path, bool is_part, GError **error) {
  g_autoptr(GString) warnings = g_string_new(NULL);
  AssembleOptions options = {(char **)job->request->include_folders->pdata,
                             (char **)job->request->defines->pdata, warnings, .is_part = is_part,
                             .paths_read = job->paths_read};
  Program *program =
      is_part ? assemble_file(path, &options, error) : load_file(path, &options, error).program;
  fputs(warnings->str, stderr);
  return program;
}

Program *source_assemble(Job *job, const Input *input, GError **error) {
  return read_program(job, input->name, true, error);
}

Program *source_load_guest(Job *job, const char *path, GError **error) {
  g_ptr_array_add(job->paths_read, g_strdup(path));
  return read_program(job, path, false, error);
}

static void append_for_make(GString *rule, const char *path) {
  for (; *path; path++)
    g_string_append_c(g_string_append(rule, *path == '$'          ? "$"
                                            : strchr(" #", *path) ? "\\"
                                                                  : ""),
                      *path);
}

// The assembler read the paths from number `first` on. As with -MP, a header may be removed.
static GBytes *rules_of_assembly(const Job *job, const char *output, guint first) {
  GString *rules = g_string_new(NULL);
  append_for_make(rules, output);
  g_string_append_c(rules, ':');
  for (guint i = first; i < job->paths_read->len; i++)
    append_for_make(g_string_append_c(rules, ' '), job->paths_read->pdata[i]);
  for (guint i = first + 1; i < job->paths_read->len; i++) {
    append_for_make(g_string_append_c(rules, '\n'), job->paths_read->pdata[i]);
    g_string_append_c(rules, ':');
  }
  return g_string_free_to_bytes(g_string_append_c(rules, '\n'));
}

static GBytes *object_of_assembly(Job *job, const Input *input, const char *output,
                                  GError **error) {
  guint first = job->paths_read->len;
  Program *program = source_assemble(job, input, error);
  if (!program)
    return NULL;
  g_autoptr(Linker) linker = linker_new(input->name, (LinkOptions){0});
  if (!linker_add_assembly(linker, program, input->compartment, error))
    return NULL;
  g_autoptr(GBytes) rules = rules_of_assembly(job, output, first);
  return !wants_rules_beside(job) || write_rules(job, input->name, output, rules, error)
             ? linker_bitcode(linker, false, error)
             : NULL;
}

static GBytes *object_of_c(Job *job, const Input *input, const char *output, GError **error) {
  g_autoptr(GBytes) bitcode = source_compile(job, input, output, error);
  if (!bitcode || !input->compartment)
    return g_steal_pointer(&bitcode);
  g_autoptr(Linker) linker = linker_new(input->name, (LinkOptions){0});
  return linker_add_bitcode(linker, input->name, bitcode, input->compartment, error)
             ? linker_bitcode(linker, false, error)
             : NULL;
}

static bool make_object(Job *job, const Input *input, GError **error) {
  if (has_ending(input, ".o .obj .a .so")) {
    command_say(input->name, "warning", "this file is unused, since nothing is linked");
    return true;
  }
  if (!input_check_language(input, error))
    return false;
  g_autofree char *output = job_output(job, input->name, ".o");
  g_autoptr(GBytes) object = input_is_assembly(input)
                                 ? object_of_assembly(job, input, output, error)
                                 : object_of_c(job, input, output, error);
  return object && job_write(job, output, object, error);
}

static bool read_source(Job *job, const Input *input, GError **error) {
  const Request *request = job->request;
  g_autofree char *target = job_output(job, input->name, ".o");
  g_autoptr(GBytes) text = run_clang(
      job, input->name, request->goal == GOAL_SYNTAX ? "-fsyntax-only" : "-E", target, error);
  const char *output = request->goal == GOAL_RULES && request->rules ? request->rules
                       : request->output                             ? request->output
                                                                     : "-";
  return text && (request->goal == GOAL_SYNTAX || job_write(job, output, text, error));
}

bool sources_convert_each(Job *job, GError **error) {
  for (guint i = 0; i < job->request->inputs->len; i++) {
    const Input *input = request_input_at(job->request, i);
    if (input->kind <= INPUT_C &&
        !(job->request->goal == GOAL_OBJECTS ? make_object : read_source)(job, input, error))
      return false;
  }
  return true;
}
