"""The iCE40 wrappers, on Yosys's cell models, keep every promise of their portable twins."""
import subprocess

from making import CELLS
from tools import ROOT


def outputs(kind, folder, *libraries):
    subprocess.run(["iverilog", "-g2012", "-DNO_ICE40_DEFAULT_ASSIGNMENTS", "-s", "twins", "-o",
                    folder / kind, f"-I{ROOT}/rtl/core", ROOT / "tests/hardware/designs/twins.v",
                    *(ROOT / "rtl" / kind).glob("*.v"), *libraries], check=True)
    text = subprocess.run(["vvp", "-n", folder / kind], capture_output=True, text=True).stdout
    return list(zip(*(line.split() for line in text.splitlines() if line[0] in "01x")))


def test_twins(tmp_path):
    names = ["ram", "registers", "tag_ram", "mul16", "mul16 with two stages", "predictor_ram"]
    for name, portable, ice40 in zip(names, outputs("portable", tmp_path),
                                     outputs("ice40", tmp_path, CELLS), strict=True):
        promised = [cycle for cycle, value in enumerate(portable) if "x" not in value]
        assert len(promised) > 1000, name
        assert [cycle for cycle in promised if portable[cycle] != ice40[cycle]] == [], name
