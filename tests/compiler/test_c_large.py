"""C that needs more memory than the core has, on the vm."""
import random
import subprocess

import pytest

from compiling import LEVELS, build, cc, firmware, linked, run_on_host, write
from debugging import expect
from tools import simulate

HEAD = "".join(f"#include <{name}.h>\n" for name in "assert stdint stdio stdlib string".split()) + \
    "volatile int one = 1;\n"
GLOBALS = HEAD + """char a[40000], b[40000] = {1, [39999] = 2};
    int main(void) { char *c = malloc(100000);
      a[39999 * one] = 3, c[99999 * one] = 4;
      return a[39999] + b[39999 * one] + c[99999]; }"""

WORKING = {
    "a large global": "static int a[100 << 20]; a[one * (100 << 20) - 1] = 7; assert(!a[one]);",
    "a large block": """size_t size = 400 << 20; char *p = malloc(size), *end = p + size * one;
        strcpy(end - 3, "ok");
        assert(!strcmp(&p[size - 3], "ok") && end - p == size && p < end);""",
    "a million objects": """struct node { struct node *next; int n; } *list = 0, *next;
        for (int n = 0; n < 1000000; n++)
          next = list, list = malloc(sizeof *list), *list = (struct node){next, n};
        for (int n = 1000000; n--; list = next)
          assert(list->n == n), next = list->next, free(list);""",
    "the heap ends, and comes back": """void *all[20]; int n = 0;
        while ((all[n] = malloc(100 << 20))) n++;
        assert(n == 10); free(all[3]); assert(malloc(100 << 20));""",
    "locals with a full heap": """int count = 0; while (malloc(1)) count++;
        assert(count > 1000000);
        for (int i = 0; i < 1000; i++) ((char *)__builtin_alloca(one))[one - 1] = 1;""",
    "growing": """char **p = 0;
        for (int n = 1; n < 100000; n++) p = realloc(p, 4 * n), p[n - 1] = "word";
        assert(*p[0] == 'w' && *p[99998] == 'w');""",
    "shrinking": """int n = 200000, *p = memset(malloc(4 * n), 1, 4 * n);
        while (--n > 1) p = realloc(p, 4 * n);
        p = realloc(realloc(p, 5), 8); assert(p[0] == 0x1010101 && p[1] == 1);""",
    "rows": """int n = 3 * one, (*a)[n] = calloc(200000, sizeof *a), (*b)[7] = calloc(200000, 28);
        a[199999 * one][2] = b[199999 * one][6] = 5;
        assert((a + 199999)[-199998 * one][0] == 0);""",
    "an arena": """static volatile uintptr_t arena, used; arena = (uintptr_t)malloc(4 << 20);
        for (; used < 4 << 20; used += 100000)
          *(char *)(arena + used) = *(char *)((used + arena + 7) & ~7) + 1;""",
    "neighbours as integers": """static volatile uintptr_t at, old, new;
        for (int n = 0; n < 9000; n++) malloc(1);
        old = (uintptr_t)malloc(8), new = (uintptr_t)strdup("abcdefg"), at = old + 3;
        assert(*(char *)(at - old + new) == 'd' && *(char *)(new + (at - old)) == 'd');
        static volatile uintptr_t past = 12; new += past, new -= past;
        free((void *)old); assert(*(char *)(at - old + new) == 'd');""",
    "a large local": "int a[one << 20]; a[(one << 20) - 1] = 1; assert(a[(1 << 20) - one]);",
    "the library": """int size = 300000; char *text = memset(malloc(size + 9), 'x', size);
        *text = 'a'; memmove(text + 5, text, size); assert(text[5] == 'a' && text[10] == 'x');
        assert(strlen(text) == size + 5 && snprintf(0, 0, "%s", text) == size + 5);
        FILE *file = tmpfile(); assert(fwrite(text, 1, size, file) == size); rewind(file);
        assert(fread(text + 1, 1, size + 1, file) == size && text[6] == 'a');""",
}

CROWD = "for (int i = 0; i < 9000; i++) malloc(8);"
BLOCK = "void *p = malloc(400 << 20);"
TRAPS = {
    "past the end": ("PTR_RANGE_OVER", BLOCK + "((char *)p)[(400 << 20) * one] = 1;"),
    "into the next": ("TYP_MISMATCH", """char *a = malloc(1 << 20), *b = malloc(1 << 20);
                                      a[(uintptr_t)b - (uintptr_t)a + 99999 * one] = 1;"""),
    "wrap by 12": ("TYP_MISMATCH", BLOCK + "((int (*)[3])p)[0x15555556 * one][0] = 1;"),
    "wrap by 4096": ("TYP_MISMATCH", BLOCK + "((char (*)[4096])p)[0x100001 * one][0] = 1;"),
    "wrap by 16384": ("TYP_MISMATCH", BLOCK + "((char (*)[16384])p)[0x40001 * one][0] = 1;"),
    "wrap of a row": ("PTR_RANGE_OVER", BLOCK + "((char (*)[one << 20])p)[4096 * one][0] = 1;"),
    "wrap of a long row": ("PTR_RANGE_OVER", BLOCK + "((char (*)[one << 30])p)[4 * one][0] = 1;"),
    "into a neighbour": ("PTR_RANGE_OVER", CROWD + """char *a = malloc(8), *b = malloc(8);
                         *(char *)((uintptr_t)a + (int)((uintptr_t)b - (uintptr_t)a) % 64) = 1;"""),
    "forged": ("TYP_MISMATCH", CROWD + """char text[12], *p = malloc(8);
               sprintf(text, "%u", (unsigned)p); *(char *)strtoul(text, 0, 10) = 1;"""),
    "stale": ("DEAD_PTR", """static char *volatile old; free(old = malloc(9));
              for (int i = 0; i < 2000000; i++) free(malloc(9));
              for (int i = 0; i < 20000; i++) malloc(9);
              *old = 1;"""),
    "stale in a block that moves": ("DEAD_PTR", """char *volatile *holder = malloc(8);
              free(*holder = malloc(9));
              for (int i = 0; i < 20000; i++) holder = realloc((void *)holder, 8);
              for (int i = 0; i < 20000; i++) malloc(9);
              **holder = 1;"""),
}


def run(folder, body):
    write(folder, {"main.c": HEAD + "int main(void) {" + body + "}"})
    return simulate(folder / "main.c", "vm")


@pytest.mark.parametrize("name", WORKING)
def test_works(name, tmp_path):
    done = run(tmp_path, WORKING[name])
    assert done.report.get("exit_code") == 0, done.stderr
    assert b"too large" not in done.stderr


@pytest.mark.parametrize("name", TRAPS)
def test_traps(name, tmp_path):
    assert run(tmp_path, TRAPS[name][1]).report.get("trap") == TRAPS[name][0]


def generated(seed):
    """Arrays of many sizes, each used at both ends. An argument names one to use past an end."""
    chance, lines, uses = random.Random(seed), [HEAD], []
    for n in range(40):
        width = chance.choice([1, 2, 3, 4, 8, 12, 100, 4096, 10000])
        count = max(1, int(2 ** chance.uniform(4, 25)) // width)
        lines.append(f"typedef struct {{ unsigned char at[{width}]; }} T{n};")
        if chance.random() < 0.5:
            lines.append(f"T{n} a{n}[{count}] = {{{{{{{n}}}}}}};")
        else:
            uses.append(f"T{n} *a{n} = calloc({count}, sizeof *a{n});")
        for i, outside in enumerate([count, -1, -(-(1 << 32) // width) if width > 2 else 1 << 30]):
            inside = chance.choice([0, count - 1, chance.randrange(count)])
            uses.append(f"sum = sum * 31 + (a{n}[wrong == {3 * n + i} ? {outside} : {inside} * one]"
                        f".at[0] += {chance.randrange(256)});")
        uses.append(f'printf("%u %d\\n", sum, (int)(&a{n}[{count} * one] - a{n}));')
    return "\n".join([*lines, "int main(int argc, char **argv) {",
                      "int wrong = argc > 1 ? atoi(argv[1]) : -1; unsigned sum = 0;", *uses, "}"])


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("seed", range(2))
def test_generated_program(seed, level, tmp_path):
    image = build(tmp_path, generated(seed), level)
    wanted = run_on_host(tmp_path, tmp_path / "main.c").stdout.splitlines()
    assert len(wanted) == 40 and simulate(image, "vm").stdout.splitlines() == wanted
    for wrong in random.Random(seed).sample(range(120), 20):
        done = simulate(image, "vm", arguments=[wrong])
        assert done.report.get("trap") in ("PTR_RANGE_OVER", "TYP_MISMATCH"), wrong
        assert done.stdout.splitlines() == wanted[:wrong // 3]


def test_a_million_loans_of_loans_die_with_their_object(tmp_path):
    write(tmp_path, {"main.c": HEAD + """#include <osecpu.h>
        char *block;
        __attribute__((noinline)) int lend(volatile char *p, int n) {
          return n ? lend(ose_lend((char *)p, 8), n - 1) + 1 : (free(block), *p);
        }
        int main(void) { return lend(block = malloc(8), 1000000); }"""})
    assert simulate(tmp_path / "main.c", "vm").report["trap"] == "DEAD_PTR"


def test_a_constant_of_a_megabyte(tmp_path):
    data = random.Random(0).randbytes(1 << 20)
    text = "".join(f"\\{byte:o}" for byte in data)
    image = build(tmp_path, HEAD + f"""const char data[1 << 20] = "{text}";
        int main(void) {{
          fwrite(data, 1, sizeof data, stdout);
          return data[one << 20];
        }}""", "-O2")
    done = simulate(image, "vm")
    assert done.stdout == data and done.report["trap"] == "PTR_RANGE_OVER"


def test_too_much_initialised_data_is_refused(tmp_path):
    text = f'char a[] = "{"x" * (4 << 20)}"; int main(int n, char **v) {{ return a[n]; }}'
    done = cc(tmp_path, *write(tmp_path, {"main.c": text}))
    assert done.returncode == 1 and b"each initialised word of data takes one" in done.stderr


# Frees until the numbers of the dead have been taken back, and then uses them all.
CHURN = """void churn(void) {
      for (int i = 0; i < 20000; i++) free(malloc(9));
      for (int i = 0; i < 20000; i++) malloc(9);
    }"""


def test_a_pointer_that_enter_has_saved_dies_too(tmp_path):
    files = write(tmp_path, {"main.c": HEAD + CHURN + """char *hold(char *);
        void drop(char *p) { free(p), churn(); }
        int main(void) { *hold(malloc(9)) = 1; }""", "hold.oas": """
        LB(1, hold); WMOV(R00, R30); WMOV(R01, R39); ENTER(2, 32, 0, 0, 64); LIMM(32, R00, 0);
        WCALL(R39, drop, 0); LEAVE(2, 32, 0, 0, 64); WMOV(R30, R00); WJUMP(R01);"""})
    assert simulate(linked(tmp_path, *files), "vm").report.get("trap") == "DEAD_PTR"


def test_a_pointer_that_a_waiting_thread_has_dies_too(tmp_path):
    image = firmware(tmp_path, CHURN + """
        int use(void *p) { thrd_sleep(&(struct timespec){1}, NULL); return *(char *)p; }
        int main(void) {
          thrd_t thread;
          char *p = malloc(9);
          thrd_create(&thread, use, p), thrd_yield();
          free(p), churn();
          thrd_join(thread, NULL);
        }""", "-O2")
    assert simulate(image, "vm").report.get("trap") == "DEAD_PTR"


@pytest.mark.parametrize("quota, size, made, trap", [
    ("heap=300M", 7 << 20, 42, "HEAP_QUOTA"), ("objects=50000", 8, 50000, "OBJECT_QUOTA")])
def test_a_quota_holds_and_a_restart_gives_all_back(quota, size, made, trap, tmp_path):
    lib = f"void hoard(void *count) {{ while (malloc({size})) ++*(int *)count; }}"
    image = firmware(tmp_path, """void hoard(void *);
        int main(void) {
          for (int round = 0; round < 30; round++) {
            struct ose_fault fault;
            int count = 0;
            assert(ose_try(hoard, &count, &fault));
            printf("%s %d\\n", fault.trap, count);
            ose_restart("lib");
          }
        }""", "-O2", "--quota", f"lib:{quota}", lib=lib)
    assert simulate(image, "vm").stdout.decode() == f"{trap} {made}\n" * 30


def test_the_debugger_sees_large_and_crowded_objects(tmp_path):
    source = HEAD + f"""int big[1 << 20];
        int main(void) {{ {CROWD}
          int *near = malloc(8), *gone = malloc(8), *far = &big[1000000 * one];
          near[1] = 5, *far = 7, free(gone);
          return *gone;
        }}"""
    expect(tmp_path, source, [
        ("c", "DEAD_PTR"), ("p near[1] + big[1000000]", "= 12"), ("p near[2]", "out of bounds"),
        ("p far", "<byte 4000000 of 4194304>"), ("p gone", "<freed>")],
        port="vm", name="t.c")


def test_an_image_that_is_too_large_for_the_core_is_for_the_vm(tmp_path):
    done = cc(tmp_path, *write(tmp_path, {"main.c": GLOBALS}))
    assert done.returncode == 0 and b"warning: the program is too large for the core" in done.stderr
    assert simulate(tmp_path / "app.bin", "vm").returncode == 9
    for program in "app.bin", "main.c":
        done = simulate(tmp_path / program, "rtl")
        assert done.returncode == 125 and done.stderr.count(b"too large") == 1
        assert b"bytes of data" in done.stderr and b"--model vm" in done.stderr
    assert cc(tmp_path, "main.c", "-o", "app.hex").returncode == 1
    assert cc(tmp_path, "main.c", "--for-vm").stderr == b""
    assert subprocess.run([build(tmp_path, GLOBALS, "--runnable")]).returncode == 9
