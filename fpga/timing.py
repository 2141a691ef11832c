"""Static timing from nextpnr's SDF file and the routed.json beside it, with what nextpnr leaves
out: the DSPs, the memories' set-up times, and which pin of a LUT the router really used.

Run alone, it lists the slowest path into each register: timing.py FILE.sdf [COUNT]
"""
import json
import re
import sys
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# nextpnr charges 0.1 ns for every DSP pin. These are the worst figures in IceStorm's
# timings_up5k.txt for a 16 x 16 multiplier: clock to output, and a whole unregistered product,
# which bounds the set-up time of any register inside the block.
DSP_OUTPUT_PS = 2010
DSP_SETUP_PS = 9050
# From the same file: the worst pin of a block RAM, and of an SPRAM that never sleeps.
SETUP_PS = {"ICESTORM_DSP": DSP_SETUP_PS, "ICESTORM_RAM": 517, "ICESTORM_SPRAM": 404}
# The router swaps a LUT's inputs as it likes, but nextpnr charges for the pin in the netlist.
LUT_PS = (1284, 1231, 1205, 874)
LUT_SETUP_PS = (1234, 1181, 1155, 824)
CARRY_PS = (0, 675, 609, 0)

Pin = tuple[str, str]


@dataclass(frozen=True)
class TimedPath:
    period_ps: int  # the shortest clock period that this path allows
    steps: tuple[tuple[int, Pin], ...]


def routed_pins(routed: Path) -> dict[Pin, int]:
    """The physical input that carries each input of a LUT."""
    (design,) = json.loads(routed.read_text())["modules"].values()
    cells = {cell["attributes"]["NEXTPNR_BEL"]: name for name, cell in design["cells"].items()}
    swap = re.compile(r"(X\d+/Y\d+)/[\d.]+lutff_(\d):in_(\d)\.->[^;]*in_(\d)_lut")
    return {(cells.get(f"{tile}/lc{slot}", ""), f"I{logical}"): int(physical)
            for net in design["netnames"].values()
            for tile, slot, physical, logical in swap.findall(net["attributes"].get("ROUTING", ""))}


class Netlist:
    def __init__(self, sdf: Path) -> None:
        self.physical = routed_pins(sdf.with_name("routed.json"))
        self.arcs: dict[Pin, list[tuple[Pin, int]]] = defaultdict(list)
        self.starts: dict[Pin, int] = {}
        self.ends: dict[Pin, tuple[int, bool]] = {}  # set-up time, on the falling edge
        wires, *cells = sdf.read_text().replace("\\", "").split("(CELL\n")[1:]
        for source, out, sink, pin, delay in re.findall(
                r"INTERCONNECT (\S+)/(\S+) (\S+)/(\S+) \((\d+)", wires):
            self.arcs[sink, pin].append(((source, out), int(delay)))
        for cell in cells:
            self.add_cell(cell)

    def add_cell(self, cell: str) -> None:
        name = re.findall(r"INSTANCE (\S+)\)", cell)[0]
        kind = re.findall(r'CELLTYPE "(\w+)"', cell)[0]
        for pin, out, delay in re.findall(r"IOPATH (\S+) (\S+) \((\d+)", cell):
            if pin in ("CLK", "RCLK", "CLOCK"):
                self.starts[name, out] = DSP_OUTPUT_PS if kind == "ICESTORM_DSP" else int(delay)
                continue
            if (name, pin) in self.physical:
                delay = (CARRY_PS if out == "COUT" else LUT_PS)[self.physical[name, pin]]
            self.arcs[name, out].append(((name, pin), int(delay)))
        for pin, edge, setup in re.findall(r"SETUPHOLD \(\w+ (\S+)\) \((\w+) \S+ \((\d+)", cell):
            if (name, pin) in self.physical:
                setup = LUT_SETUP_PS[self.physical[name, pin]]
            self.ends[name, pin] = (SETUP_PS.get(kind, int(setup)), edge == "negedge")

    def paths(self) -> list[TimedPath]:
        """The slowest path from a register to each register input, slowest first."""
        @cache
        def arrival(pin: Pin) -> tuple[tuple[int, Pin], ...]:
            if pin in self.starts:
                return ((self.starts[pin], pin),)
            ways = [(before[-1][0] + delay, before)
                    for source, delay in self.arcs[pin] if (before := arrival(source))]
            if not ways:
                return ()
            time, before = max(ways)
            return (*before, (time, pin))

        found = [TimedPath((steps[-1][0] + setup) * (2 if falling else 1), steps)
                 for pin, (setup, falling) in self.ends.items() if (steps := arrival(pin))]
        return sorted(found, key=lambda path: -path.period_ps)


def fmax_mhz(sdf: Path) -> float:
    return 1e6 / Netlist(sdf).paths()[0].period_ps


def signal(pin: Pin) -> str:
    return re.sub(r"_SB_.*|\$CARRY|^soc\.(system\.)?(core\.)?", "", pin[0])


def main() -> None:
    slowest: dict[str, TimedPath] = {}
    for path in Netlist(Path(sys.argv[1])).paths():
        slowest.setdefault(signal(path.steps[-1][1]), path)
    for path in list(slowest.values())[:int(sys.argv[2]) if sys.argv[2:] else 10]:
        shown = [step for step in path.steps[1:-1] if step[1][1] == "O"]
        print(f"{path.period_ps / 1000:.1f} ns:", *(f"{signal(pin)}@{time / 1000:.1f}"
              for time, pin in (path.steps[0], *shown, path.steps[-1])))


if __name__ == "__main__":
    main()
