"""Cycles on the core and words of code at -O0, -O2 and -Os, and at -O2 with a profile."""
import re
import subprocess
from pathlib import Path

from measure import BIN, ROOT, row, scratch, simulate, tool


def figures(source: Path, *options: str) -> str:
    image = scratch("app.bin")
    tool("osecpu-cc", *options, source, "-o", image, tries=1)
    report = simulate(image, options=["--profile-file", scratch("callgrind.out")])[0]
    listing = subprocess.check_output([BIN / "osecpu-objdump", image], text=True)
    total, runtime = re.findall(r"^code +(\d+) of \d+ words, of which (\d+)", listing, re.M)[0]
    return f"{report['cycles']:>11,} ({int(total) - int(runtime):>4})"


def main() -> None:
    for folder in "kernels", "programs":
        for source in sorted((ROOT / "tests/bench" / folder).glob("*.c")):
            plain, small, quick = (figures(source, level) for level in ("-O0", "-Os", "-O2"))
            guided = figures(source, "-O2", f"-fprofile-use={scratch('callgrind.out')}")
            row(source.name, plain + quick + small + guided)
