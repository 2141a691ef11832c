"""The options of osecpu-sim combine, on every model."""
import itertools
import os
import re

import pytest
from boards import board_at, wait_for
from debugging import C, FACTORIAL
from tools import BUILD, ROOT, simulate, tool

RECURSION = ROOT / "docs/examples/recursion.ask"
OPTIONS = {"trace": ["--trace", "trace"], "profile": ["--profile"], "debug": ["--debug"],
           "waves": ["--waves", "waves.fst"], "cable": ["--latency", "1", "--skew", "1"],
           "alone": ["--alone"]}
SYSTEMC = pytest.param("systemc", marks=pytest.mark.skipif(
    not (BUILD / "bin/osecpu-sim-systemc").exists(), reason="SystemC is not installed"))
COMBINATIONS = [
    *(("rtl", pair) for pair in itertools.combinations(OPTIONS, 2) if pair != ("debug", "alone")),
    ("vm", ("trace", "profile", "debug"))]


def check_combination(model, names, folder):
    done = simulate(RECURSION, model, *(word for name in names for word in OPTIONS[name]),
                    stdin=b"break factorial\ncontinue\nprint n\ndelete\ncontinue\n", cwd=folder)
    assert done.returncode == 0 and done.stdout.startswith(b"3! = 6"), done.stderr
    assert ("debug" in names) == (b"n:R00 = 3" in done.stderr)
    assert ("waves" in names) == (folder / "waves.fst").exists()
    if "trace" in names:  # line 15 runs twice
        line = r"^ *\d+ +15  " if model == "vm" else r" = \d.*recursion.ask:15$"
        assert len(re.findall(line, (folder / "trace").read_text(), re.M)) == 2
    if "profile" in names:
        calls = re.findall(r"cfn=factorial\ncalls=(\d+)", (folder / "callgrind.out").read_text())
        assert calls == ["1", "2"] and b"recursion.ask:18" in done.stderr


@pytest.mark.parametrize("model, names", COMBINATIONS,
                         ids=lambda each: each if isinstance(each, str) else "+".join(each))
def test_options_combine(model, names, tmp_path):
    check_combination(model, names, tmp_path)


@pytest.mark.parametrize("model", [SYSTEMC])
@pytest.mark.parametrize("more", [["debug"], ["alone", "waves"]], ids="+".join)
def test_many_options_at_once(model, more, tmp_path):
    check_combination(model, ["trace", "profile", "cable", *more], tmp_path)


@pytest.mark.parametrize("options, cause", [
    (["--model", "vm", "--waves", "w"], "no circuit"), (["--model", "vm", "--alone"], "no circuit"),
    (["--model", "vm", "--disturb-flash", "1"], "no circuit"),
    (["--alone", "--debug"], "no host"), (["--pty", "p"], "takes no program"),
    (["--pty", "p", "--alone", "--trace", "t"], "no --trace"), (["--flash", "f"], "with --pty")])
def test_what_cannot_make_sense_is_refused(options, cause, tmp_path):
    done = tool("osecpu-sim", RECURSION, *options, cwd=tmp_path)
    assert done.returncode == 125 and cause in done.stderr.decode() and not os.listdir(tmp_path)


def rows_of(done):
    return {row[-1]: int(row[0]) for row in map(str.split, done.stderr.decode().splitlines())
            if len(row) > 2 and row[0].isdigit() and "." in row[1]}


@pytest.mark.parametrize("source, name, callee, calls", [
    (FACTORIAL, "t.ask", "factorial", 3), (C.replace("get(total)", "1"), "t.c", "get", 3)],
    ids=["aska", "c"])
def test_the_vm_counts_its_instructions(source, name, callee, calls, tmp_path):
    (tmp_path / name).write_text(source)
    done = simulate(name, "vm", "--profile", cwd=tmp_path)
    rows = rows_of(done)
    assert 0 <= done.report["cycles"] - rows["(all)"] <= 1 and 0 < rows[callee] < rows["(all)"]
    arcs = re.findall(rf"cfn={callee}\ncalls=(\d+) \w+ \d+\n\w+ \d+ (\d+)",
                      (tmp_path / "callgrind.out").read_text())
    assert sum(int(count) for count, _ in arcs) == calls and int(arcs[0][1]) == rows[callee]


def test_pauses_count_for_nothing_in_a_profile(tmp_path):
    quick, slow = (simulate(RECURSION, "rtl", "--profile", "--debug", stdin=script, cwd=tmp_path)
                   for script in (b"continue\n", b"step\nbt\n" * 40))
    assert slow.report["cycles"] > 2 * quick.report["cycles"]
    assert rows_of(slow)["factorial"] == rows_of(quick)["factorial"]


def test_noise_on_a_terminal_does_not_hide_the_ending(tmp_path):
    (tmp_path / "t.oas").write_text('PRINT("some words"); DIV(32, R00, R00, R00);')
    clean, noisy = (simulate(tmp_path / "t.oas", "rtl", "--alone", *more)
                    for more in ([], ["--corrupt", "0.5"]))
    del noisy.report["cycles"], clean.report["cycles"]  # only a cable makes printing slow
    assert noisy.report == clean.report and clean.report["trap"] == "DIVISION_BY_ZERO"
    assert noisy.stdout != clean.stdout and len(noisy.stdout) == len(clean.stdout)


@pytest.mark.parametrize("model", ["rtl", SYSTEMC])
def test_a_board_boots_a_source_file_and_then_takes_a_host(model, tmp_path):
    with board_at(tmp_path / "port", "--model", model, "--alone", RECURSION):
        with open(os.open(tmp_path / "port", os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK), "rb",
                  buffering=0) as terminal:
            seen = bytearray()
            wait_for(lambda: seen.extend(terminal.read() or b"") or b"[exit 0]" in seen)
        assert seen.startswith(b"3! = 6\r\n")
        assert tool("osecpu-load", RECURSION, tmp_path / "port").stdout == b"3! = 6\n"
