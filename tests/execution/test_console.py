"""Standard input on a board with no host, and polling and interrupts with a host too."""
import os
import random
import select
import subprocess
import zlib

import pytest
from boards import board_at
from compiling import build, cc, write
from programs import call, keep, run, values
from tools import BUILD, ROOT, simulate, tool

EVERYWHERE = pytest.mark.parametrize("way", [["vm"], ["rtl"], ["rtl", "--alone"]], ids=" ".join)
PINS = ["--skew", "1"]  # any fault of the cable makes the bytes cross the serial pins
HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "osecpu osecpu_board osecpu_console stdio string".split())
SHELL = HEADERS + r"""
    int main(void) {
      char line[80];
      while (printf("> "), fgets(line, sizeof line, stdin))
        printf("got %s", line);
      puts("EOF");
    }"""
CHECKSUM = HEADERS + r"""
    int main(void) {
      unsigned a = 1, b = 0, count = 0;
      scanf("%u", &count), getchar();
      BEFORE;
      while (count--)
        a = (a + getchar()) % 65521, b = (b + a) % 65521;
      printf("%u\n", b << 16 | a);
    }"""


def alone(folder, source, typed, *options):
    return simulate(build(folder, source), "rtl", "--alone", *options, stdin=typed)


def test_lines_are_echoed_and_edited(tmp_path):
    done = alone(tmp_path, SHELL, "one\rtwo\r\nthree\n\r\x7fé\x7fab\bc\r".encode())
    assert done.stdout.decode().split("> ")[1:] == [
        "one\r\ngot one\r\n", "two\r\ngot two\r\n", "three\r\ngot three\r\n", "\r\ngot \r\n",
        "é\b \bab\b \bc\r\ngot ac\r\n", ""]
    assert (done.returncode, done.report["status"]) == (0, "stopped")
    assert b"the input has ended" in done.stderr


def test_a_line_may_be_longer_than_the_streams_buffer(tmp_path):
    source = SHELL.replace('"got %s", line', '"[%d]", strlen(line)')
    done = alone(tmp_path, source, b"x" * 600 + b"\r")
    assert done.stdout.count(b"[79]") == 7 and b"[48]" in done.stdout


@pytest.mark.parametrize("options", [[], PINS])
def test_bytes_come_untouched_and_reset_nothing(options, tmp_path):
    data = b"\xff" * 600 + bytes(range(256)) + b"\r\n" + b"\xfe" * 100
    done = alone(tmp_path, CHECKSUM.replace("BEFORE", ""), b"%d\r\n" % len(data) + data, *options)
    assert done.stdout == b"%d\r\n%d\r\n[exit 0]\r\n" % (len(data), zlib.adler32(data))


def test_a_pasted_page_outlasts_a_busy_program(tmp_path):
    """It computes for longer than the hardware's queue lasts, with no system call."""
    data = random.Random(1).randbytes(4096)
    busy = "for (volatile int i = 0; i < 2500000; i++)"
    done = alone(tmp_path, CHECKSUM.replace("BEFORE", busy), b"4096\r" + data, *PINS)
    assert done.stdout == b"4096\r\n%d\r\n[exit 0]\r\n" % zlib.adler32(data)


def test_pasted_lines_outlast_their_answers(tmp_path):
    lines = [b"%02d " % i + b"abcdefghij" * 3 for i in range(32)]
    done = alone(tmp_path, SHELL, b"".join(line + b"\r" for line in lines), *PINS)
    assert done.stdout == b"".join(b"> %s\r\ngot %s\r\n" % (x, x) for x in lines) + b"> "


def converse(image, way, *exchanges):
    """Types each text only after the words before it have been printed."""
    with subprocess.Popen([BUILD / "bin/osecpu-sim", image, "--model", *way, "--timeout", "60"],
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as board:
        text = b""
        for wanted, typed in exchanges:
            while wanted not in text:
                text += (more := board.stdout.read(100))
                assert more, text
            board.stdin.write(typed)
        text += board.stdout.read()
    assert board.returncode == 0
    return text.replace(b"\r", b"")


@EVERYWHERE
def test_polling(way, tmp_path):
    image = build(tmp_path, HEADERS + r"""
        int main(void) {
          char line[20];
          printf("%d%d.", ose_byte_ready(), ose_line_ready());
          while (!ose_byte_ready()) {}
          printf("%d:", ose_line_ready());
          while (!ose_line_ready()) {}
          printf("<%s>", fgets(line, sizeof line, stdin));
        }""")
    text = converse(image, way, (b".", b"a"), (b":", b"b\n"))
    assert text.startswith(b"00.a0:b\n<ab\n>" if "--alone" in way else b"00.0:<ab\n>")


@EVERYWHERE
def test_the_console_interrupts(way, tmp_path):
    image = build(tmp_path, HEADERS + r"""
        static volatile int sum, count;
        static void take(void) {
          for (int byte; (byte = ose_console_take()) >= 0; count++)
            sum += byte;
        }
        int main(void) {
          ose_on_interrupt(OSE_SOURCE_CONSOLE, take);
          printf("%d.", ose_console_take());
          while (count < 200) {}
          printf("%d:", sum);
          while (count < 201)
            ose_wait_for_interrupt();
          printf("%d\n", sum);
        }""")
    text = converse(image, way, (b".", bytes(range(200))), (b":", b"\xff"))
    assert text.startswith(b"-1.19900:20155\n")


@EVERYWHERE
@pytest.mark.parametrize("wait", ["getchar()", "ose_sleep(100000)"])
def test_a_handler_runs_and_traps_while_the_program_waits(way, wait, tmp_path):
    image = build(tmp_path, HEADERS + f"""
        static volatile int left = 3, sink;
        static void tick(void) {{ sink = 6 / --left; }}
        int main(void) {{ ose_every(500, tick); {wait}; }}""")
    with subprocess.Popen([BUILD / "bin/osecpu-sim", image, "--headless", "--model", *way],
                          stdin=subprocess.PIPE, stdout=subprocess.DEVNULL,
                          stderr=subprocess.PIPE) as board:
        assert board.wait(60) == 134 and b"DIVISION_BY_ZERO" in board.stderr.read()


@pytest.mark.parametrize("model", ["vm", "rtl"])
def test_a_poll_sees_the_end_of_a_hosts_input(model, tmp_path):
    source = call("inkey", 2) + keep(0) + call("inkey", 18) + keep(1)
    assert values(run(source, model, tmp_path, stdin=b"a"), 2) == [97, -1]


def test_assembly_reads_with_no_host(tmp_path):
    source = "".join(call("inkey", flags) + keep(0) + "PRINT_DEC(R00);\n"
                     for flags in (3, 19, 2, 2, 18))
    done = run(source, "rtl", tmp_path, "--alone", stdin=b"\r\xff")
    assert done.stdout.startswith(b"13" b"13" b"13" b"255" b"-2")


@EVERYWHERE
def test_the_shell_example(way):
    text = converse(ROOT / "docs/examples/shell.c", way, (b"> ", b"42 / 6\n1 / 0\n"),
                    (b"restarted after DIVISION_BY_ZERO", b"q\n"))
    assert b"7\n> " in text


def test_a_terminal_talks_to_a_stored_program_and_a_host_can_follow(tmp_path):
    tool("osecpu-as", build(tmp_path, SHELL), "-o", tmp_path / "a.flash", check=True)
    with board_at(tmp_path / "tty", "--flash", tmp_path / "a.flash"):
        with open(os.open(tmp_path / "tty", os.O_RDWR | os.O_NOCTTY), "r+b", 0) as port:
            text = b""
            for wanted, typed in (b"> ", b"hi\r"), (b"> hi\r\ngot hi\r\n> ", b""):
                while len(text) < len(wanted) and select.select([port], [], [], 30)[0]:
                    text += port.read(100)
                assert text == wanted
                port.write(typed)
        hello = ROOT / "docs/examples/hello.oas"
        assert tool("osecpu-load", hello, tmp_path / "tty").stdout.endswith(b"5050\n")


@EVERYWHERE
def test_a_thread_runs_while_another_waits_or_erases(way, tmp_path):
    image = build(tmp_path, HEADERS + r"""
        #include <osecpu_storage.h>
        #include <threads.h>
        OSE_STORAGE(part, 0, OSE_SECTOR);
        static volatile int rounds;
        static int count(void *unused) {
          for (;; thrd_sleep(&(struct timespec){.tv_nsec = 1000000}, unused))
            if (++rounds == 3)
              printf("waiting.");
        }
        int main(void) {
          thrd_t thread;
          thrd_create(&thread, count, NULL);
          int byte = getchar(), before = rounds;
          ose_storage_erase(part, 0, OSE_SECTOR);
          printf("%c %d\n", byte, rounds > before + 3);
        }""")
    text = converse(image, [*way, "--flash-speedup", "10"], (b".", b"a"))
    assert text.startswith(b"waiting.a 1\n")


def test_threads_do_not_slow_the_printing(tmp_path):
    done = alone(tmp_path, HEADERS + r"""
        #include <threads.h>
        static int rest(void *unused) { return thrd_sleep(&(struct timespec){9}, unused); }
        int main(void) {
          thrd_create(&(thrd_t){0}, rest, NULL);
          ose_timer = 0;
          fputs("twenty bytes of text", stdout);
          return ose_timer / 1000;
        }""", b"", *PINS)
    assert done.returncode == 1


@pytest.mark.parametrize("grant, trap", [("", "NOT_GRANTED"), (",input", None)])
def test_a_compartments_handler_needs_the_grant_of_input(grant, trap, tmp_path):
    write(tmp_path, {"main.c": "int listen(void); int main(void) { return listen(); }",
                     "ear.c": HEADERS + """
        static volatile int byte;
        static void take(void) { byte = ose_console_take(); }
        int listen(void) {
          for (ose_on_interrupt(OSE_SOURCE_CONSOLE, take); !byte;) {}
          return 0;
        }"""})
    cc(tmp_path, "-fcompartment=ear", "-c", "ear.c", check=True)
    cc(tmp_path, "main.c", "ear.o", "--grant", "ear:handlers,interrupts" + grant, "-o", "a.bin",
       check=True)
    for model in "vm", "rtl":
        assert simulate(tmp_path / "a.bin", model, stdin=b"a").report.get("trap") == trap


@EVERYWHERE
def test_binary_output_is_sent_as_it_is(way, tmp_path):
    done = simulate(build(tmp_path, HEADERS + r"""
        int main(void) {
          static unsigned char bytes[256];
          for (int i = 0; i < 256; i++) bytes[i] = i;
          printf("<"), ose_console_write(bytes, sizeof bytes), printf(">");
        }"""), *way)
    assert done.stdout.startswith(b"<" + bytes(range(256)) + b">")


@EVERYWHERE
def test_assembly_sends_binary_output(way, tmp_path):
    source = "#include <osecpu_board.h>\nARRAY(R00, P01, UINT8, 1, 10, 2); CONSOLE_WRITE(P01, R00);"
    assert run(source, way[0], tmp_path, *way[1:]).stdout.startswith(b"\1\n\2")
