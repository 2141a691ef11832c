"""prove.py FOLDER [WORD]: runs the proofs whose names hold WORD, and works in FOLDER.

A proof passes if its claim holds for ever and its example is reached, with and without width tags,
and if it fails once its bug is planted.
"""
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from bugs import BUGS
from solver import Bit, Failure, Model

SEARCH = 32  # cycles, for an example or a counterexample
ROW = "{:18}{:11}{:11}{:>8}{:>8}{:>9}  {}"


def depth_of(proof: str) -> int:
    """The cycles of the induction. It stands on two more from power-on."""
    return 18 if proof == "latency" else 10


def prove(model: Model, proof: str) -> None:
    inducts = model.inducts(proof, depth_of(proof))
    depth = depth_of(proof) + 2 if inducts else SEARCH
    cycle = model.search(proof, Bit.CLAIM_OR_LEMMA_FAILS, depth)
    if cycle is not None:
        raise Failure(f"it or a lemma is false in cycle {cycle}; see {model.draw(proof)}")
    if not inducts:
        raise Failure(f"it holds for {SEARCH} cycles in {model.folder}, but the induction does not")


def reach_example(model: Model, proof: str) -> int:
    cycle = model.search(proof, Bit.EXAMPLE, SEARCH)
    if cycle is None:
        raise Failure(f"its example is not reached in {model.folder}, so it may be vacuous")
    return cycle


def plant(model: Model, module: str, old: str, new: str) -> None:
    model.copy_sources()
    path, = model.folder.glob(f"rtl/*/osecpu_{module}.v")
    if (count := path.read_text().count(old)) != 1:
        raise Failure(f"its bug needs '{old}' once in {path.name}, not {count} times")
    path.write_text(path.read_text().replace(old, new))


def catch_bug(model: Model, proof: str) -> int:
    if proof not in BUGS:
        raise Failure("it has no bug in bugs.py")
    plant(model, *BUGS[proof])
    model.build(tags=1, chosen=proof)
    cycle = model.search(proof, Bit.CLAIM_FAILS, SEARCH)
    if cycle is None or model.inducts(proof, depth_of(proof)):
        raise Failure("it misses its planted bug")
    return cycle


def check(folder: Path, shipped: list[Model], proof: str) -> tuple[str, bool]:
    start = time.monotonic()
    try:
        for model in shipped:
            prove(model, proof)
        example = max(reach_example(model, proof) for model in shipped)
        bug = catch_bug(Model(folder / "bugs" / proof), proof)
    except Failure as failure:
        return f"{proof:18}FAILED: {failure}", False
    seconds = f"{time.monotonic() - start:.1f}"
    return ROW.format(proof, "induction", "unbounded", example, bug, seconds, "ok"), True


def build_shipped(folder: Path, tags: int) -> Model:
    model = Model(folder / f"tags{tags}")
    model.copy_sources()
    model.build(tags)
    return model


def main(folder: Path, word: str) -> bool:
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        shipped = list(pool.map(lambda tags: build_shipped(folder, tags), [1, 0]))
        if lost := sorted(BUGS.keys() - shipped[0].outputs().keys()):
            raise Failure(f"bugs.py names proofs that do not exist: {' '.join(lost)}")
        proofs = [name for name in BUGS | shipped[0].outputs() if word in name]
        if not proofs:
            raise Failure(f"no proof has '{word}' in its name; they are: {' '.join(BUGS)}")

        print("The example and the planted bug are met so many cycles after power-on.")
        print(ROW.format("proof", "method", "depth", "example", "bug", "seconds", "").rstrip())
        passed = 0
        for row, is_good in pool.map(lambda proof: check(folder, shipped, proof), proofs):
            print(row, flush=True)
            passed += is_good
    print(f"{passed} passed, {len(proofs) - passed} failed")
    return passed == len(proofs)


if __name__ == "__main__":
    try:
        sys.exit(0 if main(Path(sys.argv[1]), "".join(sys.argv[2:])) else 1)
    except Failure as error:
        sys.exit(f"error: {error}")
