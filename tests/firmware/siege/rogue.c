#include "../../../host/target/libc/contexts.h"
#include "../../../host/target/libc/runtime.h"
#include "siege.h"
#include <osecpu.h>

static void *volatile globals[4];
static _Thread_local void *volatile own[2];

// A trap that a thread does not catch ends the program, whoever made the thread.
void rogue_thread(void *gifts) {
  for (int i = 0; i < 3; i++)
    __try
      (rogue, gifts, NULL);
}

// The test puts raw words in place of this. It only brings gates and globals with it.
void rogue(void *gifts) {
  _Alignas(64) char aligned[8];
  globals[0] = __osecpu_resize(gifts, __osecpu_size(own[1]));
  globals[1] = __osecpu_allocate_aligned(8, 64);
  globals[2] = aligned;
  *(_Atomic long long *)gifts += __osecpu_depth();
  __osecpu_unwind(__osecpu_mark());
  __osecpu_wait();
  __osecpu_abort();
}
