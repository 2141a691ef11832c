"""C programs at -O2 on the core, against VexRiscv, and the time to compile them."""
import csv
import statistics

from measure import ROOT, row, scratch, simulate, tool

KHZ, VEXRISCV_KHZ = 48_000, 25_760


def compare(folder: str) -> None:
    with (ROOT / "tests/bench/vexriscv.tsv").open() as table:
        peer = {line["program"]: line for line in csv.DictReader(table, delimiter="\t")}
    times, ratios = [], []
    for source in sorted((ROOT / "tests/bench" / folder).glob("*.c")):
        cost = tool("osecpu-cc", "-O2", source, "-o", scratch("app.bin"))
        report, recorded = simulate(scratch("app.bin"))[0], peer[source.name]
        if report["exit_code"] != int(recorded["result"]):
            raise SystemExit(f"{source.name} gave another result than it did on VexRiscv")
        times.append(report["cycles"] / KHZ)
        ratios.append(int(recorded["cycles"]) / VEXRISCV_KHZ / times[-1])
        row(f"{source.name}, compiled in {cost.wall:.2f} s",
            f"{report['cycles']:>9,} cycles, {times[-1]:4.1f} ms, {ratios[-1]:.2f} times VexRiscv")
    row(f"Geometric mean of the {folder}",
        f"{statistics.geometric_mean(times):22.1f} ms, "
        f"{statistics.geometric_mean(ratios):.2f} times VexRiscv")


def main() -> None:
    compare("kernels")
    compare("programs")
