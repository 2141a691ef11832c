"""Past a limit of docs/reference/limits.md, a tool names the cause, within 2 GB of memory."""
import os
import resource
import subprocess

import pytest
from tools import tool


def cap():
    resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2)


def doubled(leaf, times=60, around="M"):
    """A short source in which the M of `around` stands for 2^`times` leaves."""
    steps = "".join(f"#define M{n + 1} M{n} M{n}\n" for n in range(times))
    return f"#define M0 {leaf}\n{steps}#define M M{times}\n{around}\n"


EXPANDS = "expand past the limit"
ASSEMBLY = {
    "device": ('#include "/dev/zero"', "not a regular file"),
    "pipe": ('#include "pipe"', "not a regular file"),
    "device by a digraph": ('%:include "/dev/zero"', EXPANDS),
    "large header": ('#include "large"\n' * 10**4, "limit of 16777216 bytes"),
    "include loop": ('#include "a.oas"\n#include "a.oas"', "limit of 200"),
    "macro of text": (doubled("x" * 500), EXPANDS),
    "macro of nothing": (doubled("1 +", around="#if M 1\n#endif"), EXPANDS),
    "macro in arguments": ("#define D(x) x x\n" + "D(" * 60 + "a" + ")" * 60, EXPANDS),
    "parentheses": ("R00 = " + "(" * 10**5, "limit of 256"),
    "signs": ("R00 = " + "~" * 10**5, "limit of 256"),
    "blocks": ("{" * 10**5, "limit of 256"),
    "conditions": ("CND(R00);" * 10**4, "limit of 256"),
    "chain": ("R00 = R01" + " + R01" * 10**4, "limit of 1000 operators"),
    "operands": (doubled("1," * 2048, 10, "ADD(M 1);"), "limit of 1048576 values"),
    "digits": ("R00 = " + "1_" * 10**5, "limit of 8200 characters"),
    "issued labels": ("LOCALLABELS(2000000000);", "limit of 16777216 labels"),
    "instructions": (doubled("DB(0" + ",0" * 511 + ");", 10, "M NOP();"), "limit of 1048576 instr"),
    "elements": ("DATA_FILL(UINT8, 5000000, 0);" * 100, "limit of 8388608 elements"),
}
C = {
    "macro": (doubled("n++;", around="int n; int main(void) { M }"), "past the limit"),
    "signs": ("int n = " + "~" * 10**5 + "1;", "past the limit"),
    "initialiser": ("int a[400000000] = {[399999999] = 1};", "past the limit"),
    "array": ("char a[2000000000]; int main(int n, char **v) { return a[n]; }", "too large"),
    "include loop": ('#include "a.c"\n#include "a.c"', "nested too deeply"),
    "parentheses": ("int n = " + "(" * 10**5, "maximum of 256"),
}


def refusal(folder, command, name, source):
    os.mkfifo(folder / "pipe")
    (folder / "large").touch()
    os.truncate(folder / "large", 17 << 20)
    (folder / name).write_text(source)
    done = tool(command, name, "-o", "out", cwd=folder, preexec_fn=cap)
    assert done.returncode == 1 and not (folder / "out").exists()
    return done.stderr.decode()


@pytest.mark.parametrize("name", ASSEMBLY)
def test_assembly(name, tmp_path):
    messages = refusal(tmp_path, "osecpu-as", "a.oas", ASSEMBLY[name][0])
    assert messages.startswith("a.oas:") and messages.count("error:") == 1
    assert ASSEMBLY[name][1] in messages


def test_too_many_headers(tmp_path):
    for number in range(500):
        (tmp_path / f"{number}.h").touch()
    source = "".join(f'#include "{number}.h"\n' for number in range(500))
    assert "limit of 500 files" in refusal(tmp_path, "osecpu-as", "a.oas", source)


@pytest.mark.parametrize("name", C)
def test_c(name, tmp_path):
    assert C[name][1] in refusal(tmp_path, "osecpu-cc", "a.c", C[name][0])


@pytest.mark.parametrize("command", ["as -o out", "cc", "lbstk", "objdump", "sim", "load"])
def test_endless_input(command, tmp_path):
    name, *options = f"osecpu-{command}".split()
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen("exec cat /dev/zero >pipe", shell=True, cwd=tmp_path):
        for path in "pipe", "/dev/zero":
            done = tool(name, path, *options, cwd=tmp_path, preexec_fn=cap)
            assert done.returncode in (1, 125) and b"larger than the limit" in done.stderr


RUNS = {
    "array": ("R01 = SINT32; R02 = 0x7FFFFFFF; MALLOC(P01, R01, R02);", "heap of 1024 MiB"),
    "arrays": ("R01 = VPTR; R02 = 99999; for (;;) MALLOC(P01, R01, R02);", "heap of 1024 MiB"),
    "stack": ("for (;;) ENTER(48, 4096, 0, 0, 64);", "stack of 64 MiB"),
    "window": ("api_openWin(32767, 32767);", "outside 1 to 4096"),
    "text": ("api_putStringDec('\\1', 1, 2000000000, 0);", "more than 4096 bytes"),
    "endless file": ("junkApi_fileRead(R00, P01, 1);", "larger than the limit"),
    "unnamed file": ("junkApi_fileRead(R00, P01, 2);", "there is no argument 2"),
}


@pytest.mark.parametrize("name", RUNS)
def test_a_program_on_the_vm(name, tmp_path):
    (tmp_path / "a.ask").write_text('#include "osecpu_ask.h"\n' + RUNS[name][0])
    done = tool("osecpu-sim", "--model", "vm", "--headless", "a.ask", "--", "/dev/zero",
                cwd=tmp_path, preexec_fn=cap)
    assert done.returncode == 134 and RUNS[name][1] in done.stderr.decode()


def test_a_listing_does_not_multiply_a_long_name_or_a_deep_inlining(tmp_path):
    scopes = "".join(f"REM(0x100, {n}, 0, 0, 1{', 65' * (9000 if n < 2 else 1)});\n"
                     for n in range(1000))
    name = "a" * 10**4
    (tmp_path / "a.oas").write_text(f"{scopes}REM(0x101, 1000); DIV(32, R00, R00, R00);\n"
                                    f"{name}: PLIMM(P01, {name});")
    assert max(map(len, tool("osecpu-objdump", tmp_path / "a.oas").stdout.splitlines())) < 500
    trap = tool("osecpu-sim", "--model", "vm", tmp_path / "a.oas").stderr
    assert b"#99 A" in trap and b"#100 " not in trap
