"""Programs that are larger than the code memory. Each must give what the vm gives."""
import re

import pytest

from compiling import build
from large import DECLARATIONS, HEADERS, functions
from tools import simulate, tool

CODE_WORDS = 16384


@pytest.fixture(scope="module")
def bulk(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paging")
    (folder / "bulk.c").write_text(functions(110))
    assert tool("osecpu-cc", "-O2", "-g", "-c", "bulk.c", cwd=folder).returncode == 0
    return folder / "bulk.o"


def paged(folder, bulk, source):
    image = build(folder, HEADERS + DECLARATIONS + source, "-O2", "-g", bulk)
    words = re.search(rb"pages +(\d+) words", tool("osecpu-objdump", image).stdout)
    assert words and int(words[1]) > CODE_WORDS
    return image


def assert_as_on_the_vm(image):
    ours, wanted = simulate(image, "rtl"), simulate(image, "vm")
    assert (ours.returncode, ours.stdout) == (wanted.returncode, wanted.stdout)
    return ours, wanted


def test_return_addresses_outlast_their_pages(bulk, tmp_path):
    done, _ = assert_as_on_the_vm(paged(tmp_path, bulk, """
static jmp_buf out;
static void leap(void) { longjmp(out, 1); }
int main(void) {
  printf("%u %d\\n", all[0](1, 105), all[7] == *(void *volatile *)&all[7]);
  innermost = leap;
  if (!setjmp(out)) all[3](2, 105);
  puts("back");
}"""))
    assert done.stdout.endswith(b" 1\nback\n")


def test_a_trap_has_its_whole_backtrace_caught_or_not(bulk, tmp_path):
    done, wanted = assert_as_on_the_vm(paged(tmp_path, bulk, """
static void poke(void) { volatile char *p = malloc(3); p[3] = 1; }
static void work(void *depth) { all[0](1, (int)depth); }
int main(void) {
  struct ose_fault fault;
  innermost = poke;
  ose_try(work, (void *)5, &fault);
  ose_print_fault(&fault);
  work((void *)100);
}"""))
    frames = [re.findall(rb"#\d+ .*", run.stderr) for run in (done, wanted)]
    assert frames[0] == frames[1] and b"f100" in done.stderr and b"in f3 at" in done.stderr


def test_threads_and_a_handler_run_through_the_misses(bulk, tmp_path):
    done, _ = assert_as_on_the_vm(paged(tmp_path, bulk, """
static volatile unsigned last, latest, ticks;
static void tick(void) {
  unsigned now = ose_cycles();
  if (ticks++ && now - last > latest) latest = now - last;
  last = now;
}
static int work(void *first) { return all[(int)first](1, 50) & 0xFFFFFF; }
int main(void) {
  thrd_t threads[2];
  int results[2];
  ose_every(100, tick);
  for (int i = 0; i < 2; i++) thrd_create(&threads[i], work, (void *)(i * 55));
  for (int i = 0; i < 2; i++) thrd_join(threads[i], &results[i]);
  printf("%d %d\\n", results[0], results[1]);
  return latest > 4800 + 200;
}"""))
    assert done.returncode == 0


def test_a_thread_whose_page_has_gone_wakes_while_the_flash_is_busy(bulk, tmp_path):
    done = simulate(paged(tmp_path, bulk, """
OSE_STORAGE(part, 0, OSE_SECTOR);
static volatile int state;
static int sleeper(void *unused) {
  while (!state) thrd_sleep(&(struct timespec){0, 40000000}, 0);
  return state = 2;
}
int main(void) {
  thrd_t thread;
  thrd_create(&thread, sleeper, 0), thrd_yield();
  state = !!all[0](1, 109);
  while (state != 2) ose_storage_erase(part, 0, OSE_SECTOR);
  return 0;
}"""), "rtl")
    assert done.returncode == 0, done.stderr.decode()


def test_a_pointer_to_code_is_still_no_data_and_no_integer_is_code(bulk, tmp_path):
    image = paged(tmp_path, bulk, """
static void read(void *unused) { exit(*(volatile char *)all[109]); }
static void forge(void *unused) { ((void (*)(void))(0xA4000 + !all[ose_cycles() & 1]))(); }
int main(void) {
  struct ose_fault fault;
  ose_try(read, 0, &fault), puts(fault.trap);
  ose_try(forge, 0, &fault), puts(fault.trap);
}""")
    assert simulate(image, "rtl").stdout == b"TYP_MISMATCH\nTYP_MISMATCH\n"


def test_a_program_has_as_many_targets_as_it_needs(tmp_path):
    """Most of the table's pointers get no stub."""
    count = 6000
    source = "".join(f"LB(1, a{n}); WXORI(R00, R00, {n * 7}); WSHLI(R01, R00, 1);"
                     "WADD(R00, R00, R01); JMP(next);\n" for n in range(count))
    links = "".join(f"WLINK({4 * n}, a{n}, 0);\n" for n in range(count))
    (tmp_path / "app.oas").write_text(
        "WADDR(R02, table); LIMM(32, R03, 0); JMP(next);\n" + source +
        f"LB(0, next); WBRANCHI(5, R03, {count}, done, 0); WLOADX(SINT32, R04, R02, R03, 2);"
        f"WADDI(R03, R03, 97); WJUMP(R04);\nLB(1, table); WOBJECT({4 * count}, 1, 0);\n{links}"
        "LB(0, done); NOP();")
    ours, wanted = assert_as_on_the_vm(tmp_path / "app.oas")
    assert ours.report["registers"]["R00"] == wanted.report["registers"]["R00"]


def test_the_debugger_stops_in_pages(bulk, tmp_path):
    image = paged(tmp_path, bulk, "int main(void) { return !all[0](1, 105); }")
    commands = b"break f100\ncontinue\nbacktrace\nprint depth\nnext\nfinish\ndelete 1\ncontinue\n"
    ours, wanted = (tool("osecpu-sim", "--debug", "--model", model, image, stdin=commands)
                    for model in ("rtl", "vm"))
    assert ours.stderr == wanted.stderr and b"f99" in ours.stderr


def test_the_debugger_stops_in_a_handler_among_pages(bulk, tmp_path):
    image = paged(tmp_path, bulk, """static volatile int ticks;
static void tick(void) {
  ticks++;
  ticks++;
}
int main(void) {
  for (ose_every(3000, tick); ticks < 4;) all[ticks * 9](5, 2);
  return ticks;
}""")
    commands = b"break tick\ncontinue\ncontinue\nnext\nprint ticks\ndelete\ncontinue\n"
    done = tool("osecpu-sim", "--debug", image, stdin=commands)
    assert b"ticks = 3" in done.stderr and done.returncode >= 4


def test_the_profile_shows_the_misses(bulk, tmp_path):
    image = paged(tmp_path, bulk, "volatile int n; int main(void) { return !all[n](1, 20); }")
    done = tool("osecpu-sim", "--profile", image, cwd=tmp_path)
    assert b"Misses" in done.stderr and re.search(rb"\bf\d+\b", done.stderr)


def test_one_thread_misses_while_another_erases(bulk, tmp_path):
    done, _ = assert_as_on_the_vm(paged(tmp_path, bulk, """
OSE_STORAGE(part, 0, OSE_SECTOR);
static volatile int first;
static int work(void *unused) { return all[first](1, 20) & 0xFFFFFF; }
int main(void) {
  thrd_t thread;
  int result, kept = 0, failed = thrd_create(&thread, work, 0);
  failed |= ose_storage_erase(part, 0, OSE_SECTOR);
  thrd_join(thread, &result);
  failed |= ose_storage_write(part, 0, &result, sizeof result);
  all[50](1, 3);
  failed |= ose_storage_read(part, 0, &kept, sizeof kept);
  printf("%d\\n", kept);
  return failed || kept != result;
}"""))
    assert done.returncode == 0


def test_a_program_that_would_fit_if_smaller_stays_on_the_chip(tmp_path):
    """For speed, each of these divisions is also given its reciprocal."""
    steps = "".join(f"sink = sink / {2 * (n % 20) + 3};" for n in range(1600))
    source = f"volatile unsigned long long sink; int main(void) {{ {steps} }}"
    image = build(tmp_path, source, "-O2")
    assert b"pages" not in tool("osecpu-objdump", image).stdout
