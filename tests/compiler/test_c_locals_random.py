"""Locals are made and zeroed only where they are needed. Random control flow must not notice."""
import random

import pytest

from compiling import build, run_on_host
from tools import simulate

FUNCTIONS = 6
SEEDS = range(6)
PRELUDE = """#include <stdio.h>
static unsigned sum = 1, fuel;
static unsigned *volatile seen;
#define CHANCE(n) ((sum = sum * 1103515245 + 12345) >> 16) % n
__attribute__((noinline)) static void touch(unsigned *at) { sum += (*at)++; }
__attribute__((noinline)) static void keep(unsigned *at) { seen = at, sum += (*seen)++; }
"""


class Function:
    def __init__(self, seed):
        self.random, self.names = random.Random(seed), 0

    def name(self):
        self.names += 1
        return f"v{self.names}"

    def use(self, arrays):
        name, size = self.random.choice(arrays)
        element = f"{name}[CHANCE({min(size, 3)}) + {max(size - 3, 0)}]"
        return self.random.choice([f"{{ unsigned *at = &{element}; sum += (*at)++; }}",
                                   f"touch(&{element});", f"keep(&{element});"])

    def statement(self, arrays, depth, in_loop):
        kind = self.random.choice("uuiifffdgrbc" if depth else "ub")
        name = self.name()
        if kind in "fdg":
            body = self.block(arrays, depth - 1, kind != "g" or in_loop)
            return {"f": f"for (int {name} = CHANCE(4); {name}--;) {body}",
                    "d": f"do {body} while (CHANCE(2));",
                    "g": f"{name}: {body} if (CHANCE(2)) goto {name};"}[kind]
        if kind == "i":
            ways = [self.block(arrays, depth - 1, in_loop) for _ in range(2)]
            return f"if (CHANCE(2)) {ways[0]} else {ways[1]}"
        if kind == "b":
            leaps = ["return", "break", "continue"] if in_loop else ["return"]
            return f"if (!(CHANCE(9))) {self.random.choice(leaps)};"
        if kind == "r":
            return "if (fuel) fuel--, SELF();"
        return self.use(arrays) if kind == "u" else "sum += 7;"

    def block(self, arrays, depth, in_loop):
        fresh = [(self.name(), self.random.choice([1, 2, 5, 20, 90]))
                 for _ in range(self.random.choice([0, 0, 1]) if arrays else 3)]
        lines = [f"unsigned {name}[{size}] = {{0}};" for name, size in fresh]
        lines += [self.statement(arrays + fresh, depth, in_loop)
                  for _ in range(self.random.randint(1, 2))]
        return "{\n" + "\n".join(lines) + "\n}"


def program(seed):
    bodies = [Function(f"{seed} {index}").block([], 4, False) for index in range(FUNCTIONS)]
    functions = [f"__attribute__((noinline)) static void f{index}(void) "
                 + body.replace("SELF", f"f{index}") for index, body in enumerate(bodies)]
    calls = [f'fuel = 3, f{index}(), printf("%x\\n", sum);' for index in range(FUNCTIONS)]
    return "\n".join([PRELUDE, *functions, "int main(void) { for (int i = 0; i < 8; i++) {",
                      *calls, "} }\n"])


@pytest.mark.parametrize("seed", SEEDS)
def test_locals_keep_their_values(seed, tmp_path):
    source = tmp_path / "random.c"
    source.write_text(program(seed))
    expected = run_on_host(tmp_path, source).stdout
    for level in "-O2", "-Os":
        assert simulate(build(tmp_path, source, level, "-w"), "vm").stdout == expected, level
