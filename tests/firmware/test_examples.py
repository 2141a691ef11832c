"""The two whole devices of the manual, with no host: the data logger and the heater."""
import random
import re
import shutil
import subprocess

import pytest
from compiling import WITH_TOOLS, cc
from pins import changes
from tools import ROOT, tool

EXAMPLES = ROOT / "docs/examples"
SECTOR_OF_RECORDS, ALL_RECORDS = 256, 1024


def timeless(line):
    return re.sub(r"at \d+ ms", "", line)


def follow(page, example, folder):
    """Types the page's commands in a copy of the example's folder."""
    shutil.copytree(EXAMPLES / example, folder, dirs_exist_ok=True)
    sessions = re.findall(r"```console\n(.*?)```", (ROOT / "docs/guide" / page).read_text(), re.S)
    for lines in map(str.splitlines, sessions):
        script = "\n".join(line[2:] for line in lines if line.startswith("$ "))
        done = subprocess.run(["sh", "-c", script], cwd=folder, env=WITH_TOOLS, text=True,
                              stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, timeout=300)
        shown = [line for line in lines if not line.startswith("$ ")]
        assert list(map(timeless, done.stdout.splitlines())) == list(map(timeless, shown))
    assert sessions


def test_the_logger_s_page_prints_what_it_shows(tmp_path):
    follow("data-logger.md", "logger", tmp_path)


def test_the_heater_keeps_its_period_under_attack(tmp_path):
    follow("tutorial-device.md", "heater", tmp_path)
    chance = random.Random(1)
    attacks = [b"#" if i % 4 == 0 else bytes(chance.choices(range(36, 256), k=8 + i * 7))
               for i in range(13)]
    (tmp_path / "typed").write_bytes(b"\n".join([*attacks, b"set 60 2 A4E62100\nstatus\n"]))
    done = tool("osecpu-sim", *(tmp_path / "bench").read_text().split(), "--cut-power=90",
                cwd=tmp_path)
    assert done.stdout.decode().splitlines() == [
        f"{'CYCLE_QUOTA' if line == b'#' else 'PTR_RANGE_OVER'} in parser; restarting it"
        for line in attacks] + ["ok", "target 60, missed 0, parsed 2"]
    beats = [time for time, _, level in changes(tmp_path / "pins.vcd", "pin8") if level]
    assert len(beats) == 17
    assert all(abs(time - beats[0] - 5_000_000 * i) < 200_000 for i, time in enumerate(beats))


def log(folder, machine, typed, milliseconds, celsius=0):
    """The records that one run shows, by number. A line that the cut has torn does not count."""
    done = tool("osecpu-sim", *machine, "app.bin", "--flash-file=flash.bin", "--flash-speedup=20",
                f"--part=bme280:scl=2,sda=3,celsius={celsius}", f"--cut-power={milliseconds:.4f}",
                stdin=typed.encode(), cwd=folder)
    assert b"the power was cut" in done.stderr, done.stderr
    return {int(number): (int(time), float(reading)) for number, time, reading
            in re.findall(r"#(\d+) at (\d+) ms: (\S+) C", done.stdout.decode())}


@pytest.mark.parametrize("machine, cuts, least", [
    (["--alone"], [12.3, 30.1, 9.07, 10.83], 10),
    (["--model=vm"], [9 + n * 1.237 % 31 for n in range(100)], ALL_RECORDS)],
    ids=["alone", "vm"])
def test_the_logger_keeps_all_that_it_has_shown(machine, cuts, least, tmp_path):
    assert cc(tmp_path, "-O2", *EXAMPLES.glob("logger/*.c"), "-o", "app.bin").returncode == 0
    shown = {}
    for run, cut in enumerate(cuts):
        new = log(tmp_path, machine, "watch\nperiod 1\n", cut, celsius=run / 2 - 10)
        assert min(new, default=1e9) > max(shown, default=-1)
        assert all(reading == pytest.approx(run / 2 - 10, abs=0.02) for _, reading in new.values())
        shown |= new
    kept = log(tmp_path, ["--model=vm"], "period 0\nlist\n", 400)
    oldest = (max(kept) // SECTOR_OF_RECORDS + 2) * SECTOR_OF_RECORDS - ALL_RECORDS
    assert len(shown) >= least
    assert all(kept.get(number) == record for number, record in shown.items() if number >= oldest)
