"""Recovery, threads and compartments: the vm and the core agree, and say where a program was."""
import re

import pytest
from compiling import cc, firmware, linked
from tools import MODELS, ROOT, simulate

HERE = ROOT / "tests/firmware/contexts"


def agreed_output(program, *arguments):
    runs = [simulate(program, model, "--timeout", 60, arguments=arguments) for model in MODELS]
    for run in runs:
        assert run.report.get("exit_code") == 0, run.stderr.decode()
        assert run.stdout.decode().splitlines() == runs[0].stdout.decode().splitlines()
    return runs[0].stdout.decode()


def build_game(folder, level):
    for name, other in ("left", "right"), ("right", "left"):
        assert cc(folder, level, "-c", HERE / "player.c", f"-fcompartment={name}",
                  f"-DPLAY=play_{name}", f'-DOTHER="{other}"', "-o", f"{name}.o").returncode == 0
    return linked(folder, level, HERE / "game.c", HERE / "player.c", "left.o", "right.o",
                  "--grant", "left:restart=right", "--quota", "left:heap=500,stack=4K",
                  "--quota", "right:objects=12,stack=3K")


@pytest.mark.parametrize("seed, level", [(1, "-O0"), (2, "-O2")])
def test_random_moves_of_compartments(tmp_path, seed, level):
    journal = agreed_output(build_game(tmp_path, level), seed, 400)
    assert set(re.findall(r"^[A-Z_]+", journal, re.M)) == {
        "BAD_ACCESS", "DEAD_PTR", "DIVISION_BY_ZERO", "HEAP_QUOTA", "MFREE_ERROR", "NOT_GRANTED",
        "OBJECT_QUOTA", "PTR_RANGE_OVER", "RESTARTED", "STACK_ALLOC_ERROR", "TYP_MISMATCH"}


def test_random_moves_of_threads(tmp_path):
    program = linked(tmp_path, "-O2", HERE / "crowd.c")
    for seed in 1, 2, 3:
        journal = agreed_output(program, seed, 900)
        assert re.search(r"w(\d)[a-z](?!\1)", journal) and "?" not in journal  # someone had to wait


def test_a_call_that_is_cut_short_jams_nothing(tmp_path):
    source = HERE / "cut_short.c"
    done = cc(tmp_path, "-O2", "-c", source, "-fcompartment=slow", "-DSLOW", "-o", "slow.o")
    assert done.returncode == 0
    agreed_output(linked(tmp_path, "-O2", source, "slow.o", "--quota", "slow:cycles=80000"))


@pytest.mark.parametrize("has_guest", [False, True])
def test_preemption_changes_no_result(tmp_path, has_guest):
    done = cc(tmp_path, "-O2", "-c", HERE / "sums.c", "-fcompartment=there", "-DSUM=sum_there")
    assert done.returncode == 0
    (tmp_path / "host.c").write_text("int guest(void) { return 1; }")
    guest = ["--guest", f"guest={HERE / 'narrow.ask'}"] if has_guest else ["host.c"]
    agreed_output(linked(tmp_path, "-O2", HERE / "hurry.c", HERE / "sums.c", "sums.o", *guest))


def test_ten_thousand_faults_and_restarts_lose_nothing(tmp_path):
    program = linked(tmp_path, "-O2", HERE / "endurance.c", "-fcompartment=faulty",
                     HERE / "faulty.c", "--quota", "faulty:heap=2K,stack=400")
    for model in MODELS:
        run = simulate(program, model, "--timeout", 300, arguments=[10000])
        _, before, after = run.stdout.decode().splitlines()
        assert before == after and int(before.split()[0]) > 900


CASES = {
    "a try nests, and locals go": ("""
        static char *volatile kept;
        static void inner(void *size) { char bytes[(int)size]; kept = bytes; abort(); }
        static void outer(void *size) {
          struct ose_fault fault;
          ose_try(inner, size, &fault), puts(fault.trap), putchar(*kept);
        }
        int main(void) {
          struct ose_fault fault;
          for (int i = 0; i < 300; i++)
            assert(ose_try(inner, (void *)1000, NULL));
          ose_try(outer, (void *)8, &fault), puts(fault.trap);
        }""", "", "", "ABORT DEAD_PTR"),
    "a store before a trap is kept": ("""
        static int stage, *volatile nowhere;
        __attribute__((noinline)) static int fail(void) { return *nowhere; }
        static void work(void *null) { stage = 1, fail(), stage = 2; }
        int main(void) { ose_try(work, NULL, NULL), printf("%d\\n", stage); }
        """, "", "", "1"),
    "longjmp stays inside a try": ("""
        static jmp_buf outside, inside;
        static void leap(void *to) { if (!setjmp(inside)) longjmp(*(jmp_buf *)to, 1); }
        int main(void) {
          struct ose_fault fault;
          printf("%d\\n", ose_try(leap, &inside, &fault));
          if (!setjmp(outside))
            ose_try(leap, &outside, &fault), puts(fault.trap);
        }""", "", "", "0 STACK_FREE_ERROR"),
    "a bad place for the fault is the caller's trap": ("""
        static void fail(void *null) { abort(); }
        static void middle(void *small) { ose_try(fail, NULL, small); }
        int main(void) {
          struct ose_fault fault;
          ose_try(middle, malloc(16), &fault), puts(fault.trap);
        }""", "", "", "PTR_RANGE_OVER"),
    "a loan dies with its object": ("""
        static char *block;
        __attribute__((noinline)) static int use(volatile char *loan) { free(block); return *loan; }
        static void work(void *null) { use(ose_lend((block = malloc(9)) + 5, 2)); }
        int main(void) { struct ose_fault fault; ose_try(work, NULL, &fault), puts(fault.trap); }
        """, "", "", "DEAD_PTR"),
    "a call that the host refuses": ("""
        void draw(void *);
        int main(void) {
          struct ose_fault fault;
          ose_open_window(4, 4, 0), ose_draw_point(0, 1, 0, 0), ose_draw_point(0, 1, 1, 0);
          printf("%d\\n", ose_try(draw, (void *)4, &fault));
          ose_try(draw, (void *)5, &fault), puts(fault.trap);
        }""", """
        void draw(void *count) { for (int x = 0; x < (int)count; x++) ose_draw_point(0, 1, x, 1); }
        """, "--grant lib:drawing", "0 API_ERROR"),
    "a trap in printf leaves it to the other threads": ("""
        static void print(void *text) { printf("%s", (char *)text); }
        static int other(void *null) { return puts("free"); }
        int main(void) {
          thrd_t thread;
          assert(ose_try(print, (void *)8, NULL));
          thrd_create(&thread, other, NULL), thrd_join(thread, NULL);
        }""", "", "", "free"),
    "a thread's stack is bounded": ("""
        static int deep(volatile int n) { return n ? deep(n - 1) + n : 0; }
        static void dive(void *depth) { deep((int)depth); }
        static int work(void *null) {
          struct ose_fault fault;
          printf("%d\\n", ose_try(dive, (void *)10, &fault));
          ose_try(dive, (void *)1000, &fault);
          return puts(fault.trap);
        }
        int main(void) { thrd_t t; thrd_create(&t, work, 0), thrd_join(t, 0), dive((void *)1000); }
        """, "", "", "0 STACK_ALLOC_ERROR"),
    "a compartment cannot catch its own quota of cycles": ("""
        void spin(void *);
        int main(void) {
          struct ose_fault fault;
          ose_try(spin, NULL, &fault);
          printf("%s %s %d\\n", fault.trap, fault.compartment, ose_cycles() / 100000 == 1);
        }""", """
        static void loop(void *null) { for (;;); }
        void spin(void *null) { for (;;) ose_try(loop, NULL, NULL); }
        """, "--quota lib:cycles=100000", "CYCLE_QUOTA lib 1"),
    "a quota strikes when a callback returns, or in a sleep": ("""
        void call(void (*)(void)), nap(void *);
        static void slow(void) { while (ose_cycles() < 200000); puts("whole"); }
        static void work(void *null) { call(slow); }
        int main(void) {
          struct ose_fault fault;
          ose_try(work, NULL, &fault), puts(fault.trap);
          ose_try(nap, NULL, &fault), puts(fault.trap);
        }""", """
        void call(void (*back)(void)) { back(), puts("late"); }
        void nap(void *null) { thrd_sleep(&(struct timespec){100}, NULL); }
        """, "--quota lib:cycles=48000", "whole CYCLE_QUOTA CYCLE_QUOTA"),
    "a restart ends the calls and threads inside": ("""
        void stay(void *), start(void), *secret(void);
        static void peek(void *old) { putchar(*(char *)old); }
        int visit(void *no) { struct ose_fault f; ose_try(stay, no, &f); return puts(f.trap); }
        int main(void) {
          thrd_t waiting, busy;
          struct ose_fault fault;
          struct ose_usage usage;
          ose_thread_create(&waiting, visit, NULL, 20, 1024);
          thrd_create(&busy, visit, NULL), start(), thrd_yield();
          void *old = secret();
          ose_restart("lib");
          thrd_join(waiting, NULL), thrd_join(busy, NULL), thrd_yield();
          ose_try(peek, old, &fault), ose_usage("lib", &usage);
          printf("%s %s %zu %zu\\n", fault.trap, (char *)secret(), usage.bytes, usage.objects);
        }""", """
        static struct ose_event never;
        static volatile int count;
        static char text[] = "fresh";
        void *secret(void) { return text; }
        static int spin(void *null) { for (;;) text[0] = 'X'; }
        void start(void) { thrd_t thread; thrd_create(&thread, spin, NULL), malloc(50); }
        void stay(void *null) { count++ ? spin(NULL) : ose_event_wait(&never, OSE_FOREVER); }
        """, "--grant lib:threads", "RESTARTED RESTARTED DEAD_PTR fresh 0 0"),
    "lower threads run during a sleep or a read": ("""
        static int low(void *null) { return puts("low"); }
        int main(void) {
          thrd_t thread;
          ose_thread_create(&thread, low, NULL, 1, 1024);
          thrd_sleep(&(struct timespec){0, 3000000}, NULL), puts("main");
        }""", "", "", "low main"),
}


@pytest.mark.parametrize("name", CASES)
def test_both_machines(tmp_path, name):
    main, lib, options, output = CASES[name]
    program = firmware(tmp_path, main, "-O2", *options.split(), **({"lib": lib} if lib else {}))
    assert agreed_output(program).split() == output.split()
