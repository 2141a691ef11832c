"""Drivers, threads and the heap on the RTL: the cycles of a small job, and of a large one."""
import subprocess

from measure import BIN, ROOT, row, scratch, tool


def main() -> None:
    image = scratch("interfaces.bin")
    tool("osecpu-cc", "-O2", ROOT / "tests/bench/firmware/interfaces.c", "-o", image, tries=1)
    printed = subprocess.check_output([BIN / "osecpu-sim", "--part", "bme280:scl=8,sda=9", image],
                                      text=True, stderr=subprocess.DEVNULL)
    for name, small, large in (line.split("\t") for line in printed.splitlines()):
        row(name, f"{int(small):,}; {int(large):,}")
