"""How a program that is larger than the chip gets into the flash, and stays sound there."""
import re

import pytest
from boards import board_at, finish, start, text_from, wait_for
from large import far_apart
from tools import ROOT, simulate, tool

HELLO = ROOT / "docs/examples/hello.oas"
LOADED, STORAGE = 0x380000, 0x600000


@pytest.fixture(scope="module")
def image(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    (folder / "app.oas").write_text(far_apart(42))
    assert tool("osecpu-as", "app.oas", "-o", "app.bin", cwd=folder).returncode == 0
    return folder / "app.bin"


def test_a_load_that_was_cut_short_is_finished_and_disturbs_nothing(image, tmp_path):
    flash, port = tmp_path / "flash", tmp_path / "port"
    flash.write_bytes(before := b"\x5a" * (STORAGE + 4096))
    with board_at(port, "--flash-file", flash, "--flash-speedup", "100"):
        unwritten = flash.stat().st_mtime_ns
        with start(tmp_path, image.read_bytes(), port, name="app.bin"):
            wait_for(lambda: flash.stat().st_mtime_ns != unwritten)
        assert tool("osecpu-load", image, port, timeout=300).returncode == 42
        written = flash.stat().st_mtime_ns
        assert tool("osecpu-load", image, port).returncode == 42
        assert flash.stat().st_mtime_ns == written
    after = flash.read_bytes()
    assert after[:LOADED] == before[:LOADED] and after[STORAGE:] == before[STORAGE:]


def test_a_board_that_lost_power_in_a_load_starts_its_own_and_loads_again(image, tmp_path,
                                                                          terminal):
    """The second half of the first block is left as a cut erasure leaves it."""
    flash, port = tmp_path / "flash", tmp_path / "port"
    assert simulate(image, "rtl", "--flash-file", flash).returncode == 42
    assert simulate(HELLO, "rtl", "--alone", "--flash-file", flash).returncode == 0
    assert tool("osecpu-as", HELLO, "-o", stored := tmp_path / "hello.flash").returncode == 0
    whole = flash.read_bytes()
    flash.write_bytes(whole[:LOADED + 0x4000] + b"\x6d" * 0x4000 + whole[LOADED + 0x8000:])
    with board_at(port, "--flash-file", flash, "--flash-speedup", "100", "--flash", stored):
        assert text_from(port).startswith(b"hello, world")
        with start(tmp_path, image.read_bytes(), port, name="app.bin",
                   stderr=terminal.slave) as process:
            shown = b""
            while process.poll() is None:
                shown += terminal.received(0.1)
            assert finish(tmp_path, process).returncode == 42
    assert flash.read_bytes().startswith(whole)
    blocks = -((LOADED - len(whole)) // 0x8000)
    percents = [int(number) for number in re.findall(rb"(\d+)%", shown)]
    assert blocks > 1 and percents[:blocks] == [100 * done // blocks for done in range(blocks)]


@pytest.mark.parametrize("disturbed", [[], ["--disturb-flash", "20"]])
def test_it_stands_alone(image, disturbed):
    assert simulate(image, "rtl", "--alone", *disturbed).returncode == 42


def test_a_damaged_page_is_never_run(image, tmp_path):
    stored = tmp_path / "app.flash"
    assert tool("osecpu-as", image, "-o", stored).returncode == 0
    damaged = bytearray(stored.read_bytes())
    for at in range(len(damaged) - 60000, len(damaged) - 500, 70):
        damaged[at] ^= 4
    stored.write_bytes(damaged)
    with board_at(tmp_path / "port", "--flash", stored):
        assert text_from(tmp_path / "port").startswith(b"[trap FLASH_DAMAGED at")


def test_a_stream_of_bytes_cannot_carry_it(image, tmp_path):
    done = tool("osecpu-as", image, "-o", tmp_path / "app.hex")
    assert done.returncode == 1 and b"--format flash" in done.stderr
    assert not (tmp_path / "app.hex").exists()
