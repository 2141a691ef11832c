#include "front/assemble/assemble.h"

#include "base/file.h"
#include "front/assemble/bytes.h"
#include "front/assemble/declarations.h"
#include "front/assemble/functions.h"
#include "front/assemble/labels.h"
#include "front/assemble/place.h"
#include "front/assemble/pool.h"
#include "front/assemble/preprocess.h"
#include "front/assemble/resolve.h"
#include "front/assemble/statement.h"
#include "program/verify.h"

static Place locate(Scanner *scanner, Token token) {
  const Sources *sources = ((Assembler *)scanner)->sources;
  // When one of our macros lacks its arguments, cpp places it in the header.
  return token_place(sources, scanner,
                     token_source(sources, token)->is_shipped ? scanner->token : token);
}

static Place locate_instruction(void *context, const Instruction *instruction) {
  Assembler *as = context;
  if (!instruction->statement)
    return program_place(as->program, (int)(instruction - program_at(as->program, 0)));
  return token_place(as->sources, scanner_of(as),
                     g_array_index(as->statements, Token, instruction->statement - 1));
}

static void assemble(Assembler *as, const char *text) {
  Scanner *scanner = scanner_of(as);
  scanner_start(scanner, text);
  assemble_statements(as);
  if (scanner->token.kind != TOKEN_END)
    fault(as, scanner->token, "this '}' closes nothing");
  bytes_flush(as);
  if (as->prefixes)
    fault(as, as->statement, "the program ends with a prefix");
  stacks_finish(&as->stacks);
  if (scanner->failed)
    return;
  functions_finish(as);
  pool_finish(as);
  labels_finish(as);
  if (!scanner->failed && !as->is_part)
    scanner->failed =
        !program_verify_located(as->program, (Locator){locate_instruction, as}, scanner->error);
}

Program *assemble_expanded(Sources *sources, const char *text, const AssembleOptions *options,
                           GError **error) {
  Source *first = sources->all->pdata[0];
  first->file = 0;
  g_autoptr(Program) program = program_new(first->path, first->text);
  g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func(g_free);
  g_autoptr(GString) spelling = g_string_new(NULL);
  g_autoptr(GArray) statements = g_array_new(false, false, sizeof(Token));
  Assembler as = {
      .parser = {.scanner = {.locate = locate, .error = error, .warnings = options->warnings},
                 .nodes = nodes,
                 .resolve = resolve_name},
      .sources = sources,
      .program = program,
      .labels = labels_new(),
      .names = names_new(),
      .functions = functions_new(),
      .pool = pool_new(),
      .bytes = bytes_new(),
      .spelling = spelling,
      .statements = statements,
      .is_part = options->is_part,
  };
  // With no GLOBALLABELS, issued labels stay clear of every number that a program may write.
  stacks_init(&as.stacks, scanner_of(&as), ORIGINAL_LABELS);
  assemble(&as, text);
  bytes_free(as.bytes);
  pool_free(as.pool);
  functions_free(as.functions);
  names_free(as.names);
  labels_free(as.labels);
  stacks_clear(&as.stacks);
  return scanner_of(&as)->failed ? NULL : g_steal_pointer(&program);
}

Program *assemble_bytes(const char *path, GBytes *text, const AssembleOptions *options,
                        GError **error) {
  AssembleOptions given = options ? *options : (AssembleOptions){0};
  g_autoptr(Sources) sources = sources_load(path, text, given.include_folders, error);
  for (guint i = 0; sources && given.paths_read && i < sources->all->len; i++)
    g_ptr_array_add(given.paths_read, g_strdup(((Source *)sources->all->pdata[i])->path));
  g_autoptr(GBytes) expanded = sources ? preprocess(sources, &given, error) : NULL;
  return expanded ? assemble_expanded(sources, g_bytes_get_data(expanded, NULL), &given, error)
                  : NULL;
}

Program *assemble_file(const char *path, const AssembleOptions *options, GError **error) {
  g_autoptr(GBytes) text = file_read(path, LARGEST_SOURCE, error);
  return text ? assemble_bytes(path, text, options, error) : NULL;
}
