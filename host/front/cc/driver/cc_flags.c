#include "front/cc/driver/flags.h"

#include "front/cc/link/compartment.h"
#include <string.h>

typedef enum {
  REFUSED,
  IGNORED,
  OWN,
  FOR_CLANG,
  FOR_LINKER,
  LINKER_LIST,
  PREPROCESSOR_LIST,
  FOLDER,
  DEFINE,
  FASTEST,
  LINES,
  VARIABLES,
  SINGLE_CONSTANTS,
  LANGUAGE,
  RULES_ONLY,
  RULES_FILE,
  SYNTAX_ONLY,
  SHARED,
  STACK_USAGE,
  CALL_GRAPH,
  LISTING,
  PROFILE,
  VERBOSE,
  QUESTION,
  COMPARTMENT,
  GRANT,
  QUOTA,
  GUEST,
} Action;

// clang-format off
static const Rule rules[] = {
  {OWN, .spellings = "-o: --output= --mode= --map= --dump= -c -r -S -E -s -h"
    " --compile --join --assembly --preprocess --strip --runnable --for-vm"
    " --clangd --as-clang --help* --version"},
  {QUESTION, .spellings = "-dumpversion -dumpfullversion -dumpmachine -print-* --print-*"},
  {COMPARTMENT, .spellings = "-fcompartment="},
  {GRANT, .spellings = "--grant="},
  {QUOTA, .spellings = "--quota="},
  {GUEST, .spellings = "--guest="},
  {VERBOSE, .spellings = "-v --verbose"},
  {LANGUAGE, .spellings = "-x:"},
  {FOLDER, .spellings = "-I:"},
  {DEFINE, .spellings = "-D:"},
  {RULES_ONLY, .spellings = "-M -MM"},
  {RULES_FILE, .spellings = "-MF:"},
  {SYNTAX_ONLY, .spellings = "-fsyntax-only"},
  {SHARED, .spellings = "-shared"},
  {STACK_USAGE, .spellings = "-fstack-usage"},
  {CALL_GRAPH, .spellings = "-fcallgraph-info -fcallgraph-info=su"},
  {LISTING, .spellings = "-Wa,-a*=*"},
  {PROFILE, .spellings = "-fprofile-use -fprofile-use=*"},
  {LINKER_LIST, .spellings = "-Wl,* -Xlinker="},
  {PREPROCESSOR_LIST, .spellings = "-Wp,*"},
  {FASTEST, .spellings = "-Ofast -O4 -O5 -O6 -O9"},
  {SINGLE_CONSTANTS, .spellings = "-fsingle-precision-constant"},
  {LINES, .spellings = "-g1 -ggdb1 -gline-* -gmlt"},
  {VARIABLES, .spellings = "-g -g2 -g3 -ggdb -ggdb2 -ggdb3 -glldb -gdwarf -gdwarf-? -gfull"},

  // Warnings that only GCC has. clang would mention them for every file.
  {IGNORED, .spellings = "-W~logical-op -W~duplicated-* -W~maybe-uninitialized -W~stringop-*"
    " -W~format-overflow* -W~format-truncation* -W~format-signedness -W~jump-misses-init"
    " -W~old-style-declaration -W~missing-parameter-type -W~suggest-attribute=* -W~clobbered"
    " -W~stack-usage=* -W~trampolines -W~unsafe-loop-optimizations -W~cast-align=*"
    " -W~implicit-fallthrough=* -W~array-bounds=* -W~shift-overflow=* -W~shadow=*"
    " -W~attribute-alias* -W~alloc-zero -W~alloc*-larger-than=* -W~vla-larger-than=*"
    " -W~restrict -W~discarded-*qualifiers -W~override-init"
    " -W~packed-not-aligned -W~packed-bitfield-compat -W~arith-conversion -W~nonnull-compare"
    " -W~aggressive-loop-optimizations -W~unsuffixed-float-constants -W~normalized* -W~psabi"
    " -W~use-after-free* -W~dangling-pointer* -W~zero-length-bounds -W~analyzer-* -W~bidi-chars*"
    " -W~unused-const-variable=* -W~traditional* -W~builtin-declaration-mismatch -W~c90-c99-compat"
    " -W~c99-c11-compat -W~vla-parameter -W~enum-int-mismatch -W~return-local-addr"},
  // The choice of optimisations is the compiler's, and a freedom need not be used.
  {IGNORED, .spellings = "-f~lto* -f~fat-lto-objects -f~use-linker-plugin -fwhole-program"
    " -fbuiltin -fbuiltin-* -f~delete-null-pointer-checks -f~fast-math -f~math-errno"
    " -f~finite-math-only -f~unsafe-math-optimizations -f~trapping-math -f~signed-zeros"
    " -f~associative-math -f~reciprocal-math -ffp-contract=* -fexcess-precision=* -f~float-store"
    " -fno-rounding-math -f~tree-* -f~ipa-* -f~vectorize -f~align-* -f~schedule-* -f~gcse*"
    " -f~reorder-* -f~toplevel-reorder -f~merge-*constants -f~jump-tables"
    " -f~optimize-sibling-calls -f~slp-vectorize"
    " -f~peephole* -f~peel-loops -f~unroll-all-loops -f~unswitch-loops -f~move-loop-invariants"
    " -f~split-wide-types -f~partial-inlining -finline-limit=* -f~inline-small-functions"
    " -f~inline-functions-called-once -f~keep-inline-functions -f~conserve-stack -f~defer-pop"
    " -f~expensive-optimizations -f~strength-reduce -f~rename-registers -f~if-conversion*"
    " -f~isolate-erroneous-paths* -f~strict-volatile-bitfields -f~allow-store-data-races"
    " -f~zero-initialized-in-bss -f~omit-frame-pointer -m~omit-leaf-frame-pointer --param="
    " -f~caller-saves -f~crossjumping -f~web -f~tracer -f~graphite* -f~loop-* -f~sched-* -f~ivopts"
    " -f~modulo-sched* -f~prefetch-loop-arrays -f~section-anchors -f~guess-branch-probability"
    " -f~devirtualize* -f~printf-return-value -f~openmp-simd -f~strict-enums -f~cse-*"
    " -f~optimize-strlen -f~code-hoisting -f~thread-jumps -f~forward-propagate -f~dce -f~dse"
    " -f~ira-* -f~shrink-wrap* -f~keep-static-* -f~finite-loops -fstack-reuse=*"
    " -march=native -mcpu=native -mtune=*"},
  // The core's own checks do the work of these.
  {IGNORED, .spellings = "-f~stack-protector* -f~stack-clash-protection -f~stack-check*"
    " -fcf-protection* -fno-sanitize*"},
  // These are about ELF files, loaders, unwinders and C++.
  {IGNORED, .spellings = "-f~PIC -f~pic -f~PIE -f~pie -pie -no-pie"
    " -f~plt -f~semantic-interposition -f~function-sections -f~data-sections -f~unwind-tables"
    " -f~asynchronous-unwind-tables"
    " -f~exceptions -f~rtti -f~threadsafe-statics -f~use-cxa-atexit -fvisibility-inlines-hidden"
    " -f~ident -f~addrsig -fuse-ld=* -static -static-libgcc -shared-libgcc -rdynamic -pthread"
    " -static-pie -nostdinc++ -f~sized-deallocation -f~check-new -f~enforce-eh-specs"
    " -Wa,--noexecstack -nostdlib -nostdlibinc -nodefaultlibs -nostartfiles -nolibc"
    " -*specs=nano.specs -*specs=nosys.specs"},
  // These are about the compiler's messages, its debug data, and how it runs.
  {IGNORED, .spellings = "-pipe -Qunused-arguments -ftrack-macro-expansion* -f~var-tracking*"
    " -f~diagnostics-show-caret -fdiagnostics-plain-output"
    " -fdiagnostics-urls=* -f~record-*-switches -g~record-* -g~strict-dwarf -g~column-info -gz*"
    " -f~eliminate-unused-debug-* -f~standalone-debug -frandom-seed=* -fverbose-asm"
    " -no-canonical-prefixes -fno-canonical-system-headers -f~integrated-as -f~analyzer*"
    " -f~diagnostics-show-line-numbers -f~diagnostics-show-labels -g~variable-location-views"
    " -f~debug-types-section -Wa,--fatal-warnings -Wa,--warn -Wa,-gdwarf* -Wa,--gdwarf*"
    " -f~permissive -f~working-directory -fpch-preprocess"},
  // These ask for what is so anyway.
  {IGNORED, .spellings = "-m32 -mlittle-endian -fhosted -fsigned-bitfields -fno-trapv"
    " -fno-short-wchar -finput-charset=UTF-8 -fexec-charset=UTF-8 -finput-charset=utf-8"
    " -fexec-charset=utf-8 -msoft-float -freg-struct-return -mlong-double-64"
    " --target=i386-unknown-none-elf -ftrivial-auto-var-init=zero"},

  {REFUSED, "-fsanitize*", "the core checks every access itself, and there is no sanitizer"},
  {REFUSED, "--coverage -coverage -ftest-coverage -fprofile* -fcoverage-* -pg -p",
    "nothing is instrumented; osecpu-sim --profile shows what runs, and -fprofile-use reads that"},
  {REFUSED, "-fpack-struct* -fshort-wchar -fpcc-struct-return -funsigned-bitfields",
    "the C library's types and calls would no longer match"},
  {REFUSED, "-m* --target= -target --sysroot= -isysroot* -*specs=* -Wa,*",
    "it is for another machine or toolchain"},
  {REFUSED, "-Xclang* -Xpreprocessor -fplugin* -fpass-plugin* -include-pch -emit-*",
    "clang's inner options are fixed, since the checks depend on them"},

  {FOR_CLANG, .spellings = "-U: -include: -imacros: -isystem: -iquote: -idirafter: -nostdinc -undef"
    " -MD -MMD -MP -MG -MT: -MQ: -P -C -CC -dM -dD -dI -trigraphs -std=* --std=* -ansi -pedantic"
    " -pedantic-errors --pedantic -w -W* -O -O0 -O1 -O2 -O3 -Os -Oz -Og -g0"
    " -f~signed-char -f~unsigned-char -f~short-enums -f~wrapv -f~strict-overflow -ftrapv"
    " -f~strict-aliasing -f~common -ffreestanding -fno-builtin -fno-builtin-* -f~inline"
    " -f~inline-functions -f~gnu89-inline -f~unroll-loops -fvisibility=* -fms-extensions -f~asm"
    " -f~dollars-in-identifiers -fstrict-flex-arrays=?"
    " -ffile-prefix-map=* -fmacro-prefix-map=* -fdebug-prefix-map=* -f~diagnostics-*"
    " -f~color-diagnostics -f~caret-diagnostics -f~show-column -fmessage-length=* -fmax-errors=*"
    " -ferror-limit=* -fmacro-backtrace-limit=* -fbracket-depth=*"},
  {FOR_LINKER, .spellings = "-L: -l: -u: -z: -T: -e="},
  {0},
};
// clang-format on

static void add(GPtrArray *list, const char *word) {
  g_ptr_array_add(list, (char *)word);
}

static void add_option(GPtrArray *list, const Option *option) {
  add(list, option->name ? option->name : option->word);
  if (option->name)
    add(list, option->value);
}

static void add_linker_words(Words *linker, const Option *option) {
  g_auto(GStrv) list = option->value ? NULL : g_strsplit(option->word + strlen("-Wl,"), ",", -1);
  words_append(linker, list ? list : (char *[]){(char *)option->value, NULL});
}

// The preprocessor's own -MD takes the file's name.
static bool read_preprocessor_list(Request *request, const char *word, GError **error) {
  g_auto(GStrv) list = g_strsplit(word + strlen("-Wp,"), ",", -1);
  for (char **item = list; *item; item++) {
    const char *option = g_intern_string(*item);
    if (item[1] && (g_str_equal(option, "-MD") || g_str_equal(option, "-MMD")))
      request->rules = g_intern_string(*++item);
    else if (!g_regex_match_simple("^-([DUI].|MP$)", option, G_REGEX_RAW, 0))
      return fail(error, g_get_prgname(), "unknown or unsupported option '%s'", word);
    add(request->for_clang, option);
  }
  return true;
}

static bool choose_language(Request *request, const char *name, GError **error) {
  request->is_c = !g_str_equal(name, "none");
  return !request->is_c || g_str_equal(name, "c") || g_str_equal(name, "cpp-output") ||
         fail(error, g_get_prgname(), "unsupported option '-x %s': the only language is C", name);
}

static bool act(Request *request, const Option *option, GError **error) {
  switch ((Action)option->action) {
  case FOLDER: add(request->include_folders, option->value); break;
  case DEFINE: add(request->defines, option->value); break;
  case RULES_ONLY: request_goal(request, GOAL_RULES); break;
  case FOR_CLANG: break;
  case FASTEST: add(request->for_clang, "-O3"); return true;
  case SINGLE_CONSTANTS: add(request->for_clang, "-cl-single-precision-constant"); return true;
  case LINES: add(request->for_clang, "-g1"); return true;
  case VARIABLES: add(request->for_clang, "-g2"); return true;
  case RULES_FILE: request->rules = option->value; return true;
  case SYNTAX_ONLY: request_goal(request, GOAL_SYNTAX); return true;
  case SHARED: request_goal(request, GOAL_SHARED); return true;
  case STACK_USAGE: return request->writes_stack_usage = true;
  case CALL_GRAPH: return request->writes_call_graph = true;
  case LISTING: request->listing = strchr(option->word, '=') + 1; return true;
  case PROFILE:
    request->profile = strchr(option->word, '=');
    request->profile =
        request->profile && request->profile[1] ? request->profile + 1 : "callgrind.out";
    return true;
  case VERBOSE: add(request->for_clang, "-v"); return request->is_verbose = true;
  case QUESTION: request->question = option->word + (option->word[1] == '-'); return true;
  case COMPARTMENT:
    return compartment_check_name(request->compartment = option->value, g_get_prgname(), error);
  case GRANT: add(request->link.grants, option->value); return true;
  case QUOTA: add(request->link.quotas, option->value); return true;
  case GUEST: add(request->guests, option->value); return true;
  case LANGUAGE: return choose_language(request, option->value, error);
  case PREPROCESSOR_LIST: return read_preprocessor_list(request, option->word, error);
  default: return true;
  }
  add_option(request->for_clang, option);
  return true;
}

// An option of the linker and its value may come in two of cc's, so they wait for the next input.
static bool add_file(Request *request, Words *linker, const char *path, GError **error) {
  if (!ld_flags_read(request, linker, error))
    return false;
  request_input(request, request->is_c || g_str_equal(path, "-") ? INPUT_C : INPUT_FILE, path);
  return true;
}

bool cc_flags_read(Request *request, Words *words, GPtrArray *own, GError **error) {
  g_auto(Words) linker = {.taken = request->words};
  const char *word;
  while (!*error && (word = words_take_expanded(words, error)) && !g_str_equal(word, "--")) {
    Option option;
    if (*word != '-' || !word[1])
      add_file(request, &linker, word, error);
    else if (!words_match(words, rules, word, word, &option, error))
      return false;
    else if (option.action == OWN)
      add_option(own, &option);
    else if (option.action == LINKER_LIST)
      add_linker_words(&linker, &option);
    else if (option.action == FOR_LINKER)
      words_append(&linker, (char *[]){(char *)option.name, (char *)option.value, NULL});
    else if (option.action != COMPARTMENT || ld_flags_read(request, &linker, error))
      act(request, &option, error);
  }
  while (!*error && (word = words_take(words)))
    add_file(request, &linker, word, error);
  return !*error && ld_flags_read(request, &linker, error);
}
