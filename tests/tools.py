"""Runs the built tools as a user would."""
import os
import subprocess
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / os.environ.get("BUILD", "build")


def tool(name, *arguments, stdin=b"", timeout=120, **options):
    return subprocess.run([BUILD / "bin" / name, *map(str, arguments)], input=stdin,
                          capture_output=True, timeout=timeout, **options)
