#include "front/cc/link/heat.h"

#include "back/native/machine.h"
#include "front/cc/ir/notes.h"
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { UNKNOWN = -1, LEAST_SHARE = 50, FARTHEST_LOOK = 4 };

// "./main.c" and "main.c" are one file.
static char *key_of(const char *file, unsigned line) {
  g_autofree char *path = g_canonicalize_filename(file, "/");
  return g_strdup_printf("%s:%u", path, line);
}

// A line may have many words, and many copies. The busiest stands for it.
static void note(Heat *heat, const char *file, unsigned line, uint64_t count) {
  char *key = key_of(file, line);
  const double *old = g_hash_table_lookup(heat, key);
  double most = MAX((double)count, old ? *old : 0);
  g_hash_table_insert(heat, key, g_memdup2(&most, sizeof most));
}

// The core's profile gives cycles and then words, and the vm's only instructions.
Heat *heat_read(const char *path, GBytes *text, GError **error) {
  g_auto(GStrv) rows = g_strsplit_set(g_bytes_get_data(text, NULL), "\r\n", -1);
  g_autoptr(GHashTable) heat = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  const char *file = "";
  bool is_of_call = false;
  for (char **row = rows; *row; row++) {
    unsigned line;
    uint64_t counts[2];
    int found = sscanf(*row, "0x%*x %u %" SCNu64 " %" SCNu64, &line, counts,
                       counts + 1); // NOLINT(cert-err34-c)
    if (found > 1 && !is_of_call)
      note(heat, file, line, counts[found - 2]);
    file = g_str_has_prefix(*row, "fl=") ? *row + strlen("fl=") : file;
    is_of_call = **row ? g_str_has_prefix(*row, "calls=") : is_of_call;
  }
  if (!g_hash_table_size(heat))
    fail(error, path, "it is not a profile; osecpu-sim --profile writes one");
  return *error ? NULL : g_steal_pointer(&heat);
}

static double heat_of(Heat *heat, Value in) {
  unsigned length = 0;
  const char *file = LLVMGetDebugLocFilename(in, &length);
  g_autoptr(GString) name = g_string_new(NULL);
  append_printable(name, length ? file : "", length);
  g_autofree char *key = key_of(name->str, LLVMGetDebugLocLine(in));
  const double *count = LLVMGetDebugLocLine(in) ? g_hash_table_lookup(heat, key) : NULL;
  return count ? *count : 0;
}

// A line that is missing from the profile may have been optimised away, unless it has an effect.
static bool has_effect(Value in) {
  return LLVMIsAStoreInst(in) ? !LLVMIsAAllocaInst(accessed_address(in))
                              : LLVMIsACallInst(in) && !LLVMIsAIntrinsicInst(in);
}

// How often a branch went that way, from the lines that only it leads to.
static double heat_of_way(Heat *heat, Value branch, unsigned way) {
  LLVMBasicBlockRef block = LLVMGetSuccessor(branch, way);
  double most = UNKNOWN;
  for (int i = 0; i < FARTHEST_LOOK && most == UNKNOWN && has_one_use(LLVMBasicBlockAsValue(block));
       i++) {
    for (Value in = LLVMGetFirstInstruction(block); in; in = LLVMGetNextInstruction(in)) {
      double count = heat_of(heat, in);
      if (LLVMGetDebugLocLine(in) != LLVMGetDebugLocLine(branch) && !is_note(in) &&
          (count || has_effect(in)))
        most = MAX(most, count);
    }
    if (LLVMGetNumSuccessors(LLVMGetBasicBlockTerminator(block)) != 1)
      break;
    block = LLVMGetSuccessor(LLVMGetBasicBlockTerminator(block), 0);
  }
  return most;
}

// The copies of an unrolled loop's lines would make it look short.
static bool controls_loop(Value branch) {
  unsigned kind = LLVMGetMDKindIDInContext(LLVMGetTypeContext(LLVMTypeOf(branch)), "llvm.loop",
                                           strlen("llvm.loop"));
  EACH_USE (use, LLVMBasicBlockAsValue(LLVMGetInstructionParent(branch)))
    if (LLVMIsAInstruction(LLVMGetUser(use)) && LLVMGetMetadata(LLVMGetUser(use), kind))
      return true;
  return LLVMGetMetadata(branch, kind);
}

static void weigh(Heat *heat, Value branch) {
  double total = heat_of(heat, branch),
         ways[] = {heat_of_way(heat, branch, 0), heat_of_way(heat, branch, 1)};
  if (!total || (ways[0] == UNKNOWN && ways[1] == UNKNOWN))
    return;
  for (int way = 0; way < 2; way++)
    if (ways[way] == UNKNOWN)
      ways[way] = MAX(total - ways[!way], ways[!way] / LEAST_SHARE);
  if (ways[0] + ways[1] > 0)
    expect_probability(branch, ways[0] / (ways[0] + ways[1]));
}

bool heat_apply(Heat *heat, LLVMModuleRef module) {
  bool has_any_run = false, is_large = instructions_of(module) > CODE_WORDS;
  EACH_FUNCTION (function, module) {
    bool has_run = false;
    EACH_INSTRUCTION (in, function) {
      has_run = has_run || heat_of(heat, in);
      if (LLVMIsABranchInst(in) && LLVMIsConditional(in) && !controls_loop(in))
        weigh(heat, in);
    }
    if (is_large && !has_run && LLVMGetDebugLocLine(function) &&
        !has_attribute(function, "optnone"))
      add_attribute(function, LLVMAttributeFunctionIndex, "optsize", 0);
    has_any_run |= has_run;
  }
  return has_any_run;
}
