"""Types the manual's commands, with a simulated iCEBreaker and a mock of its programmer."""
import os
import re
import shutil
import subprocess

import pytest
from boards import board_at, plug, wait_for
from tools import BUILD, ROOT

RUN_BY_CI = [line.split(" |")[0] for line in (ROOT / ".ci/run").read_text().splitlines()]
BITSTREAM, APP_OFFSET = b"a bitstream", 0x100000

ICEPROG = """#!/bin/sh
offset=0
[ "$1" != -o ] || { offset=$(($2)); shift 2; }
dd if="$1" of=flash bs=64K seek=$offset oflag=seek_bytes conv=notrunc status=none
"""
MAKE = f'#!/bin/sh\nexec {shutil.which("make")} MAKE=make --assume-old=bits/osecpu.bin "$@"\n'


@pytest.fixture
def shell(tmp_path):
    """A copy of the tree that is already built, bitstream and all. It sees no real device."""
    for name in "Makefile", "rtl", "sim", "host", "fpga", "tests", "docs":
        (tmp_path / name).symlink_to(ROOT / name)
    (tmp_path / "build").symlink_to(BUILD)
    files = {"bits/osecpu.bin": BITSTREAM.decode(), "mock/iceprog": ICEPROG, "mock/make": MAKE,
             "app.oas": "PRINT_DEC(R00);", "util.c": "int util(void) { return 0; }",
             "main.c": "int main(void) { return 0; }"}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    for mock in (tmp_path / "mock").iterdir():
        mock.chmod(0o755)
    (tmp_path / "mock/yosys").symlink_to("/bin/false")
    plug(tmp_path, "1-1", ("0403", "6010", "iCEBreaker"), 1, "ttyUSB1", tmp_path / "port")
    settings = {"PATH": f"{tmp_path}/mock:{BUILD}/bin:{os.environ['PATH']}", "PREFIX": str(BUILD),
                "OSECPU_DEVICE_ROOT": str(tmp_path), "MAKEFLAGS": "-s BUILD=build BITS=bits",
                "DISPLAY": "", "WAYLAND_DISPLAY": ""}

    def run(lines):
        script = "\n".join(lines).replace(" /dev/tty", f" {tmp_path}/dev/tty")
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=os.environ | settings,
                              text=True, timeout=120, stdin=subprocess.DEVNULL,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    return run


def is_for_this_test(line):
    """The others take too long, or need root."""
    return line.split("#")[0].strip() not in RUN_BY_CI and not re.match("sudo |.* WITHOUT=", line)


@pytest.mark.parametrize("page", ["../README", "guide/bench", "guide/boards", "guide/c",
                                  "guide/embedding", "guide/first-run", "guide/gallery",
                                  "guide/project", "guide/running", "reference/image-format",
                                  "reference/lbstk"])
def test_the_commands_of_a_page_work(page, shell, tmp_path):
    blocks = re.findall(r"```(sh|console)\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.S)
    assert blocks
    with board_at(tmp_path / "port"):
        for kind, text in blocks:
            lines = text.splitlines()
            if kind == "sh":
                done = shell(filter(is_for_this_test, lines))
                assert done.returncode == 0, done.stdout
            else:
                done = shell(line[2:] for line in lines if line.startswith("$ "))
                assert done.stdout.splitlines() == [line for line in lines if line[:2] != "$ "]


def test_make_flash_stores_a_program_that_boots(shell, tmp_path):
    def flash(*words):
        assert shell([" ".join(["make", *words])]).returncode == 0
        contents = (tmp_path / "flash").read_bytes()
        assert contents.startswith(BITSTREAM)
        return contents[APP_OFFSET:]

    assert flash("flash") == b""
    stored = flash("flash", "APP=docs/examples/blink.oas")
    assert flash("flash") == stored
    (tmp_path / "app.flash").write_bytes(stored)
    with board_at(tmp_path / "port", "--flash", tmp_path / "app.flash") as board:
        wait_for(lambda: "leds  00000001" in board.messages())
    assert flash("flash-erase").startswith(b"\xff" * 4)
