#include "tests/core/compared.h"

#include "target/runtime/layout.h"
#include "tests/core/preloaded.h"
#include "tests/random/handlers.h"

static void count_sweeps(void *tally, const Observed *seen) {
  ((Tally *)tally)->sweeps +=
      seen->writes_port && seen->port == OSE_PORT_CONTROL && GET(OSE_CONTROL_SWEEPING, seen->sent);
}

// A sweep takes as long as ten programs, so only some of them get enough locals for one.
static Storm any_storm(uint32_t seed) {
  enum { MOST_OF_EACH = 150 };
  Storm storm = {.calm = (const int[]){3, 10, 30, 100, 300}[seed % 5]};
  for (int source = 0; source <= NO_SOURCE; source++)
    storm.left[source] = MOST_OF_EACH;
  storm.left[SOURCE_OF_LOCALS] =
      seed % 3 ? 2 : HANDLERS_DESCRIPTORS * LAST_GENERATION / LOCALS_PER_RUN + 5;
  return storm;
}

bool run_on_bench(const Comparison *comparison, const Program *program, const Rom *rom,
                  Services *services, Outcome *outcome, Tally *tally, GError **error) {
  Storm storm = any_storm(comparison->seed);
  Preloading how = {comparison->lacks_tags, comparison->seed,
                    comparison->has_handlers ? &storm : NULL, count_sweeps, tally};
  bool ran = run_preloaded(&how, program, rom, services, outcome, error);
  tally->interrupts += storm.taken;
  return ran;
}
