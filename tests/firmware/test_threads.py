"""threads.h, and the C library shared between threads."""
import subprocess

import pytest
from compiling import build
from tools import BUILD, MODELS, ROOT, simulate

PROGRAMS = sorted(ROOT.glob("tests/firmware/threads/*.c"))
every_model = pytest.mark.parametrize("model", MODELS)


@every_model
@pytest.mark.parametrize("source", PROGRAMS, ids=lambda path: path.stem)
def test_program(source, model):
    done = simulate(source, model, "--timeout", 60)
    assert (done.returncode, done.stdout) == (0, b"passed\n"), done.stderr.decode()


WAITS = {"thrd_sleep(&(struct timespec){0, 3000000}, NULL)": [], "usleep(3000)": [],
         "ose_sleep(3)": [],
         "ose_uart_open(0, 115200), ose_uart_get()": ["--part=terminal:rx=2,in=-,after=4"]}
BESIDE_A_LESSER_THREAD = """#include <osecpu.h>
#include <osecpu_board.h>
#include <osecpu_threads.h>
#include <stdio.h>
#include <unistd.h>
volatile int rounds;
int count(void *unused) { for (;; rounds++) if (rounds == 1000) puts("ran"); }
int main(void) {
  ose_leds = 0;
  ose_thread_create(&(thrd_t){0}, count, NULL, 1, 512);
  %s;
  puts("woke");
}"""


@every_model
@pytest.mark.parametrize("wait", WAITS)
def test_a_wait_lets_a_less_urgent_thread_run(wait, model, tmp_path):
    image = build(tmp_path, BESIDE_A_LESSER_THREAD % wait, "-O2")
    assert simulate(image, model, *WAITS[wait], stdin=b"x").stdout == b"ran\nwoke\n"


@pytest.mark.parametrize("machine", ["--model=vm", "--model=rtl", "--alone"])
def test_so_does_a_read_of_the_console(machine, tmp_path):
    image = build(tmp_path, BESIDE_A_LESSER_THREAD % "getchar()", "-O2")
    with subprocess.Popen([BUILD / "bin/osecpu-sim", machine, "--timeout=60", image],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE) as run:
        assert run.stdout.readline().strip() == b"ran"
        assert run.communicate(b"x")[0].split()[0] == b"woke"


HIDDEN_IN_A_HANDLER = """#include <osecpu_board.h>
#include <osecpu_threads.h>
#include <stdio.h>
#include <stdlib.h>
FILE *file;
mtx_t mutex;
void forbidden(void) { %s; }
void (*volatile hidden[1])(void) = {forbidden};
void handler(void) { hidden[0](); abort(); }
int main(void) {
  file = fmemopen(NULL, 100, "w+");
  ose_every(100, handler);
  for (;;) ose_wait_for_interrupt();
}"""


@every_model
@pytest.mark.parametrize("call", ["fputc('x', file)", "fgetc(file)", "getenv(\"A\")",
                                  "mtx_lock(&mutex)"])
def test_a_handler_cannot_reach_guarded_state(call, model, tmp_path):
    done = simulate(build(tmp_path, HIDDEN_IN_A_HANDLER % call), model)
    assert done.report["trap"] == "NOT_IN_HANDLER"


def test_the_guide_s_example():
    done = simulate(ROOT / "docs/examples/pipeline.c", "rtl",
                    "--part", "pulses:pin=0,period=1,high=0.25,after=0")
    assert done.stdout == b"high for 25% of the time\n"


@every_model
def test_an_integer_is_no_word_to_await(model, tmp_path):
    (tmp_path / "a.oas").write_text("LIMM(32, R30, 0x28008000); LIMM(32, R31, 0); LIMM(32, R32, 0);"
                                    "LIMM(32, R33, 0); WRUNTIME(40);")
    assert simulate(tmp_path / "a.oas", model).report["trap"] == "TYP_MISMATCH"
