"""Scripts for tests/hardware/designs/devices.v, under Icarus: what is not reset is unknown."""
import bisect
import subprocess

from making import CELLS
from tools import ROOT

MICROSECOND, MILLISECOND = 6, 6000  # in cycles, at the slowest clock that the timers allow
FIELDS = {"bites": (37, 1), "wakes": (36, 1), "interrupt": (35, 1), "source": (32, 3),
          "drives": (16, 16), "pins": (0, 16)} | {f"pin{n}": (n, 1) for n in range(16)}


def compile_bench(path, kind="portable", without=0):
    subprocess.run(["iverilog", "-g2012", "-DNO_ICE40_DEFAULT_ASSIGNMENTS",
                    "-Irtl/core", "-Irtl/soc",
                    f"-Pdevices.WITHOUT={without}", "-s", "devices", "-o", path, "-yrtl/soc",
                    f"-yrtl/{kind}", "tests/hardware/designs/devices.v",
                    *[CELLS] * (kind == "ice40")], cwd=ROOT, check=True)
    return path


class Bench:
    """Set the inputs' attributes, and call write, read and wait; then run, and see what came."""

    def __init__(self, compiled, folder):
        self.compiled, self.folder = compiled, folder
        self.lines, self.now = [], 0
        self.outside = self.levels = self.floating = 0
        self.wait(8, reset=1)

    def wait(self, cycles, reset=0, load=0, store=0, address=0, lanes=0, value=0, taken=0):
        fields = (reset, reset | self.floating, load, store, address, lanes, value, self.outside,
                  self.levels, taken, cycles)
        self.lines.append(" ".join(f"{field:x}" for field in fields) + "\n")
        self.now += cycles

    def write(self, address, value, lanes=15):
        """Gives the first cycle in which the register has the value."""
        self.wait(1, store=1, address=address, lanes=lanes, value=value)
        return self.now + 2

    def read(self, address, lanes=15):
        """As soon after a store as the core can, and as soon before the next access."""
        self.wait(1)
        self.wait(1, load=1, address=address, lanes=lanes)
        self.wait(2)

    def run(self):
        """Gives the values that were read; "absent" or "unreadable" for a read that would trap."""
        (self.folder / "script").write_text("".join(self.lines))
        text = subprocess.check_output(["vvp", "-n", self.compiled], cwd=self.folder, text=True)
        rows = [line.split() for line in text.splitlines()]
        self.outputs = [(int(row[1]), int(row[2], 16)) for row in rows if row[0] == "outputs"]
        return [{"11": "absent", "01": "unreadable"}.get(row[3]) or int(row[2], 16)
                for row in rows if row[0] == "read"]

    def changes(self, name):
        """Each cycle in which that output takes a new value, with the value; first, its first."""
        low, bits = FIELDS[name]
        values = [(cycle, outputs >> low & (1 << bits) - 1) for cycle, outputs in self.outputs]
        return [now for before, now in zip([(0, None)] + values, values) if before[1] != now[1]]

    def rises(self, name):
        return [cycle for cycle, level in self.changes(name) if level]

    def at(self, name, cycle):
        low, bits = FIELDS[name]
        place = bisect.bisect_right(self.outputs, (cycle, 1 << 64))
        return self.outputs[place - 1][1] >> low & (1 << bits) - 1
