"""nextpnr runs this between placing and routing. It describes the placed design to anneal.c,
moves the cells to where that puts them, and gives the latest input of each critical LUT the
fastest pin. route.py sets ANNEAL and ANNEAL_SEED.

The delays here only guide the placement; timing.py judges the routed result.
"""
import math
import os
import subprocess
import tempfile
from collections import defaultdict
from graphlib import TopologicalSorter
from typing import Any, Iterator, NamedTuple

from delays import BLOCK_SETUP_PS, CARRY_PS, CLOCK_TO_OUTPUT_PS, LUT_PS, SHORTEST_PHASE

NEXTPNR = globals()
SIDE = 32
FIXED = 1
KINDS = {"ICESTORM_LC": 2, "ICESTORM_RAM": 3, "ICESTORM_DSP": 4, "ICESTORM_SPRAM": FIXED,
         "SB_IO": FIXED}
LUT_NS = {f"I{pin}": delay / 1000 for pin, delay in enumerate(LUT_PS)}
CARRY_NS = {"I1": CARRY_PS[1] / 1000, "I2": CARRY_PS[2] / 1000, "CIN": 0.28}
# What a path to a falling edge lacks of a whole cycle, at the speed that the design can reach
LOST_PHASE_NS = 20 * (1 - SHORTEST_PHASE)


class Arc(NamedTuple):
    source: str  # a net
    target: str  # a net, or the end of a path
    driver: str
    sink: str
    fixed_ns: float
    scale: float  # how much the wire's delay counts
    pull: float
    rise: int  # a block is several tiles high, and its pins are not all in the lowest


def wire_ns(dx: int, dy: int) -> float:
    """Fitted to routed designs: neighbours are wired directly, and other wires span four tiles."""
    if dx <= 1 and dy <= 1:
        return 1.76
    across, up = (dx // 4 + 1, 0) if dy == 0 else (0, dy // 4 + 1) if dx <= 1 else \
        (math.ceil(dx / 4), math.ceil(dy / 4))
    return 1.85 + 0.48 * across + 0.56 * up + 0.02 * (dx + dy)


def listed(collection: Any) -> list[Any]:
    """nextpnr's iterators lack __iter__, which a comprehension calls in Python 3.13."""
    return list(collection)


def kind_of(cell: Any) -> int:
    """nextpnr pins some cells, such as the one that alone can read the PLL's LOCK."""
    is_pinned = int(cell.belStrength) > int(NEXTPNR["STRENGTH_STRONG"])
    return FIXED if is_pinned else KINDS[cell.type]


def nets_of(cell: Any) -> dict[str, Any]:
    """The nets on a cell's pins, but for the clock."""
    return {pin: port.net for pin, port in listed(cell.ports)
            if port.net and port.net.driver.cell and port.net.driver.cell.type in KINDS}


def is_set(cell: Any, parameter: str) -> bool:
    return parameter in cell.params and "1" in str(cell.params[parameter])


def lut_reads(cell: Any, pin: str) -> bool:
    table, bit = str(cell.params["LUT_INIT"]), 1 << int(pin[1])
    return any(table[row] != table[row ^ bit] for row in range(16))


def can_swap_pins(cell: Any) -> bool:
    pins = nets_of(cell)
    return (cell.type == "ICESTORM_LC" and "O" in pins and not is_set(cell, "CARRY_ENABLE")
            and all(net.driver.port != "COUT" for net in pins.values()))


def output_of(cell: Any) -> str:
    return f"end {cell.name}" if is_set(cell, "DFF_ENABLE") else str(cell.ports["O"].net.name)


def pin_height(chip: Any, cell: Any, pin: str) -> int:
    if cell.type in ("ICESTORM_LC", "SB_IO"):
        return 0
    row = chip.getBelPinWire(cell.bel, pin).split("/")[1]
    return int(row[1:]) - int(chip.getBelLocation(cell.bel).y)


def arcs_into(chip: Any, cell: Any) -> Iterator[Arc]:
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
            before = CLOCK_TO_OUTPUT_PS.get(driver.type, 0) / 1000

        targets = {}
        if pin in CARRY_NS and "COUT" in nets:
            targets[nets["COUT"].name] = CARRY_NS[pin]
        if pin in LUT_NS and "O" in nets and lut_reads(cell, pin):
            targets[output_of(cell)] = LUT_NS["I1" if can_swap_pins(cell) else pin]
        if pin not in LUT_NS and pin not in CARRY_NS:
            falling = is_set(cell, "NEG_CLK_W") and pin.startswith(("W", "MASK"))
            setup = BLOCK_SETUP_PS.get(cell.type, 300) / 1000
            targets[f"end {cell.name} {pin}"] = setup + LOST_PHASE_NS * falling
        rise = pin_height(chip, cell, pin) - pin_height(chip, driver, net.driver.port)
        for target, after in targets.items():
            yield Arc(net.name, target, driver.name, cell.name, before + after, scale,
                      pull / len(targets), rise)


def describe_cells(cells: dict[str, Any], sites: dict[str, str]) -> Iterator[str]:
    number = {name: index for index, name in enumerate(cells)}
    below = {name: net.driver.cell.name for name, cell in cells.items()
             for pin, net in nets_of(cell).items()
             if net.driver.port == "COUT" and pin != "COUT"}
    above = {lower: upper for upper, lower in below.items()}
    controls: dict[frozenset[object], int] = {}
    yield str(len(cells))
    for name, cell in cells.items():
        nets = nets_of(cell)
        shared = (is_set(cell, "NEG_CLK"), *(f"{pin} {port.net.name}"
                                             for pin, port in listed(cell.ports)
                                             if pin in ("CLK", "CEN", "SR") and port.net))
        control = is_set(cell, "DFF_ENABLE") and controls.setdefault(frozenset(shared),
                                                                     len(controls) + 1)
        tracks = sum(nets[pin].driver.port != "COUT" for pin in nets.keys() & LUT_NS)
        yield (f"{sites[cell.bel]} {kind_of(cell)} {control:d} "
               f"{tracks} {len(nets.keys() & {'CLK', 'CEN', 'SR'})} "
               f"{number.get(above.get(name, ''), -1)} {number.get(below.get(name, ''), -1)}")


def describe_arcs(cells: dict[str, Any], arcs: list[Arc], order: dict[str, int]) -> Iterator[str]:
    number = {name: index for index, name in enumerate(cells)}
    swappable = {output_of(cell) for cell in cells.values() if can_swap_pins(cell)}
    yield str(len(order))
    for name in order:
        yield f"{name.startswith('end '):d} {(name in swappable) * (LUT_NS['I1'] - LUT_NS['I3'])}"
    yield str(len(arcs))
    for arc in sorted(arcs, key=lambda arc: order[arc.target]):
        yield (f"{order[arc.source]} {order[arc.target]} {number[arc.driver]} {number[arc.sink]} "
               f"{arc.rise} {arc.fixed_ns:.2f} {arc.scale} {arc.pull:.3f}")


def signal_order(arcs: list[Arc]) -> dict[str, int]:
    sources = defaultdict(list)
    for arc in arcs:
        sources[arc.target].append(arc.source)
    return {name: index for index, name in enumerate(TopologicalSorter(sources).static_order())}


def use_fastest_pin(chip: Any, cell: Any, net: str) -> None:
    nets = {pin: net.name for pin, net in nets_of(cell).items() if pin in LUT_NS}
    pin = next(pin for pin in nets if nets[pin] == net)
    for old in {pin, "I3"} & nets.keys():
        chip.disconnectPort(cell.name, old)
    chip.connectPort(net, cell.name, "I3")
    if pin != "I3" and "I3" in nets:
        chip.connectPort(nets["I3"], cell.name, pin)
    table, both = str(cell.params["LUT_INIT"]), 8 | 1 << int(pin[1])
    cell.setParam("LUT_INIT", "".join(table[row if row & both in (0, both) else row ^ both]
                                      for row in range(16)))
    # The router leaves I3 alone only in a cell with a carry. Nothing reads this one.
    cell.setParam("CARRY_ENABLE", "1")


def move(chip: Any, bels: dict[str, str]) -> None:
    for name in bels:
        chip.unbindBel(chip.cells[name].bel)
    for name, bel in bels.items():
        chip.bindBel(bel, chip.cells[name], NEXTPNR["STRENGTH_WEAK"])


def place_sprams(chip: Any) -> None:
    """The code memory in one corner, and the data memory in the other."""
    bels = [bel for bel in listed(chip.getBels()) if chip.getBelType(bel) == "ICESTORM_SPRAM"]
    names = sorted(name for name, cell in listed(chip.cells) if cell.type == "ICESTORM_SPRAM")
    move(chip, dict(zip(names, bels)))


def reread_parameters(chip: Any) -> None:
    """nextpnr caches them, and looks again only after reading a netlist, even an empty one."""
    for _, cell in chip.cells:
        cell.unsetAttr("NEXTPNR_BEL")
    with tempfile.NamedTemporaryFile("w") as empty:
        print('{"modules": {"top": {"ports": {}, "cells": {}, "netnames": {}}}}', file=empty,
              flush=True)
        NEXTPNR["parse_json"](empty.name, chip)


def refine(chip: Any) -> None:
    place_sprams(chip)
    cells = {name: cell for name, cell in listed(chip.cells) if cell.type in KINDS}
    kinds = {bel: KINDS[kind] for bel in listed(chip.getBels())
             if (kind := chip.getBelType(bel)) in KINDS}
    sites = {bel: "{0.x} {0.y} {0.z}".format(chip.getBelLocation(bel)) for bel in kinds}
    arcs = [arc for cell in cells.values() for arc in arcs_into(chip, cell)]
    order = signal_order(arcs)
    description = [os.environ["ANNEAL_SEED"],
                   *(f"{wire_ns(dx, dy):.2f}" for dx in range(SIDE) for dy in range(SIDE)),
                   str(len(sites)), *(f"{sites[bel]} {kind}" for bel, kind in kinds.items()),
                   *describe_cells(cells, sites), *describe_arcs(cells, arcs, order)]
    answer = subprocess.run([os.environ["ANNEAL"]], input="\n".join(description), text=True,
                            stdout=subprocess.PIPE, check=True).stdout.splitlines()

    names = list(order)
    for cell in filter(can_swap_pins, cells.values()):
        if output_of(cell) in order:
            latest = int(answer[len(cells) + order[output_of(cell)]])
            if latest >= 0:
                use_fastest_pin(chip, cell, names[latest])
    bels = {site: bel for bel, site in sites.items()}
    moves = {name: bels[site] for name, site in zip(cells, answer) if kind_of(cells[name]) != FIXED}
    reread_parameters(chip)
    move(chip, moves)


refine(NEXTPNR["ctx"])
