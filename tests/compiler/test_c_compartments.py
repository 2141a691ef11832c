"""Linking with -fcompartment: what crosses between compartments, what does not, and the audit."""
import json
import re

import pytest
from compiling import LEVELS, cc, write
from tools import MODELS, ROOT, simulate, tool

SOURCES = ROOT / "tests/compiler/compartments"
HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "assert errno osecpu osecpu_board stdarg stdio stdlib string".split())


def link(folder, main, *options, **others):
    """Each of the others is the source of a compartment of its name."""
    words = write(folder, {"main.c": HEADERS + main})
    for name, text in others.items():
        words += [f"-fcompartment={name}", *write(folder, {f"{name}.c": HEADERS + text})]
    return cc(folder, *words, *options)


def ran(folder, done):
    """The exit status, trap and output, on which the machines must agree."""
    assert (done.returncode, done.stderr.decode()) == (0, "")
    runs = [simulate(folder / "app.bin", model, cwd=folder) for model in MODELS]
    results = {(run.report.get("trap", run.returncode), run.stdout.decode()) for run in runs}
    assert len(results) == 1, results
    return results.pop()


def refusal(done):
    assert done.returncode in (1, 2)
    return done.stderr.decode()


def audit(folder):
    found = json.loads(tool("osecpu-objdump", "--audit", "--json", folder / "app.bin").stdout)
    return {each["name"]: each for each in found["compartments"]} | {"devices": found["devices"]}


@pytest.mark.parametrize("options", [["-O0", "-g"], ["-O2"]], ids=" ".join)
def test_calls_and_callbacks_are_ordinary(tmp_path, options):
    for name in "caller", "callee":
        done = cc(tmp_path, *options, "-c", SOURCES / f"{name}.c", f"-fcompartment={name}")
        assert done.returncode == 0, done.stderr.decode()
    assert ran(tmp_path, cc(tmp_path, "caller.o", "callee.o")) == (0, "callee 2.50 seven 7\n")
    assert list(audit(tmp_path)) == ["caller", "callee", "devices"]


def test_each_has_its_own_library(tmp_path):
    done = link(tmp_path, """void disturb(void);
        int main(void) {
          char text[] = "a b";
          srand(1);
          int first = rand();
          srand(1), errno = 0, strtok(text, " ");
          disturb();
          return errno || rand() != first || *strtok(NULL, " ") != 'b';
        }""", lib="""void disturb(void) {
          static char own[] = "x y";
          if (errno || strtok(NULL, " ")) abort();
          errno = EDOM, rand(), strtok(own, " ");
        }""")
    assert ran(tmp_path, done) == (0, "")


def test_nobody_replaces_anothers_library_functions(tmp_path):
    done = link(tmp_path, "int f(void); int main(void) { return strlen(\"abc\") * 10 + f(); }",
                lib="size_t strlen(const char *s) { return 7; }"
                    "int f(void) { return strlen(\"\"); }")
    assert ran(tmp_path, done) == (37, "")


@pytest.mark.parametrize("level", LEVELS)
@pytest.mark.parametrize("main, lib, result", [
    ("int f(char); volatile int n = 0x1234; int main(void) { return f(n) >> 8; }",
     "int f(int whole) { return whole; }", 0),
    ("int f(void); int main(void) { return f() >> 8; }",
     "volatile int n = 0x1234; char f(void) { return n; }", 0),
    ("struct s { char a[20]; }; struct { struct s open; int key; } all = {.key = 5};"
     "int f(struct s); int main(void) { return f(all.open); }",
     "int f(int *copy) { return copy[5]; }", "PTR_RANGE_OVER"),
    ("struct s { int a[5]; }; struct s f(void);"
     "int main(void) { struct { struct s open; int key; } all = {f(), 5}; return all.key; }",
     "void f(int *result) { result[5] = 1; }", "PTR_RANGE_OVER"),
    ("void keep(int *); int use(void); static void g(void) { int n = 3; keep(&n); }"
     "int main(void) { g(); return use(); }",
     "int *kept; void keep(int *p) { kept = p; } int use(void) { return *kept; }", "DEAD_PTR"),
    ("void (*keeper(void))(int *); int use(void); static void g(void) { int n = 3; keeper()(&n); }"
     "int main(void) { g(); return use(); }",
     "int *kept; static void keep(int *p) { kept = p; }"
     "void (*keeper(void))(int *) { return keep; }"
     "int use(void) { return *kept; }", "DEAD_PTR"),
    ("int f(int, ...); int main(void) { return f(0, 1, 2, 3) + f(1, 1); }",
     "int f(int back, int *list) { return list[-back]; }", "PTR_RANGE_OVER"),
    ("void f(void *); int main(void) { f(malloc(4)); }", "void f(void *p) { free(p); }",
     "NOT_GRANTED"),
    ("void f(void); int main(void) { f(); }", "void f(void) { exit(0); }", "NOT_GRANTED"),
], ids=["narrow argument", "narrow result", "structure", "returned structure", "local",
        "local through a pointer", "variable arguments", "free", "exit"])
def test_a_callee_gets_nothing_more(tmp_path, level, main, lib, result):
    assert ran(tmp_path, link(tmp_path, main, level, lib=lib)) == (result, "")


def test_a_key_stays_out_of_the_code(tmp_path):
    done = link(tmp_path, "int f(int); int main(int n, char **v) { return f(n); }",
                "-O2", "-S", "-o", "-",
                vault="static const int key[] = {123456}; int f(int n) { return n ^ key[0]; }")
    assert re.findall(r"(\w+)\(.*(?:123456|1E240)", done.stdout.decode()) == ["WINIT"]


@pytest.mark.parametrize("main, others, message", [
    ("int key = 1; int main(void) {}", {"lib": "extern int key;\nint f(void) { return key; }"},
     r"lib.c:10:\d+: error: the compartment 'lib' cannot name 'key', which is a variable of the "
     "compartment 'main'"),
    ("extern const int key[]; int main(void) { return *key; }", {"lib": "const int key[] = {1};"},
     "'main' cannot name 'key', which is a variable of the compartment 'lib'"),
    ("int key(void); int main(void) { return key(); }", {"lib": "int key;"}, "which is a variable"),
    ("extern int f; int main(void) { return f; }", {"lib": "void f(void) {}"}, "'f' as a variable"),
    ("void f(void); int main(void) { f(); }",
     {"lib": '__attribute__((visibility("hidden"))) void f(void) {}'}, "declares hidden"),
    ("void f(void); int main(void) { f(); }", {"a": "void f(void) {}", "b": "void f(void) {}"},
     "both 'a' and 'b' define it"),
    ("int main(void) {}", {"lib": "int main(void) {}"}, "'main' is multiply defined"),
    ("__attribute__((common)) int n; int main(void) {}", {"lib": "__attribute__((common)) int n;"},
     "cannot share the common variable 'n'"),
    ("void f(void); int main(void) { f(); }", {"lib": "void g(void); void f(void) { g(); }"},
     "undefined reference to 'g'"),
    ("void f(void); int main(void) { f(); }", {"lib": "void f(void) { ose_leds = ose_buttons; }"},
     "link with --grant lib:(leds,buttons|buttons,leds)"),
    ("int main(void) {}", {f"c{n}": "" for n in range(16)}, "at most 16 compartments"),
])
def test_what_cannot_be_named(tmp_path, main, others, message):
    assert re.search(message, refusal(link(tmp_path, main, **others)))
    assert not (tmp_path / "app.bin").exists()


@pytest.mark.parametrize("options, message", [
    ("--grant other:leds", "no file is in a compartment 'other'"),
    ("--grant lib", "write the compartment's name, a colon"),
    ("--grant lib:led", "'led' cannot be granted; there are output,"),
    ("--grant lib:threads=32", "from 0 to 31"),
    ("--grant lib:restart=lib", "cannot restart itself"),
    ("--quota main:heap=1", "has every right and no limit"),
    ("--quota lib:heap=-1", "write heap=N"),
    ("--quota lib:heap=4096M", "write heap=N"),
    ("--quota lib:heap=1KB", "write heap=N"),
    ("--quota lib:time=1", "there is no quota 'time'"),
    ("-c --quota lib:heap=1", "are for linking a program"),
    ("-fcompartment=a:b", "cannot name a compartment"),
    ("-r", "an object holds one compartment"),
    ("--guest game", "write --guest NAME=FILE"),
    ("game.ose", "link it with --guest"),
])
def test_bad_options(tmp_path, options, message):
    assert message in refusal(link(tmp_path, "int main(void) {}", *options.split(), lib=""))


@pytest.mark.parametrize("body, options, result", [
    ('puts("hello");', "", (0, "hello\n")),
    ('puts("hello");', "--grant lib:no-output", ("NOT_GRANTED", "")),
    ("getchar();", "", ("NOT_GRANTED", "")),
    ("getchar();", "--grant lib:input", (0, "")),
    ("exit(3);", "--grant=lib:exit", (3, "")),
    ("ose_leds = 0;", "--grant lib:leds", (0, "")),
    ("malloc(1000);", "--quota lib:heap=1K", (0, "")),
    ("malloc(1000), malloc(100);", "--quota lib:heap=1K", ("HEAP_QUOTA", "")),
    ("for (;;) malloc(1);", "--quota lib:objects=9", ("OBJECT_QUOTA", "")),
    ("for (;;);", "--quota lib:cycles=50000", ("CYCLE_QUOTA", "")),
    ("static int n; if (++n < 200) f();", "--quota lib:stack=512", ("STACK_ALLOC_ERROR", "")),
])
def test_grants_and_quotas(tmp_path, body, options, result):
    done = link(tmp_path, "void f(void); int main(void) { f(); }", *options.split(),
                lib=f"void f(void) {{ {body} }}")
    assert ran(tmp_path, done) == result


def test_constructors_exit_handlers_and_defaults(tmp_path):
    done = link(tmp_path, """void f(void);
        void hook(void) { puts("overridden"); }
        __attribute__((constructor)) static void start(void) { puts("main starts"); }
        int main(void) { f(); }""", lib="""
        __attribute__((weak)) void hook(void) { puts("default"); }
        __attribute__((constructor)) static void start(void) { puts("lib starts"); }
        __attribute__((destructor)) static void end(void) { puts("lib ends"); }
        void f(void) { hook(); }""")
    assert ran(tmp_path, done) == (0, "lib starts\nmain starts\noverridden\nlib ends\n")


def test_output_follows_mains_write(tmp_path):
    done = link(tmp_path, """int count, f(void);
        int _write(int file, const void *bytes, size_t size) { return count += size, size; }
        int main(void) { f(); return count; }""", lib='int f(void) { return puts("abc"); }')
    assert ran(tmp_path, done) == (4, "")


def test_archives_and_assembly(tmp_path):
    write(tmp_path, {
        "main.c": "int helper(int n) { return 0; } int next(int n) { return n + 1; }"
                  "int twice_next(int), api(void);"
                  "int main(void) { return twice_next(4) + api(); }",
        "api.c": "int helper(int); int api(void) { return helper(10); }",
        "helper.c": "int helper(int n) { return 10 * n; }",
        "twice.oas": "LB(1, twice_next); WPUT(SINT32, R39, -4); WCALL(R39, next, 4);"
                     "WADD(R30, R30, R30); WGET(SINT32, R39, -4); WJUMP(R39);"})
    assert cc(tmp_path, "-c", "api.c", "helper.c").returncode == 0
    assert cc(tmp_path, "-c", "-fcompartment=fast", "twice.oas").returncode == 0
    made = tool("osecpu-ar", "rc", "libx.a", "api.o", "helper.o", "twice.o", cwd=tmp_path)
    assert made.returncode == 0
    assert ran(tmp_path, cc(tmp_path, "main.c", "-L.", "-fcompartment=x", "-lx")) == (110, "")
    assert audit(tmp_path)["main"]["calls"] == {"fast": ["twice_next"], "x": ["api"]}


def test_a_program_in_one_compartment_is_an_ordinary_one(tmp_path):
    write(tmp_path, {"main.c": HEADERS + 'int main(void) { return puts("hello"); }'})
    assert (cc(tmp_path, "-fcompartment=lib", "main.c", "-S", "-o", "-").stdout
            == cc(tmp_path, "main.c", "-S", "-o", "-").stdout != b"")


def test_assembly_cannot_grant_itself_anything(tmp_path):
    write(tmp_path, {"bad.oas": "WGRANT(GRANT_CALL, 8);"})
    done = link(tmp_path, "int main(void) {}", "bad.oas", lib="")
    assert "cannot state compartments or grants" in refusal(done)


def test_the_audit(tmp_path):
    done = link(
        tmp_path, """int parse(void (*)(void)), sign(void);
        static void done(void) {}
        int main(void) { ose_leds = 1; return parse(done) + sign(); }""",
        "--grant", "parser:leds,input,restart=vault,threads=3",
        "--quota", "parser:heap=2K,cycles=9000", "--grant", "vault:no-output,uart",
        parser="int sign(void); int parse(void (*f)(void)) { f(); return ose_leds = sign(); }",
        vault="int sign(void) { return 0; } int unused(void) { return 1; }")
    assert done.returncode == 0, done.stderr.decode()
    found = audit(tmp_path)
    assert found["parser"] == {
        "name": "parser", "has_main": False, "is_guest": False, "files": ["parser.c"],
        "entries": {"parse": ["main"]}, "calls": {"vault": ["sign"]}, "callbacks": [],
        "devices": ["leds"], "system_calls": ["output", "input"], "highest_thread_priority": 3,
        "has_handlers": False, "restarts": ["vault"],
        "quotas": {"heap": 2048, "objects": None, "stack": None, "cycles": 9000}}
    assert found["main"]["callbacks"] == ["done"]
    assert found["devices"] == {"leds": ["main", "parser"]}
    assert tool("osecpu-objdump", "--audit", tmp_path / "app.bin").stdout.decode().endswith("""
compartment vault
  files         vault.c
  entries       sign, for main, parser
  callbacks     none
  calls         none
  devices       none
  system calls  none
  other rights  none
  quotas        none

devices
  leds          main, parser
""")


@pytest.mark.parametrize("ending", ["ask", "ose"])
@pytest.mark.parametrize("options, result", [
    ([], ("NOT_GRANTED", "")), (["--grant", "game:output"], (0, "6\n6\n"))])
def test_a_guest_has_only_the_calls_that_it_is_granted(tmp_path, ending, options, result):
    write(tmp_path, {"game.ask": (SOURCES / "game.ask").read_text()})
    assert tool("osecpu-as", "game.ask", "-o", "game.ose", cwd=tmp_path).returncode == 0
    done = link(tmp_path, "int game(void); int main(void) { return game() + game() != 12; }",
                "--guest", f"game=game.{ending}", *options)
    assert ran(tmp_path, done) == result
    assert audit(tmp_path)["game"]["is_guest"]
    assert audit(tmp_path)["game"]["entries"] == {"game": ["main"]}


@pytest.mark.parametrize("options", [["-O0", "-g"], ["-O2"]], ids=" ".join)
@pytest.mark.parametrize("use, result", [
    ("p[0] + p[1]", 0), ("p[2]", "PTR_RANGE_OVER"), ("p[-1]", "PTR_RANGE_OVER"),
    ("*q = 1", "BAD_ACCESS"), ("kept ? *kept : (kept = p, 5)", "DEAD_PTR")])
def test_a_loan_ends_with_its_call(tmp_path, options, use, result):
    done = link(tmp_path, """int __osecpu_mark(void), f(int *, int, int *);
        int main(void) {
          int all[] = {1, 2, 3, 4}, locals = __osecpu_mark();
          int *part = ose_lend(all + 1, 8);
          for (int i = 0; i < 2; i++)
            if (f(part, i ? 1 : 2, (int *)ose_lend_read_only(all, 4)) != 5)
              return 1;
          return __osecpu_mark() != locals;
        }""", *options, lib=f"int *kept; int f(int *p, int n, int *q) {{ return {use}; }}")
    assert ran(tmp_path, done) == (result, "")


def test_a_loan_cannot_be_stored(tmp_path):
    done = link(tmp_path, "void *p; int main(void) { p = ose_lend(&p, 4); }")
    assert "a loan lasts for one call" in refusal(done)


@pytest.mark.parametrize("level", LEVELS)
def test_atomics_hold_against_threads_and_handlers(tmp_path, level):
    assert ran(tmp_path, cc(tmp_path, level, SOURCES / "atomics.c")) == (0, "")
