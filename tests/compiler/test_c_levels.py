"""-O2 is never slower than -O0, and -Os is never larger than either. A profile guides -O2."""
import re
import subprocess

import pytest

from compiling import build, cc
from tools import ROOT, simulate, tool

BENCHMARKS = sorted(path for folder in ("kernels", "programs")
                    for path in (ROOT / "tests/bench" / folder).glob("*.c"))


def words_of(image):
    listing = tool("osecpu-objdump", image).stdout
    return sum(map(int, re.findall(rb"^(?:code|pages) +(\d+)", listing, re.M)))


def check_levels(folder, source, model, *options):
    runs, words = {}, {}
    for level in "-O0", "-O2", "-Os":
        image = build(folder, source, level, "-w", *options)
        runs[level], words[level] = simulate(image, model), words_of(image)
    assert len({(run.stdout, run.report["exit_code"]) for run in runs.values()}) == 1
    assert runs["-O2"].report["cycles"] <= runs["-O0"].report["cycles"]
    assert words["-Os"] <= min(words.values())


@pytest.mark.parametrize("source", BENCHMARKS, ids=lambda path: path.stem)
def test_benchmark(source, tmp_path):
    """The vm counts instructions, and `make bench K=levels` the core's cycles."""
    check_levels(tmp_path, source, "vm")


@pytest.mark.parametrize("seed", [3, 6, 8])
def test_generated_program(seed, tmp_path):
    subprocess.run(["csmith", "--seed", str(seed), "--no-argc", "--no-packed-struct",
                    "--max-funcs", "4", "-o", "random.c"], cwd=tmp_path, check=True)
    check_levels(tmp_path, tmp_path / "random.c", "rtl", "-I/usr/include/csmith")


SELDOM_UNEQUAL = """volatile int one = 1, out;
int main(void) {
  for (int i = 0; i < 1000; i++)
    if (one != 1)
      out = i * i;
    else
      out = i;
  return out % 256;
}
"""


@pytest.mark.parametrize("model", ["rtl", "vm"])
def test_a_profile_corrects_a_hint(model, tmp_path):
    def hint_of_the_test(*options):
        build(tmp_path, SELDOM_UNEQUAL, "-O2", *options)
        text = tool("osecpu-objdump", "-S", tmp_path / "app.bin").stdout.decode()
        condition, hint = re.search(r"WBRANCHI\(([01]), \w+, 1, \w+, ([01])\)", text).groups()
        return "equal" if condition != hint else "unequal"

    assert hint_of_the_test() == "unequal"
    profile = tmp_path / "a run.out"
    before = simulate(tmp_path / "app.bin", model, "--profile-file", profile)
    profile.write_bytes(profile.read_bytes().replace(b"\n", b"\r\n"))
    assert hint_of_the_test(f"-fprofile-use={profile}") == "equal"
    assert simulate(tmp_path / "app.bin", model).returncode == before.returncode == 999 % 256


def test_a_profile_makes_the_idle_part_of_a_large_program_small(tmp_path):
    rows = "".join(f"out[{n % 50}] += mix(in[{n % 47}]);\n" for n in range(40))
    source = ("volatile int choice, in[50], out[50];\n"
              "static int mix(int x) { for (int i = 0; i < 4; i++) x ^= x * 5; return x; }\n" +
              "".join(f"void f{n}(void) {{\n{rows}out[0] += {n};\n}}\n" for n in range(80)) +
              "int main(void) {\n" +
              "".join(f"if (choice == {n})\nf{n}();\n" for n in range(80)) + "}\n")
    image = build(tmp_path, source, "-O2")
    plain = words_of(image)
    simulate(image, "vm", "--profile", cwd=tmp_path)
    image = build(tmp_path, source, "-O2", f"-fprofile-use={tmp_path}/callgrind.out")
    assert words_of(image) < plain * 2 / 3


@pytest.mark.parametrize("text, message", [
    (None, "No such file"), ("int x;", "it is not a profile"),
    ("fl=other.c\n0x800 3 10 10\n", "it names no line of this program")])
def test_a_useless_profile_is_refused(text, message, tmp_path):
    (tmp_path / "a.c").write_text(SELDOM_UNEQUAL)
    if text:
        (tmp_path / "callgrind.out").write_text(text)
    done = cc(tmp_path, "-O2", "-fprofile-use", "a.c")
    assert done.returncode and message in done.stderr.decode()
    assert not (tmp_path / "app.bin").exists()
