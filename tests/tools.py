"""Runs the built tools as a user would."""
import json
import os
import subprocess
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")
MODELS = ["vm", "rtl"]


def tool(name, *arguments, stdin=b"", timeout=120, **options):
    return subprocess.run([BUILD / "bin" / name, *map(str, arguments)], input=stdin,
                          capture_output=True, timeout=timeout, **options)


def simulate(program, model, *options, arguments=(), **run_options):
    """Runs a program without a window. The result also has the parsed `report`."""
    with tempfile.TemporaryDirectory() as scratch:
        report = Path(scratch, "report.json")
        done = tool("osecpu-sim", "--model", model, "--headless", "--report", report, program,
                    *options, "--", *arguments, **run_options)
        done.report = json.loads(report.read_text())
    return done
