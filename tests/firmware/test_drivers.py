"""The C library's drivers, and the examples on their pages."""
import re
import subprocess

import pytest
from compiling import WITH_TOOLS, build, cc
from pins import changes
from tools import MODELS, ROOT, simulate

HERE = ROOT / "tests/firmware"
EXAMPLES = ROOT / "docs/examples/peripherals"
WIRES = {"edges": ["--part", "wire:from=0,to=9"], "loops": ["--part", "wire:from=5,to=6"]}
SENSOR = "bme280:scl=2,sda=3"
HEAD = "".join(f"#include <{name}.h>\n" for name in ["errno", "osecpu_board", "stdio", "unistd"])
every_model = pytest.mark.parametrize("model", MODELS)


def sessions():
    for page in sorted(ROOT.glob("docs/peripherals/*.md")):
        for block in re.findall(r"```console\n(.*?)```", page.read_text(), re.S):
            for command, output in re.findall(r"\$ (.*)\n((?:[^$].*\n)*)", block):
                yield pytest.param(command, output, id=re.search(r"\w+\.\w+", command)[0])


@every_model
@pytest.mark.parametrize("command, output", list(sessions()))
def test_a_page_prints_what_it_shows(command, output, model):
    done = subprocess.run(f"{command} --model {model}", shell=True, cwd=ROOT, env=WITH_TOOLS,
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stdout.splitlines()) == (0, output.splitlines()), done.stderr


@every_model
@pytest.mark.parametrize("source", sorted(HERE.glob("handlers/*.c")), ids=lambda path: path.stem)
def test_handlers(source, model, tmp_path):
    done = simulate(source, model, "--pin-waves", tmp_path / "pins.vcd", "--timeout", 60,
                    *WIRES.get(source.stem, []))
    assert done.report.get("exit_code") == 0, done.stderr.decode()


@pytest.mark.parametrize("call", ["ose_pin_write(n + 16, 1)", "ose_watchdog_feed(n + 65536)",
                                  "ose_timer_every(n + 2, 1, 0)", "ose_on_interrupt(n + 6, 0)"])
@every_model
def test_an_argument_out_of_range_traps(call, model, tmp_path):
    done = simulate(build(tmp_path, f"{HEAD}volatile int n; int main(void) {{ {call}; }}"), model)
    assert done.report["trap"] == "API_ERROR" and b"a driver was given" in done.stderr


@every_model
def test_the_uart_sends_all_that_is_queued_at_the_exit(model, tmp_path):
    image = build(tmp_path, HEAD + """int main(void) {
        ose_uart_open(0, 1000000), fputs("every last byte", ose_uart_fopen("w")); }""")
    done = simulate(image, model, "--part", "terminal:tx=1,baud=1000000")
    assert done.stdout == b"every last byte"


def test_pwm_has_the_rate_and_the_widths_that_were_asked(tmp_path):
    simulate(EXAMPLES / "pwm.c", "rtl", "--pin-waves", tmp_path / "pins.vcd")
    times = [time for time, _, _ in changes(tmp_path / "pins.vcd", "pin4")]
    widths = {round((fall - rise) / 1000) for rise, fall in zip(times[::2], times[1::2])}
    assert {125, 250, 375} <= widths
    assert times[3] - times[1] == pytest.approx(500_000, abs=2)


def i2c_program(hertz, body):
    return HEAD + f"""struct ose_i2c bus;
    unsigned char first = 0xD0, got[9];
    int ask(int address, int size) {{
      return ose_i2c_transfer(&bus, address, &first, 1, got, size) ? errno : 0;
    }}
    int main(void) {{ ose_i2c_open(&bus, 2, 3, {hertz}); {body} }}"""


def i2c_times(waves):
    """Every interval that UM10204 limits, under its name there."""
    times, last, clock = {}, {}, True
    for time, pin, level in changes(waves, "pin2", "pin3"):
        if pin == "pin2":
            clock, event = level, "rise" if level else "fall"
        else:
            event = "data" if not clock else "stop" if level else "start"
        for name, since, until in [
                ("period", "rise", "rise"), ("LOW", "fall", "rise"), ("HIGH", "rise", "fall"),
                ("SU;DAT", "data", "rise"), ("VD;DAT", "fall", "data"), ("BUF", "stop", "start"),
                ("SU;STA", "rise", "start"), ("HD;STA", "start", "fall"),
                ("SU;STO", "rise", "stop")]:
            if event == until and since in last:
                times.setdefault(name, []).append(time - last[since])
        last[event] = time
    return times


LEAST_NANOSECONDS = {  # standard mode, fast mode
    "period": (10000, 2500), "LOW": (4700, 1300), "HIGH": (4000, 600), "SU;DAT": (250, 100),
    "BUF": (4700, 1300), "SU;STA": (4700, 600), "HD;STA": (4000, 600), "SU;STO": (4000, 600)}


@pytest.mark.parametrize("level", ["-O2", "-Os"])
@pytest.mark.parametrize("hertz", [100_000, 400_000])
def test_i2c_keeps_the_specification_s_times(hertz, level, tmp_path):
    image = build(tmp_path, i2c_program(hertz, "return ask(0x76, 9) || ask(0x76, 1);"), level)
    done = simulate(image, "rtl", "--part", SENSOR, "--pin-waves", tmp_path / "pins.vcd")
    times, is_fast = i2c_times(tmp_path / "pins.vcd"), hertz > 100_000
    assert done.returncode == 0
    assert [name for name, least in LEAST_NANOSECONDS.items()
            if min(times[name]) < least[is_fast]] == []
    assert max(times["VD;DAT"]) <= (900 if is_fast else 3450)
    assert sorted(times["period"])[len(times["period"]) // 2] < 1.1e9 / hertz


# Leaves the sensor in the middle of sending a byte, with SDA low.
CUT_OFF = """
    ose_pin_write(3, 0);
    for (int bit = 8; bit >= -1; bit--) {
      usleep(5), ose_pin_write(2, 0), usleep(5);
      bit >= 1 && !(0xED << 1 >> bit & 1) ? ose_pin_write(3, 0) : ose_pin_float(3);
      usleep(5), ose_pin_float(2);
      if (!bit && !ose_pin_read(3)) break;
    }
    if (ose_pin_read(3)) return 99;"""
I2C_CASES = {
    "stretched": (["--part", f"{SENSOR},stretch=0.3"], "return ask(0x76, 1) || *got != 0x60;", 0),
    "stretched too long": (["--part", f"{SENSOR},stretch=0.3"], """bus.patience = 100;
        int error = ask(0x76, 1);
        bus.patience = 400;
        return ask(0x76, 1) || *got != 0x60 ? 99 : error;""", 110),
    "nobody there": (["--part", SENSOR], "return ask(0x77, 1);", 6),
    "no resistors": ([], "bus.patience = 100; return ask(0x76, 1);", 110),
    "data held low": (["--input", "pmod0=4"], "return ask(0x76, 1);", 16),
    "an address of 8 bits": ([], "return ask(0xEC, 1);", 22),
    "recovered": (["--part", SENSOR], CUT_OFF + "return ask(0x76, 1) || *got != 0x60;", 0),
}


@every_model
@pytest.mark.parametrize("case", I2C_CASES)
def test_i2c_in_trouble(case, model, tmp_path):
    options, body, error = I2C_CASES[case]
    image = build(tmp_path, i2c_program(400_000, body))
    assert simulate(image, model, *options).returncode == error


def test_assembly_calls_the_i2c_driver(tmp_path):
    assert cc(tmp_path, EXAMPLES / "probe.oas", "-o", "app.bin").returncode == 0
    for address, status in [(0x76, 0), (0x77, 255)]:
        done = simulate(tmp_path / "app.bin", "rtl", "--part", f"{SENSOR},address={address}")
        assert done.returncode == status
