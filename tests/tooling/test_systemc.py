"""The SystemC model, its TLM peripheral, and the example as a user builds it."""
import os
import re
import shutil
import subprocess

import pytest
from programs import run
from tools import BUILD, NO_CACHE, ROOT, simulate, tool

EXAMPLES = ROOT / "docs/examples"


def test_the_peripheral_computes():
    assert simulate(EXAMPLES / "checksum.oas", "systemc").stdout == b"CBF43926\n"


@pytest.mark.parametrize("device, index", [("wishbone0", 1), ("wishbone0", 2), ("wishbone1", 0)])
def test_an_error_response_traps(device, index, tmp_path):
    source = f"DEVICE({device}); PADD(32, P02, SINT32, P01, {index}); LMEM(32, R00, SINT32, P02);"
    assert run(source, "systemc", tmp_path).report["trap"] == "BUS_ERROR"


def test_the_target_carries_out_a_transfer_whole_or_refuses_it(tmp_path):
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "systemc"], text=True)
    subprocess.run(["g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-I", ROOT,
                    ROOT / "tests/tooling/systemc/crc32_target.cpp", *flags.split(),
                    "-o", tmp_path / "a"], check=True)
    answers = subprocess.check_output([tmp_path / "a"], text=True)
    assert re.findall(r"TLM_(\w+)_RESPONSE (\d+)", answers) == [
        ("OK", "1"), ("OK", "2"), ("BYTE_ENABLE_ERROR", "3"), ("BURST_ERROR", "4"),
        ("BURST_ERROR", "5"), ("ADDRESS_ERROR", "6"), ("COMMAND_ERROR", "0"), ("OK", "1")]


def test_a_target_sees_byte_enables_and_interrupts(tmp_path):
    (tmp_path / "a.c").write_text("""#include <osecpu_board.h>
        extern volatile unsigned bell OSE_DEVICE(wishbone0);
        static volatile int rung;
        static void answer(void) { rung += bell == 0x00FF0000 ? 1 : 100; }
        int main(void) {
          ose_on_interrupt(OSE_SOURCE_WISHBONE, answer);
          for (((volatile char *)&bell)[2] = 1, ose_timer = 0; ose_timer < 50;) {}
          ose_leds = 10 + rung;
        }""")
    tool("osecpu-cc", "a.c", "-o", "a.bin", cwd=tmp_path, check=True)
    tool("osecpu-as", "a.bin", "-o", "a.flash", cwd=tmp_path, check=True)
    flags = subprocess.check_output(["pkg-config", "--cflags", "--libs", "osecpu-systemc"],
                                    env={"PKG_CONFIG_PATH": f"{BUILD}/lib/pkgconfig"}, text=True)
    subprocess.run(["g++", "-std=c++17", "-Wall", "-Wextra", "-Werror", "-o", tmp_path / "a",
                    ROOT / "tests/tooling/systemc/doorbell.cpp", *flags.split()], check=True)
    assert subprocess.run(["./a", "a.flash"], cwd=tmp_path, capture_output=True).returncode == 11


def test_it_is_the_same_core(tmp_path):
    source = "LIMM(8, R00, 1); again: ADD(8, R00, R00, 3); JMP(again);"
    runs = [run(source, model, tmp_path, "--trace", tmp_path / model)
            for model in ("rtl", "systemc")]
    assert runs[0].report == runs[1].report
    assert (tmp_path / "rtl").read_text() == (tmp_path / "systemc").read_text() != ""


def test_the_example_builds_outside_the_tree(tmp_path):
    shutil.copytree(BUILD / "share/osecpu/systemc", tmp_path, dirs_exist_ok=True)
    paths = {"PATH": f"{BUILD}/bin:{os.environ['PATH']}",
             "PKG_CONFIG_PATH": f"{BUILD}/lib/pkgconfig"}
    done = subprocess.run(["make", "-s", "run", "CXXFLAGS=-Wall -Wextra -Werror"], cwd=tmp_path,
                          env=paths | NO_CACHE, capture_output=True)
    assert (done.stdout, done.returncode) == (b"CBF43926\r\n[exit 0]\r\n", 0), done.stderr
