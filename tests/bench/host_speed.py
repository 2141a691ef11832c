"""How fast the tools and the models are on this machine."""
import json
import subprocess
import time
from pathlib import Path

from measure import BIN, ROOT, row, scratch, simulate, tool

# A load, a multiplication, a store and a branch in each round.
LOOP = """
LIMM(32, R20, SINT32); LIMM(32, R21, 256); MALLOC(P05, R20, 32, R21, 32);
fill: PADD(32, P06, SINT32, P05, R00); SMEM(32, R00, SINT32, P06);
ADD(32, R00, R00, 1); CMPJNE(R00, R21, fill);
LIMM(32, R04, %d); LIMM(32, R05, 1664525);
again: AND(32, R01, R04, 255); PADD(32, P06, SINT32, P05, R01); LMEM(32, R02, SINT32, P06);
PREFIX_2F(0); MUL(32, R03, R03, R05); SUB(32, R04, R04, 1); XOR(32, R06, R06, R02);
XOR(32, R03, R03, R02); SMEM(32, R03, SINT32, P06); CMPJNE(R04, 0, again);
"""

WITH_DEVICE = "#include <osecpu_board.h>\nDEVICE(pwm);"

MANY_OBJECTS = """#include <stdlib.h>
int main(void) {
  void **list = 0, **next;
  for (int n = 0; n < 1000000; n++)
    next = list, list = malloc(8), *list = next;
  for (; list; list = next)
    next = *list, free(list);
}
"""


def long_source(instructions: int) -> Path:
    def line(n: int) -> str:
        a, b = f"R{n % 40:02X}", f"R{n * 7 % 40:02X}"
        label = f"at{n}: " if n % 50 == 0 else ""
        return label + (f"LIMM(16, {a}, {n % 999});", f"ADD(16, {a}, {a}, {b}); // a sum",
                        f"XOR(32, {b}, {a}, {b});", f"PCP(P05, P{n % 4 + 1:02X});")[n % 4]
    return scratch(f"long{instructions}.oas", "\n".join(map(line, range(instructions))))


def models() -> None:
    short, _ = simulate(scratch("loop.oas", LOOP % 20_000), options=["--trace", scratch("trace")])
    words_a_cycle = len(scratch("trace").read_text().splitlines()) / short["cycles"]
    has_systemc = (BIN / "osecpu-sim-systemc").exists()
    for model in ["rtl", "systemc"] if has_systemc else ["rtl"]:
        report, cost = simulate(scratch("loop.oas", LOOP % 1_500_000), model, tries=3)
        rate = report["cycles"] / cost.cpu / 1e6
        row(f"--model {model}, in millions a second",
            f"{rate:.1f} cycles, {rate * words_a_cycle:.1f} words")
    report, cost = simulate(scratch("loop.oas", WITH_DEVICE + LOOP % 1_500_000), tries=3)
    row("--model rtl, with optional devices", f"{report['cycles'] / cost.cpu / 1e6:.1f} cycles")
    report, cost = simulate(scratch("loop.oas", LOOP % 20_000_000), "vm", tries=3)
    row("--model vm, in millions a second", f"{report['cycles'] / cost.cpu / 1e6:.0f} instructions")


def whole_programs() -> None:
    for name, model in ("hello.oas", "rtl"), ("threads.oas", "rtl"), ("threads.oas", "vm"):
        _, cost = simulate(ROOT / "docs/examples" / name, model, 3, ["--frame", scratch("a.png")])
        row(f"{name}, from source to output, on {model}", f"{cost.wall:.3f} s")
    tool("osecpu-cc", "-O2", scratch("many.c", MANY_OBJECTS), "-o", scratch("many.bin"))
    _, cost = simulate(scratch("many.bin"), "vm", tries=3)
    row("A million objects of C, made and freed on the vm",
        f"{cost.cpu:.1f} s, {cost.megabytes:.0f} MB")
    with subprocess.Popen([BIN / "osecpu-sim", "--pty", scratch("tty")]) as board:
        while not scratch("tty").exists() and board.poll() is None:
            time.sleep(0.01)
        for what, path in (("hello.oas", ROOT / "docs/examples/hello.oas"),
                           ("14,000 instructions", long_source(14_000))):
            cost = tool("osecpu-load", path, scratch("tty"))
            row(f"osecpu-load of {what} into a simulated board", f"{cost.wall:.3f} s")
        board.terminate()


def conversions() -> None:
    for count, name in (14_000, "app.bin"), (16_000, "app.ose"), (160_000, "app.ose"):
        cost = tool("osecpu-as", long_source(count), "-o", scratch(name))
        row(f"osecpu-as, {count:,} instructions to {name}",
            f"{cost.wall:.3f} s, {cost.megabytes:.0f} MB")
        row("  osecpu-objdump of that", f"{tool('osecpu-objdump', scratch(name)).wall:.3f} s")


def decoders() -> None:
    for count in 100, 100_000:
        for form in "plain", "lz", "tek5":
            with scratch("packed.ose").open("wb") as packed:
                subprocess.run([BIN / "../bench/packed", str(count), form], stdout=packed,
                               check=True)
            cost = tool("osecpu-as", scratch("packed.ose"), "-o", scratch("app.ose"))
            row(f"Decoding {count:,} front-end statements, {form}", f"{cost.wall:.3f} s")


def debugger() -> None:
    for what, path, script in (
            ("start and quit", ROOT / "docs/examples/hello.oas", ""),
            ("the same with 5,000 instructions", long_source(5_000), ""),
            ("1,000 steps", ROOT / "tests/bench/aska/sort.ask", "step\n" * 1000)):
        row(f"--debug: {what}", f"{tool('osecpu-sim', '--debug', path, script=script).wall:.3f} s")


def adapter() -> None:
    program = str(ROOT / "docs/examples/recursion.ask")
    start: list[tuple[str, dict[str, object]]] = [
        ("initialize", {}), ("launch", {"program": program, "stopOnEntry": True}),
        ("configurationDone", {})]
    for what, more in ("start and quit", 0), ("10,000 expressions", 10_000):
        requests = start + [("evaluate", {"expression": "R00 + 1"})] * more
        texts = (json.dumps({"seq": number, "type": "request", "command": name, "arguments": given})
                 for number, (name, given) in enumerate(requests, 1))
        script = "".join(f"Content-Length: {len(text)}\r\n\r\n{text}" for text in texts)
        row(f"osecpu-dap: {what}", f"{tool('osecpu-dap', script=script).wall:.3f} s")


def main() -> None:
    models()
    whole_programs()
    conversions()
    decoders()
    debugger()
    adapter()
