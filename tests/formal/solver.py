"""Yosys turns the proofs into a circuit, and ABC answers questions about it.

ABC exits with 0 whatever it finds, so each answer is read from its words, and anything else is an
error.
"""
import re
import shutil
import subprocess
from dataclasses import dataclass
from enum import IntEnum
from pathlib import Path

HERE = Path(__file__).resolve().parent
SECONDS = 600

# The RTL's initial values are dropped, since a reset does not bring them back. `setundef` makes
# each x a free value before any pass can choose one. All free values then become inputs, so that a
# trace can be played back.
SCRIPT = """
read_verilog -formal -Irtl/core -Iformal rtl/core/*.v rtl/portable/*.v \
  rtl/soc/osecpu_bus.v formal/proofs.v
hierarchy -check -top proofs -chparam TAGS {tags}
proc
setattr -unset init * proofs %d
setattr -mod -unset keep_hierarchy
memory_collect
techmap -autoproc -map formal/one_word.v
flatten
cutpoint t:$mul
expose a:proof w:{chosen} %i
setundef -anyseq
opt_expr
opt_clean
check -assert
rename -enumerate -pattern any_% t:$anyseq %co1 w:* %i
select -set free t:$anyseq %co1 w:* %i
delete t:$anyseq
expose -input @free
write_rtlil model.il
opt_merge -keepdc
wreduce -keepdc
techmap
aigmap
write_aiger -zinit -map model.map model.aig
"""


class Failure(Exception):
    pass


class Bit(IntEnum):
    """Of the wire that PROOF makes in proofs.v."""
    CLAIM_FAILS = 0
    CLAIM_OR_LEMMA_FAILS = 1
    EXAMPLE = 2


def run(folder: Path, *command: str) -> str:
    try:
        done = subprocess.run(command, cwd=folder, text=True, timeout=SECONDS,
                              stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    except subprocess.TimeoutExpired:
        raise Failure(f"{command[0]} gave no answer in {SECONDS} s") from None
    if done.returncode != 0:
        raise Failure(f"{command[0]} failed in {folder}:\n{done.stdout}")
    return done.stdout


def cycle_found(answer: str, cycles: int) -> int | None:
    """Reads bmc3's answer: the first cycle with the output set, or None if none of them has."""
    if found := re.search(r"^Output 0 of miter .* was asserted in frame (\d+)\.", answer, re.M):
        return int(found[1])
    if re.search(rf"^No output asserted in {cycles} frames\.", answer, re.M):
        return None
    raise Failure(f"ABC gave no verdict:\n{answer}")


def is_inductive(answer: str) -> bool:
    """Reads ind's answer."""
    if verdict := re.search(r"^Networks are (equivalent|NOT EQUIVALENT|UNDECIDED)\.", answer, re.M):
        return verdict[1] == "equivalent"
    raise Failure(f"ABC gave no verdict:\n{answer}")


@dataclass(frozen=True)
class Model:
    folder: Path  # has copies of the sources, and takes the results

    def copy_sources(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(HERE.parents[1] / "rtl", self.folder / "rtl")
        shutil.copytree(HERE, self.folder / "formal", ignore=shutil.ignore_patterns("*.py", "*.mk"))

    def build(self, tags: int, chosen: str = "*") -> None:
        (self.folder / "model.ys").write_text(SCRIPT.format(tags=tags, chosen=chosen))
        run(self.folder, "yosys", "-q", "-e", ".", "model.ys")

    def outputs(self) -> dict[str, int]:
        lines = re.findall(r"^output (\d+) 0 (\w+)$", (self.folder / "model.map").read_text(), re.M)
        return {name: int(number) for number, name in lines}

    def ask(self, proof: str, bit: Bit, question: str) -> str:
        cone = f"cone -s -a -O {self.outputs()[proof] + bit}; strash; scleanup"
        return run(self.folder, "yosys-abc", "-s", "-c", f"read model.aig; {cone}; {question}")

    def search(self, proof: str, bit: Bit, cycles: int) -> int | None:
        """Finds the first cycle after power-on with the bit set, and keeps the inputs."""
        return cycle_found(
            self.ask(proof, bit, f"bmc3 -F {cycles}; write_cex -a {proof}.aiw"), cycles)

    def inducts(self, proof: str, cycles: int) -> bool:
        """Whether, from any state, so many good cycles are always followed by another."""
        return is_inductive(self.ask(proof, Bit.CLAIM_OR_LEMMA_FAILS, f"ind -F {cycles}"))

    def draw(self, proof: str) -> Path:
        """Plays what the last search found into a waveform."""
        # The first line is for the registers that ABC kept. Their real first values are inputs.
        trace = self.folder / f"{proof}.aiw"
        inputs = re.findall(r"^[01]+", trace.read_text(), re.M)[1:]
        registers = int((self.folder / "model.aig").read_bytes().split(maxsplit=4)[3])
        trace.write_text("\n".join(["1", "b0", "0" * registers, *inputs, "."]) + "\n")
        run(self.folder, "yosys", "-q", "-p", "read_rtlil model.il; "
            f"sim -clock clk -r {proof}.aiw -map model.map -hdlname -vcd {proof}.vcd")
        return self.folder / f"{proof}.vcd"
