"""Reads the file of osecpu-sim --pin-waves."""
import re
from collections.abc import Iterator
from pathlib import Path

CYCLES_A_NANOSECOND = 0.048


def changes(waves: Path, *names: str) -> Iterator[tuple[int, str, bool]]:
    """Each change of those pins after the start: the nanosecond, the pin's name and its level."""
    text, time = waves.read_text(), 0
    signals = dict(re.findall(r"\$var \w+ 1 (\S+) (\w+)", text))
    for word in text.split("$enddefinitions")[1].split():
        if word[0] == "#":
            time = int(word[1:])
        elif signals.get(word[1:]) in names and time:
            yield time, signals[word[1:]], word[0] == "1"


def delays(waves: Path, cause: str, effect: str) -> list[int]:
    """The cycles to each rise of one pin, from the first unanswered rise of another."""
    found, since = [], None
    for time, pin, level in changes(waves, cause, effect):
        if level and pin == cause and since is None:
            since = time
        elif level and pin == effect and since is not None:
            found.append(round((time - since) * CYCLES_A_NANOSECOND))
            since = None
    return found
