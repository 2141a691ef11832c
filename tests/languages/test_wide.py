"""Wide integers in the assembler, in files and in messages. random/wide.c has the arithmetic."""
import itertools
import math
import random
from fractions import Fraction

import pytest
from programs import run
from tools import MODELS, ROOT, simulate

EXAMPLES = ROOT / "docs/examples"
BIG = 3**100
WIDE = f"LIMM(200, R01, {BIG}); "


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("source, wanted", [
    (f"LIMM(4096, R00, {-2**4095});", -2**4095),
    ("LIMM(64, R00, 0xFFFF_FFFF);", 2**32 - 1),
    ("LIMM(256, R00, (1 << 255) - 19);", 2**255 - 19),
    ("LIMM(64, R00, -0x1_0000_0001 * 3 / 2 % (1 << 40) ^ ~5);", -(3 * (2**32 + 1) // 2) ^ ~5),
    (WIDE + "SUB(200, R00, 1 << 100, R01);", 2**100 - BIG),
    (WIDE + "AND(32, R00, R01, 255);", BIG & 255),
    (WIDE + "CMPG(32, 200, R00, R01, 1 << 158);", -1),
    (WIDE + "PUSH(200, R01); LIMM(R01, 0); POP(200, R00);", BIG),
    (WIDE + "PUSH(200, R01); POP(201, R00);", "STACK_FREE_ERROR"),
    (WIDE + "ENTER(2, 32, 0, 0, 0); LEAVE(2, 32, 0, 0, 0); CP(8, R00, R01);", "BAD_BITS"),
    (WIDE + "CNVIF(64, 200, F00, R01); CNVFI(200, 64, R00, F00);", int(float(BIG))),
    (WIDE + "PRINT_DEC(R01);", "BITS_RANGE_OVER"),
    ("LIMM(64, R31, 0); LIMM(R30, 8); PCALL(P2F);", "BAD_BITS"),
    ("LB(0, more); LIMM(4096, R01, 1); PUSH(4096, R01); JMP(more);", "STACK_ALLOC_ERROR"),
    ("Int64s a:R00 = 1 << 40; Int32s i:R01 = -3; a = a * i + (a >> 2) - 1; a++;", -11 << 38),
    ("Int64s a:R01 = 1 << 40; R00 = a / 1000000;", 2**40 // 10**6),
    ("Int64s a:R01 = 1 << 40; R00 = a;", "BITS_RANGE_OVER"),
    ("Int64s a:R00 = -(1 << 63); Int64s b:R01 = -1; a /= b;", "BITS_RANGE_OVER"),
    ("Int64s a:R00 = 1 << 40; Int64s b:R01 = 0; a %= b;", "DIVISION_BY_ZERO"),
    ("Int64s a:R00 = 1 << 62; a += a;", "BITS_RANGE_OVER"),
    ("Int64s a:R00 = 1 << 62; PREFIX(0); a += a;", -2**63),
    ("SInt100 a:R01 = 1 << 64; if (a && a > 0xFFFFFFFF) R00 = WIDTH_OF(a);", 100),
    ("Int128s a:R00 = -5; PUSH(a); a = 0; POP(a); a <<= 100;", -5 << 100),
    ("Int256s f(Int32s n) { if (n == 0) return 1; return n * f(n - 1); } Int256s a:R00 = f(50);",
     math.factorial(50)),
], ids=itertools.count())
def test_result(source, wanted, model, tmp_path):
    report = run(source, model, tmp_path).report
    assert (report.get("trap") or report["registers"]["R00"]["value"]) == wanted


def test_pairs_divide_whatever_their_lengths(tmp_path):
    chance = random.Random(1)

    def number():
        bits = chance.randrange(1, 64)
        edges = [2**bits - 1, 2**(bits - 1), 2**(bits - 1) + 1, chance.getrandbits(bits) | 1]
        return chance.choice(edges) * chance.choice([1, -1])

    source, wanted = "LIMM(64, R00, 0); LIMM(64, R04, 31);", 0
    for _ in range(150):
        a, b = number(), number()
        multiple = math.trunc(Fraction(a, b)) * b
        a = chance.choice([a, a, multiple, multiple - 1, -2**63 + (b == -1)])
        source += f"LIMM(64, R01, {a}); LIMM(64, R02, {b});"
        quotient = math.trunc(Fraction(a, b))
        for op, result in ("DIV", quotient), ("MOD", a - quotient * b):
            source += (f"{op}(64, R03, R01, R02); PREFIX_2F(0); MUL(64, R00, R00, R04);"
                       "XOR(64, R00, R00, R03);")
            wanted = ((wanted * 31 ^ result) + 2**63) % 2**64 - 2**63
    assert run(source, "rtl", tmp_path).report["registers"]["R00"]["value"] == wanted


@pytest.mark.parametrize("model", MODELS)
def test_printing(model, tmp_path):
    numbers = [0, -1, 10**9, 10**18 + 7, -2**299, BIG]
    source = "".join(f'LIMM(300, R00, {n}); PRINT_WIDE(300, R00); PRINT(" ");'
                     'PRINT_WIDE_HEX(300, R00); PRINT("\\n");' for n in numbers)
    assert run(source, model, tmp_path).stdout.decode() == "".join(f"{n} {n:X}\n" for n in numbers)


@pytest.mark.parametrize("model", MODELS)
def test_a_trap_shows_whole_values(model, tmp_path):
    message = run(WIDE + "MUL(200, R00, R01, 1 << 90);", model, tmp_path).stderr.decode()
    assert f"R01 = {BIG} (200 bits)" in message and f"R3F = {2**90} (200 bits)" in message


@pytest.mark.parametrize("source, message", [
    ("LIMM(64, R00, 1 << 63);", "the constant needs 65 bits with its sign, and the width is 64"),
    ("LIMM(64, R00, 1 << 5000);", "the shift count is outside 0 to 4096"),
    (f"LIMM(R00, {BIG});", "does not fit in 32 bits"),
    ("LIMM(4097, R00, 1);", "integers have 1 to 4096 bits"),
    ("LIMM(64, R00, 1); WMOV(R01, R00);", "cannot be mixed"),
])
def test_refusal(source, message, tmp_path):
    assert message in run(source, "vm", tmp_path).stderr.decode()


def test_values_that_cannot_fit_the_core_are_refused_before_the_run(tmp_path):
    source = 'PRINT("ran");' + "".join(f"LIMM(4096, R00, (1 << 4000) + {i});" for i in range(140))
    done = run(source, "rtl", tmp_path)
    assert not done.stdout and b"bytes for its data and its wide integers" in done.stderr


@pytest.mark.parametrize("model", MODELS)
def test_examples(model):
    assert int(simulate(EXAMPLES / "factorial.ask", model).stdout) == math.factorial(500)
    prime = 2**1024 - 105
    exponent = "p - 1" if model == "vm" else "65537"
    done = simulate(EXAMPLES / "power.ask", model, "-D", f"EXPONENT={exponent}")
    assert int(done.stdout) == pow(3, prime - 1 if model == "vm" else 65537, prime)


EDGES = [0, 1, -1, 3, -2**31, 2**31, 2**32 - 1, -2**32, 3037000500, 2**62, -2**62,
         2**63 - 1, -2**63]


def fitted(value, bit):
    return (value + 2**(bit - 1)) % 2**bit - 2**(bit - 1)


def checked(steps):
    """Each step is its code, which leaves R05, and the value wanted. R06 counts those that hold."""
    return "".join(f"{code} LIMM(65, R07, {value}); CMPNE(32, 32, R3F, R05, R07); CND(R3F);"
                   "PLIMM(P3F, end); ADD(32, R06, R06, 1);" for code, value in steps) + "end:"


@pytest.mark.parametrize("first", ["R01", "R3B"], ids=["a pair", "in memory"])
@pytest.mark.parametrize("op, others, exact", [
    ("MUL", EDGES, lambda a, b: a * b),
    ("SHL", [0, 1, 31, 32, 33, 63, 64, 99], lambda a, b: a << b),
    ("SAR", [0, 1, 31, 32, 33, 63, 64, 99], lambda a, b: a >> b)])
def test_two_words_at_their_edges(op, others, exact, first, tmp_path):
    def code(a, b, prefix=""):
        return (f"LIMM(64, {first}, {a}); LIMM({64 if op == 'MUL' else 8}, R02, {b}); {prefix}"
                f"{op}(64, R05, {first}, R02);")
    cases = [(a, b, exact(a, b)) for a in EDGES for b in others]
    steps = [(code(a, b, "" if fitted(value, 64) == value else "PREFIX_2F(0);"), fitted(value, 64))
             for a, b, value in cases]
    assert run(checked(steps), "rtl", tmp_path).report["registers"]["R06"]["value"] == len(steps)
    too_large = sorted((abs(value), a, b) for a, b, value in cases if fitted(value, 64) != value)
    for _, a, b in too_large[:6] + too_large[6::12]:
        assert run(code(a, b), "rtl", tmp_path).report["trap"] == "BITS_RANGE_OVER", (a, b)


@pytest.mark.parametrize("bit", [1000, 1025, 1600, 4096])
def test_long_sums_of_registers_that_lie_far_apart(bit, tmp_path):
    a, b = 2**(bit - 3) - 1, 3**(bit // 2)
    done = run("".join(f"LIMM({bit}, R{n:02X}, {b});" for n in range(2, 20)) +
               f"LIMM({bit}, R01, {a}); ADD({bit}, R13, R01, R0A); SUB({bit}, R02, R02, R13);"
               f"ADD({bit}, R12, R01, R01); LIMM({bit}, R03, 1); ADD({bit}, R03, R01, R03);",
               "rtl", tmp_path)
    assert [done.report["registers"][name] for name in "R01 R0A R13 R02 R12 R03".split()] == [
        {"value": value, "bit": bit} for value in (a, b, a + b, -a, 2 * a, a + 1)]
