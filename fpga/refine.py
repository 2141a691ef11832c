"""nextpnr runs this between placing and routing. It describes the placed design to anneal.c,
and moves the cells to where that puts them. route.py sets ANNEAL and ANNEAL_SEED.

The delays here only guide the placement; timing.py judges the routed result.
"""
import math
import os
import subprocess
from collections import defaultdict
from graphlib import TopologicalSorter
from typing import Any, Iterator, NamedTuple

SIDE = 32
FIXED = 1
KINDS = {"ICESTORM_LC": 2, "ICESTORM_RAM": 3, "ICESTORM_DSP": 4, "ICESTORM_SPRAM": 5}
CLOCK_TO_OUTPUT_NS = {"ICESTORM_LC": 1.39, "ICESTORM_RAM": 1.18, "ICESTORM_DSP": 2.01,
                      "ICESTORM_SPRAM": 1.82}
SETUP_NS = {"ICESTORM_DSP": 9.5, "ICESTORM_RAM": 0.5, "ICESTORM_SPRAM": 0.5}
LUT_NS = {"I0": 1.28, "I1": 1.23, "I2": 1.2, "I3": 0.87}
CARRY_NS = {"I1": 0.68, "I2": 0.61, "CIN": 0.28}


class Arc(NamedTuple):
    source: str  # a net
    target: str  # a net, or the end of a path
    driver: str
    sink: str
    fixed_ns: float
    scale: float  # how much the wire's delay counts
    pull: float


def wire_ns(dx: int, dy: int) -> float:
    """Fitted to routed designs: neighbours are wired directly, and other wires span four tiles."""
    if dx <= 1 and dy <= 1:
        return 1.76
    across, up = (dx // 4 + 1, 0) if dy == 0 else (0, dy // 4 + 1) if dx <= 1 else \
        (math.ceil(dx / 4), math.ceil(dy / 4))
    return 1.85 + 0.48 * across + 0.56 * up + 0.02 * (dx + dy)


def nets_of(cell: Any) -> dict[str, Any]:
    """The nets on a cell's pins, but for the clock."""
    return {pin: port.net for pin, port in cell.ports
            if port.net and port.net.driver.cell
            and port.net.driver.cell.type in (*KINDS, "SB_IO")}


def is_set(cell: Any, parameter: str) -> bool:
    return parameter in cell.params and "1" in str(cell.params[parameter])


def lut_reads(cell: Any, pin: str) -> bool:
    table, bit = str(cell.params["LUT_INIT"]), 1 << int(pin[1])
    return any(table[row] != table[row ^ bit] for row in range(16))


def arcs_into(cell: Any) -> Iterator[Arc]:
    nets = nets_of(cell)
    for pin, net in nets.items():
        driver = net.driver.cell
        if (driver.name, net.driver.port) == (cell.name, pin) or "$PACKER" in net.name:
            continue
        before, scale, pull = 0.0, 1.0, len(net.users) ** -0.5
        if net.driver.port == "COUT":
            before = 0.56 * str(cell.bel).endswith("lc0") + 0.66 * (pin == "I3")
            scale = 0
        elif driver.type != "ICESTORM_LC" or is_set(driver, "DFF_ENABLE"):
            before = CLOCK_TO_OUTPUT_NS.get(driver.type, 0)

        targets = {}
        if pin in CARRY_NS and "COUT" in nets:
            targets[nets["COUT"].name] = CARRY_NS[pin]
        if pin in LUT_NS and "O" in nets and lut_reads(cell, pin):
            registered = is_set(cell, "DFF_ENABLE")
            targets[f"end {cell.name}" if registered else nets["O"].name] = LUT_NS[pin]
        if pin not in LUT_NS and pin not in CARRY_NS:
            falling = is_set(cell, "NEG_CLK_W") and pin.startswith(("W", "MASK"))
            targets[f"end {cell.name} {pin}"] = SETUP_NS.get(cell.type, 0.3) + 10.4 * falling
        for target, after in targets.items():
            yield Arc(net.name, target, driver.name, cell.name, before + after, scale,
                      pull / len(targets))


def describe_cells(cells: dict[str, Any], sites: dict[str, str]) -> Iterator[str]:
    number = {name: index for index, name in enumerate(cells)}
    below = {name: net.driver.cell.name for name, cell in cells.items()
             for pin, net in nets_of(cell).items()
             if net.driver.port == "COUT" and pin != "COUT"}
    above = {lower: upper for upper, lower in below.items()}
    controls: dict[tuple[str, ...], int] = {}
    yield str(len(cells))
    for name, cell in cells.items():
        nets = nets_of(cell)
        shared = tuple(f"{pin} {nets[pin].name}" for pin in ("CEN", "SR") if pin in nets)
        control = is_set(cell, "DFF_ENABLE") and controls.setdefault(shared, len(controls) + 1)
        yield (f"{sites[cell.bel]} {KINDS.get(cell.type, FIXED)} {control:d} "
               f"{len(nets.keys() & LUT_NS)} {len(shared)} "
               f"{number.get(above.get(name, ''), -1)} {number.get(below.get(name, ''), -1)}")


def describe_arcs(cells: dict[str, Any]) -> Iterator[str]:
    number = {name: index for index, name in enumerate(cells)}
    arcs = [arc for cell in cells.values() for arc in arcs_into(cell)]
    sources = defaultdict(list)
    for arc in arcs:
        sources[arc.target].append(arc.source)
    order = {name: index for index, name in enumerate(TopologicalSorter(sources).static_order())}
    yield str(len(order))
    yield from (str(int(name.startswith("end "))) for name in order)
    yield str(len(arcs))
    for arc in sorted(arcs, key=lambda arc: order[arc.target]):
        yield (f"{order[arc.source]} {order[arc.target]} {number[arc.driver]} {number[arc.sink]} "
               f"{arc.fixed_ns:.2f} {arc.scale} {arc.pull:.3f}")


def refine(chip: Any, strength: Any) -> None:
    cells = {name: cell for name, cell in chip.cells if cell.type in KINDS or cell.type == "SB_IO"}
    kinds = {bel: KINDS.get(chip.getBelType(bel), FIXED) for bel in chip.getBels()
             if chip.getBelType(bel) in (*KINDS, "SB_IO")}
    sites = {bel: "{0.x} {0.y} {0.z}".format(chip.getBelLocation(bel)) for bel in kinds}
    description = [os.environ["ANNEAL_SEED"],
                   *(f"{wire_ns(dx, dy):.2f}" for dx in range(SIDE) for dy in range(SIDE)),
                   str(len(sites)), *(f"{sites[bel]} {kind}" for bel, kind in kinds.items()),
                   *describe_cells(cells, sites), *describe_arcs(cells)]
    placed = subprocess.run([os.environ["ANNEAL"]], input="\n".join(description), text=True,
                            stdout=subprocess.PIPE, check=True).stdout.splitlines()
    bels = {site: bel for bel, site in sites.items()}
    for cell in cells.values():
        chip.unbindBel(cell.bel)
    for cell, site in zip(cells.values(), placed, strict=True):
        chip.bindBel(bels[site], cell, strength)


refine(globals()["ctx"], globals()["STRENGTH_WEAK"])
