"""Ordinary programs give the same output when they are treated as too large for the chip."""
import os

import pytest

from compiling import build
from tools import ROOT, simulate

TESTS = ROOT / "tests"
PROGRAMS = [TESTS / f"compiler/programs/{name}.c"
            for name in "carried frames gotos language locals members pointers text".split()]
CASES = [(source, 40, ()) for source in PROGRAMS] + [
    (TESTS / "firmware/contexts/crowd.c", 120, (4, 300))]


@pytest.mark.parametrize("source, frames, arguments", CASES,
                         ids=[source.stem for source, _, _ in CASES])
def test_program(source, frames, arguments, tmp_path):
    image = build(tmp_path, source, "-O2", "-w")
    wanted = simulate(image, "vm", arguments=arguments)
    ours = simulate(image, "rtl", arguments=arguments,
                    env=os.environ | {"OSECPU_SQUEEZE": str(frames)})
    assert wanted.stdout and (ours.returncode, ours.stdout) == (wanted.returncode, wanted.stdout)
    assert ours.report["cycles"] > simulate(image, "rtl", arguments=arguments).report["cycles"]


@pytest.mark.parametrize("save, restore", [
    ("PUSH(256, R01);", "POP(256, R01);"),
    ("ENTER(4, 256, 0, 0, 64);", "LEAVE(4, 256, 0, 0, 64);")])
def test_a_miss_in_the_middle_of_a_push_loses_nothing(save, restore, tmp_path):
    """Emptying the frames wipes the free memory, which is where a push begins."""
    source = tmp_path / "app.oas"
    rounds = [f"{save} LIMM(32, R01, 0); {'ADD(32, R02, R02, R02); ' * (n * n % 7)} {restore}\n"
              for n in range(700)]
    source.write_text("LIMM(256, R01, 42); LIMM(32, R02, 0);\n" + "".join(rounds))
    ours = simulate(source, "rtl", env=os.environ | {"OSECPU_SQUEEZE": "3"})
    assert (ours.returncode, ours.stderr) == (0, b"")
    assert ours.report["registers"] == simulate(source, "vm").report["registers"]
