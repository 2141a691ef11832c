"""--waves: the time unit, the span and the formats."""
import re
import subprocess

import pytest
from tools import ROOT, simulate

HELLO = ROOT / "docs/examples/hello.oas"


def clock_edges(vcd):
    """The times of the rising edges, in picoseconds."""
    assert re.search(r"\$timescale\s+1ps\s+\$end", vcd)
    rise = "1" + re.search(r"\$var \w+ +1 (\S+) clk ", vcd)[1]
    edges = []
    for line in vcd.splitlines():
        if line.startswith("#"):
            now = int(line[1:])
        elif line == rise:
            edges.append(now)
    return edges


def test_the_bare_model_takes_the_same_cycles_as_the_whole_one(tmp_path):
    (tmp_path / "a.c").write_text("""#include <stdio.h>
        char text[20];
        int main(void) { for (volatile int i = 0; i < 4; i++) sprintf(text, "%-3u %x", i, i); }""")
    bare, whole = (simulate(tmp_path / "a.c", "rtl", *options).report["cycles"]
                   for options in ([], ["--waves", tmp_path / "a.fst"]))
    assert bare == whole


@pytest.mark.parametrize("name", ["a.vcd", "a.fst"])
def test_waves_cover_the_run_at_the_clocks_rate(name, tmp_path):
    cycles = simulate(HELLO, "rtl", "--waves", tmp_path / name).report["cycles"]
    assert [path.name for path in tmp_path.iterdir()] == [name]
    vcd = (tmp_path / name).read_text() if name == "a.vcd" else \
        subprocess.check_output(["fst2vcd", tmp_path / name], text=True)
    assert clock_edges(vcd) == [cycle * 10**6 // 48 for cycle in range(cycles)]


def test_an_fst_file_on_a_full_disk(tmp_path):
    (tmp_path / "a.fst").symlink_to("/dev/full")
    done = simulate(HELLO, "rtl", "--waves", tmp_path / "a.fst")
    assert done.returncode == 125 and b"cannot write: No space" in done.stderr
    assert (tmp_path / "a.fst").is_char_device()
