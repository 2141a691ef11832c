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
