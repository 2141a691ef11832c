"""Traps, profiles and the debugger name the thread and the compartment, on the vm and the core."""
import re

import pytest
from compiling import firmware
from debugging import expect
from tools import MODELS, ROOT, simulate

pytestmark = pytest.mark.parametrize("model", MODELS)

PARSER = """int parse(const char *text, void (*done)(int)) {
  done(text[3]);
  return 0;
}"""
CALLBACK = """int parse(const char *, void (*)(int));
static void done(int letter) {
  printf("%d", 100 / letter);
}
static int work(void *text) {
  return parse(text, done) + 1;
}
int main(void) {
  thrd_t thread;
  parse("abcd", done);
  thrd_create(&thread, work, "abc");
  return thrd_join(thread, NULL);
}"""
HANDLER = """static volatile int count;
__attribute__((noinline)) static void store(int *place) {
  *place = 1;
}
static void tick(void) {
  int own[2];
  store(own + count++);
}
int main(void) {
  ose_every(100, tick);
  for (;;)
    ose_wait_for_interrupt();
}"""
DEADLOCK = """static mtx_t first, second;
static int other(void *null) {
  mtx_lock(&second), thrd_yield();
  return mtx_lock(&first) + 1;
}
int main(void) {
  thrd_t thread;
  mtx_init(&first, mtx_plain), mtx_init(&second, mtx_plain);
  mtx_lock(&first), thrd_create(&thread, other, NULL), thrd_yield();
  return mtx_lock(&second) + 1;
}"""


def calls(report):
    """The frames outside the library."""
    return [(frame["function"], frame["line"], *filter(None, [frame.get("compartment")]))
            for frame in report["backtrace"] if "line" in frame]


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_backtrace_crosses_compartments(model, level, tmp_path):
    done = simulate(firmware(tmp_path, CALLBACK, level, parser=PARSER), model)
    assert (done.report["thread"], done.report["compartment"]) == (2, "main")
    assert calls(done.report) == [("done", 3, "main"), ("parse", 2, "parser"), ("work", 6, "main")]
    assert "In thread 2, in compartment 'main':" in done.stderr.decode()
    assert "#1 parse at parser.c:2 [parser]" in done.stderr.decode()


def test_a_trap_in_a_handler_has_the_handlers_backtrace(model, tmp_path):
    done = simulate(firmware(tmp_path, HANDLER, "-O1"), model)
    assert done.report["in_handler"] and calls(done.report) == [("store", 3), ("tick", 7)]
    assert "In an interrupt handler:" in done.stderr.decode() and done.returncode == 134


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_deadlock_says_where_each_thread_waits(model, level, tmp_path):
    done = simulate(firmware(tmp_path, DEADLOCK, level), model)
    assert done.report["trap"] == "DEADLOCK"
    threads = done.report["threads"]
    assert [(each["thread"], each["waits_for"], calls(each)) for each in threads] == [
        (1, 2, [("main", 10)]), (2, 1, [("other", 4)])]
    assert re.search(r"Thread 2 waits for thread 1:\n(.*\n)*.* other at main.c:4",
                     done.stderr.decode())


def test_the_page_on_recovery(model, tmp_path):
    page = (ROOT / "docs/guide/recovery.md").read_text()
    source, output = re.findall(r"```c?\n(.*?)```", page, re.S)[:2]
    (tmp_path / "greet.c").write_text(source)
    done = simulate("greet.c", model, cwd=tmp_path)
    assert (done.returncode, (done.stderr + done.stdout).decode()) == (0, output)


def test_a_profile_has_threads_handlers_and_compartments(model, tmp_path):
    program = firmware(tmp_path, """void spin(int);
        static int work(void *null) { return spin(30000), 0; }
        static void tick(void) { for (volatile int i = 0; i < 20; i++); }
        int main(void) {
          thrd_t thread;
          ose_every(500, tick), thrd_create(&thread, work, 0), spin(10000), thrd_join(thread, 0);
        }""", "-O2", lib="void spin(int n) { for (volatile int i = 0; i < n; i++); }")
    done = simulate(program, model, "--profile-file", tmp_path / "profile")
    tables = {heading.split()[-1]: {row.rsplit("  ", 1)[1]: float(row.split()[1]) for row in rows}
              for heading, *rows in map(str.splitlines, done.stderr.decode().split("\n\n"))}
    assert tables["Function"]["spin [lib]"] == tables["Compartment"]["lib"] > 90
    assert 20 < tables["Thread"]["1"] < 30 and 70 < tables["Thread"]["2"] < 80
    assert 0.1 < tables["Thread"]["(handlers)"] < 3
    assert "fn=spin [lib]" in (tmp_path / "profile").read_text()


def debug(folder, model, main, dialogue, **others):
    image = firmware(folder, main, "-O0", "-g", **others).read_bytes()
    return expect(folder, image, dialogue, port=model, name="app.bin")


def test_the_debugger_crosses_compartments(model, tmp_path):
    debug(tmp_path, model, CALLBACK, [
        ("break parse", "parser.c:2"), ("continue", r"parse \(.*\) at parser.c:2 \[parser\]"),
        ("step", r"done \(letter=100"), ("backtrace", r"#1 parse .*\n#2 main .* at main.c:10"),
        ("finish", "parser.c"), ("finish", r"main \(\) at main.c:11"),
        ("continue", r"\[In thread 2\]\nBreakpoint 1"), ("up", r"work \(text="),
        ("continue", "DIVISION_BY_ZERO"), ("up", "parse"), ("print text", '"abc"')], parser=PARSER)


def test_a_step_stays_in_its_thread(model, tmp_path):
    debug(tmp_path, model, """static _Thread_local int own = 1;
        static volatile int turns;
        static int other(void *null) {
          own = 2;
          while (++turns < 4) thrd_yield();
          return own;
        }
        int main(void) {
          thrd_t thread;
          thrd_create(&thread, other, NULL);
          thrd_yield();
          thrd_join(thread, NULL);
          return own - 1;
        }""", [
        ("break 11", "main.c:11"), ("continue", "Breakpoint 1"), ("next", "^12\t"),
        ("print turns > 0", "1"),
        ("break 6", "main.c:6"), ("next", r"\[In thread 2\]"), ("print own", "= 2"),
        ("break 13", "main.c:13"), ("continue", r"\[In thread 1\]"), ("print own", "= 1"),
        ("continue", "exit status 0")])


def test_the_debugger_and_handlers(model, tmp_path):
    debug(tmp_path, model, HANDLER, [
        ("break tick", "main.c:"), ("continue", r"\[In an interrupt handler\]\nBreakpoint 1, tick"),
        ("print count", "= 0"), ("info threads", r"^\* 0 .an interrupt.*tick.*\n  1 .*main \(\)"),
        ("thread 1", r"main \(\) at main.c:1[012]"), ("thread 0", "tick"), ("step", "store"),
        ("finish", "tick"), ("print own", r"{1, 0}"), ("set count = 5", "= 5"), ("delete 1", ""),
        ("continue", "PTR_RANGE_OVER"), ("up", "tick"), ("print own", r"{0, 0}"),
        ("print count", "= 6")])


def test_a_pause_in_a_handler_leaves_the_interrupted_work_right(model, tmp_path):
    debug(tmp_path, model, """static volatile unsigned ticks, seven = 7;
        static void tick(void) {
          ticks = ticks * seven / seven + 1;
        }
        static unsigned mix(unsigned n) {
          return n / seven + n % seven + (unsigned)((unsigned long long)n * 0x9E3779B9 >> 32);
        }
        int main(void) {
          unsigned right = mix(4000000000), wrong = 0;
          ose_every(2000, tick);
          while (ticks < 12)
            wrong += mix(4000000000) != right;
          return wrong;
        }""", [("break 3 if ticks == 11", "main.c:3"), ("continue", "Breakpoint 1"),
               ("thread 1", "main.c"), ("delete", ""), ("continue", "exit status 0")])


THREADS = """static mtx_t lock;
static _Thread_local int own;
static volatile int turns, stop;
static int waiter(void *null) {
  int mine = own = 22;
  mtx_lock(&lock);
  return mine;
}
static int spinner(void *null) {
  int mine = own = 33;
  while (!stop) turns++;
  return mine;
}
int main(void) {
  thrd_t first, second;
  int a, b;
  mtx_init(&lock, mtx_plain), mtx_lock(&lock);
  thrd_create(&first, waiter, NULL), thrd_create(&second, spinner, NULL);
  while (!turns) thrd_yield();
  stop = 1, mtx_unlock(&lock);
  thrd_join(first, &a), thrd_join(second, &b);
  return a + b;
}"""


def test_the_debugger_shows_and_changes_other_threads(model, tmp_path):
    debug(tmp_path, model, THREADS, [
        ("info threads", r"^\* 1 .priority 16, ready. main.*\n$"), ("break 20", "main.c:20"),
        ("continue", "Breakpoint 1"),
        ("info threads", r"^\* 1 .*main.c:20\n  2 .*waits for thread 1. waiter.*main.c:6\n"
                         r"  3 .*ready. spinner.*main.c:11\n$"),
        ("thread 2", r"\[In thread 2\]\n#\d waiter"), ("print own", "= 22"),
        ("set mine = 2", "= 2"),
        ("thread 3", "spinner"), ("print own", "= 33"), ("set mine += 7", "= 40"),
        ("thread 9", "no thread 9"), ("print mine", "= 40"), ("thread 1", "main"),
        ("print own", "= 0"), ("thread 3", "spinner"), ("next", r"^12\t|main.c:12"),
        ("continue", "exit status 42")])


def test_the_debugger_shows_each_thread_after_a_deadlock(model, tmp_path):
    debug(tmp_path, model, DEADLOCK, [
        ("continue", "DEADLOCK"), ("thread 2", "other.*main.c:4"), ("thread 1", "main.c:10"),
        ("info threads", "1 .*for thread 2.*main.c:10\n  2 .*for thread 1.*main.c:4\n$")])


def test_the_debugger_lists_compartments(model, tmp_path):
    debug(tmp_path, model, CALLBACK, [
        ("info compartments", r"^\* main: main.c\n  parser: parser.c\n$"), ("break parse", ""),
        ("continue", ""), ("info compartments", r"^  main.*\n\* parser")], parser=PARSER)
