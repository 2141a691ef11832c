"""Users' own Verilog, on the Wishbone port and the pins."""
import json
import os
import re
import subprocess

import pytest
from making import copy_of_build, make
from tools import ROOT, tool

FOLDER = "tests/hardware/designs/peripherals"
THEIRS = f"PERIPHERALS={FOLDER}/top.sv {FOLDER}/old.v"
COPY_PINS = """
    DEVICE(wishbone0); DEVICE(pmod0);
    LMEM(32, R00, SINT32, P01); PRINT_DEC(R00); SMEM(32, R00, SINT32, P01);
    LIMM(32, R01, 0x81); PADD(32, P03, SINT32, P02, 2); SMEM(32, R01, SINT32, P03);
    LMEM(32, R00, SINT32, P02); PRINT_DEC(R00);"""


@pytest.fixture
def build(tmp_path):
    return copy_of_build(tmp_path / "build")


def test_their_style_simulates_with_pins_that_are_seen_and_driven(build, tmp_path):
    (tmp_path / "a.oas").write_text(COPY_PINS)
    done = make("sim", THEIRS, f"APP={tmp_path}/a.oas", "INPUTS=pmod1=0x35", "WAVES=1", build=build)
    shown = re.search(rb"written at ([1-9][0-9]*)\n", done.stdout)
    assert done.returncode == 0 and shown, done.stderr
    assert done.stdout.replace(shown[0], b"").splitlines()[-1] == b"535"
    # Its pins float in the host's reset. It keeps pin 1 when the program drives that too.
    assert re.findall(rb"pmod0 (\S{8})", done.stderr)[-4:] == [b"--------", b"----0000",
                                                               b"----0101", b"0---0101"]
    assert b"port 'stray'" in done.stderr and b"peripherals.log" in done.stderr
    assert "WIDTH" in (build / "peripherals.log").read_text()
    waves = (build / "waves.vcd").read_text()
    assert "$timescale 1ps" in waves and "\n#20833\n" in waves and " pmod_oe " in waves
    assert f"\n#{int(shown[1])}\n" in waves

    # This module has no sel_i, so a byte must not reach it as a word.
    done = on_this_build("int main(void) { box.bytes[1] = box.bytes[0]; }", build, tmp_path)
    assert b"BUS_ERROR" in done.stderr and not re.search(rb"written at [1-9]", done.stdout)


def on_this_build(source, build, tmp_path):
    (tmp_path / "a.c").write_text("#include <osecpu_board.h>\n#include <stdio.h>\n"
                                  "extern volatile union { unsigned word; unsigned char bytes[4]; }"
                                  " box OSE_DEVICE(wishbone0);\n" + source)
    assert tool("osecpu-cc", tmp_path / "a.c", "-o", tmp_path / "a.bin").returncode == 0
    return subprocess.run([build / "bin/osecpu-sim", tmp_path / "a.bin", "--timeout", "60"],
                          capture_output=True)


def test_lanes_an_interrupt_safe_pins_and_devices_left_out(build, tmp_path):
    simulator = f"{os.path.relpath(build, ROOT)}/bin/osecpu-sim"
    done = make(simulator, f"PERIPHERALS={FOLDER}/mailbox.v", "WITHOUT=spi pwm", build=build)
    assert done.returncode == 0, done.stderr
    done = on_this_build("""
        static void take(void) { box.bytes[3] = 0x11; }
        int main(void) {
          ose_on_interrupt(OSE_SOURCE_WISHBONE, take);
          box.word = 0x01020305, box.bytes[1] = 0x44, box.bytes[3] = 0x80;
          ose_wait_for_interrupt();
          printf("%x\\n", box.word);
          ose_pwm.pins = 1;
          puts("not reached");
        }""", build, tmp_path)
    assert done.stdout == b"11024405\n" and re.search(rb"a\.c:11\b.*BUS_ERROR", done.stderr)
    assert re.findall(rb"pmod1 (\S{8})", done.stderr)[-2:] == [b"00000101", b"--------"]
    done = on_this_build("int main(void) { return ose_spi.data; }", build, tmp_path)
    assert b"BUS_ERROR" in done.stderr


def test_an_unknown_name_to_leave_out_is_refused():
    done = make("help", "WITHOUT=uart i2c")
    assert done.returncode and b"'i2c' is not one of edges timer0" in done.stderr


def test_their_style_synthesises_and_suits_icarus(build):
    netlist = f"{os.path.relpath(build, ROOT)}/icebreaker/netlist.json"
    done = make(netlist, netlist.replace("icebreaker/netlist.json", "icarus/osecpu.vvp"), THEIRS,
                build=build)
    assert done.returncode == 0, done.stderr
    assert re.search(rb"Latch inferred .*forgotten.*old.v", done.stdout + done.stderr)
    board = json.loads((ROOT / netlist).read_text())["modules"]["osecpu_board"]
    sources = [cell["attributes"].get("src", "") for cell in board["cells"].values()
               if "DFF" in cell["type"]]
    assert sum("old.v" in source for source in sources) == 4  # kept only if they reach the pins


def ports_of(source, tmp_path):
    (tmp_path / "mine.v").write_text(source)
    folder = os.path.relpath(tmp_path, ROOT)
    return make(f"{folder}/generated/osecpu_ports.vh", f"PERIPHERALS={tmp_path}/mine.v",
                build=tmp_path)


PWM = (ROOT / FOLDER / "pwm.v").read_text()


@pytest.mark.parametrize("old, new, cause", [
    (", output err_o);", "); wire err_o;", "has no port 'err_o'"),
    ("input clk_i,", "output [15:0] pmod_o, input clk_i,", "has no port 'pmod_oe'"),
    ("module osecpu_peripherals", "module pwm", "osecpu_peripherals"),
    ("count + 1;", "count + ;", "mine.v:11:"),
])
def test_a_mistake_is_named(old, new, cause, tmp_path):
    done = ports_of(PWM.replace(old, new), tmp_path)
    assert done.returncode and cause in done.stderr.decode()


@pytest.mark.parametrize("goal", ["icebreaker/netlist.json", "icarus/osecpu.vvp"])
def test_a_byte_order_mark_is_named(goal, build, tmp_path):
    (tmp_path / "mine.v").write_text("\ufeff" + PWM)
    done = make(f"{os.path.relpath(build, ROOT)}/{goal}", f"PERIPHERALS={tmp_path}/mine.v",
                build=build)
    assert done.returncode and b"mine.v: error: only Verilator reads" in done.stderr


@pytest.mark.parametrize("name, cause", [("R&D.v", "has a &"), ("it's.v", "has a '"),
                                         ("a;b.v", "has a ;"), ("my pwm.v", "has a space")])
def test_a_path_that_cannot_be_passed_on_is_refused(name, cause, tmp_path):
    (tmp_path / name).write_text(PWM)
    done = make("sim", f"PERIPHERALS={tmp_path / name}", build=tmp_path)
    assert done.returncode and cause in done.stderr.decode()


def test_a_change_to_an_included_file_is_seen(tmp_path):
    source = PWM.replace("input clk_i,", '`include "more.vh"\ninput clk_i,')
    (tmp_path / "more.vh").write_text("")
    assert ports_of(source, tmp_path).returncode == 0
    (tmp_path / "more.vh").write_text("input [15:0] pmod_i,")
    folder = os.path.relpath(tmp_path, ROOT)
    make(f"{folder}/generated/osecpu_ports.vh", f"PERIPHERALS={tmp_path}/mine.v", build=tmp_path)
    assert "OSECPU_HAS_pmod_i" in (tmp_path / "generated/osecpu_ports.vh").read_text()
