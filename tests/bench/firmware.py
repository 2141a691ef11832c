"""Devices, interrupts and threads on the RTL, in cycles."""
import ctypes
from pathlib import Path

from measure import BIN, ROOT, row, scratch, simulate, tool
from pins import delays

PROGRAMS = ROOT / "tests/bench/firmware"
LOADS = {"computing": "computing", "dividing": "dividing", "floats": "computing with floats",
         "sweeping": "sweeping a memory full of pointers", "large_blocks": "in a large malloc",
         "printing": "printing", "driving": "in drivers that mask"}

TIMED = """#include <osecpu.h>
#include <osecpu_board.h>
#include <osecpu_threads.h>
extern volatile unsigned slave OSE_DEVICE(wishbone0);
#define TEN(x) x x x x x x x x x x
mtx_t mutex;
thrd_t thread;
int yield(void *unused) { for (;;) thrd_yield(); }
void empty(void);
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


def cost(statement: str, set_up: str = "", *options: str | Path) -> float:
    """What a hundred more of them add, so that the clock's own calls cancel."""
    spent = []
    for body in f"TEN({statement})", f"TEN({statement}) TEN(TEN({statement}))":
        tool("osecpu-cc", "-O2", scratch("timed.c", TIMED % (set_up, body)), *options,
             "-o", scratch("timed.bin"), tries=1)
        spent.append(exit_code_beside_a_slave(scratch("timed.bin")))
    return (spent[1] - spent[0]) / 100


def latencies(name: str, *options: str, edges: int = 20_000, period: int = 211) -> str:
    """The period is a prime, so that the edges meet every phase of a loop."""
    image, waves = scratch("latency.bin"), scratch("pins.vcd")
    tool("osecpu-cc" if name.endswith(".c") else "osecpu-as", PROGRAMS / name, f"-DEDGES={edges}",
         *options, "-o", image, tries=1)
    simulate(image, options=["--part", f"pulses:pin=0,period={period}c,after=2",
                             "--pin-waves", waves, "--timeout", "120"])
    found = delays(waves, "pin0", "pin1")
    return f"{min(found)} to {max(found)}"


def main() -> None:
    for name, access in ACCESSES.items():
        row(name, f"{cost(access):.0f}")
    print("  From a pin's edge to the handler's write of another pin, while the program is")
    for load, name in LOADS.items():
        row(f"  {name}", latencies("latency.c", "-O2", f"-DLOAD={load}",
                                   edges=100_000 if load == "sweeping" else 20_000))
    row("  sweeping, and each handler makes a local object",
        latencies("latency.c", "-O2", "-DLOAD=sweeping", "-DWITH_LOCAL", period=1009))
    row("  computing with wide integers", latencies("latency.ask"))
    empty = scratch("empty.c", "void empty(void) {}")
    row("An empty call into a compartment and back",
        f"{cost('empty();', '', '-fcompartment=other', empty):.0f}")
    row("From a pin's edge to the thread that its handler wakes",
        latencies("wake.c", "-O2", edges=1000, period=1999))
    start = "ose_thread_create(&thread, yield, 0, %d, 256); thrd_yield();"
    row("A switch between threads", f"{cost('thrd_yield();', start % 16) / 2:.0f}")
    row("A free mutex, locked and unlocked",
        f"{cost('mtx_lock(&mutex); mtx_unlock(&mutex);', start % 1):.0f}")
    row("A handler's delay, while threads switch and restart",
        latencies("latency.c", "-O2", "-DLOAD=switching", "-fcompartment=other", str(empty)))
