"""The C library against glibc, on seeded random input. LIBC_ROUNDS and LIBC_SEED vary the run."""
import os

import pytest

from compiling import build, run_on_host
from tools import ROOT, simulate

ROUNDS = int(os.environ.get("LIBC_ROUNDS", 1500))
SEED = int(os.environ.get("LIBC_SEED", 1))


@pytest.mark.parametrize("model, level, rounds",
                         [("vm", "-O2", ROUNDS), ("vm", "-Os", ROUNDS // 3), ("rtl", "-O2", 10)])
@pytest.mark.parametrize("source", sorted((ROOT / "tests/compiler/libc").glob("*.c")),
                         ids=lambda path: path.stem)
def test_agrees_with_glibc(source, model, level, rounds, tmp_path, monkeypatch):
    monkeypatch.setenv("TZ", "UTC")
    options = [f"-DSEED={SEED}", f"-DROUNDS={rounds}"]
    host = run_on_host(tmp_path, source, *options)
    done = simulate(build(tmp_path, source, level, "-w", *options), model,
                    timeout=120 + rounds / 20)
    differences = [pair for pair in zip(done.stdout.splitlines(), host.stdout.splitlines())
                   if pair[0] != pair[1]]
    assert (differences[:3], done.stderr) == ([], b"")
    assert done.stdout == host.stdout != b""
    assert done.returncode == host.returncode == 0
