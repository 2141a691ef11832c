"""A handler may interrupt any word, the kernel's too, and neither side may notice."""
import pytest

from compiling import build
from pins import delays
from tools import MODELS, simulate

every_model = pytest.mark.parametrize("model", MODELS)

PRELUDE = """
#include <osecpu.h>
#include <osecpu_board.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static volatile unsigned ticks, wrong;
"""


def run(folder, model, source, *options):
    return simulate(build(folder, PRELUDE + source, "-O2", "-g", *options), model)


def assert_passes(done):
    assert (done.returncode, done.stderr) == (0, b"")


@every_model
@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_both_sides_compute_with_the_same_functions(model, level, tmp_path):
    assert_passes(run(tmp_path, model, """
static volatile unsigned divisor = 7919;
__attribute__((noinline)) static void fill(char *to, unsigned x) { snprintf(to, 16, "%u", x); }
__attribute__((noinline)) static unsigned work(unsigned x) {
  char text[16];
  fill(text, x);
  unsigned long long wide = x * 0x9E3779B97F4A7C15ull;
  return x / divisor + x % divisor + (wide >> 37) + text[2] + (unsigned)(x * 0.37f);
}
static unsigned for_handler;
static void tick(void) { ticks++, wrong += work(123456789 + !divisor) != for_handler; }
static unsigned all(void) {
  unsigned sum = 1;
  for (int i = 0; i < 1200; i++) sum = sum * 31 + work(sum);
  return sum;
}
int main(void) {
  unsigned undisturbed = all();
  for_handler = work(123456789 + !divisor);
  ose_every(211, tick);
  return all() != undisturbed || wrong || ticks < 50;
}""", level))


@every_model
def test_a_division_survives_at_every_cycle(model, tmp_path):
    assert_passes(run(tmp_path, model, """
static volatile unsigned three = 3, one = 1, large = 0xFFFFFFFF;
static void tick(void) { ticks++, wrong += large / three != 0x55555555; }
int main(void) {
  ose_every(7, tick);
  for (unsigned x = 1, i = 0; i < 4000 || ticks < 300; i++, x = x * 69069 + 1) {
    unsigned d = (x >> i % 32) + one | 1;
    volatile unsigned q = x / d;
    wrong += x - q * d >= d || large / one != large;
    wrong += (unsigned long long)x * large >> 32 != x - !!x;
  }
  return wrong;
}"""))


SWEEPS = """
static char *volatile hiding[2];
static char *volatile *volatile far_end;
static char *volatile escaped;
__attribute__((noinline)) static int with_a_local(int n) {
  char local[8] = {n};
  escaped = local;
  return *escaped;
}
static void churn(int rounds) {
  for (int i = 0; i < rounds; i++) {
    char *volatile p = malloc(8);
    free(p);
  }
}
"""


@every_model
def test_a_handlers_locals_outlast_its_descriptors(model, tmp_path):
    assert_passes(run(tmp_path, model, SWEEPS + """
static void tick(void) { ticks++, wrong += with_a_local(5) != 5; }
int main(void) {
  ose_every(10, tick);
  while (ticks < 2500) ose_wait_for_interrupt();
  return wrong;
}"""))


def test_a_handler_cannot_hide_a_stale_pointer_from_a_sweep(tmp_path):
    """It carries the pointer between the two ends of the heap. A sweep changes its name."""
    done = run(tmp_path, "rtl", SWEEPS + """
static void tick(void) {
  char *volatile *from = ticks++ & 1 ? far_end : hiding;
  char *volatile *to = ticks & 1 ? far_end : hiding;
  *to = *from, *from = 0;
}
static char *volatile live[900];
int main(void) {
  for (int i = 0; i < 900; i++) live[i] = malloc(8);
  far_end = malloc(4);
  free(hiding[0] = malloc(8));
  volatile unsigned name = (unsigned)hiding[0] >> 17;
  ose_every(13, tick);
  churn(8000);
  ose_every(0, 0);
  char *stale = ticks & 1 ? *far_end : hiding[0];
  return !stale || (unsigned)stale >> 17 == name;
}""")
    assert_passes(done)


def test_a_sweep_holds_no_interrupt_off_for_200_cycles(tmp_path):
    """The edges come so often that the program never has long to itself."""
    image = build(tmp_path, PRELUDE + SWEEPS + """
static void answer(void) { ose_pmod0.outputs = 2, ose_pmod0.outputs = 0; }
static char *volatile live[900];
int main(void) {
  for (int i = 0; i < 900; i++) live[i] = malloc(8);
  ose_pmod0.drives = 2;
  ose_on_edges(OSE_PIN(0), 0, answer);
  churn(4000);
}""", "-O2")
    waves = tmp_path / "pins.vcd"
    assert_passes(simulate(image, "rtl", "--part", "pulses:pin=0,period=89c,after=3",
                           "--pin-waves", waves))
    assert max(delays(waves, "pin0", "pin1")) <= 200


@every_model
@pytest.mark.parametrize("meanwhile", ["", "putchar('.'), fflush(stdout)", "churn(100)",
                                       "ose_wait_for_interrupt()", "ose_sleep(1)"])
def test_a_handlers_trap_is_reported_as_its_own(model, meanwhile, tmp_path):
    done = run(tmp_path, model, SWEEPS + """
static char small[4];
__attribute__((noinline)) static void poke(int i) { small[i] = 1; }
static void tick(void) { poke(ticks++), wrong = small[0]; }
int main(void) {
  ose_every(53, tick);
  for (;;) { %s; }
}""" % meanwhile)
    assert done.report["trap"] == "PTR_RANGE_OVER"
    assert b"poke" in done.stderr and b"tick" in done.stderr and b"in main" not in done.stderr


@every_model
def test_what_a_handler_may_not_call_traps(model, tmp_path):
    done = run(tmp_path, model, """
static void *(*volatile allocate)(size_t) = malloc;
static void tick(void) { allocate(4); }
int main(void) {
  ose_every(50, tick);
  for (;;) free(allocate(4));
}""")
    assert done.report["trap"] == "NOT_IN_HANDLER"


@every_model
def test_a_handlers_failed_assertion_is_an_abort(model, tmp_path):
    done = run(tmp_path, model, """#include <assert.h>
static void tick(void) { assert(++ticks < 3); }
int main(void) {
  ose_every(50, tick);
  for (;;) assert(!wrong);
}""")
    assert done.report["trap"] == "ABORT" and b"++ticks < 3" in done.stderr


def run_aska(folder, model, handler, rest):
    (folder / "test.ask").write_text(f"""#include "osecpu_ask.h"
#include <osecpu_board.h>
DEVICE(interrupts); DEVICE(timer0); DEVICE(leds);
ON_INTERRUPT(SOURCE_TIMER0, tick); DEVICE_WRITE(TIMER0, 500); WAIT_FOR_INTERRUPT();
{rest}
GLB(tick); {handler}""")
    return simulate(folder / "test.ask", model)


@every_model
def test_a_handler_cannot_run_off_the_end_of_the_code(model, tmp_path):
    assert run_aska(tmp_path, model, "R00 = 1;", "api_exit(0);").report["trap"] == "NOT_IN_HANDLER"


@every_model
def test_registers_that_are_sometimes_wide_reach_devices(model, tmp_path):
    done = run_aska(tmp_path, model, """Int256s x:R01; x = 5; x = (x << 100) + 7 >> 98;
        R00 = x; DEVICE_WRITE(LEDS, R00); RET();""", "DEVICE_READ(R01, LEDS); api_exit(R01);")
    assert done.returncode == 20


@pytest.mark.parametrize("body, cause", [
    ("char text[3000]; escaped = text", b"2048 bytes for a handler's locals"),
    ("if (++ticks) tick(), wrong++", b"the handlers' own small stack")])
def test_a_handler_that_has_no_room_is_told_its_own_limit(body, cause, tmp_path):
    done = run(tmp_path, "rtl", SWEEPS + f"""static void tick(void) {{ {body}; }}
int main(void) {{ ose_every(50, tick); ose_wait_for_interrupt(); }}""")
    assert done.report["trap"] == "STACK_ALLOC_ERROR" and cause in done.stderr
