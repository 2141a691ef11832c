"""Runs on the unpacked bitstream, through its pins. `make bitstream-test` builds that first."""
import json
import os
import re

from large import far_apart
from tools import ROOT, tool

BOARD = os.environ.get("BOARD", "icebreaker")
PROGRAM = ROOT / "tests/hardware/designs/everything.oas"


def observe(simulator, folder, *options):
    done = tool(simulator, PROGRAM, "--input", "buttons=3", "--input", "pmod0=0x96", "--report",
                folder / "report", *options, timeout=600)
    report = json.loads((folder / "report").read_text())
    del report["cycles"]  # the pins do not show them
    return done.stdout, re.findall(r"ms\] (.*)", done.stderr.decode()), report


def test_a_program_is_loaded_over_the_serial_pins(tmp_path):
    text, pins, report = observe(f"osecpu-sim-{BOARD}", tmp_path)
    wanted_text, wanted_pins, wanted = observe("osecpu-sim", tmp_path, "--model", "vm")
    assert (text, pins) == (wanted_text, wanted_pins) and len(text) == 8 and len(pins) == 3
    assert (report["trap"], report["source"]) == ("BITS_RANGE_OVER", wanted["source"])
    assert report["registers"] == wanted["registers"]


def test_a_program_boots_from_flash_and_prints_for_a_terminal(tmp_path):
    text, pins, report = observe(f"osecpu-sim-{BOARD}", tmp_path, "--alone")
    assert (text, pins, report) == observe("osecpu-sim", tmp_path, "--alone")
    assert b"[trap BITS_RANGE_OVER at" in text and pins[-1] == "the trap LED is on"


def test_interrupts_come_from_the_peripherals():
    done = tool(f"osecpu-sim-{BOARD}", PROGRAM.with_name("interrupted.oas"), "--alone", timeout=600)
    assert done.stdout == b"77 kept, 5 high, 254 received, 255 shifted\r\n[exit 0]\r\n"


def test_a_large_program_runs_from_the_flash(tmp_path):
    (tmp_path / "far.oas").write_text(far_apart(42))
    done = tool(f"osecpu-sim-{BOARD}", tmp_path / "far.oas", "--alone", timeout=600)
    assert (done.returncode, done.stdout) == (42, b"[exit 42]\r\n")
