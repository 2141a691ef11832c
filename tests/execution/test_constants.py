"""Programs whose constants do not fit the data memory, and are read from the flash."""
import random

import pytest

from boards import board_at, text_from
from compiling import build, cc, firmware, write
from large import HEADERS, functions
from tools import simulate, tool

MEGABYTE = random.Random(1).randbytes(1 << 20)
TEXT = "".join(f"line {n} of a long text\n" for n in range(4000))
DECLARED = HEADERS + f"""#include <unistd.h>
extern const unsigned char megabyte[1 << 20];
extern const char text[{len(TEXT) + 1}];
static const char *trap_of(void (*work)(void *), const void *argument) {{
  static struct ose_fault fault;
  return ose_try(work, (void *)argument, &fault) ? fault.trap : "none";
}}
volatile int sink;
"""


@pytest.fixture(scope="module")
def constants(tmp_path_factory):
    folder = tmp_path_factory.mktemp("constants")
    escaped = "".join(f"\\{byte:o}" for byte in MEGABYTE)
    write(folder, {"data.c": f'_Alignas(4) const unsigned char megabyte[1 << 20] = "{escaped}";\n'
                             f'const char text[] = "{TEXT.encode("unicode_escape").decode()}";\n'})
    assert cc(folder, "-O2", "-g", "-c", "data.c").returncode == 0
    return folder / "data.o"


def output(folder, source, *options, run=()):
    done = simulate(build(folder, DECLARED + source, "-O2", "-w", *options), "rtl", *run)
    assert done.returncode == 0, done.stderr.decode()
    return done.stdout.decode()


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_megabyte_is_read_at_every_width(constants, tmp_path, level):
    wanted = sum(MEGABYTE[at] + int.from_bytes(MEGABYTE[at:at + 2], "little", signed=True) +
                 int.from_bytes(MEGABYTE[at:at + 4], "little") for at in range(0, 1 << 20, 4092))
    assert output(tmp_path, """int main(void) {
      unsigned by_index = 0, by_pointer = 0;
      for (volatile int i = 0; i < 1 << 18; i += 1023)
        by_index += megabyte[4 * i] + ((const short *)megabyte)[2 * i] + ((const int *)megabyte)[i];
      for (const unsigned char *volatile p = megabyte; p < megabyte + sizeof megabyte; p += 4092)
        by_pointer += *p + *(const short *)p + *(const int *)p;
      char copy[300];
      memcpy(copy, megabyte + sink + 122800, sizeof copy);
      printf("%u %u %d", by_index, by_pointer, memcmp(copy, megabyte + sink + 122800, sizeof copy));
    }""", constants, level) == f"{wanted % 2**32} {wanted % 2**32} 0"


def test_it_has_the_same_checks(constants, tmp_path):
    assert output(tmp_path, """
    static void at(void *index) { sink = megabyte[(int)index]; }
    static void word_at(void *index) { sink = ((const int *)megabyte)[(int)index]; }
    static void word(void *p) { sink = *(volatile int *)p; }
    static void poke(void *p) { *(volatile char *)p = 0; }
    static void swap(void *p) { ++*(_Atomic int *)p; }
    static void fill(void *p) { read(0, p, 1); }
    static void say(void *p) { write(1, p, 8); }
    static void call(void *p) { ((void (*)(void))p)(); }
    int main(void) {
      int indices[] = {0, (1 << 20) - 1, 1 << 20, -1, 9 << 17, 1 << 27, -(1 << 20), 1 << 31};
      for (int i = 0; i < 8; i++) puts(trap_of(at, (void *)indices[i]));
      puts(trap_of(word_at, (void *)(1 << 30)));
      puts(trap_of(word, megabyte + 2)), puts(trap_of(word, (void *)atoi("0") + 0xF80A2000));
      puts(trap_of(poke, megabyte + 500000)), puts(trap_of(swap, megabyte));
      puts(trap_of(fill, megabyte)), puts(trap_of(say, text + sizeof text - 7));
      puts(trap_of(call, text)), puts(trap_of(free, text));
    }""", constants).split() == ["none"] * 2 + ["PTR_RANGE_OVER"] * 7 + [
        "BAD_ACCESS", "TYP_MISMATCH", "BAD_ACCESS", "BAD_ACCESS", "BAD_ACCESS", "PTR_RANGE_OVER",
        "TYP_MISMATCH", "MFREE_ERROR"]


@pytest.mark.parametrize("run", [(), ("--alone",)])
def test_system_calls_take_it(constants, tmp_path, run):
    said = output(tmp_path, """OSE_STORAGE(part, 0, 4096);
    int main(void) {
      char back[700];
      write(1, text + 70001, 300);
      ose_storage_erase(part, 0, 4096), ose_storage_write(part, 33, megabyte + 900001, 700);
      ose_storage_read(part, 33, back, 700);
      return memcmp(back, megabyte + 900001, 700);
    }""", constants, run=run)
    assert said.replace("\r", "").startswith(TEXT[70001:70301])


def test_thousands_of_them_point_to_each_other_to_data_and_to_code(tmp_path):
    words = [f"word {n} " + "x" * (n % 40) for n in range(6000)]
    rows = "".join(f'{{"{word}", &counts[{n % 5}], {("strlen", "twice")[n % 2]}}},\n'
                   for n, word in enumerate(words))
    wanted = [sum(len(words[n]) << n % 2 for n in range(0, 6000, 7) if n % 5 == k)
              for k in range(5)]
    assert output(tmp_path, f"""int counts[5];
    static size_t twice(const char *s) {{ return 2 * strlen(s); }}
    const struct {{ const char *word; int *count; size_t (*f)(const char *); }} rows[] = {{{rows}}};
    int main(void) {{
      const char *volatile kept = rows[5999].word;
      for (int n = 0; n < 6000; n += 7) *rows[n].count += rows[n].f(rows[n].word);
      for (int i = 0; i < 30000; i++) {{ void *volatile p = malloc(1); free(p); }}
      for (int k = 0; k < 5; k++) printf("%d ", counts[k]);
      printf("%s", kept);
    }}""") == "".join(f"{count} " for count in wanted) + words[5999]


def test_pages_threads_and_a_handler_with_a_table_of_its_own(constants, tmp_path):
    (tmp_path / "bulk.c").write_text(functions(110))
    assert output(tmp_path, """extern unsigned (*const all[])(unsigned, int);
    static const char table[5000] = {[4999] = 3};
    static volatile int last = 4999;
    static void tick(void) { sink = table[last]; }
    static int sum(void *first) {
      int total = 0;
      for (int i = 0; i < 2000; i++) total += megabyte[(int)first + 7 * i];
      return total + !all[0](1, 100);
    }
    int main(void) {
      thrd_t thread;
      int total;
      ose_every(50, tick), thrd_create(&thread, sum, (void *)500000);
      printf("%d ", sum(0)), thrd_join(thread, &total), printf("%d %d", total, sink);
    }""", constants, tmp_path / "bulk.c") == \
        f"{sum(MEGABYTE[0:14000:7])} {sum(MEGABYTE[500000:514000:7])} 3"


def test_a_loan_has_just_its_part(constants, tmp_path):
    done = simulate(firmware(tmp_path, DECLARED + """int peek(const char *, int);
    static void lend(void *index) { sink = peek(ose_lend_read_only(text + 70001, 9), (int)index); }
    int main(void) {
      printf("%s ", trap_of(lend, (void *)8)), printf("%d %s", sink, trap_of(lend, (void *)9));
    }""", "-w", "-fcompartment=main", constants,
                             other="int peek(const char *p, int i) { return p[i]; }"), "rtl")
    assert done.stdout.decode() == f"none {ord(TEXT[70009])} PTR_RANGE_OVER", done.stderr.decode()


def test_the_debugger_a_trap_and_the_profile_show_it(constants, tmp_path):
    image = build(tmp_path, DECLARED + """static int get(const char *p, int i) { return p[i]; }
    int main(void) { return get(text + 80000, 1) + get(text, sizeof text) + megabyte[sink]; }""",
                  "-O0", "-g", "-w", constants)
    commands = b"break get\ncontinue\nprint p[2]\nprint megabyte[999999]\ndelete 1\ncontinue\n"
    said = tool("osecpu-sim", "--debug", image, stdin=commands).stderr.decode()
    assert f"= {ord(TEXT[80002])} " in said and f"= {MEGABYTE[999999]}" in said
    assert f"<byte 80000 of {len(TEXT) + 1}>" in said and "PTR_RANGE_OVER" in said
    assert b"Misses" in tool("osecpu-sim", "--profile", image, cwd=tmp_path).stderr


@pytest.mark.parametrize("use", ["putchar(text[70000 + sink])", "write(1, text + 70000, 9)"])
def test_a_damaged_line_is_never_read(constants, tmp_path, use):
    image = build(tmp_path, DECLARED + f"int main(void) {{ {use}; }}", "-O2", "-w", constants)
    stored = tmp_path / "app.flash"
    assert tool("osecpu-as", image, "-o", stored).returncode == 0
    damaged = bytearray(stored.read_bytes())
    lines = (TEXT.index("line", at) for at in range(69900, 70000, 25))  # one lies within 64 bytes
    near = max(damaged.find(TEXT[at:at + 10].encode()) for at in lines)
    for at in range(near, near + 200, 20):
        damaged[at] ^= 1
    stored.write_bytes(damaged)
    with board_at(tmp_path / "port", "--flash", stored):
        assert text_from(tmp_path / "port").startswith(b"[trap FLASH_DAMAGED at")


def test_a_pointer_may_stray_and_an_atomic_may_be_loaded(constants, tmp_path):
    assert output(tmp_path, """#include <stdatomic.h>
    int main(void) {
      const unsigned char *volatile before = megabyte - 30000, *volatile after = megabyte + 1070000;
      printf("%d %d %llx", before[30001], after[-30000],
             atomic_load((_Atomic long long *)megabyte + 9));
    }""", constants) == \
        f"{MEGABYTE[1]} {MEGABYTE[1040000]} {int.from_bytes(MEGABYTE[72:80], 'little'):x}"


@pytest.mark.parametrize("size", [57000, 61000, 62500, 64000])
def test_one_that_would_just_fit_leaves_room_to_run(tmp_path, size):
    assert output(tmp_path, f"""const char font[{size}] = {{1, 2, 3}};
    int main(void) {{
      char local[1500], *volatile block = malloc(8000);
      sprintf(local, "%d %d", font[sink + 2], !!block), fputs(local, stdout);
    }}""") == "3 1"
