"""Seconds of CPU to assemble, translate and list a source, and then one ten times as large.
For C: seconds and megabytes to compile it at one, four and sixteen times the size."""
import os
from collections.abc import Callable

from c_shapes import SHAPES, each
from measure import Cost, row, scratch, tool

# The usual size, and a source of any size.
SOURCES: dict[str, tuple[int, Callable[[int], str]]] = {
    "instructions on one line": (16_000, lambda n: "ADD(32, R00, R01, R02);" * n),
    "labels": (16_000, lambda n: each(n, "a@: R00++;\n")),
    "jumps back": (400, lambda n: each(n, "a@: R00++; if (R00 == @) goto a0; CMPJE(R01,1,a@);\n")),
    "functions": (100, lambda n: each(n, "Int32s f@(Int32s a) { return a + @; } R20 = f@(1);\n")),
    "names": (10_000, lambda n: each(n, "Int32s a@:R01;\n") + "{ Int32s b = 1; }\n" * n),
    "macros": (10_000, lambda n: each(n, "#define M@ R00 = @;\nM@\n")),
    "strings": (200, lambda n: each(n, 'PRINT("text @");\n')),
    "elements": (60_000, lambda n: "a: DATA(UINT8" + ", 1" * n + ");"),
    "raw bytes": (16_000, lambda n: "DB(0xF0);\n" * n),
    "else-if arms": (400, lambda n: each(n, "if (R01 == @) R00 = @; else ") + ";"),
    "shapes of frame": (10_000, lambda n: each(n, "ENTER(@ % 48, 32, @ / 48 % 48, @ / 2304, 64);")),
    "blocks 250 deep": (40, lambda n: ("{" * 250 + "R00++;" + "}" * 250) * n),
    "parentheses 120 deep": (100, lambda n: ("R00 = " + "(" * 120 + "R01" + ")" * 120 + ";") * n),
    "chains of 900 operators": (16, lambda n: ("R00 = R01" + " + R02" * 900 + ";\n") * n),
    "lbstk entries": (10_000, lambda n: "lbstk1(0, 1, 1);\n" * n + "R00 = lbstk2(0, 0);\n" * n),
}


def cost(source: str) -> float:
    path = scratch("growth.oas", source)
    return tool("osecpu-objdump", path, tries=1).cpu


def compile_c(source: str, options: str) -> Cost:
    """To assembly, since some of the programs have more data than the core."""
    return tool("osecpu-cc", *options.split(), "-S", scratch("growth.c", source), "-o",
                scratch("growth.oas"), tries=1)


def rebuild() -> None:
    source = SHAPES["functions"][1](100)
    files = [scratch(f"part{n}.c", "".join(
        f"#define {name} {name}_{n}\n" for name in ["main", "v", "code", "stack", "use", "all"] +
        each(100, "f@ ").split()) + source) for n in range(30)]
    main = each(30, "int main_@(void);\n") + "int main(void) { return 0" + each(30, " + main_@()")
    os.environ |= {"OSECPU_CACHE": "", "XDG_CACHE_HOME": str(scratch("cache"))}
    for what, status in ("first", 0), ("unchanged", 0), ("after a change to one", 1):
        cost = tool("osecpu-cc", "-O2", scratch("main.c", f"{main} + {status}; }}"), *files, "-o",
                    scratch("growth.bin"), tries=1)
        row(f"31 files with 3,000 functions, {what}", f"{cost.cpu:.2f}")
    os.environ["OSECPU_CACHE"] = "off"


def main() -> None:
    for what, (usual, source) in SOURCES.items():
        small, large = cost(source(usual)), cost(source(10 * usual))
        row(f"{usual:,} {what}", f"{small:.2f}, then {large:.2f}")
    for what, (usual, source) in SHAPES.items():
        for options in "-O0", "-O2", "-Os", "-O0 -g", "-O2 -g":
            costs = [compile_c(source(times * usual), options) for times in (1, 4, 16)]
            row(f"{usual:,} {what}, {options}",
                ", ".join(f"{cost.cpu:.2f} ({cost.megabytes:.0f})" for cost in costs))
    rebuild()
