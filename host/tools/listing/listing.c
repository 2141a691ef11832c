#include "tools/listing/listing.h"

#include "back/native/word.h"
#include "program/fast.h"
#include "program/print.h"
#include "target/runtime/layout.h"
#include "tools/listing/parts.h"
#include <string.h>

enum { NATIVE_COLUMN = 48, LONGEST_LISTING = 256 << 20 };

static int end_of_code(const Rom *rom) {
  return LOADER_WORDS + (int)rom->code->len;
}

static bool is_filler(const Rom *rom, int address) {
  return g_array_index(rom->origins, int, address - LOADER_WORDS) == PAGE_FILLER;
}

static void append_label(GString *out, const Program *program, const Rom *rom, int label) {
  g_autoptr(GString) name = g_string_new(NULL), kind = g_string_new("code");
  label_print(name, program, label);
  if (program->data_at[label] >= 0) {
    const Instruction *data = program_at(program, program->data_at[label]);
    g_string_printf(kind, "%s[%u]", type_name(data->type), data->items->len);
  } else if (program->object_at[label] >= 0) {
    g_string_assign(kind, "object");
  }
  char address[16] = "-";
  if (rom && rom->label_address[label])
    g_snprintf(address, sizeof address, "%05X", rom->label_address[label]);
  const Instruction *in = program_at(program, program->label_at[label]);
  g_string_append_printf(out, "%5d  %-7s  %-16s  %-24s  ", label, address, kind->str, name->str);
  append_printable(out, program_file(program, in->file)->name, -1);
  g_string_append_printf(out, in->line ? ":%d\n" : "\n", in->line);
}

void listing_append_map(GString *out, const Program *program, const Rom *rom) {
  g_string_append_printf(out, "bytecode  %d instructions\n", program_length(program));
  if (rom)
    g_string_append_printf(out,
                           "code      %d of %d words, of which %d are the loader and the runtime\n"
                           "data      %u of %d bytes; the rest is heap and stack\n",
                           LOADER_WORDS + (int)rom->code->len - rom->paged_words, CODE_WORDS,
                           rom->program_start, rom->data->len, DATA_BYTES);
  if (rom && rom->frames)
    g_string_append_printf(out, "pages     %d words, from the flash\n",
                           end_of_code(rom) - CODE_WORDS);
  if (rom && rom->constant_bytes)
    g_string_append_printf(out, "constants %zu bytes, from the flash\n", rom->constant_bytes);
  g_string_append_printf(out, "\nlabel  address  %-16s  %-24s  source\n", "kind", "name");
  for (int label = 0; label < program->label_count; label++)
    if (program->label_at[label] >= 0)
      append_label(out, program, rom, label);
}

static void append_word(GString *out, const Rom *rom, int address) {
  uint32_t word = g_array_index(rom->code, uint32_t, address - LOADER_WORDS);
  g_string_append_printf(out, "%04X  %08X  ", address, word);
  native_print(out, word, address < rom->support_start);
  g_string_append_c(out, '\n');
}

// Puts the words from `address` on that belong to `origin` beside the text. Returns the next
// address.
static int append_row(GString *out, const char *text, const Rom *rom, int address, int origin) {
  for (; rom && address < end_of_code(rom) &&
         (rom_origin(rom, address) == origin || is_filler(rom, address));
       text = "") {
    g_string_append_printf(out, "  %-*s ", NATIVE_COLUMN - 3, text);
    append_word(out, rom, address++);
  }
  if (*text && origin != NO_INSTRUCTION)
    g_string_append_printf(out, "  %s\n", text);
  return address;
}

static void free_lines(void *lines) {
  g_ptr_array_unref(lines);
}

// For each file, where the text of each of its lines starts.
static GPtrArray *index_lines(const Program *program) {
  GPtrArray *files = g_ptr_array_new_with_free_func(free_lines);
  for (unsigned i = 0; i < program->files->len; i++) {
    GPtrArray *lines = g_ptr_array_new();
    for (char *at = program_file(program, i)->text; at;) {
      g_ptr_array_add(lines, at + strspn(at, " \t"));
      at = strchr(at, '\n');
      at = at ? at + 1 : NULL;
    }
    g_ptr_array_add(files, lines);
  }
  return files;
}

static void append_source(GString *out, const Program *program, const GPtrArray *lines,
                          const Instruction *in) {
  append_printable(out, program_file(program, in->file)->name, -1);
  g_string_append_printf(out, ":%d:", in->line);
  if ((unsigned)in->line <= lines->len) {
    const char *text = lines->pdata[in->line - 1];
    append_printable(g_string_append_c(out, ' '), text, quotable_length(text));
  }
  g_string_append_c(out, '\n');
}

static void append_marks(GString *out, const FunctionMap *functions, const Part *parts,
                         const int *frame_bytes, int index) {
  static const char *const names[] = {"prologue", "body", "epilogue"};
  int function = function_owning(functions, index);
  bool is_new = function != (index ? function_owning(functions, index - 1) : TOP_LEVEL);
  if (is_new)
    g_string_append_printf(out, "\n; %s", function_numbered(functions, function)->name);
  if (is_new && function != TOP_LEVEL && frame_bytes[function] >= 0)
    g_string_append_printf(out, ", frame of %d bytes", frame_bytes[function]);
  if (is_new)
    g_string_append_c(out, '\n');
  if (function != TOP_LEVEL && (is_new || parts[index] != parts[index - 1]))
    g_string_append_printf(out, "; %s\n", names[parts[index]]);
}

void listing_append_code(GString *out, const Program *program, const Rom *rom) {
  g_autoptr(GPtrArray) files = index_lines(program);
  g_autoptr(GString) text = g_string_new(NULL);
  int address = append_row(out, "(start)", rom, rom ? rom->code_start : 0, NO_INSTRUCTION);
  const Instruction *shown = &(Instruction){0};
  g_auto(FunctionMap) functions = function_map_find(program);
  g_autofree int *frame_bytes = frame_sizes(program, &functions, rom);
  g_autofree Part *parts = parts_find(program, &functions);
  for (int i = 0; i < program_length(program); i++) {
    const Instruction *in = program_at(program, i);
    if (out->len > LONGEST_LISTING) {
      g_string_append_printf(out, "The listing stops at its limit of %d MiB.\n",
                             LONGEST_LISTING >> 20);
      return;
    }
    append_marks(out, &functions, parts, frame_bytes, i);
    if (in->line && (in->line != shown->line || in->file != shown->file))
      append_source(out, program, files->pdata[in->file], shown = in);
    instruction_print_brief(g_string_truncate(text, 0), program, in);
    address = append_row(out, text->str, rom, address, i);
  }
  // What is left is shared code, or was moved out of the way.
  for (const char *title = "(end)"; rom && address < end_of_code(rom); title = "") {
    if (address == rom->copies_start)
      title = "(reordered loops)";
    else if (address == rom->copies_start + rom->copies_length)
      title = "(ways back to the plain code)";
    address = append_row(out, title, rom, address, rom_origin(rom, address));
  }
}

void listing_append_part(GString *out, const Program *program, const Rom *rom, int first, int end,
                         int marked) {
  g_autoptr(GPtrArray) files = index_lines(program);
  g_autoptr(GString) text = g_string_new(NULL);
  const Instruction *shown = &(Instruction){0};
  for (int i = first, address = rom ? rom->code_start : 0; i < end; i++) {
    const Instruction *in = program_at(program, i);
    if (in->role >= ROLE_STOP)
      continue;
    if (in->line && ((GPtrArray *)files->pdata[in->file])->len &&
        (in->line != shown->line || in->file != shown->file))
      append_source(out, program, files->pdata[in->file], shown = in);
    while (rom && address < end_of_code(rom) && rom_origin(rom, address) < i)
      address++;
    instruction_print_brief(g_string_assign(text, i == marked ? "=> " : ""), program, in);
    append_row(out, text->str, rom, address, i);
  }
}

GStrv listing_native_words(const Rom *rom, int first, int end) {
  g_autoptr(GStrvBuilder) rows = g_strv_builder_new();
  g_autoptr(GString) text = g_string_new(NULL);
  for (int i = first, address = rom ? rom->code_start : 0; i < end; i++) {
    g_string_truncate(text, 0);
    for (; rom && address < end_of_code(rom) && rom_origin(rom, address) <= i; address++)
      if (rom_origin(rom, address) == i)
        native_print(g_string_append(text, text->len ? "; " : ""),
                     g_array_index(rom->code, uint32_t, address - LOADER_WORDS), false);
    g_strv_builder_add(rows, text->str);
  }
  return g_strv_builder_end(rows);
}

static void append_runtime(GString *out, const Rom *rom) {
  for (int address = LOADER_WORDS; address < rom->program_start; address++)
    append_word(out, rom, address);
}

void listing_append_all(GString *out, Program *program, const char *format, ListingView view) {
  g_autoptr(GError) error = NULL;
  if (program->wants_fast)
    program_make_fast(program);
  g_autoptr(Rom) rom = (view.stands_alone ? translate_alone : translate)(program, &error);
  g_string_append_printf(out, "format    %s\ncore      revision %d\n", format, OSE_REVISION);
  if (program->is_fast)
    g_string_append(out, "mode      fast\n");
  if (!rom)
    g_string_append_printf(out, "%s\n", error->message);
  listing_append_map(out, program, rom);
  if (rom && view.with_runtime)
    append_runtime(g_string_append_c(out, '\n'), rom);
  listing_append_code(g_string_append_c(out, '\n'), program, rom);
}
