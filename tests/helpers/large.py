"""Generates programs that are larger than the chip."""
import random

HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "osecpu osecpu_board osecpu_storage setjmp stdio stdlib string threads".split())
DECLARATIONS = "extern unsigned (*const all[])(unsigned, int);\n" \
               "extern void (*volatile innermost)(void);\n"


def functions(count: int, seed: int = 1) -> str:
    """C, of about 170 words for each. They call each other, directly and through `all`."""
    chance = random.Random(seed)
    text = DECLARATIONS + "volatile unsigned three = 3;\nvoid (*volatile innermost)(void);\n"
    for n in range(count):
        text += f"__attribute__((noinline)) unsigned f{n}(unsigned x, int depth) {{\n"
        for _ in range(chance.randint(2, 8)):
            text += (f"  if (x & {1 << chance.randrange(20)})"
                     f" x = x * {chance.randrange(99) | 1} + three;"
                     f" else for (unsigned i = 0; i < three; i++)"
                     f" x ^= x >> {chance.randint(1, 9)},"
                     f" x += x * {chance.getrandbits(31)}ull >> 32;\n")
        text += f"  if (depth > 0) x += all[({n} + 1) % {count}](x, depth - 1) / (three + 1);\n"
        text += f"  else if (innermost) innermost();\n  if (depth == 1) x += f{n // 2}(x, 0);\n"
        text += "  return x;\n}\n"
    names = ", ".join(f"f{n}" for n in range(count))
    return text + f"unsigned (*const all[])(unsigned, int) = {{{names}}};\n"


def far_apart(status: int) -> str:
    """Assembly that jumps over 17,000 words and back, and exits with that status."""
    return (f"LIMM(32, R00, {status - 1}); JMP(far);\n"
            "LB(0, back); EXIT(R00);\n" +
            "XOR(32, R00, R00, R01);\n" * 17000 +
            "LB(0, far); ADD(32, R00, R00, 1); JMP(back);\n")
