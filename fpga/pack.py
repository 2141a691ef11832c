"""pack.py NETLIST: rewrites Yosys's netlist so that nextpnr packs it into fewer logic cells.

A cell has a LUT, a carry and a flip-flop, but only one output. nextpnr gives a whole cell to a
flip-flop that shares its LUT, to a carry that has none, and to a signal that enters a chain.
"""
import copy
import json
import sys
from collections import defaultdict
from itertools import count
from pathlib import Path
from typing import Any

Cell = dict[str, Any]
Net = int | str  # a string is a constant


def nets(cell: Cell, *pins: str) -> list[Net]:
    return [cell["connections"][pin][0] for pin in pins]


def net(cell: Cell, pin: str) -> Net:
    return nets(cell, pin)[0]


def connect(cell: Cell, **pins: Net) -> None:
    cell["connections"] |= {pin: [bit] for pin, bit in pins.items()}


def join(lut: Cell, carry: Cell) -> None:
    """nextpnr packs a carry with the LUT that has its inputs. This one, which read only I3, gets
    them and ignores them."""
    table = lut["parameters"]["LUT_INIT"]
    lut["parameters"]["LUT_INIT"] = (table[15 - 8] + table[15]) * 8
    connect(lut, I0=net(lut, "I3"), I1=net(carry, "I0"), I2=net(carry, "I1"), I3=net(carry, "CI"))


class Netlist:
    def __init__(self, module: dict[str, Any]) -> None:
        self.cells: dict[str, Cell] = module["cells"]
        self.ports = {bit for port in module["ports"].values() for bit in port["bits"]}
        self.new_nets = count(1 + max(bit for wire in module["netnames"].values()
                                      for bit in wire["bits"] if isinstance(bit, int)))

    def of_kind(self, kind: str) -> dict[str, Cell]:
        return {name: cell for name, cell in self.cells.items() if cell["type"].startswith(kind)}

    def stored_luts(self) -> list[tuple[str, Cell, list[Cell]]]:
        """Each LUT that only flip-flops read, with those."""
        readers = defaultdict(list)
        for cell in self.cells.values():
            for pin, bits in cell["connections"].items():
                for bit in bits * (cell["port_directions"][pin] != "output"):
                    readers[bit].append(cell if pin == "D" and "SB_DFF" in cell["type"] else {})
        return [(name, lut, readers[net(lut, "O")]) for name, lut in self.of_kind("SB_LUT4").items()
                if all(readers[net(lut, "O")]) and net(lut, "O") not in self.ports]

    def inverters(self) -> dict[Net, Cell]:
        """By a flip-flop's output, its LUT if that has only one input."""
        return {net(flip_flops[0], "Q"): lut for _, lut, flip_flops in self.stored_luts()
                if flip_flops and nets(lut, "I0", "I1", "I2") == ["0"] * 3}

    def copy_shared_luts(self) -> None:
        carries = {net(carry, "CO") for carry in self.of_kind("SB_CARRY").values()}
        for name, lut, flip_flops in self.stored_luts():
            for number, flip_flop in enumerate(flip_flops[1:] * (net(lut, "I3") not in carries)):
                twin = self.cells[f"{name}_copy{number}"] = copy.deepcopy(lut)
                connect(twin, O=next(self.new_nets))
                connect(flip_flop, D=net(twin, "O"))

    def join_comparisons(self) -> None:
        """Puts each carry with the flip-flop that it reads. nextpnr breaks a chain at a tile with
        over 32 inputs, so the first carry stays alone."""
        inverters = self.inverters()
        summed = {net(lut, "I3") for lut in self.of_kind("SB_LUT4").values()}
        for carry in self.of_kind("SB_CARRY").values():
            stored = [bit for bit in nets(carry, "I0", "I1") if bit in inverters]
            if stored and isinstance(net(carry, "CI"), int) and net(carry, "CI") not in summed:
                join(inverters.pop(stored[0]), carry)

    def start_counters(self) -> None:
        """Lets a counter's lowest bit enter the chain through the carry of its own cell."""
        inverters = self.inverters()
        sums = {tuple(nets(lut, "I1", "I2", "I3")): lut for lut in self.of_kind("SB_LUT4").values()}
        for name, second in self.of_kind("SB_CARRY").items():
            bit, second_sum = net(second, "CI"), sums.get(tuple(nets(second, "I0", "I1", "CI")))
            if second_sum and bit in inverters and net(inverters[bit], "I3") == bit:
                first = self.cells[f"{name}_first"] = copy.deepcopy(second)
                connect(first, I0=bit, I1=bit, CI="0", CO=next(self.new_nets))
                connect(second, CI=net(first, "CO"))
                connect(second_sum, I3=net(first, "CO"))
                join(inverters.pop(bit), first)


def main() -> None:
    path = Path(sys.argv[1])
    design = json.loads(path.read_text())
    netlist = Netlist(design["modules"]["osecpu_board"])
    netlist.copy_shared_luts()
    netlist.join_comparisons()
    netlist.start_counters()
    path.write_text(json.dumps(design))


if __name__ == "__main__":
    main()
