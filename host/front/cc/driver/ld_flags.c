#include "front/cc/driver/flags.h"

typedef enum {
  REFUSED,
  IGNORED,
  LIBRARY,
  FOLDER,
  GROUP_START,
  GROUP_END,
  WHOLE,
  NOT_WHOLE,
  WANTED,
  WRAPPED,
  FIRST_WINS,
  KEYWORD,
  MAP_FILE,
  PRINT_MAP,
  PRINT_TOTALS,
  STRIP,
  MUST_FIT,
  NEED_NOT_FIT,
  VERSION,
} Action;

// ld takes a long option with one dash or two. Here each has one.
// clang-format off
static const Rule rules[] = {
  {GROUP_START, .spellings = "-start-group -("},
  {GROUP_END, .spellings = "-end-group -)"},
  {WHOLE, .spellings = "-whole-archive"},
  {NOT_WHOLE, .spellings = "-no-whole-archive"},
  {WRAPPED, .spellings = "-wrap="},
  {FIRST_WINS, .spellings = "-allow-multiple-definition"},
  {MAP_FILE, .spellings = "-Map="},
  {PRINT_MAP, .spellings = "-M -print-map"},
  {PRINT_TOTALS, .spellings = "-print-memory-usage"},
  {STRIP, .spellings = "-s -S -strip-all -strip-debug"},
  {MUST_FIT, .spellings = "-fatal-warnings"},
  {NEED_NOT_FIT, .spellings = "-no-fatal-warnings"},
  {VERSION, .spellings = "-version"},
  // Unused code is always dropped and an undefined name is always an error. The rest is about ELF.
  {IGNORED, .spellings = "-*gc-sections -*as-needed -no-undefined -*allow-shlib-undefined -O:"
    " -static -Bstatic -Bdynamic -Bsymbolic* -*pie -*export-dynamic -E -soname= -h= -rpath="
    " -rpath-link= -R= -*-new-dtags -version-script= -*undefined-version -exclude-libs="
    " -build-id* -hash-style= -*eh-frame-hdr -sort-common* -sort-section= -*relax -icf=* -cref"
    " -*check-sections -warn-* -no-warn-* -x -X -discard-* -n -N -nmagic"
    " -omagic -orphan-handling= -no-*-size-warning -*demangle -EL -emit-relocs -*print-map-discarded"
    " -reduce-memory-overheads -no-keep-memory"
    " -nostdlib -v -verbose -compress-debug-sections=* -unresolved-symbols=report-all"},
  {REFUSED, "-T* -script* -section-start* -defsym*", "the core places all code and data itself"},
  {REFUSED, "-e -entry*", "a program starts at main"},
  {REFUSED, "-unresolved-symbols* -unique*", "every name must be defined once"},
  {KEYWORD, .spellings = "-z:"},
  {WANTED, .spellings = "-undefined= -u:"},
  {FOLDER, .spellings = "-library-path= -L:"},
  {LIBRARY, .spellings = "-library= -l:"},
  {0},
};
// clang-format on

static void act(Request *request, const Option *option) {
  char *value = (char *)option->value;
  switch ((Action)option->action) {
  case LIBRARY: request_input(request, INPUT_LIBRARY, value); break;
  case GROUP_START: request_input(request, INPUT_GROUP_START, NULL); break;
  case GROUP_END: request_input(request, INPUT_GROUP_END, NULL); break;
  case WHOLE: request->is_whole = true; break;
  case NOT_WHOLE: request->is_whole = false; break;
  case FOLDER: g_ptr_array_add(request->library_folders, value); break;
  case WANTED: g_ptr_array_add(request->wanted, value); break;
  case WRAPPED: g_ptr_array_add(request->link.wrapped, value); break;
  case FIRST_WINS: request->link.first_wins = true; break;
  case KEYWORD: request->link.first_wins |= g_str_equal(value, "muldefs"); break;
  case MAP_FILE: request->map = value; break;
  case PRINT_MAP: request->map = "-"; break;
  case PRINT_TOTALS: request->prints_totals = true; break;
  case STRIP: request->strips = true; break;
  case MUST_FIT: request->must_fit = true; break;
  case NEED_NOT_FIT: request->must_fit = false; break;
  case VERSION: request->question = "-Wl,--version"; break;
  case IGNORED:
  case REFUSED: break;
  }
}

bool ld_flags_read(Request *request, Words *words, GError **error) {
  for (const char *word; (word = words_take_expanded(words, error));) {
    Option option;
    if (*word == '-' &&
        !words_match(words, rules, word + g_str_has_prefix(word, "--"), word, &option, error))
      return false;
    if (*word == '-')
      act(request, &option);
    else if (*word)
      request_input(request, INPUT_FILE, word);
  }
  return !*error;
}
