"""Finds every mutation of the modules that hold the checks, and writes them as Verilog."""
import re
import sys
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Iterator

CORE = Path("rtl/core")
BUS = Path("rtl/soc/osecpu_bus.v")
SOURCES = [*CORE.glob("*.v"), BUS]
MUTATED = [*(CORE / f"osecpu_{module}.v" for module in [
    "descriptors", "tags", "faults", "decode", "branch", "alu", "multiplier", "shifter", "memory",
    "bus_access", "interrupts", "predictor"]), BUS]

TOKEN = re.compile(r"[`\w']+|&&|\|\||[=!<>]=|<<|>>|\S")
IGNORED = re.compile(r"//.*|`include.*|`OSE_ASSERT.*|(parameter|localparam|wire unused).*")
SWAPS = {"&&": "||", "||": "&&", "&": "|", "|": "&", "^": "|", "==": "!=", "!=": "==", "+": "-",
         "<<": ">>", ">>": "<<", "!": "", "~": "", "-": ""}
WIDTH = re.compile(r"`?[A-Z_\d]+ [+-] `?[A-Z_\d]+")  # the geometry's arithmetic, which is no logic
LOOSEST_FIRST = [",", ":", "?", "||", "&&", "|", "^", "&"]
DEPTH = {"(": 1, "[": 1, "{": 1, ")": -1, "]": -1, "}": -1}

Token = re.Match[str]


@dataclass(frozen=True)
class Mutant:
    file: Path
    start: int  # of the whole expression in the file
    end: int
    text: str  # which takes its place
    name: str  # has no line number, so that it outlasts changes elsewhere


def stretch(tokens: list[Token], start: int, step: int, stops: list[str]) -> int:
    """Walks over balanced brackets, and returns the index of the first token that is not part."""
    depth, at = 0, start
    while 0 <= at < len(tokens) and (depth or tokens[at][0] not in stops):
        depth += step * DEPTH.get(tokens[at][0], 0)
        if depth < 0:
            break
        at += step
    return at


def expressions(tokens: list[Token]) -> Iterator[tuple[str, list[Token]]]:
    """What is assigned or tested, each with the name of the signal that it decides."""
    def name_before(at: int) -> str:
        while tokens[at][0] == "]":
            at = stretch(tokens, at - 1, -1, []) - 1
        return tokens[at - (tokens[at][0] == "}")][0]

    for at, token in enumerate(tokens):
        is_call = token[0] == "(" and tokens[at - 1][0] == "if"
        if is_call or token[0] in ("=", "<="):
            yield name_before(at - 1), tokens[at + 1:stretch(tokens, at + 1, 1, [",", ";"])]


def edits(tokens: list[Token]) -> Iterator[tuple[int, int, str]]:
    """Each replaces the tokens from one index up to another."""
    words = [token[0] for token in tokens]
    if not re.fullmatch(r"(\d+'[bdh])?0", "".join(words)):
        yield 0, len(tokens), "0"
    for at, word in enumerate(words):
        if word in SWAPS and not WIDTH.fullmatch(" ".join(words[at - 1:at + 2])):
            yield at, at + 1, SWAPS[word]
        if word.isdigit() and words[at - 1:at + 2:2] == ["[", "]"]:
            yield at, at + 1, str(int(word) ^ 1)
        if word in LOOSEST_FIRST[3:] and at and re.search(r"[\w)\]}]$", words[at - 1]):
            looser = LOOSEST_FIRST[:LOOSEST_FIRST.index(word) + 1]
            yield at, stretch(tokens, at + 1, 1, looser), ""
            before = stretch(tokens, at - 1, -1, looser)
            if before < 0 or words[before] != word:
                yield before + 1, at + 1, ""


def mutants_of(file: Path) -> Iterator[Mutant]:
    source = IGNORED.sub(lambda found: " " * len(found[0]), file.read_text())
    for signal, tokens in expressions(list(TOKEN.finditer(source))):
        start, end = tokens[0].start(), tokens[-1].end()
        for first, after, new in edits(tokens):
            cut, resume = tokens[first].start(), tokens[after - 1].end()
            head, old, tail = source[start:cut], source[cut:resume], source[resume:end]
            name = f"{file.stem.removeprefix('osecpu_')}.{signal}: {head}[[{old} => {new}]]{tail}"
            yield Mutant(file, start, end, head + new + tail, " ".join(name.split()))


def all_mutants() -> list[Mutant]:
    return [mutant for file in MUTATED for mutant in mutants_of(file)]


def with_one(mutant: Mutant) -> str:
    source = mutant.file.read_text()
    return source[:mutant.start] + mutant.text + source[mutant.end:]


def with_all(file: Path, mutants: list[Mutant]) -> str:
    """MUTANT in the environment chooses one by its number, from 1."""
    source = file.read_text()
    numbered = [(n, mutant) for n, mutant in enumerate(mutants, 1) if mutant.file == file]
    for (start, end), group in groupby(reversed(numbered), lambda m: (m[1].start, m[1].end)):
        choices = "".join(f"mutant == {n} ? ({mutant.text}) : " for n, mutant in group)
        source = f"{source[:start]}{choices}({source[start:end]}){source[end:]}"
    selector = r'integer mutant; initial mutant = $c32("atoi(getenv(\"MUTANT\"))");'
    return source.replace("\n);\n", f"\n); {selector}\n", 1) if numbered else source


if __name__ == "__main__":
    for path in SOURCES:
        Path(sys.argv[1], path.name).write_text(with_all(path, all_mutants()))
