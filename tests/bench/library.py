"""What the C library and C's longer operations cost on the core: cycles at -O2, and at -Os."""
import subprocess

from measure import BIN, ROOT, row, scratch, tool


def figures(level: str) -> list[list[str]]:
    image = scratch("library.bin")
    tool("osecpu-cc", level, ROOT / "tests/bench/firmware/library.c", "-o", image, tries=1)
    printed = subprocess.check_output([BIN / "osecpu-sim", image], text=True)
    return [line.split("\t") for line in printed.splitlines()]


def main() -> None:
    for (name, fast), (_, small) in zip(figures("-O2"), figures("-Os")):
        row(name, fast and f"{int(fast):,}; {int(small):,}")
