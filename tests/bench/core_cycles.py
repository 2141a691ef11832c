"""What single operations cost on the core, in cycles."""
from measure import row, scratch, simulate

SUM = """LIMM(R30, 1); LIMM(R31, 10001); LIMM(R01, 0); CP(R00, R01);
LOOP(1, 0); ADD2(R00, R01); ADD2(R01, R30); CMPJNE(R01, R31, CONTINUE);"""
ARRAY = "(P05, R20, 32, R21, 32);"
FRAME = "(32, 32, 16, 16, 64);"
ROUNDS = 40_000  # enough for the descriptors to be swept

SET_UP = """LIMM(32, R20, SINT32); LIMM(32, R21, 4); LIMM(32, R23, 1234567); LIMM(32, R24, 89);
FLIMM1(64, F01, 22, 7); FLIMM1(64, F02, -1, 3);"""
OPERATIONS = {
    "MALLOC and MFREE of 16 bytes": f"MALLOC{ARRAY} MFREE{ARRAY}",
    "ENTER and LEAVE around a write to 2 registers":
        f"ENTER{FRAME} LIMM(32, R00, 1); LIMM(32, R01, 2); LEAVE{FRAME}",
    "DIV": "DIV(32, R00, R23, R24);",
    "FADD of doubles": "FADD(64, F00, F01, F02);",
    "FMUL of doubles": "FMUL(64, F00, F01, F02);",
    "FDIV of doubles": "FDIV(64, F00, F01, F02);",
}
WIDE = [("ADD", 64), ("ADD", 256), ("ADD", 1056), ("ADD", 4096), ("MUL", 64), ("MUL", 256),
        ("DIV", 256)]
LONG_DIVISIONS = [(a, b) for a in (1234567, 0x123456789AB, -0x7EDCBA9876543210)
                  for b in (3, -1000003, 0x7654321F, 0x123456789A, -0x3EDCBA9876543211)]
C_LOOP = """#define OPAQUE __attribute__((noinline))
char global[300], *volatile kept; volatile int one = 1; volatile long long a = %d, b = %d, result;
OPAQUE void use(char *bytes) { bytes[one] = 1; }
OPAQUE void keep(char *bytes) { kept = bytes; }
OPAQUE void work(int depth) { %s }
int main(void) { for (int i = 0; i < %d; i++) work(9 * one); return 0; }"""
RECURSION = "%s; use(bytes); if (depth) work(depth - 1); use(bytes);"
C_PAIR = """#include <stdlib.h>
void *volatile kept, *volatile held[200];
int main(void) { for (int i = 0; i < %d; i++) { %s } return 0; }"""


def cycles(source: str, name: str = "cycles.oas") -> int:
    return simulate(scratch(name, source))[0]["cycles"]


def looped(body: str, set_up: str = SET_UP, rounds: int = ROUNDS) -> int:
    return cycles(f"{set_up} LIMM(32, R22, {rounds}); again: {body}"
                  "SUB(32, R22, R22, 1); CMPJNE(R22, 0, again);")


def in_c(body: str, bare: str, rounds: int, a: int = 0, b: int = 0) -> float:
    """What one body adds to the other."""
    spent = [cycles(C_LOOP % (a, b, text, rounds), "cycles.c") for text in (body, bare)]
    return (spent[0] - spent[1]) / rounds


def local_objects() -> None:
    for size in (64, 300):
        local, other = f"char bytes[{size}]", "char *bytes = global"
        spent = in_c(RECURSION % local, RECURSION % other, ROUNDS // 10) / 10
        row(f"A local of {size} bytes, in a recursion 10 deep", f"{spent:.0f}")
        spent = in_c(f"{local}; keep(bytes);", f"{other}; keep(bytes);", ROUNDS)
        row("  and one whose address escapes", f"{spent:.0f}")


def long_divisions() -> None:
    def in_bytecode(a: int, b: int) -> float:
        set_up = f"LIMM(64, R01, {a}); LIMM(64, R02, {b});"
        return (looped("DIV(64, R00, R01, R02);", set_up, 10) - looped("", set_up, 10)) / 10

    for name, costs in (("DIV at 64 bits", [in_bytecode(*pair) for pair in LONG_DIVISIONS]),
                        ("C's signed division of 64 bits",
                         [in_c("result = a / b;", "result = a; b;", 10, *pair)
                          for pair in LONG_DIVISIONS])):
        row(f"{name}, of many sizes", f"{min(costs):.0f} to {max(costs):.0f}")


def main() -> None:
    row("The sum of 0 to 10,000", f"{cycles(SUM):,}")
    empty = looped("")
    pair, bare = (cycles(C_PAIR % (ROUNDS, body), "cycles.c")
                  for body in ("void *p = malloc(16); kept = p; free(p);", "kept = 0;"))
    row("C's malloc and free of 16 bytes", f"{(pair - bare) / ROUNDS:.0f}")
    batch = "for (int k = 0; k < 200; k++) held[k] = %s; for (int k = 0; k < 200; k++) %s(held[k]);"
    pair, bare = (cycles(C_PAIR % (ROUNDS // 200, batch % calls), "cycles.c")
                  for calls in (("malloc(16)", "free"), ("0", "(void)")))
    row("  the same, with 200 blocks alive at once", f"{(pair - bare) / ROUNDS:.0f}")
    local_objects()
    long_divisions()
    for name, body in OPERATIONS.items():
        row(name, f"{(looped(body) - empty) / ROUNDS:.0f}")
    for op, bit in WIDE:
        set_up = (f"LIMM({bit}, R01, 7654321); SHL({bit}, R01, R01, {bit // 2 - 25});"
                  f"SUB({bit}, R02, R01, 1234567);")
        spent = looped(f"{op}({bit}, R00, R01, R02);", set_up, 100) - looped("", set_up, 100)
        row(f"{op} at {bit:,} bits", f"{spent / 100:.0f}")
