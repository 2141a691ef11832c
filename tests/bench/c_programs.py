"""C programs at -O2 on the core, and the time to compile them."""
import statistics

from measure import ROOT, row, scratch, simulate, tool


def main() -> None:
    counts = []
    for source in sorted((ROOT / "tests/bench/kernels").glob("*.c")):
        cost = tool("osecpu-cc", "-O2", source, "-o", scratch("app.bin"))
        counts.append(simulate(scratch("app.bin"))[0]["cycles"])
        row(source.name, f"{counts[-1]:,} cycles; compiled in {cost.wall:.3f} s")
    row("Geometric mean", f"{statistics.geometric_mean(counts):,.0f} cycles")
