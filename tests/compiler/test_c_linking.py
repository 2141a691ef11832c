"""What a linker does: archives, weak names, constructors, tables, and the map."""
import re
import subprocess

import pytest
from compiling import LEVELS, build, cc, write
from tools import MODELS, simulate, tool

# Each program is a list of files, and exits with 42.
PROGRAMS = {
    "weak function": ["void f(void) __attribute__((weak)), g(void) __attribute__((weak));"
                      "int n = 40; void (*table[])(void) = {f, g};"
                      "int main(void) { if (f) f(); if (g) g(); return n + !table[0]; }",
                      "extern int n; void g(void) { n++; }"],
    "weak variable": ["extern int v[] __attribute__((weak));"
                      "int main(void) { return v ? *v : 42; }"],
    "weak default": ["__attribute__((weak)) int f(void) { return 1; }"
                     "int main(void) { return f(); }",
                     "int f(void) { return 42; }"],
    "aliases": ["int f(void), g(void); extern int w[1]; int main(void) { return f() + g() + *w; }",
                "int v[1] = {2}; static int idle(void) { return 10; }"
                'extern int w[1] __attribute__((alias("v")));'
                'int f(void) __attribute__((weak, alias("idle"))),'
                '    g(void) __attribute__((weak, alias("idle")));',
                "int g(void) { return 30; }"],
    "unused alias": ['int absent(void); int f(void) { return absent(); }'
                     'int main(void) { return 42; }'
                     'int g(void) __attribute__((alias("f")));'],
    "common": ["__attribute__((common)) int a[1]; void f(void); int main(void) { f(); return *a; }",
               "__attribute__((common)) int a[3]; void f(void) { a[2] = 42; a[0] = a[2]; }"],
    "table": ["struct e { const char *name; int (*f)(void); };"
              "extern const struct e __start_t[], __stop_t[], last;"
              "__attribute__((weak)) extern char __start_none[], __stop_none[];"
              "static int two(void) { return 2; }"
              '__attribute__((section("t"), used)) static const struct e first = {"\\1", two};'
              "int main(void) { int n = __stop_none - __start_none + (&last + 1 == __stop_t);"
              "  for (const struct e *p = __start_t; p < __stop_t; p++) n = n * *p->name + p->f();"
              "  return n; }",
              "struct e { const char *name; int (*f)(void); }; static int two(void) { return 12; }"
              '__attribute__((section("t"))) const struct e last = {"\\12", two};'],
    "barriers": ["int g[2] = {0, 9}; int main(void) { int *p = g, a = 1, b = 2, m = 3, any = 4;"
                 "long long w = 5LL << 32; double d = 6; char c = 7; unsigned long u = (long)g + 4;"
                 '__asm__("" : "+r"(p)); __asm__ volatile("" : "=r"(a), "=r"(b) : "1"(a), "0"(b));'
                 '__asm__(" \\n\\t# why" : "+m"(m), "+g"(any), "+r"(w), "+r"(c) : : "memory");'
                 '__asm__("" : "+r,m"(d)); __asm__("/* so */" : "+r"(u) : "r"(p));'
                 "return p[1] - a + b + m + any + (w >> 32) + d + c + *(int *)u; }"],
    "alloca": ["void *alloca(unsigned); static int f(int n) { char *p = alloca(n); p[n - 1] = 1;"
               "return p[n - 1]; }"
               "int main(void) { int s = 0; while (s < 42) s += f(9999); return s; }"],
}


def files_of(texts):
    return {f"{number}.c": text for number, text in enumerate(texts)}


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("name", PROGRAMS)
def test_programs(name, level, tmp_path):
    done = cc(tmp_path, level, "-g", *write(tmp_path, files_of(PROGRAMS[name])))
    assert (done.returncode, done.stderr) == (0, b"")
    assert [simulate(tmp_path / "app.bin", model).returncode for model in MODELS] == [42, 42]


TRAPS = {
    "void f(void) __attribute__((weak)); int main(void) { f(); }": "TYP_MISMATCH",
    'int g[2], h[2]; int main(void) { int *p = g; __asm__("" : "+r"(p)); p[2] = 1; }':
        "PTR_RANGE_OVER",
    "void *alloca(unsigned); int main(void) { ((char *)alloca(3))[3] = 1; }": "PTR_RANGE_OVER",
    '__attribute__((section("t"))) int a; extern int __stop_t; int main(void) { return __stop_t; }':
        "PTR_RANGE_OVER",
    '__attribute__((section("t"))) const int a = 1; extern int __start_t;'
    "int main(void) { __start_t = 2; }": "BAD_ACCESS",
    "int a[1]; __attribute__((constructor)) void f(void) { a[*a + 1] = 1; } int main(void) {}":
        "PTR_RANGE_OVER",
}


@pytest.mark.parametrize("text", TRAPS)
def test_the_checks_still_hold(text, tmp_path):
    assert simulate(build(tmp_path, text, "-O2"), "rtl").report["trap"] == TRAPS[text]


@pytest.mark.parametrize("level", LEVELS)
def test_constructors_and_destructors_run_in_order(level, tmp_path):
    head = r"""#include <stdio.h>
        #include <stdlib.h>
        #define F(c, ...) __attribute__((__VA_ARGS__)) static void c(void) { putchar(*#c); }
        #define IN(c, s) F(c) __attribute__((section(s), used)) static void (*at_##c)(void) = c;
        """
    names = write(tmp_path, files_of([
        head + 'F(e, constructor) F(d, constructor(300)) IN(c, ".init_array.00200") F(h)'
        "F(l, destructor(101)) F(j, destructor)"
        "int main(int count, char **words) { putchar('g'); atexit(h); exit(count - 1); }",
        head + 'F(f, constructor) F(b, constructor(101)) IN(a, ".preinit_array")'
        'IN(k, ".fini_array.00200") F(i, destructor)']))
    assert cc(tmp_path, level, *names).returncode == 0
    assert simulate(tmp_path / "app.bin", "vm").stdout == b"abcdefghijkl"


@pytest.mark.parametrize("texts, message", [
    (["int a = 1; int main(void) {}", "int a = 2;"],
     "1.c: error: 'a' is multiply defined; it is also in 0.c"),
    (['__asm__(".globl x"); int main(void) {}'], "0.c: error: inline assembly is not supported"),
    (['int main(void) { int x = 0; __asm__("# a\\n incl %0" : "+r"(x)); }'], "inline assembly"),
    (["void f(void); int main(void) { void *p = f; }"], "undefined reference to 'f'"),
    (["char f(), (*p)() = f; int main(void) { return p != f; }"], "undefined reference to 'f'"),
    (["extern int __start_t; int main(void) { return __start_t; }"], "reference to '__start_t'"),
    (["__attribute__((weak)) int f(void); int g(void); int main(void) { return !f + g(); }",
      "int f(void); int g(void) { return f(); }"], "undefined reference to 'f'"),
    (['extern volatile unsigned a[1] __asm__("device.pmod0"); int main(void) { return *a; }',
      'extern volatile unsigned a[3] __asm__("device.pmod0"); int f(void) { return a[2]; }'],
     "1.c: error: the device pmod0 is declared with 12 bytes here, and with 4 in 0.c"),
])
def test_refused(texts, message, tmp_path):
    done = cc(tmp_path, *write(tmp_path, files_of(texts)))
    assert done.returncode == 1 and message in done.stderr.decode()


MEMBERS = {
    "main.c": "int n; int f(void); int hook(void) __attribute__((weak));"
              "int main(void) { return n + f() + (hook ? hook() : 0); }",
    "f.c": "int g(void); int f(void) { return g(); }",
    "g.c": "int h(void); int g(void) { return h(); }",
    "a name too long for the header.c": "int h(void) { return 1; }",
    "other_h.c": "int h(void) { return 2; }",
    "hook.c": "int hook(void) { return 10; }",
    "eager.c": "extern int n; __attribute__((constructor)) static void c(void) { n += 20; }",
    "wrap.c": "int __real_g(void); int __wrap_g(void) { return 40 + __real_g(); }",
    "h.oas": "LB(1, h); LIMM(32, R30, 3); WJUMP(R39);",
}


@pytest.fixture(scope="module")
def libraries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("my libraries")
    assert cc(folder, "-c", *write(folder, MEMBERS)).returncode == 0
    long_h = "a name too long for the header.o"
    for words in [("rcs", "liba.a", long_h, "hook.o", "eager.o", "f.o"), ("cr", "libb.a", "g.o"),
                  ("qc", "libc.a", "other_h.o"), ("csrDT", "libthin.a", "g.o", long_h, "f.o"),
                  ("rc", "libmain.a", "main.o"), ("rc", "libasm.a", "h.o"), ("rc", "libempty.a")]:
        assert tool("osecpu-ar", *words, cwd=folder).returncode == 0
    assert tool("osecpu-ranlib", "libc.a", cwd=folder).returncode == 0
    assert cc(folder, "-shared", "-fPIC", "-Wl,-soname,libs.so.1", "f.o", "g.o", long_h, "eager.o",
              "-o", "libs.so").returncode == 0
    assert cc(folder, "-r", "f.o", "h.oas", "-L.", "-lb", "-o", "joined.o").returncode == 0
    return folder


@pytest.mark.parametrize("line, status", [
    ("main.o -la -lb -la -lempty -lm -lgcc", 1),
    ("main.o -la -lb -lc", 2),
    ("main.o -Wl,--start-group -la -lb -Wl,--end-group -lc", 1),
    ("-lb -l a -lmain", 1),
    ("main.o other_h.o liba.a -l:libb.a", 2),
    ("main.o -Wl,--whole-archive -la -Wl,--no-whole-archive -lb -lc", 31),
    ("-u hook main.o -la -lb", 11),
    ("main.o -lthin", 1),
    ("main.o f.o -lb -lasm", 3),
    ("main.o joined.o", 3),
    ("main.o -ls -ls", 21),
    ("main.o other_h.o libs.so", 22),
    ("main.o wrap.o -Xlinker --wrap -Xlinker g -la -lb", 41),
    ("main.o f.o g.o other_h.o -Wl,-z,muldefs,--whole-archive -la", 32),
])
def test_a_member_is_taken_when_it_is_needed(line, status, libraries, tmp_path):
    done = cc(libraries, *line.split(), f"-L{libraries}", "-o", tmp_path / "app.bin")
    assert (done.returncode, done.stderr) == (0, b"")
    assert simulate(tmp_path / "app.bin", "vm").returncode == status


@pytest.mark.parametrize("line", ["-lc -lboard", "-Wl,--start-group -lboard -lc -Wl,--end-group"])
def test_the_c_library_takes_its_write_from_an_archive(line, tmp_path):
    write(tmp_path, {"a.c": 'int n, puts(const char *); int main(void) { puts("hi"); return n; }',
                     "b.c": "extern int n; int _write(int file, char *bytes, int size) {"
                            "  n += size; return size; }"})
    assert cc(tmp_path, "-c", "b.c").returncode == 0
    assert tool("osecpu-ar", "rc", "libboard.a", "b.o", cwd=tmp_path).returncode == 0
    assert cc(tmp_path, "a.c", "-L.", *line.split()).returncode == 0
    done = simulate(tmp_path / "app.bin", "vm")
    assert (done.returncode, done.stdout) == (3, b"")


def test_main_can_be_wrapped(tmp_path):
    names = write(tmp_path, files_of([
        "int main(int n, char **v) { return n; }",
        "int __real_main(int, char **);"
        "int __wrap_main(int n, char **v) { return 40 + __real_main(n, v); }"]))
    assert cc(tmp_path, "-Wl,--wrap=main", *names).returncode == 0
    assert simulate(tmp_path / "app.bin", "vm", arguments=["x"]).returncode == 42


def test_bad_archives(libraries, tmp_path):
    def refusal(*words):
        done = cc(tmp_path, libraries / "main.o", *words)
        assert done.returncode == 1
        return done.stderr.decode()

    assert "cannot find -lnone" in refusal("-lnone")
    whole = (libraries / "liba.a").read_bytes()
    for size in 9, 70, len(whole) - 9:
        (tmp_path / "cut.a").write_bytes(whole[:size])
        assert "cut.a: error: the archive is damaged" in refusal("cut.a")
    subprocess.run(["sh", "-c", f"gcc -c '{libraries}/f.c' && ar rc host.a f.o"], cwd=tmp_path,
                   check=True)
    assert "host.a(f.o): error: it was compiled for another machine" in refusal("host.a")
    (tmp_path / "libcopy.a").write_bytes((libraries / "libb.a").read_bytes())
    assert "would replace the input" in refusal(libraries / "liba.a", "-L.", "-lcopy",
                                                "-olibcopy.a")
    assert tool("osecpu-ar").returncode == 2


def test_objects_and_archives_can_be_looked_at(libraries):
    def shown(name, *words):
        done = tool(name, *words, cwd=libraries)
        assert (done.returncode, done.stderr) == (0, b"")
        return done.stdout.decode()

    assert shown("osecpu-ar", "t", "libb.a") == "g.o\n"
    assert re.search(r"T g\n +U h\n", shown("osecpu-nm", "libb.a"))
    for name in "f.c", "f.o", "liba.a", "libthin.a", "libs.so", "joined.o":
        assert re.search(r"f.c:1: int g.*\n.* [0-9A-F]{8}  ", shown("osecpu-objdump", name))
    assembly = shown("osecpu-objdump", "-S", "f.o")
    assert "LB(1, f);" in assembly and "WCALL(R39, g," in assembly and "LB(1, g)" not in assembly
    assert shown("osecpu-cc", "-S", "f.c", "-o", "-") == assembly
    assert "LB(1, main);" in shown("osecpu-cc", "-S", "main.c", "-o", "-")


def rows_of(text):
    return {name: tuple(map(int, sizes)) for *sizes, name in
            re.findall(r"^ *(\d+) +(\d+) +(\d+)  (.*)", text, re.M)}


def test_the_map_adds_up(tmp_path):
    names = write(tmp_path, {
        "main.c": '#include <stdio.h>\nint f(int); int main(void) { return f(puts("text")); }',
        "f.c": "static volatile short table[500]; int f(int n) { return table[n] * n; }"})
    done = cc(tmp_path, "-O2", *names, "-Wl,-Map=a.map,--print-memory-usage")
    text = (tmp_path / "a.map").read_text()
    assert done.stdout and text.startswith(done.stdout.decode())
    assert cc(tmp_path, "-O2", *names, "--map", "-").stdout.decode() == text
    rows = rows_of(text)
    shared = cc(tmp_path, "-O2", "-shared", "f.c", "-Wl,-M").stdout.decode()
    assert rows_of(shared)["  table"] == rows["  table"]
    assert rows["  table"] == (0, 1000, 1) and rows["  (strings)"] == (0, 8, 1)
    assert rows["f.c"] == (rows["  f"][0], 1000, 1) and rows["  f"][0] > 0 < rows["(C library)"][0]
    totals = [tuple(map(int, pair)) for pair in re.findall(r"^[a-z]+ +(\d+) +(\d+)", text, re.M)]
    assert [sum(pair) for pair in totals] == [16384, 65536, 4657]
    files = [sizes for name, sizes in rows.items() if name[0] != " "]
    assert [used for used, _ in totals] == [sum(column) for column in zip(*files)]


@pytest.mark.parametrize("text, row", [
    ("volatile char big[70000]; int main(void) { return *big; }", "  big"),
    ("volatile char big[40000], b[40000]; int main(void) { return big[*b]; }", "  big"),
], ids=["object", "data"])
def test_a_program_that_is_too_large_gets_the_map(text, row, tmp_path):
    done = cc(tmp_path, "-Wl,--fatal-warnings", *write(tmp_path, {"main.c": text}))
    assert done.returncode == 1 and b"too large" in done.stderr
    assert max(rows_of(done.stderr.decode())[row]) > 16384


def test_what_the_map_leaves_is_what_fits(tmp_path):
    def link(size):
        text = f"volatile char a[{size}]; int main(int n, char **v) {{ return a[n]; }}"
        return cc(tmp_path, "-Os", "--map", "-", "-Wl,--fatal-warnings",
                  *write(tmp_path, {"main.c": text}))

    left = int(re.search(rb"^data +\d+ +(\d+)", link(100).stdout, re.M)[1])
    assert (link(100 + left).returncode, link(101 + left).returncode) == (0, 1)
