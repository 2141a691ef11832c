"""Placing, routing and static timing, on a small design; and programming a board."""
import json
import os
import re
import shutil
import subprocess
import sys

import pytest
from boards import board_at, text_from
from large import far_apart
from making import copy_of_build, make
from tools import BUILD, ROOT

PLL = "chparam -set DIVF 63 -set DIVQ 4 osecpu_board;"


def script(folder, name, text):
    """Puts a program in front of the real one. Returns the path."""
    (folder / name).write_text(f"#!/bin/sh\n{text}\n")
    (folder / name).chmod(0o755)
    return f"{folder}:{os.environ['PATH']}"


def route(folder, megahertz, settings="", defines="", baud=1_000_000, path=os.environ["PATH"]):
    subprocess.run(["yosys", "-q", "-p",
                    f"read_verilog {defines} tests/hardware/designs/small_board.v "
                    f"fpga/osecpu_pll.v; {settings} synth_ice40 -top osecpu_board "
                    f"-json {folder}/netlist.json"], cwd=ROOT, check=True)
    (folder / "pins.pcf").write_text("set_io oscillator 35\nset_io tx 9\n")
    return subprocess.run(
        [sys.executable, "-B", ROOT / "fpga/route.py", folder / "netlist.json", "--package", "sg48",
         "--pins", folder / "pins.pcf", "--oscillator", "12", "--clock", str(megahertz * 1000),
         "--baud", str(baud), "--anneal", BUILD / "anneal", "--seeds", "1", "2"],
        capture_output=True, text=True, env=os.environ | {"PATH": path})


def read(path):
    return json.loads(path.read_text())


def test_timing_allows_for_the_pll_and_its_cell_stays_put(tmp_path):
    done = route(tmp_path, 48, PLL)
    assert done.returncode == 0, done.stderr
    (design,) = read(tmp_path / "routed.json")["modules"].values()
    name, bel = re.findall(r"constrained '(\S+_LC)' to (\S+)",
                           (tmp_path / "nextpnr.log").read_text())[0]
    assert design["cells"][name]["attributes"]["NEXTPNR_BEL"] == bel

    paths = subprocess.check_output([sys.executable, "-B", ROOT / "fpga/timing.py",
                                     tmp_path / "osecpu.sdf", "100"], text=True)
    limits = re.findall(r"^(\S+) MHz(, half a cycle)?: .*@(\S+)$", paths, re.M)
    assert {bool(half) for _, half, _ in limits} == {True, False}
    for megahertz, half, arrival in limits:
        set_up = 1000 / float(megahertz) * 0.975 * (0.4 if half else 1) - float(arrival)
        assert 0 < set_up < 1.3
    slowest = min(float(megahertz) for megahertz, _, _ in limits)
    assert read(tmp_path / "report.json")["fmax_mhz"] <= slowest + 0.05


def test_a_clock_far_out_of_reach_gets_one_seed_and_the_slowest_paths(tmp_path):
    done = route(tmp_path, 264, "chparam -set DIVF 87 -set DIVQ 2 osecpu_board;")
    assert done.returncode and done.stdout.count("seed") == 1
    assert "timing fails at 264.0 MHz" in done.stderr and "count@1.4" in done.stderr
    assert not (tmp_path / "report.json").exists()


@pytest.mark.parametrize("defines", ["", "-DBARE_CLOCK"])
def test_a_board_without_a_pll(defines, tmp_path):
    done = route(tmp_path, 12, defines=defines)
    assert done.returncode == 0, done.stderr
    assert read(tmp_path / "report.json")["clock_mhz"] == 12
    assert read(tmp_path / "nextpnr.json")["utilization"]["SB_GB"]["used"] >= 1


@pytest.mark.parametrize("megahertz, baud, cause", [(48, 1_000_000, "the clock is 12.0 MHz"),
                                                    (12, 3_000_000, "cannot keep to 3000000 baud")])
def test_a_clock_that_does_not_suit(megahertz, baud, cause, tmp_path):
    done = route(tmp_path, megahertz, baud=baud)
    assert done.returncode and cause in done.stderr


@pytest.mark.parametrize("log, seed", [("Info: Routing..", 2), ("ERROR: it does not fit", None)])
def test_only_the_routers_failure_gets_another_seed(log, seed, tmp_path):
    path = script(tmp_path, "nextpnr-ice40", f"""
        [ "$ANNEAL_SEED" != 1 ] || {{ echo '{log}' >{tmp_path}/nextpnr.log; exit 1; }}
        exec {shutil.which("nextpnr-ice40")} "$@" """)
    done = route(tmp_path, 12, path=path)
    if seed:
        assert "seed 1: not routed" in done.stdout and read(tmp_path / "report.json")["seed"] == 2
    else:
        assert done.returncode and "nextpnr failed" in done.stderr


# It keeps each write in a file named after its offset, and then runs $DAMAGE on that.
ICESPROG = """
    at=0 reads=
    while getopts ro:l: option; do case $option in r) reads=1 ;; o) at=$OPTARG ;; esac; done
    shift $((OPTIND - 1))
    if [ $reads ]; then cp "$FLASH/$at" "$1"; else cp "$1" "$FLASH/$at"; $DAMAGE "$FLASH/$at"; fi"""


@pytest.mark.parametrize("damage", ["true", "truncate -s -1"])
def test_make_flash_writes_and_verifies(damage, tmp_path):
    bits = os.path.relpath(tmp_path, ROOT)
    (tmp_path / "osecpu.bin").write_text("a bitstream")
    done = make("-o", "tools", "-o", f"{bits}/osecpu.bin", "flash", "BOARD=icesugar",
                f"BITS={bits}", "APP=docs/examples/hello.oas", FLASH=str(tmp_path), DAMAGE=damage,
                PATH=script(tmp_path, "icesprog", ICESPROG))
    if damage == "true":
        assert done.returncode == 0, done.stderr
        assert (tmp_path / "0").read_text() == "a bitstream"
        assert (tmp_path / "0x100000").read_bytes().startswith(b"OS")
    else:
        assert done.returncode and b"the flash does not hold" in done.stderr


def test_make_flash_has_a_large_program_stand_alone(tmp_path):
    bits = os.path.relpath(tmp_path, ROOT)
    (tmp_path / "osecpu.bin").write_text("a bitstream")
    (tmp_path / "large.oas").write_text(far_apart(42))
    done = make("-o", "tools", "-o", f"{bits}/osecpu.bin", "flash", "BOARD=icesugar",
                f"BITS={bits}", f"APP={tmp_path}/large.oas", FLASH=str(tmp_path), DAMAGE="true",
                PATH=script(tmp_path, "icesprog", ICESPROG))
    assert done.returncode == 0, done.stderr
    with board_at(tmp_path / "port", "--flash", tmp_path / "0x100000"):
        assert text_from(tmp_path / "port").startswith(b"[exit 42]")


def test_another_board_changes_the_loaders_rate(tmp_path):
    build = copy_of_build(tmp_path / "build")
    loader = os.path.relpath(build / "bin/osecpu-load", ROOT)
    made = []
    for board in "icebreaker", "icesugar":
        assert make(loader, f"BOARD={board}", build=build).returncode == 0
        made.append((ROOT / loader).read_bytes())
    assert made[0] != made[1]
