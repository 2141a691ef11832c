"""Devices, interrupts and threads on the RTL, in cycles."""
import ctypes
from pathlib import Path

from measure import BIN, ROOT, row, scratch, simulate, tool
from pins import delays

PROGRAMS = ROOT / "tests/bench/firmware"
EDGES = 3000
PULSES = "pulses:pin=0,period=997c,after=2"  # a prime, so that the edges meet every phase of a loop
LOADS = {"computing": "computing", "dividing": "dividing", "floats": "computing with floats",
         "sweeping": "sweeping a memory full of pointers", "large_blocks": "in a large malloc",
         "printing": "printing", "driving": "in drivers that mask"}

TIMED = """#include <osecpu.h>
#include <osecpu_board.h>
extern volatile unsigned slave OSE_DEVICE(wishbone0);
#define TEN(x) x x x x x x x x x x
%s
int main(void) { %s unsigned start = ose_cycles(); %s return ose_cycles() - start; }"""
ACCESSES = {"A write of a built-in register": "ose_leds = 1;",
            "A read of one": "(void)ose_buttons;",
            "A write of a Wishbone slave with no wait states": "slave = 1;",
            "A read of that": "(void)slave;"}

Bus = ctypes.CFUNCTYPE(ctypes.c_bool, ctypes.c_void_p, ctypes.c_uint32, ctypes.c_bool,
                       ctypes.c_void_p)


def exit_code_beside_a_slave(program: Path) -> int:
    library = ctypes.CDLL(str(BIN.parent / "lib/libosecpu.so.0"))
    library.osecpu_new.restype = ctypes.c_void_p
    cpu, slave = ctypes.c_void_p(library.osecpu_new(0)), Bus(lambda *_: True)
    library.osecpu_set_bus(cpu, slave, None)
    library.osecpu_load_file(cpu, bytes(program))
    library.osecpu_run(cpu, ctypes.c_uint64(-1))
    code: int = library.osecpu_exit_code(cpu)
    library.osecpu_free(cpu)
    return code


def cost(statement: str, set_up: str = "", head: str = "") -> float:
    """What a hundred more of them add, so that the clock's own calls cancel."""
    few, many = (exit_code_beside_a_slave(scratch("timed.c", TIMED % (head, set_up, body)))
                 for body in (f"TEN({statement})", f"TEN({statement}) TEN(TEN({statement}))"))
    return (many - few) / 100


def latencies(name: str, *options: str) -> str:
    image, waves = scratch("latency.bin"), scratch("pins.vcd")
    tool("osecpu-cc" if name.endswith(".c") else "osecpu-as", PROGRAMS / name, f"-DEDGES={EDGES}",
         *options, "-o", image, tries=1)
    simulate(image, options=["--part", PULSES, "--pin-waves", waves])
    found = delays(waves, "pin0", "pin1")
    return f"{min(found)} to {max(found)}"


def main() -> None:
    for name, access in ACCESSES.items():
        row(name, f"{cost(access):.0f}")
    print("  From a pin's edge to the handler's write of another pin, while the program is")
    for load, name in LOADS.items():
        row(f"  {name}", latencies("latency.c", "-O2", f"-DLOAD={load}"))
    row("  computing with wide integers", latencies("latency.ask"))
