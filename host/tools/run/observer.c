#include "tools/run/observer.h"

#include "back/native/word.h"
#include "base/draft.h"
#include "base/file.h"
#include "target/runtime/layout.h"
#include "tools/profile/instructions.h"
#include "tools/profile/print.h"
#include "tools/profile/words.h"
#include <inttypes.h>

struct Observer {
  const Program *program;
  const Rom *rom;
  const char *profile_path;
  Draft trace;
  uint64_t first_cycle;
  Profile *profile;
  WordCounter *words;
};

Observer *observer_new(const Program *program, const Rom *rom, const char *trace,
                       const char *profile, GError **error) {
  g_autoptr(Observer) observer = g_new(Observer, 1);
  *observer = (Observer){program, rom, profile, .first_cycle = UINT64_MAX};
  observer->profile = profile ? profile_new(program, rom) : NULL;
  observer->words = profile && rom ? word_counter_new(observer->profile) : NULL;
  return draft_open(&observer->trace, trace, error) ? g_steal_pointer(&observer) : NULL;
}

void observer_free(Observer *observer) {
  draft_clear(&observer->trace);
  g_clear_pointer(&observer->words, word_counter_free);
  g_clear_pointer(&observer->profile, profile_free);
  g_free(observer);
}

static void append_write(GString *line, const Retirement *word) {
  native_print_row(line, word->row);
  if (GET(OSE_TAG_POINTER, word->tag))
    g_string_append_printf(line, " = descriptor %d.%d at 0x%05X",
                           GET(OSE_PTR_DESCRIPTOR, word->value),
                           GET(OSE_PTR_GENERATION, word->value), GET(OSE_PTR_ADDRESS, word->value));
  else
    g_string_append_printf(line, " = %d/%d", (int32_t)word->value, word->tag);
}

static void trace_word(Observer *observer, const Retirement *word) {
  const Rom *rom = observer->rom;
  if (word->address < rom->program_start || word->address >= LOADER_WORDS + (int)rom->code->len)
    return;
  observer->first_cycle = MIN(observer->first_cycle, word->cycle);
  g_autoptr(GString) text = g_string_new(NULL), write = g_string_new(NULL);
  native_print(text, g_array_index(rom->code, uint32_t, word->address - LOADER_WORDS), false);
  if (word->writes)
    append_write(write, word);
  fprintf(observer->trace.file, "%8" PRIu64 "  %04X  %-40s %-32s",
          word->cycle - observer->first_cycle, word->address, text->str, write->str);
  int origin = rom_origin(rom, word->address);
  const Instruction *in = origin >= 0 ? program_at(observer->program, origin) : NULL;
  g_autofree char *file = in ? printable(program_file(observer->program, in->file)->name) : NULL;
  if (in && in->line)
    fprintf(observer->trace.file, " %s:%d", file, in->line);
  fputc('\n', observer->trace.file);
}

void observe_word(void *context, const Retirement *retired) {
  Observer *observer = context;
  const Rom *rom = observer->rom;
  if (rom->frames && retired->address == rom->page_is_loaded)
    rom->frames[retired->value % CODE_WORDS / PAGE_WORDS] = retired->value >> 16;
  Retirement linear = *retired, *word = &linear;
  linear.address = (int)rom_linear_address(rom, retired->address);
  if (observer->words)
    word_counter_retire(observer->words, word);
  if (observer->trace.file)
    trace_word(observer, word);
}

void observe_instruction(void *context, int instruction, int activity) {
  Observer *observer = context;
  if (observer->profile)
    profile_count_instruction(observer->profile, instruction, activity);
}

FILE *observer_trace(const Observer *observer) {
  return observer->trace.file;
}

bool observer_show_profile(Observer *observer, Services *services, uint64_t cycles,
                           GError **error) {
  if (!observer->profile)
    return true;
  if (observer->words)
    word_counter_end(observer->words, cycles);
  profile_end(observer->profile);
  services_finish(services, &(Outcome){.status = STATUS_STOPPED}, NULL);
  g_autoptr(GString) tables = g_string_new(services_in_mid_line(services) ? "\n" : ""),
                     file = g_string_new(NULL);
  profile_append_tables(tables, observer->profile);
  fputs(tables->str, stderr);
  profile_append_callgrind(file, observer->profile);
  return file_write(observer->profile_path, file->str, file->len, error);
}

bool observer_publish_trace(Observer *observer, GError **error) {
  return draft_publish(&observer->trace, error);
}
