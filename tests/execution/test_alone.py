"""A board with no host: booting from flash, and system calls served by the core."""
import os
import random
import re
import select
import subprocess
import termios
import time

import pytest
from boards import board_at
from programs import array, call, keep, put, run
from tools import BUILD, ROOT, simulate, tool

HELLO = ROOT / "docs/examples/hello.oas"
HELLO_TEXT = b"hello, world\r\n1 + 2 + ... + 100 = 5050\r\n[exit 0]\r\n"


def check_against_the_vm(source, folder):
    wanted, done = run(source, "vm", folder), run(source, "rtl", folder, "--alone")
    ending = rf"\[trap {wanted.report['trap']} at 0x[0-9A-F]{{4}}\]" if "trap" in wanted.report \
        else rf"\[exit {wanted.report['exit_code']}\]"
    text = wanted.stdout + b"\n" * (wanted.stdout[-1:] not in b"\n")
    assert re.fullmatch(re.escape(text.replace(b"\n", b"\r\n")) + ending.encode() + b"\r\n",
                        done.stdout)
    assert done.returncode == wanted.returncode
    assert done.report.get("source") == wanted.report.get("source")
    assert (b"the trap LED is on" in done.stderr) == ("trap" in wanted.report)


def random_put(pick):
    text, numbers = b"", []
    for _ in range(pick.randrange(1, 12)):
        text += pick.choice([b"\1", b"\1", b"\3", b"\4", b"\5" + pick.randbytes(1), b"\n",
                             b"\6" + bytes([pick.randrange(9), pick.choice([0, 2, 7, 255])]),
                             bytes([pick.choice([0, 0x7F, *range(7, 256)])])])
    for _ in range(12):
        numbers += [pick.randint(-1, 16), pick.choice([0, 1, 2, 3, 5, 11, 32, 33, 40]),
                    pick.randrange(16), pick.getrandbits(32) - 2**31 >> pick.randrange(33)]
    return put(text, *numbers)


@pytest.mark.parametrize("seed", range(4))
def test_formatting(seed, tmp_path):
    pick = random.Random(seed)
    check_against_the_vm("".join(random_put(pick) for _ in range(60)), tmp_path)


SHOW = "PRINT_DEC(R00); PRINT_DEC(R01); PRINT_DEC(R02);"


@pytest.mark.parametrize("source", [
    "NOP();",
    put(b"a") + call("exit", -2**31),
    put(b"a\n") + call("sleep", 0, -1) + put(b"b"),
    put(b"\1", 10, 4096, 2, 7),
    put(b"\1a", 10, 4096, 2, 7),
    put(b"a") + put(b"b\2"), put(b"a\5"), put(b"a\6\1"), put(b"a\1", 10, 1, 0),
    put(b"a\1", 17, 1, 0, 0), put(b"a\1", -2, 1, 0, 0), put(b"a\1", 10, -1, 0, 0),
    array("P31", "SINT32", [0x141, -190]) + call("putString", 2, 0),
    array("P31", "UINT8", b"a") + call("putString", 2, 0),
    array("P31", "UINT8", b"\1\x7f\n") + call(0x7D0, 1, 3),
    array("P31", "UINT8", b"a") + call(0x7D0, 3, 1),
    call("inkey", 0) + keep(0, 1, 2) + SHOW, call("inkey", 6),
    call(0x7D1, 0) + keep(0) + SHOW, call(0x7D1, 1),
    call("exit", (1, 8)), call("sleep", (0, 8), 1), call("sleep", 0, -2), call(0x77),
    "LIMM(32, R00, 0);\nDIV(32, R00, R00, R00);", "LIMM(8, R00, 127);\nADD(8, R00, R00, R00);",
], ids=lambda source: source[-50:])
def test_calls_and_endings(source, tmp_path):
    check_against_the_vm(source, tmp_path)


@pytest.mark.parametrize("source", [call("drawPoint", 0, 1, 2, 3), call("openWin", 0, 0, 8, 8),
                                    call("fileRead", 1), call("fileWrite", 1, 0)])
def test_what_needs_a_host_is_refused(source, tmp_path):
    assert run(source, "rtl", tmp_path, "--alone").report["trap"] == "API_ERROR"


def test_c_and_sleep(tmp_path):
    (tmp_path / "a.c").write_text(r"""
        #include <osecpu.h>
        #include <osecpu_board.h>
        #include <stdio.h>
        int main(int argc, char **argv) {
          ose_timer = 0;
          ose_sleep(3);
          printf("%u %d %.1f\n", ose_timer / 10, argc, argc * 1.5);
          return 7;
        }""")
    done = simulate(tmp_path / "a.c", "rtl", "--alone")
    assert (done.stdout, done.returncode) == (b"300 1 1.5\r\n[exit 7]\r\n", 7)


def flipped(contents, at):
    return contents[:at] + bytes([contents[at] ^ 4]) + contents[at + 1:]


@pytest.mark.parametrize("damage, wanted", [
    (lambda flash: flash, "leds  00000101"),
    (lambda flash: flipped(flash, 3), "the trap LED is on"),  # for another core
    (lambda flash: flipped(flash, 5), "the trap LED is on"),
    (lambda flash: flipped(flash, 2000), "the trap LED is on"),
    (lambda flash: flipped(flash, len(flash) - 1), "the trap LED is on"),
    (lambda flash: flash[:1000], "the trap LED is on"),
    (lambda flash: bytes(1000), None),
])
def test_a_host_can_always_take_over(damage, wanted, tmp_path):
    source, flash, port = (tmp_path / name for name in ("a.oas", "a.flash", "port"))
    source.write_text("DEVICE(leds); LIMM(32, R00, 5); SMEM(32, R00, SINT32, P01); a: JMP(a);")
    tool("osecpu-as", source, "-o", flash, check=True)
    flash.write_bytes(damage(flash.read_bytes()))
    with subprocess.Popen([BUILD / "bin/osecpu-sim", "--pty", port, "--flash", flash],
                          stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as board:
        try:
            assert not wanted or wanted in board.stderr.readline()
            while not port.exists() and board.poll() is None:
                time.sleep(0.01)
            assert tool("osecpu-load", HELLO, port).stdout.startswith(b"hello, world\n")
        finally:
            board.terminate()
        assert not re.search("00000101|trap", board.stderr.read())  # a reset does not boot again


# These times fall on the waking, on the signature, and on the first and later packets.
@pytest.mark.parametrize("milliseconds", [0, 0.03, 0.055, 0.07, 1, 6])
def test_booting_survives_a_disturbed_flash(milliseconds):
    done = simulate(HELLO, "rtl", "--alone", "--disturb-flash", milliseconds)
    assert (done.returncode, done.stdout) == (0, HELLO_TEXT)


def test_a_terminal_reads_a_stored_program_and_a_host_can_follow(tmp_path):
    tool("osecpu-as", HELLO, "-o", tmp_path / "a.flash", check=True)
    with board_at(tmp_path / "tty", "--flash", tmp_path / "a.flash"):
        with open(os.open(tmp_path / "tty", os.O_RDWR | os.O_NOCTTY), "rb") as port:
            assert termios.tcgetattr(port)[5] == termios.B115200
            text = b""
            while len(text) < len(HELLO_TEXT) and select.select([port], [], [], 30)[0]:
                text += os.read(port.fileno(), 100)
        assert text == HELLO_TEXT
        assert tool("osecpu-load", HELLO, tmp_path / "tty").stdout.endswith(b"5050\n")
