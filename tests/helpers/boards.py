"""Simulated boards behind pseudo-terminals, and osecpu-load."""
import contextlib
import json
import os
import select
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from tools import BUILD, FLASH_WARNING


def wait_for(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@contextlib.contextmanager
def board_at(port, *options):
    with tempfile.TemporaryFile() as messages, subprocess.Popen(
            [BUILD / "bin/osecpu-sim", "--pty", port, *options], stderr=messages) as board:
        try:
            wait_for(port.exists)
            board.messages = lambda: os.pread(messages.fileno(), 1 << 20, 0).decode()
            yield board
        finally:
            board.kill()
            messages.seek(0)
            sys.stderr.write(text := messages.read().decode())
        assert FLASH_WARNING not in text


def text_from(port):
    """What a stored program prints, up to the line that tells how it ended."""
    with open(os.open(port, os.O_RDWR | os.O_NOCTTY), "rb") as opened:
        text = b""
        while b"]" not in text and select.select([opened], [], [], 60)[0]:
            text += os.read(opened.fileno(), 100)
    return text


@contextlib.contextmanager
def start(folder, program, port, *options, name="test.oas", environment=None, **streams):
    """Starts a program on a port, or on the model "rtl" or "vm". It sees no real device."""
    (folder / name).write_bytes(program if isinstance(program, bytes) else program.encode())
    command = ([BUILD / "bin/osecpu-sim", name, "--model", port] if port in ("rtl", "vm") else
               [BUILD / "bin/osecpu-load", name, *([port] if port else [])])
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(
            [*command, "--report", "report", *([] if environment else ["--headless"]), *options],
            cwd=folder, env=(environment or os.environ) | {"OSECPU_DEVICE_ROOT": str(folder)},
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            **pipes | streams) as process:
        try:
            yield process
        finally:
            process.kill()


def finish(folder, process, typed=b""):
    """Waits for the end, and adds `output`, `errors` and `report` to the process."""
    process.output, errors = process.communicate(typed, timeout=60)
    process.errors = (errors or b"").decode()
    process.report = json.loads((folder / "report").read_text())
    return process


def load(folder, program, port, *options, typed=b"", **more):
    with start(folder, program, port, *options, **more) as process:
        return finish(folder, process, typed)


def plug(root, socket, identity, interface, name, target):
    """Adds a USB serial port to a made-up sysfs."""
    device = root / "sys/devices/usb1" / socket
    folder = device / f"{socket}:1.{interface}"
    home = folder / name if name.startswith("ttyUSB") else folder
    for path in home, root / "sys/class/tty" / name, root / "dev":
        path.mkdir(parents=True, exist_ok=True)
    for attribute, text in zip(["idVendor", "idProduct", "product"], identity):
        (device / attribute).write_text(text + "\n")
    (folder / "bInterfaceNumber").write_text(f"{interface:02x}\n")
    (root / "sys/class/tty" / name / "device").symlink_to(home)
    (root / "dev" / name).symlink_to(target)


class Terminal:
    """A pseudo-terminal with nothing behind it."""

    def __init__(self):
        self.master, self.slave = os.openpty()
        self.path = Path(os.ttyname(self.slave))

    def received(self, seconds=0):
        ready = select.select([self.master], [], [], seconds)[0]
        return os.read(self.master, 1 << 16) if ready else b""
