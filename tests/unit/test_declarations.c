// The runtime's assembler holds each routine to what it declares.
#include "back/native/source.h"
#include <setjmp.h>
#include <string.h>

#include <cmocka.h>

// K00 to K03 are temporaries, K08 and K09 return registers, and K10 is state.
static char *fault_in(const char *code) {
  g_autofree char *text = g_strconcat("temporaries K00..K03 backs K08..K09\n"
                                      "routine twice, K08 takes K00 gives K01 spoils K02; add K02, "
                                      "K00, K00; move K01, K02; jump K08\n",
                                      code, NULL);
  g_auto(NativeSource) source = native_source_new();
  g_autoptr(GError) error = NULL;
  g_ptr_array_add(source.modules, text);
  return native_parse(&source, &error) && native_check(&source, &error) ? NULL
                                                                        : g_strdup(error->message);
}

static void sound_code_passes(void **state) {
  (void)state;
  const char *const sound[] = {
      "entry e; li K00, 1; call K08, twice; add K10, K00, K01; leave K3C",
      "routine r, K09 takes K00 gives K01 spoils K02; move K08, K09; jump twice",
      "routine r, K08 takes K00; beq K00, 0, 1f; jump K08; 1: li K03, 0; leave K3C",
      "entry e; li K00, 1; 1: hook h; beq K00, 0, 1b; leave K3C; handler h; move K10, K00; jump 1b",
      "entry e; hook nobody; leave K3C",
  };
  for (size_t i = 0; i < G_N_ELEMENTS(sound); i++) {
    g_autofree char *fault = fault_in(sound[i]);
    if (fault)
      fail_msg("%s: %s", sound[i], fault);
  }
}

static void each_broken_promise_is_named(void **state) {
  (void)state;
  const char *const cases[][2] = {
      {"entry e; move K10, K00; leave K3C", "K00 is read"},
      {"entry e; beq K10, 0, 1f; li K03, 1; 1: move K10, K03; leave K3C", "K03 is read"},
      {"entry e; call K08, twice; leave K3C", "K00 is taken"},
      {"entry e; li K00, 1; li K02, 1; call K08, twice; move K10, K02; leave K3C", "K02 is read"},
      {"entry e; li K00, 1; call K09, twice; leave K3C", "calls no routine"},
      {"entry e; jump K08", "no address to return to"},
      {"entry e; li K00, 1", "off its end"},
      {"entry e; leave K3C; li K00, 1", "nothing reaches"},
      {"entry e; jump 1f", "not defined"},
      {"entry e; hook h; leave K3C; handler h; move K10, K01; leave K3C", "K01 is read"},
      {"entry e; hook twice; leave K3C", "no handler"},
      {"routine r, K08; li K03, 1; jump K08", "K03 is spoilt"},
      {"routine r, K09 takes K00 gives K01; call K08, twice; jump K09", "K02 is spoilt"},
      {"routine r, K08 gives K01; beq K10, 0, 1f; li K01, 1; 1: jump K08", "K01 may not be given"},
      {"routine r, K08 takes K00 spoils K01, K02; call K08, twice; jump K08", "no address"},
      {"routine r, K08; li K09, 0; jump K08", "outer routine"},
      {"unprivileged entry e; jump twice", "between the kernel and the support library"},
  };
  for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *fault = fault_in(cases[i][0]);
    if (!fault || !strstr(fault, cases[i][1]))
      fail_msg("%s: %s", cases[i][0], fault ? fault : "passes");
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(sound_code_passes),
      cmocka_unit_test(each_broken_promise_is_named),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
