"""Runs test_native on each mutant. One that passes must be proved equivalent to the real core."""
import os
import re
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from mutants import CORE, SOURCES, Mutant, all_mutants, with_one

PROOF_SECONDS = 120
VERDICTS = ["caught", "equivalent", "argued", "SURVIVED"]

# Mutants that are neither caught nor proved equivalent, by the start of their names.
ARGUED = {
    "branch.jumps_if_equal_uncut: [[x_splits || => ]]":
        "an index must complement its base, which takes the last descriptor and the last address",
    "branch.m_switches: live && x_switches [[&& !x_illegal => ]]":
        "the word faults, which takes the switch back a cycle later",
    "bus.if: [[reset => 0]]": "only the devices' reset uses that, and they are not in the bench",
    "bus.was_read: bus_commits && was_built_in [[&& !writes => ]]":
        "a store to a built-in device is posted, and so never commits",
    "bus.bus_timed_out: wb_cycle ? [[!wb_ack && => ]]": "it is read only after a failure",
}

# The memories and the 16-bit multipliers are cut out: both cores must give them the same inputs,
# and get any answer.
TO_CIRCUIT = """
read_verilog -I{core} {sources} tests/core/osecpu_bench.v; read_verilog -lib rtl/portable/*.v
hierarchy -check -top osecpu_bench -chparam TAGS {tags}
proc; setattr -mod -unset keep_hierarchy; memory_collect; flatten; opt_clean
expose -evert t:$mem_v2 t:*osecpu_mul16* t:osecpu_registers t:*osecpu_*ram*
opt -fast -nodffe -nosdff; techmap; setundef -zero -undriven -init; aigmap
write_aiger -symbols {circuit}
"""


def is_caught(build: Path, number: int) -> bool:
    """Only a difference from the model counts. A crash is an error."""
    done = subprocess.run([build / "test_native"], env={"MUTANT": str(number)}, text=True,
                          capture_output=True)
    if done.returncode != 0 and "native words" not in done.stderr:
        sys.exit(f"test_native failed for another reason with mutant {number}:\n{done.stderr}")
    return done.returncode != 0


@cache
def circuit(mutant: Mutant | None, tags: int) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        for file in SOURCES:
            text = with_one(mutant) if mutant and mutant.file == file else file.read_text()
            Path(folder, file.name).write_text(text)
        script = TO_CIRCUIT.format(core=CORE, sources=f'"{folder}/*.v"', tags=tags, circuit="-")
        return subprocess.run(["yosys", "-q", "-s", "-"], input=script.encode(), check=True,
                              stdout=subprocess.PIPE).stdout


def is_equivalent(mutant: Mutant, tags: int) -> bool:
    """Whether no inputs, for however long, make any output of the bench differ."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "real.aig").write_bytes(circuit(None, tags))
        Path(folder, "mutant.aig").write_bytes(circuit(mutant, tags))
        answer = subprocess.run(
            ["yosys-abc", "-s", "-c", f"miter real.aig mutant.aig; dprove -T {PROOF_SECONDS}"],
            cwd=folder, text=True, check=True, stdout=subprocess.PIPE).stdout
    return bool(re.search(r"^Networks are equivalent", answer, re.MULTILINE))


def judge(build: Path, number: int, mutant: Mutant) -> str:
    if is_caught(build, number):
        return "caught"
    verdict = "equivalent" if is_equivalent(mutant, 1) and is_equivalent(mutant, 0) else "SURVIVED"
    reason = "".join(f"; {why}" for name, why in ARGUED.items() if mutant.name.startswith(name))
    if verdict == "SURVIVED" and reason:
        verdict = "argued"
    print(f"{verdict:11}{number:5}  {mutant.name}{reason}", flush=True)
    return verdict


def main() -> int:
    build, mutants = Path(sys.argv[1]), all_mutants()
    chosen = {n: mutant for n, mutant in enumerate(mutants, 1) if sys.argv[2] in mutant.name}
    if not chosen:
        sys.exit(f"no mutant has '{sys.argv[2]}' in its name")
    if is_caught(build, 0):
        sys.exit("the core fails test_native without any mutation")
    if not is_caught(build, 1) or is_equivalent(mutants[0], 1):
        sys.exit(f"this must be caught, and must not be proved equivalent: {mutants[0].name}")

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        verdicts = list(pool.map(lambda number: judge(build, number, chosen[number]), chosen))
    counts: dict[str, Counter[str]] = {}
    for mutant, verdict in zip(chosen.values(), verdicts):
        counts.setdefault(mutant.file.stem, Counter())[verdict] += 1
    print(f"\n{'':20}" + "".join(f"{verdict:>12}" for verdict in VERDICTS))
    for name, count in (counts | {"all": Counter(verdicts)}).items():
        print(f"{name:20}" + "".join(f"{count[verdict]:12}" for verdict in VERDICTS))
    return "SURVIVED" in verdicts


if __name__ == "__main__":
    sys.exit(main())
