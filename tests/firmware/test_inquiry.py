"""osecpu-load --backtrace, on a simulated board that has run a stored program."""
import json
import os
import re

import pytest
from boards import board_at, text_from
from compiling import firmware
from test_reports import CALLBACK, DEADLOCK, PARSER
from tools import simulate, tool

DEEP = """__attribute__((noinline)) static int descend(volatile int *place, int n) {
  return n ? descend(place, n - 1) + *place : place[1];
}
int main(void) {
  puts("started");
  return descend(malloc(4), 5);
}"""
CROSSING = CALLBACK.replace('"abcd"', '"abc"')
ASKA = """#include "osecpu_ask.h"
R00 = 0;
CALL(divide);
beginFunc(divide);
  R01 = 1; R01 /= R00;
endFunc();
"""


def ask(folder, image):
    done = tool("osecpu-load", "--backtrace", image, folder / "tty", "--report", folder / "report",
                env=os.environ | {"OSECPU_DEVICE_ROOT": str(folder)})
    done.report = json.loads((folder / "report").read_text())
    return done


@pytest.mark.parametrize("source, others", [
    (DEEP, {}), (CROSSING, {"parser": PARSER}), (DEADLOCK, {}), (ASKA, None)],
    ids=["calls", "compartments", "deadlock", "aska"])
def test_the_report_is_the_one_that_a_host_would_have_had(source, others, tmp_path):
    (tmp_path / "t.ask").write_text(source)
    image = tmp_path / "t.ask" if others is None else firmware(tmp_path, source, "-O1", **others)
    wanted = simulate(image, "rtl")
    with board_at(tmp_path / "tty", "--alone", image):
        assert b"[trap " in text_from(tmp_path / "tty")
        for _ in range(1 + (source == CROSSING)):
            done = ask(tmp_path, image)
            assert done.returncode == 134 and b"#1" in done.stderr
            assert done.stderr == re.sub(rb".*LED is on\n", b"", wanted.stderr)


def test_a_board_with_no_trap_of_that_program_says_so(tmp_path):
    for name, text in ("stored", "R00 = 1;"), ("other", "R00 = 2;"):
        (tmp_path / f"{name}.ask").write_text(text)
    with board_at(tmp_path / "tty", "--alone", tmp_path / "stored.ask"):
        assert b"[exit 0]" in text_from(tmp_path / "tty")
        for name, cause in ("other", b"another program"), ("stored", b"without a trap"):
            done = ask(tmp_path, tmp_path / f"{name}.ask")
            assert done.returncode == 125 and cause in done.stderr
