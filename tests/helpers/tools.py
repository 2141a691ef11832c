"""Runs the built tools as a user would."""
import json
import os
import struct
import subprocess
import tempfile
import zlib
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / os.environ.get("BUILD", "build")
MODELS = ["vm", "rtl"]

# The kernel tries again when the flash drops a command, so only this would show a broken timing.
FLASH_WARNING = "a flash dropped a command"

# The compiler's cache is in the user's home, and would hide a second compilation from a test.
NO_CACHE = {"OSECPU_CACHE": "off"}
os.environ |= NO_CACHE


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
    assert FLASH_WARNING not in os.fsdecode(done.stderr)
    return done


def resealed(image):
    """An image that was edited, with its length and checksum put right."""
    return image[:12] + struct.pack("<II", len(image), zlib.crc32(image[20:])) + image[20:]


def compare_with_verilator(program, folder, *options):
    """Runs a program under Icarus Verilog, which must give what Verilator does."""
    assert tool("osecpu-as", program, "-o", folder / "app.hex").returncode == 0
    done = subprocess.run(["vvp", "-N", BUILD / "icarus/osecpu.vvp", "+program=app.hex", *options],
                          cwd=folder, capture_output=True, timeout=900)
    wanted = tool("osecpu-sim", "--alone", program)
    assert (done.stdout, done.stderr) == (wanted.stdout.replace(b"\r", b""), b"")
    assert done.returncode == bool(wanted.returncode)
    return done.stdout
