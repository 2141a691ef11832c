"""Runs the built tools and times them."""
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BIN = ROOT / os.environ.get("BUILD", "build") / "bin"
SCRATCH = tempfile.TemporaryDirectory()
os.environ["OSECPU_CACHE"] = "off"


@dataclass
class Cost:
    wall: float  # seconds
    cpu: float
    megabytes: float  # of the largest process


def scratch(name: str, text: str | None = None) -> Path:
    path = Path(SCRATCH.name, name)
    if text is not None:
        path.write_text(text)
    return path


def once(command: list[str | Path], script: str) -> Cost:
    start = time.monotonic()
    # A child of Python itself would report Python's memory.
    watched = ["/usr/bin/time", "-q", "-f", "%M", "-o", str(scratch("kilobytes")), *command]
    with scratch("input", script).open() as typed, scratch("messages").open("w") as messages:
        child = subprocess.Popen(watched, stdin=typed, stdout=subprocess.DEVNULL, stderr=messages)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    is_program_status = Path(command[0]).name == "osecpu-sim"
    if child.returncode and not is_program_status:
        sys.exit(f"failed: {' '.join(map(str, command))}\n{scratch('messages').read_text()}")
    return Cost(time.monotonic() - start, usage.ru_utime + usage.ru_stime,
                int(scratch("kilobytes").read_text()) / 1024)


def tool(name: str, *arguments: str | Path, tries: int = 3, script: str = "") -> Cost:
    """The quickest of a few runs."""
    runs = (once([BIN / name, *arguments], script) for _ in range(tries))
    return min(runs, key=lambda cost: cost.wall)


def simulate(program: Path, model: str = "rtl", tries: int = 1,
             options: Sequence[str | Path] = ()) -> tuple[dict[str, int], Cost]:
    """The report of a program that must run to its end, and the cost of running it."""
    path = scratch("report.json")
    path.unlink(missing_ok=True)
    cost = tool("osecpu-sim", "--model", model, "--headless", "--report", path, *options, program,
                tries=tries)
    report: dict[str, int] = json.loads(path.read_text())
    if "exit_code" not in report:
        sys.exit(f"{program} did not run to its end\n{scratch('messages').read_text()}")
    return report, cost


def row(what: str, figure: str) -> None:
    print(f"  {what:<58}{figure}", flush=True)
