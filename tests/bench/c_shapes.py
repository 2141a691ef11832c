"""C programs of any size, each of which is large in one way. None can be folded away."""
from collections.abc import Callable


def each(count: int, text: str) -> str:
    return "".join(text.replace("@", str(n)) for n in range(count))


def program(body: str, before: str = "") -> str:
    return ("volatile unsigned v;\nvolatile unsigned short code[8];\nunsigned stack[64];\n"
            "__attribute__((noinline)) void use(const void *p) { v = *(const char *)p; }\n"
            f"{before}int main(void) {{\nunsigned a = v, b = v, pc = 0, *sp = stack;\n"
            f"{body}return a + b;\n}}\n")


STEP = "a = a * @ + *sp; if (a > b) *sp++ = a ^ @; else use(sp), b += @;"


def switch(n: int) -> str:
    return program("for (;;) switch (code[pc++]) {\n" + each(n, f"case @: {STEP} break;\n") +
                   "default: return a;\n}\n")


def gotos(n: int) -> str:
    jump = "goto *labels[code[pc++]];\n"
    return program(f"static void *const labels[] = {{{each(n, '&&op@, ')}&&end}};\n{jump}" +
                   each(n, f"op@: {STEP} {jump}") + "end:\n")


def table(n: int) -> str:
    numbers = ",".join(str(i * 2654435761 % 2**32) for i in range(256 * n))
    return program("a = table[a];\n", f"const unsigned table[] = {{{numbers}}};\n")


# The usual size, and a source of any size.
SHAPES: dict[str, tuple[int, Callable[[int], str]]] = {
    "cases of a switch": (250, switch),
    "computed gotos": (250, gotos),
    "branches": (250, lambda n: program(each(n, "if (v > @) a += v; else b ^= a + @;\n"))),
    "loops": (100, lambda n: program(each(n, "for (unsigned i = v; i < b; i++) a += v ^ @;\n"))),
    "calls": (500, lambda n: program(each(n, "a += v ^ @; use(sp);\n"))),
    "live values": (250, lambda n: program(each(n, "unsigned x@ = v;\n") + "use(sp);\n" +
                                           each(n, "v = x@;\n"))),
    "values live through calls": (100, lambda n: program(
        each(n, "unsigned x@ = v;\n") + each(n, "if (v) use(sp); v = x@;\n"))),
    "locals": (250, lambda n: program(each(n, "unsigned x@ = v; if (x@ > a) v = x@ + b;\n"))),
    "local arrays": (100, lambda n: program(each(n, "{ char x[8] = {@ % 99}; use(x + v); }\n"))),
    "functions": (250, lambda n: program("a = all[a](b);\n", each(
        n, "unsigned f@(unsigned x) { if (x > @) use(stack); return x * v + @; }\n") +
        f"unsigned (*const all[])(unsigned) = {{{each(n, 'f@, ')}}};\n")),
    "inlined functions": (250, lambda n: program(each(n, "a = f@(a);\n"), each(
        n, "static unsigned f@(unsigned x) { if (x > @) v = x; return x * v; }\n"))),
    "globals": (250, lambda n: program(each(n, "g@ += v; use(sp); a += g@;\n"),
                                       each(n, "unsigned g@ = @;\n"))),
    "string literals": (250, lambda n: program(each(n, 'use("text @");\n'))),
    "KB of constants": (64, table),
}
