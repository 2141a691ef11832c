"""Programs with more objects than the core has descriptors."""
import re

import pytest

from compiling import HEADERS, build, firmware
from tools import ROOT, simulate, tool

INCLUDES = "".join(f"#include <{name}.h>\n" for name in HEADERS + ["threads"])

# `crowd` makes a list that needs several generations of the shared descriptors.
CROWD = """
struct link { struct link *next; };
static struct link *crowd(int count) {
  struct link *first = 0;
  for (struct link *link; count--; first = link) (link = malloc(sizeof *link))->next = first;
  return first;
}
static int count(struct link *link) { int n = 0; for (; link; link = link->next) n++; return n; }
static const char *trap_of(void (*work)(void *), void *argument) {
  static struct ose_fault fault;
  return ose_try(work, argument, &fault) ? fault.trap : "none";
}
static void poke(void *p) { *(volatile char *)p = 1; }
"""


def output(folder, source, level="-O2"):
    done = simulate(build(folder, INCLUDES + CROWD + source, level, "-w"), "rtl")
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode().split()


def test_four_thousand_are_alive_and_their_room_comes_back(tmp_path):
    assert output(tmp_path, """int main(void) {
      for (int round = 0; round < 3; round++) {
        struct link *first = crowd(4000);
        printf("%d ", count(first));
        for (struct link *next; first; first = next) next = first->next, free(first);
        void *volatile all = malloc(56000);
        printf("%d ", !!all), free(all);
      }
    }""") == ["4000", "1"] * 3


def test_each_keeps_its_own_bounds_and_dies_alone(tmp_path):
    assert output(tmp_path, """static char *objects[1800];
    int main(void) {
      int wrong = 0;
      for (int i = 0; i < 1800; i++) objects[i] = malloc(1 + i % 11);
      for (int i = 0; i < 1800; i += 3) free(objects[i]);
      for (int n = 0, i = 0; n < 1800; n++, i = (i + 131) % 1800) {
        wrong += !!strcmp(trap_of(poke, objects[i] + i % 11), i % 3 ? "none" : "DEAD_PTR");
        wrong += !!strcmp(trap_of(poke, objects[i] + i % 11 + 1),
                          i % 3 ? "PTR_RANGE_OVER" : "DEAD_PTR");
      }
      printf("%d %s %s", wrong, trap_of(free, objects[1797]), trap_of(free, objects[1799] + 4));
    }""") == ["0", "DEAD_PTR", "MFREE_ERROR"]


def test_a_stale_pointer_outlasts_every_use_of_its_name(tmp_path):
    assert output(tmp_path, """int main(void) {
      struct link *first = crowd(1500);
      char *volatile stale = malloc(8);
      volatile unsigned name = (unsigned)stale >> 17;
      int reused = 0, revived = 0;
      free(stale);
      for (int i = 0; i < 5000; i++) {
        char *volatile fresh = malloc(8);
        if ((unsigned)fresh >> 17 == name)
          reused++, revived += !!strcmp(trap_of(poke, stale), "DEAD_PTR");
        free(fresh);
      }
      printf("%d %d %d", reused > 1, revived, count(first));
    }""") == ["1", "0", "1500"]


def test_random_changes_keep_every_object_whole(tmp_path):
    assert output(tmp_path, """static unsigned char *objects[1400], sizes[1400];
    int main(void) {
      int wrong = 0;
      for (int round = 0; round < 20000; round++) {
        int i = rand() % 1400, size = 1 + rand() % 20;
        for (int k = 0; k < sizes[i]; k++) wrong += objects[i][k] != (unsigned char)i;
        if (round % 3) free(objects[i]), objects[i] = round % 16 ? 0 : aligned_alloc(16, 1);
        memset(objects[i] = realloc(objects[i], size), i, sizes[i] = size);
      }
      printf("%d", wrong);
    }""") == ["0"]


def test_a_crowded_heap_keeps_its_holes_large(tmp_path):
    """First fit, with merging only when nothing fits, fails 136 times, from 34 KB alive."""
    done = simulate(build(tmp_path, ROOT / "tests/bench/beyond/heap.c", "-O2"), "rtl")
    failures, alive = map(int, done.stderr.split()[:2])
    assert failures < 20 and alive > 40000


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_locals_share_too(tmp_path, level):
    assert output(tmp_path, """static void *volatile deepest;
    __attribute__((noinline)) static int dig(struct link *outer, int depth) {
      struct link here = {outer};
      deepest = &here;
      return depth ? dig(&here, depth - 1) + !here.next : count(&here);
    }
    int main(void) {
      for (int i = 0; i < 4; i++) printf("%d %s ", dig(0, 1199), trap_of(poke, deepest));
    }""", level) == ["1201", "DEAD_PTR"] * 4


def test_three_thousand_globals_and_literals(tmp_path):
    source = "".join(f"char g{n}[{1 + n % 3}] = {{{n % 100}}};\n" for n in range(1500))
    source += "char *const all[] = {" + "".join(f'g{n}, "{n}", ' for n in range(1500)) + "};"
    assert output(tmp_path, source + """int main(void) {
      int wrong = 0;
      for (int n = 0; n < 1500; n++) {
        wrong += *all[2 * n] != n % 100 || atoi(all[2 * n + 1]) != n;
        wrong += !!strcmp(trap_of(poke, all[2 * n] + n % 3), "none");
        wrong += !!strcmp(trap_of(poke, all[2 * n] + n % 3 + 1), "PTR_RANGE_OVER");
        wrong += !!strcmp(trap_of(poke, all[2 * n + 1]), "BAD_ACCESS");
      }
      printf("%d %s %d", wrong, trap_of(free, g1499), count(crowd(500)));
    }""") == ["0", "MFREE_ERROR", "500"]


def test_arrays_of_several_types(tmp_path):
    (tmp_path / "app.oas").write_text("""
        LIMM(32, R00, 0); LIMM(32, R05, 0); LIMM(32, R06, 1); LIMM(32, R07, 1000);
        LIMM(32, R01, VPTR); MALLOC(P01, R01, R07); MALLOC(P02, R01, R07);
        LB(0, make);
        LIMM(32, R01, SINT32); MALLOC(P03, R01, R06); SMEM(32, R00, SINT32, P03, 0);
        PADD(32, P04, VPTR, P01, R00); PSMEM(P03, VPTR, P04, 0);
        LIMM(32, R01, SINT12); MALLOC(P03, R01, R06); SMEM(32, R00, SINT12, P03, 0);
        PADD(32, P04, VPTR, P02, R00); PSMEM(P03, VPTR, P04, 0);
        ADD(32, R00, R00, 1); CMPNE(32, 32, R3F, R00, R07); CND(R3F); JMP(make);
        LB(0, sum); SUB(32, R00, R00, 1);
        PADD(32, P04, VPTR, P01, R00); PLMEM(P03, VPTR, P04, 0); LMEM(32, R02, SINT32, P03, 0);
        PADD(32, P04, VPTR, P02, R00); PLMEM(P05, VPTR, P04, 0); LMEM(32, R03, SINT12, P05, 0);
        PDIF(32, R04, SINT32, P03, P03); ADD(32, R05, R05, R02); ADD(32, R05, R05, R03);
        CMPNE(32, 32, R3F, R00, 900); CND(R3F); JMP(sum);
        LMEM(32, R02, SINT32, P05, 0);""")
    ours, wanted = (simulate(tmp_path / "app.oas", model) for model in ("rtl", "vm"))
    assert ours.report["trap"] == wanted.report["trap"] == "TYP_MISMATCH"
    assert ours.report["registers"]["R05"] == wanted.report["registers"]["R05"]


def test_a_handler_and_the_kernel_take_a_descriptor_from_each_other(tmp_path):
    assert output(tmp_path, """static _Atomic int *rivals[3];
    static void tick(void) { ++*rivals[0]; }
    static int add(void *rival) {
      for (int i = 0; i < 3000; i++) ++*(_Atomic int *)rival;
      return 0;
    }
    int main(void) {
      crowd(1000);
      for (int i = 0; i < 3; i++) rivals[i] = malloc(4), crowd(127);
      thrd_t thread;
      ose_every(10, tick);
      thrd_create(&thread, add, rivals[1]);
      add(rivals[2]), thrd_join(thread, 0);
      printf("%d %d %d %d", ((unsigned)rivals[0] ^ (unsigned)rivals[2]) << 5 >> 22,
             *rivals[0] > 100, *rivals[1], *rivals[2]);
    }""") == ["0", "1", "3000", "3000"]


def test_a_restart_frees_them_and_a_loan_dies_with_one(tmp_path):
    done = simulate(firmware(tmp_path, """int hoard(int), peek(char *);
    int main(void) {
      for (int i = 0; i < 3; i++) {
        struct ose_usage usage;
        hoard(2000), ose_usage("other", &usage);
        char *mine = malloc(8);
        mine[5] = 7;
        printf("%d %d ", (int)usage.objects, peek(ose_lend(mine + 5, 1)));
        ose_restart("other"), free(mine);
      }
    }""", "--quota", "other:heap=40K,objects=2100", other="""void *volatile kept;
    int hoard(int count) { while (count--) assert(kept = malloc(4)); return 0; }
    int peek(char *byte) { free(malloc(1)), free(kept); return *byte; }"""), "rtl")
    assert done.stdout.split() == [b"2000", b"7"] * 3, done.stderr.decode()


def test_a_restart_needs_no_more_names_than_it_frees(tmp_path):
    done = simulate(firmware(tmp_path, """int next(int);
    int main(void) {
      next(1);
      for (void *volatile block; (block = malloc(4));) {}
      ose_restart("other");
      return next(1);
    }""", other="""int one = 1, two[2] = {6}, *volatile both[] = {&one, two};
    int next(int i) { return ++*both[i]; }"""), "rtl")
    assert done.returncode == 7, done.stderr.decode()


def test_the_debugger_and_the_profile_see_them(tmp_path):
    image = build(tmp_path, INCLUDES + CROWD + """struct link *kept;
    int main(void) { kept = crowd(1500); struct link *rest = crowd(128);
      return count(rest) + count(kept) != 1628; }""", "-O0", "-g", "-w")
    commands = b"break count\ncontinue\nprint *kept->next->next\ndelete 1\ncontinue\n"
    done = tool("osecpu-sim", "--debug", image, stdin=commands)
    assert re.search(rb"\{next = 0x\w+ <byte 0 of 4>", done.stderr), done.stderr.decode()
    assert b"Misses" in tool("osecpu-sim", "--profile", image, cwd=tmp_path).stderr
