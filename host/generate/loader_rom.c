// Prints the loader as the Verilog that fills the boot ROM.
#include "native/word.h"
#include "translate/translate.h"
#include <stdio.h>

int main(void) {
  g_autoptr(GArray) words = translate_loader();
  puts("// Assembled from host/target/runtime/loader.s");
  for (unsigned i = 0; i < words->len; i++) {
    g_autoptr(GString) text = g_string_new(NULL);
    native_print(text, g_array_index(words, uint32_t, i), true);
    printf("rom[%3u] = 32'h%08x;  // %s\n", i, g_array_index(words, uint32_t, i), text->str);
  }
  return fclose(stdout) != 0;
}
