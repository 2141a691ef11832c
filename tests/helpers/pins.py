"""Reads the file of osecpu-sim --pin-waves."""
import re
from collections.abc import Iterator
from pathlib import Path

CYCLES_A_NANOSECOND = 0.048


def recorded(waves: Path, *names: str) -> Iterator[tuple[int, str, bool]]:
    """Each level of those pins: the nanosecond, the pin's name and the level."""
    text, time = waves.read_text(), 0
    signals = dict(re.findall(r"\$var \w+ 1 (\S+) (\w+)", text))
    for word in text.split("$enddefinitions")[1].split():
        if word[0] == "#":
            time = int(word[1:])
        elif signals.get(word[1:]) in names:
            yield time, signals[word[1:]], word[0] == "1"


def changes(waves: Path, *names: str) -> Iterator[tuple[int, str, bool]]:
    """The same without the levels at the start."""
    return (change for change in recorded(waves, *names) if change[0])


def history(waves: Path, name: str) -> list[tuple[int, bool]]:
    """The cycle and the level of one pin, at the start and at each change."""
    return [(round(time * CYCLES_A_NANOSECOND), level) for time, _, level in recorded(waves, name)]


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
