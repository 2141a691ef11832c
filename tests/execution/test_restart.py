"""What follows a trap that nothing handles: safe pins, and perhaps a restart."""
import re

import pytest
from compiling import build
from programs import call, keep, run, values
from tools import MODELS, simulate, tool

EVERYWHERE = pytest.mark.parametrize("way", [["vm"], ["rtl"], ["rtl", "--alone"]], ids=" ".join)
HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "osecpu osecpu_board osecpu_restart osecpu_storage stdio stdlib".split())


def program(body):
    return HEADERS + r"""
        OSE_STORAGE(part, 0, OSE_SECTOR);
        static volatile int zero, runs;
        int main(void) {
          struct ose_start start = ose_why_started();
          printf("%d %s %d\n", start.cause, start.trap ? start.trap : "-", runs++);
        """ + body + "}"


def starts(done):
    return re.findall(rb"^\d \S+ \d", done.stdout, re.M)


def first(way):
    return b"0 - 0" if "--alone" in way else b"3 - 0"


@EVERYWHERE
@pytest.mark.parametrize("mistake", ["zero = 7 / zero", "ose_draw_point(0, 0, -5, 0)"])
def test_the_pins_float(way, mistake, tmp_path):
    done = simulate(build(tmp_path, program(f"ose_pin_write(0, 1); {mistake};")), *way)
    assert done.returncode == 134
    shown = re.findall(rb"pmod0 (\S+)", done.stderr)
    assert b"-------1" in shown and shown[-1] == b"--------"


@EVERYWHERE
def test_a_restart_is_fresh_and_knows_why(way, tmp_path):
    done = simulate(build(tmp_path, program(r"""
        if (start.cause == OSE_TRAP)
          return printf("0x%04X\n", start.address), 5;
        ose_restart_on_trap(1);
        return 7 / zero;""")), *way)
    assert (starts(done), done.returncode) == ([first(way), b"1 DIVISION_BY_ZERO 0"], 5)
    assert re.search(rb"main.c:\d+.*DIVISION_BY_ZERO.*\[restarting\]", done.stderr, re.S)
    if "--alone" in way:
        address, = set(re.findall(rb"0x(\w+)", done.stdout))
        listing = tool("osecpu-objdump", "--alone", tmp_path / "app.bin").stdout
        before = re.split(rb"(?i)\b0*%X\b" % int(address, 16), listing)[0]
        assert re.findall(rb"return \w+", before)[-1] == b"return 7"


@EVERYWHERE
@pytest.mark.parametrize("choice, runs", [("1", 3), ("start.cause != OSE_TRAP", 2)])
def test_restarts_are_chosen_and_counted(way, choice, runs, tmp_path):
    image = build(tmp_path, program(f"ose_restart_on_trap({choice}); abort();"))
    done = simulate(image, *way, "--restarts", "2")
    assert (len(starts(done)), done.returncode, done.report["trap"]) == (runs, 134, "ABORT")


@EVERYWHERE
@pytest.mark.parametrize("stuck", ["for (;;) {}", "for (;;) ose_storage_erase(part, 0, 4096);"])
def test_the_watchdog_restarts(way, stuck, tmp_path):
    done = simulate(build(tmp_path, program(f"""
        if (start.cause == OSE_WATCHDOG)
          return ose_storage_write(part, 0, "", 1);
        ose_watchdog_feed(2);
        {stuck}""")), *way, "--flash-speedup", "2")
    assert (starts(done), done.returncode) == ([first(way), b"2 - 0"], 0)
    assert b"WATCHDOG" in done.stderr


@EVERYWHERE
def test_the_watchdog_may_bite_while_text_is_on_its_way(way, tmp_path):
    image = build(tmp_path, program('for (ose_watchdog_feed(1);;) printf("%120s\\n", "");'))
    done = simulate(image, *way, "--restarts", "2")
    assert (done.returncode, done.report["trap"]) == (134, "WATCHDOG")
    assert done.stdout.count(b"2 - 0") == 2


@pytest.mark.parametrize("model", MODELS)
def test_from_assembly(model, tmp_path):
    source = call(0x7D5, 1) + keep(0, 1) + "LIMM(32, R02, 3); SUB(32, R02, R00, R02);"
    done = run(source + "DIV(32, R02, R02, R02);", model, tmp_path)
    cause, trap = values(done, 2)
    assert (done.returncode, cause, trap >> 24) == (0, 1, 11)
