"""How a program that is larger than the chip gets into the flash, and stays sound there."""
import os
import select

import pytest
from boards import board_at, start, wait_for
from large import far_apart
from tools import simulate, tool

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
    assert after[:LOADED] == before[:LOADED] and after[STORAGE:len(before)] == before[STORAGE:]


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
        with open(os.open(tmp_path / "port", os.O_RDWR | os.O_NOCTTY), "rb") as port:
            text = b""
            while b"]" not in text and select.select([port], [], [], 60)[0]:
                text += os.read(port.fileno(), 100)
    assert text.startswith(b"[trap FLASH_DAMAGED at")


def test_a_stream_of_bytes_cannot_carry_it(image, tmp_path):
    done = tool("osecpu-as", image, "-o", tmp_path / "app.hex")
    assert done.returncode == 1 and b"--format flash" in done.stderr
    assert not (tmp_path / "app.hex").exists()
