// Assembling the runtime would take most of the time of each input, and most inputs need the same
// as the last. The linker's --wrap sends the calls here.
#include "back/native/assembler.h"
#include <inttypes.h>

// NOLINTBEGIN(bugprone-reserved-identifier)
NativeCode __real_native_assemble_runtime(const char *const *modules, Lendable lendable);

NativeCode __wrap_native_assemble_runtime(const char *const *modules, Lendable lendable) {
  static char *last_key;
  static NativeCode last;
  g_autofree char *names = g_strjoinv(" ", (char **)modules);
  g_autofree char *key =
      g_strdup_printf("%" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %" PRIx64 " %d %s",
                      lendable.spare, lendable.used, lendable.named.banks[0],
                      lendable.named.banks[1], lendable.named.banks[2], lendable.has_tags, names);
  if (g_strcmp0(key, last_key)) {
    native_code_clear(&last);
    last = __real_native_assemble_runtime(modules, lendable);
    g_free(last_key);
    last_key = g_steal_pointer(&key);
  }
  NativeCode copy = last;
  copy.words = g_array_copy(last.words);
  g_hash_table_ref(copy.symbols);
  g_ptr_array_ref(copy.gates);
  return copy;
}
// NOLINTEND(bugprone-reserved-identifier)
