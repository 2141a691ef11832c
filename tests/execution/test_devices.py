"""Devices as labels, in assembly and in C, on every model."""
import re

import pytest
from programs import call, put, run, values
from tools import ROOT, simulate, tool

EXAMPLES = ROOT / "docs/examples"
every_model = pytest.mark.parametrize("model", ["vm", "rtl", "systemc"])


def given(name, *length):
    return f"DEVICE({', '.join(map(str, [name, *length]))}); PLIMM(P01, {name});\n"


def store(value, index=0):
    return f"LIMM(32, R20, {value}); PADD(32, P3F, SINT32, P01, {index}); " \
           "SMEM(32, R20, SINT32, P3F);\n"


def load(register, index=0, bit=32):
    return f"PADD(32, P3F, SINT32, P01, {index}); LMEM({bit}, R{register:02X}, SINT32, P3F);\n"


def shown(done):
    return re.findall(r"ms\] (\w+) +(\S+)", done.stderr.decode())


def run_c(source, model, folder, *options):
    (folder / "test.c").write_text("#include <osecpu_board.h>\n" + source)
    return simulate(folder / "test.c", model, *options)


@every_model
def test_leds(model, tmp_path):
    done = run(given("leds") + store(0x1A5) + load(0) + store(0xA5) + store(2), model, tmp_path)
    assert values(done, 1) == [0xA5]
    assert shown(done) == [("leds", "10100101"), ("leds", "00000010")]


@every_model
@pytest.mark.parametrize("pmod", ["pmod0", "pmod1"])
def test_pins(pmod, model, tmp_path):
    source = given(pmod) + load(0) + store(0x35, 1) + store(0x0F, 2) + store(0xFF, 0)
    done = run(source + load(1) + load(2, 1) + load(3, 2), model, tmp_path,
               "--input", "pmod0=0x11", "--input", "pmod1=0x22", "--input", f"{pmod}=0xC3")
    assert values(done, 4) == [0xC3, 0xC5, 0x35, 0x0F]
    assert shown(done) == [(pmod, "----0101")]


@every_model
def test_a_sleep_shows_on_the_timer_and_a_write_restarts_it(model, tmp_path):
    source = given("timer") + call("sleep", 0, 5) + load(0) + store(9999) + load(1)
    slept, restarted = values(run(source, model, tmp_path), 2)
    assert 5000 <= slept < 5100 and 0 <= restarted < 3


@every_model
def test_the_button_example(model):
    presses = [f"--input=buttons={n % 2}@{5 * n}" for n in range(1, 6)]
    done = simulate(EXAMPLES / "button.c", model, *presses, "--timeout", 60)
    assert done.stdout == b"press 1\npress 2\npress 3\n"
    assert [bits for _, bits in shown(done)] == ["00000001", "00000010", "00000011"]


def test_the_blink_example(tmp_path):
    source = (EXAMPLES / "blink.oas").read_text().replace("250000", "2000")
    done = run(source.replace("JMP(toggle)", "CMPJE(32, lit, 1, toggle)"), "rtl", tmp_path)
    on, off = map(float, re.findall(r"([\d.]+) ms", done.stderr.decode()))
    assert off - on == pytest.approx(2, abs=0.01)


@every_model
def test_arrays_work_beside_devices(model, tmp_path):
    source = given("leds") + "LB(1, a); DATA(SINT32, 7, 8); PLIMM(P01, a);"
    done = run(source + store(9, 1) + load(0) + load(1, 1), model, tmp_path)
    assert (values(done, 2), shown(done)) == ([7, 9], [])


FREED = "LIMM(32, R00, SINT32); LIMM(32, R01, 1); MALLOC(P01, R00, 32, R01, 32);" \
        "MFREE(P01, R00, 32, R01, 32);"


@pytest.mark.parametrize("model", ["vm", "rtl"])
@pytest.mark.parametrize("source, trap", [
    (given("leds") + store(1, 1), "PTR_RANGE_OVER"),
    (given("leds") + store(1, -1), "PTR_RANGE_OVER"),
    (given("pmod0") + store(1, 3), "PTR_RANGE_OVER"),  # where the LEDs are
    (given("pmod0", 1) + store(1, 2), "PTR_RANGE_OVER"),
    (given("wishbone7") + store(1, 1024 + 3), "PTR_RANGE_OVER"),
    (given("buttons") + store(1), "BAD_ACCESS"),
    (given("leds") + "SMEM(32, R00, UINT8, P01);", "TYP_MISMATCH"),
    (given("leds") + "LIMM(8, R00, 1); SMEM(32, R00, SINT32, P01);", "BAD_BITS"),
    (given("leds") + "PREFIX(2); SMEM(32, R00, SINT32, P01);", "BAD_ACCESS"),
    (given("leds") + "SMEM(32, R00, SINT32, P09);", "TYP_MISMATCH"),
    (given("leds") + FREED + store(1), "DEAD_PTR"),
    (given("leds") + "LIMM(32, R00, SINT32); LIMM(32, R01, 1); MFREE(P01, R00, 32, R01, 32);",
     "MFREE_ERROR"),
    (given("leds") + "PCP(P31, P01);" + call("putString", 1, 0), "PTR_RANGE_OVER"),
    (given("pmod0") + store(0x80, 1) + load(0, 1, bit=8), "BITS_RANGE_OVER"),
    (given("wishbone3") + load(0), "BUS_TIMEOUT"),
    (given("wishbone0") + store(1), "BUS_TIMEOUT"),
], ids=lambda value: value[-40:])
def test_traps(source, trap, model, tmp_path):
    done = run(source, model, tmp_path)
    assert (done.report.get("trap"), shown(done)) == (trap, [])


@pytest.mark.parametrize("model", ["vm", "rtl"])
@pytest.mark.parametrize("body, trap, leds", [
    ("volatile unsigned own, *volatile p = &own; *p = 5; p = &ose_leds; *p = own;", None, 5),
    ("ose_leds = 1; (&ose_pmod0.drives)[1] = 2;", "PTR_RANGE_OVER", 1),
    ("ose_leds = 1; ((volatile char *)&ose_leds)[4] = 2;", "PTR_RANGE_OVER", 1),
    ("ose_leds = 1; *(volatile unsigned *)&ose_buttons = 2;", "BAD_ACCESS", 1),
    ("ose_leds = 1; char *volatile p = (char *)&ose_pmod0; *(volatile unsigned *)(p + 2) = 2;",
     "BAD_ACCESS", 1),
    ("ose_leds = 1; volatile union { unsigned *p; char bytes[4]; } u = {(unsigned *)&ose_leds}; "
     "u.bytes[0] = u.bytes[0]; *(volatile unsigned *)u.p = 2;", "TYP_MISMATCH", 1),
])
def test_c(body, trap, leds, model, tmp_path):
    done = run_c(f"int main(void) {{ {body} }}", model, tmp_path)
    assert (done.report.get("trap"), shown(done)) == (trap, [("leds", f"{leds:08b}")])


@pytest.mark.parametrize("name, source, cause", [
    ("a.oas", "DEVICE(lamps);", "there is no device 'lamps'"),
    ("a.oas", "DEVICE(leds, 2);", "from 1 to 1"),
    ("a.oas", "REM(0x110, 'l', 'e', 'd', 's'); DATA(SINT32, 0, 0);", "from 1 to 1 words"),
    ("a.oas", "REM(0x110, 'l', 'e', 'd', 's');", "from 1 to 1 words"),
    ("a.oas", "REM(0x110, 'x'); DATA(SINT32, 0);", "no such device"),
    ("a.c", "extern volatile int x OSE_DEVICE(lamps); int main(void) { return x; }", "'lamps'"),
    ("a.c", "extern volatile int x[2] OSE_DEVICE(leds); int main(void) { return *x; }", "1 to 1"),
])
def test_bad_declarations(name, source, cause, tmp_path):
    (tmp_path / name).write_text("#include <osecpu_board.h>\n" * name.endswith(".c") + source)
    done = tool("osecpu-sim", tmp_path / name)
    assert done.returncode == 125 and cause in done.stderr.decode()


@pytest.mark.parametrize("entry", ["buttons", "buttons=16", "leds=1", "pmod0=1@", "pmod0=-1"])
def test_bad_inputs(entry):
    done = tool("osecpu-sim", EXAMPLES / "hello.oas", "--input", entry)
    assert done.returncode == 125 and f"'{entry}'" in done.stderr.decode()


@pytest.mark.parametrize("ending", ["bin", "ose"])
def test_stored_programs_keep_their_devices(ending, tmp_path):
    (tmp_path / "a.oas").write_text(given("leds") + store(3) + put(b"on"))
    tool("osecpu-as", tmp_path / "a.oas", "-o", tmp_path / f"a.{ending}", check=True)
    assert shown(simulate(tmp_path / f"a.{ending}", "rtl")) == [("leds", "00000011")]


def test_a_device_cannot_pass_for_a_block_of_the_heap(tmp_path):
    done = run_c("""#include <stdlib.h>
        int main(void) {
          void *volatile *all = malloc(50000);
          for (int i = 0; i < 12500; i++) all[i] = (void *)&ose_leds;
          free(all[0]);
        }""", "rtl", tmp_path)
    assert done.report["trap"] == "MFREE_ERROR"
