"""Places and routes a netlist, trying seeds until timing is met, and writes report.json.

Both nextpnr and timing.py, which adds what nextpnr leaves out, must find that it is met.
"""
import argparse
import json
import os
import re
import subprocess
import sys
from pathlib import Path

from timing import fmax_mhz

SEEDS = range(1, 6)
RESOURCES = {"logic_cells": "ICESTORM_LC", "ebr": "ICESTORM_RAM", "dsp": "ICESTORM_DSP",
             "spram": "ICESTORM_SPRAM"}


def pll_mhz(netlist: Path, oscillator: float) -> float:
    """What the PLL in the netlist makes, by the formula for its simple feedback path."""
    cells = json.loads(netlist.read_text())["modules"]["osecpu_board"]["cells"].values()
    pll = next(cell["parameters"] for cell in cells if cell["type"].startswith("SB_PLL40"))
    divr, divf, divq = (int(pll[name], 2) for name in ("DIVR", "DIVF", "DIVQ"))
    return oscillator * (divf + 1) / (divr + 1) / (1 << divq)


def require_nextpnr() -> None:
    """Before 0.4 it swapped the clock edges of the UP5K's block RAMs, with no message."""
    banner = subprocess.check_output(["nextpnr-ice40", "--version"], stderr=subprocess.STDOUT)
    if re.search(rb"Version \D*0\.[0-3]\D", banner):
        sys.exit("nextpnr-ice40 0.4 or newer is needed")


def route(options: argparse.Namespace, seed: int) -> dict[str, float]:
    folder = options.netlist.parent
    for stale in ("osecpu.asc", "osecpu.sdf", "nextpnr.json"):
        (folder / stale).unlink(missing_ok=True)
    done = subprocess.run(
        ["nextpnr-ice40", "--up5k", "--package", options.package, "--pcf", options.pins,
         "--json", options.netlist, "--seed", str(seed), "--asc", folder / "osecpu.asc",
         "--sdf", folder / "osecpu.sdf", "--write", folder / "routed.json",
         "--report", folder / "nextpnr.json",
         "--log", folder / "nextpnr.log", "--quiet", "--no-promote-globals",
         "--pre-route", Path(__file__).with_name("refine.py")],
        env={**os.environ, "ANNEAL": options.anneal, "ANNEAL_SEED": str(seed)},
        capture_output=True, text=True)
    if not (folder / "osecpu.sdf").exists():
        sys.exit(f"{done.stderr}nextpnr failed; see {folder / 'nextpnr.log'}")
    report = json.loads((folder / "nextpnr.json").read_text())
    fmax = min(fmax_mhz(folder / "osecpu.sdf"),
               *(clock["achieved"] for clock in report["fmax"].values()))
    return {"fmax_mhz": int(fmax * 100) / 100, "seed": seed,
            **{name: report["utilization"][cell]["used"] for name, cell in RESOURCES.items()}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("netlist", type=Path)
    parser.add_argument("--package", required=True)
    parser.add_argument("--anneal", required=True, help="the program built from anneal.c")
    parser.add_argument("--pins", required=True)
    parser.add_argument("--oscillator", type=float, required=True, help="in MHz")
    parser.add_argument("--clock", type=int, required=True, help="in kHz")
    options = parser.parse_args()

    require_nextpnr()
    clock = pll_mhz(options.netlist, options.oscillator)
    if clock * 1000 != options.clock:
        sys.exit(f"the PLL makes {clock} MHz, not the {options.clock} kHz of board.mk")
    for seed in SEEDS:
        result = route(options, seed)
        print(f"  ROUTE   seed {seed}: {result['fmax_mhz']} MHz", flush=True)
        if result["fmax_mhz"] >= clock:
            report = json.dumps({"clock_mhz": clock, **result})
            (options.netlist.parent / "report.json").write_text(report + "\n")
            return
    sys.exit(f"timing fails at {clock} MHz; fpga/timing.py lists the slowest paths")


if __name__ == "__main__":
    main()
