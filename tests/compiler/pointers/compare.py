"""compare.py FIRST_SEED SEEDS: compares generated programs, at each level, with the host."""
import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from generator import generate

HERE = Path(__file__).resolve().parent
BIN = HERE.parents[2] / os.environ.get("BUILD", "build") / "bin"
LEVELS = ["-O0", "-O2", "-Os"]
RIGHT, WRONG = 40, 4  # functions in a program


def simulate(folder: Path, model: str, *arguments: str) -> tuple[dict[str, object], bytes]:
    report = folder / "report.json"
    done = subprocess.run([BIN / "osecpu-sim", "--model", model, "--headless", "--timeout", "60",
                           "--report", report, folder / "app.bin", "--", *arguments],
                          capture_output=True, check=False)
    return json.loads(report.read_text()), done.stdout


def lines_of(report: dict[str, object]) -> list[int]:
    frames = report.get("backtrace")
    assert frames is None or isinstance(frames, list)
    return [frame["line"] for frame in frames or [] if frame.get("file", "").endswith("main.c")]


def faults_in(folder: Path, seed: int, models: Sequence[str],
              options: Sequence[str]) -> Iterator[str]:
    program, source = generate(seed, RIGHT, WRONG), folder / "main.c"
    source.write_text(program.text)
    subprocess.run(["gcc", "-m32", "-w", f"-I{HERE}", source, "-o", folder / "host"], check=True)
    expected = subprocess.run([folder / "host"], capture_output=True, check=True).stdout
    for level in LEVELS:
        built = subprocess.run([BIN / "osecpu-cc", level, "-w", f"-I{HERE}", *options, source,
                                "-o", folder / "app.bin"],
                               capture_output=True, text=True, check=False)
        if built.returncode:
            yield f"seed {seed} {level}: {built.returncode} {built.stderr[:200]}"
            continue
        for model in models:
            where = f"seed {seed} {level} {model}"
            report, output = simulate(folder, model)
            if report.get("exit_code") != 0:
                yield f"{where}: false alarm: {report.get('trap')} at {lines_of(report)}"
            elif output != expected:
                first = next(i for i, byte in enumerate(expected)
                             if output[i:i + 1] != bytes([byte]))
                yield f"{where}: f{first // 4} differs from the host"
            for index, line in enumerate(program.error_lines):
                report, _ = simulate(folder, model, chr(ord("a") + index))
                if line not in lines_of(report):
                    yield f"{where}: missed the error at line {line}: {lines_of(report)}"


def faults_of(seed: int, models: Sequence[str] = ("vm",),
              options: Sequence[str] = ()) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        return list(faults_in(Path(folder), seed, models, options))


def main() -> int:
    first, count = map(int, sys.argv[1:])
    total = 0
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for faults in pool.map(faults_of, range(first, first + count)):
            total += len(faults)
            for fault in faults:
                print(fault, flush=True)
    print(f"{count * RIGHT:,} right functions and {count * WRONG:,} errors, each at "
          f"{' '.join(LEVELS)}: {total} faults")
    return total != 0


if __name__ == "__main__":
    sys.exit(main())
