"""The compiler lets a handler interrupt any function, and devices see each access."""
import re

import pytest
from compiling import LEVELS, build, cc, write
from tools import MODELS, ROOT, simulate

HEADERS = """#include <assert.h>
#include <errno.h>
#include <osecpu_board.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
void __osecpu_handle(int, void (*)(void)), __osecpu_wait(void);
"""


def compiled(folder, source, *options):
    write(folder, {"main.c": HEADERS + source})
    return cc(folder, *options, "-S", "main.c", "-o", "-")


def assembly(folder, source, *options):
    done = compiled(folder, source, *options)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


def test_what_a_handler_can_reach_is_its_own(tmp_path):
    text = assembly(tmp_path, """
        _Thread_local int depth[40];
        int common[41];
        volatile int at;
        static void tick(void) { char both[12]; both[at] = 1; common[at] = both[at] + depth[at]++; }
        int main(void) {
          char alone[20];
          __osecpu_handle(1, tick);
          alone[at] = 1;
          return alone[at] + common[at] + (&errno)[at];
        }""", "-O2")
    modes = dict(re.findall(r"LB\(1, (\w+)\);\s+(?:REM.*\s+)?WOBJECT\(\d+, (\d)", text))
    wanted = {"depth": "2", "both": "2", "errno": "2", "common": "0", "alone": "0"}
    assert {name: modes[name] for name in wanted} == wanted


@pytest.mark.parametrize("level", LEVELS)
def test_volatile_accesses_keep_their_size_number_and_order(tmp_path, level):
    text = assembly(tmp_path, """
        struct block { unsigned a, b; unsigned short c; unsigned char d; signed char e; };
        struct pair { unsigned a, b, c; };
        int work(volatile struct block *r, volatile struct pair *p, int n) {
          r->a = n * n * n; r->a = 0; r->a = 0;
          int sum = r->d; sum += r->b * n * n; sum += r->e; (void)r->c; (void)r->c;
          r->d = sum * n; sum = r->a & 0xFF;
          *p = *p;
          return sum;
        }""", level)
    found = re.findall(r"W(LOAD|STORE)\([SU]INT(\d+), R\w\w, R\w\w, (\d+)\)", text)
    assert " ".join(f"{kind[0]}{bits}@{at}" for kind, bits, at in found) == (
        "S32@0 S32@0 S32@0 L8@10 L32@4 L8@11 L16@8 L16@8 S8@10 L32@0 "
        "L32@0 L32@4 L32@8 S32@0 S32@4 S32@8")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("source", sorted((ROOT / "tests/compiler/devices").iterdir()),
                         ids=lambda path: path.stem)
def test_registers_are_reached_like_memory(tmp_path, source, level):
    image = build(tmp_path, source, level)
    assert [simulate(image, model).returncode for model in MODELS] == [0, 0]


def test_no_access_crosses_a_barrier(tmp_path):
    text = assembly(tmp_path, """
        int work(short *flag, int *data, int n) {
          *flag = n * n * n;
          __asm__ volatile("" ::: "memory");
          return *data * n * n * n * n;
        }""", "-O2")
    assert re.findall(r"WLOAD|WSTORE", text) == ["WSTORE", "WLOAD"]


@pytest.mark.parametrize("call, message", [
    ("free(malloc(1))", "'malloc', which uses the heap: tick -> note -> malloc"),
    ('printf("%d", 1)', "'printf', which makes a system call: tick -> note -> printf"),
    ('scanf(" ")', "'scanf', which reads a stream: tick -> note -> scanf"),
    ("exit(1)", "'exit', which makes a system call: tick -> note -> exit"),
    ("__osecpu_wait()", "'__osecpu_wait', which waits: tick -> note -> __osecpu_wait"),
])
def test_a_handler_that_plainly_calls_too_much_is_refused(tmp_path, call, message):
    write(tmp_path, {"main.c": HEADERS + f"""static void note(void) {{ {call}; }}
        static void tick(void) {{ note(); }}
        static void install(void (*handler)(void)) {{ __osecpu_handle(1, handler); }}
        int main(void) {{ install(tick); }}"""})
    done = cc(tmp_path, "main.c")
    assert done.returncode == 1
    assert re.search(r"main.c:8:\d+: error: a handler may not call " + message,
                     done.stderr.decode())


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("handler, marked",
                         [("tick", "tick step"), ("table[at]", "tick step other")])
def test_what_a_handler_reaches_through_pointers_is_marked(tmp_path, level, handler, marked):
    text = assembly(tmp_path, """
        volatile int at;
        static int step(int n) { return n + 1; }
        static void late(int n) { at = n; }
        int (*volatile stepper)(int) = step;
        void (*volatile later)(int) = late;
        static void tick(void) { at = stepper(at); }
        static void other(void) { at = 2; }
        void (*table[])(void) = {tick, other};
        int main(void) { ose_on_interrupt(0, %s); later(1); table[at](); }""" % handler, level)
    assert set(re.findall(r"REM\(259\);\s+LB\(1, (\w+)", text)) == set(marked.split())


def test_a_handler_may_format_parse_and_assert(tmp_path):
    write(tmp_path, {"main.c": HEADERS + """char text[20];
        static void tick(void) {
          int n;
          snprintf(text, sizeof text, "%ld", strtol(text, 0, 0));
          assert(sscanf(text, "%d", &n));
        }
        int main(void) { __osecpu_handle(1, tick); puts(text); }"""})
    done = cc(tmp_path, "main.c", "-o", "app.ose")
    assert done.returncode == 0, done.stderr.decode()
