"""The command line of osecpu-cc, its errors, and linking."""
import pytest

from compiling import build, cc
from tools import MODELS, simulate, tool

REFUSED = [
    ("int main(void) { return x; }", "main.c:1:25: error: use of undeclared"),
    ("int f(void);\nint main(void) { return f(); }", "main.c:2:25: error: undefined reference"),
    ("extern int g; int main(void) { return g; }", "undefined reference to 'g'"),
    ("int f(void) { return 1; }", "undefined reference to 'main'"),
    ('int main(void) { __asm__("nop"); }', "main.c:1:18: error: inline assembly is not supported"),
    ("volatile char a[600000000]; int main(void) { return a[0]; }", "too large"),
    ("typedef int v __attribute__((vector_size(16))); volatile v a; int main(void) { a += a; }",
     "not supported"),
]


@pytest.mark.parametrize("text, message", REFUSED)
def test_refused(text, message, tmp_path):
    (tmp_path / "main.c").write_text(text)
    done = cc(tmp_path, "main.c")
    assert done.returncode == 1 and message in done.stderr.decode()
    assert not (tmp_path / "app.bin").exists()


def test_usage(tmp_path):
    (tmp_path / "a.c").write_text("int main(void) { return N; }")
    (tmp_path / "junk.o").write_text("junk")
    assert cc(tmp_path).returncode == 2
    assert cc(tmp_path, "--nonsense", "a.c").returncode == 2
    assert cc(tmp_path, "a.c", "-DN=1", "-o", "a.c").returncode == 1
    assert b"junk.o: error:" in cc(tmp_path, "junk.o").stderr
    assert b"return 7;" in cc(tmp_path, "-E", "a.c", "-D", "N=7").stdout
    assert simulate(tmp_path / "a.c", "vm", "-D", "N=5").returncode == 5


def test_separate_files_and_unused_code(tmp_path):
    (tmp_path / "my folder").mkdir()
    (tmp_path / "my folder/b.h").write_text("int twice(int);")
    (tmp_path / "a.c").write_text('#include "b.h"\nint main(void) { return twice(21); }')
    (tmp_path / "b.c").write_text("int absent(void); char huge[99999];"
                                  "int unused(void) { return huge[absent()]; }"
                                  "int twice(int n) { return 2 * n; }")
    assert cc(tmp_path, "-c", "-Os", "-g", "-Wall", "-Imy folder", "a.c", "b.c").returncode == 0
    assert cc(tmp_path, "-c", "-MMD", "-Imy folder", "a.c").returncode == 0
    assert (tmp_path / "a.d").read_text() == "a.o: a.c my\\ folder/b.h\n"
    assert cc(tmp_path, "a.o", "b.o", "-lm").returncode == 0
    assert simulate(tmp_path / "app.bin", "vm").returncode == 42
    assert b"multiply defined" in cc(tmp_path, "a.o", "b.o", "b.c").stderr


def test_listing_assembles_to_the_same_program(tmp_path):
    (tmp_path / "a.c").write_text('#include <stdio.h>\nint main(void) { printf("%.2f", 1.5); }')
    assert cc(tmp_path, "-S", "-O2", "a.c").returncode == 0
    assert simulate(tmp_path / "a.oas", "vm").stdout == b"1.50"


@pytest.mark.parametrize("model", MODELS)
def test_c_and_assembly_call_each_other(model, tmp_path):
    (tmp_path / "part.oas").write_text("""
        LB(1, twice_next);
        WPUT(SINT32, R39, -4);
        WCALL(R39, next, 4);
        ADD(32, R30, R30, R30);
        WGET(SINT32, R39, -4);
        WJUMP(R39);""")
    image = build(tmp_path, "int twice_next(int); int next(int n) { return n + 1; }"
                            "int main(void) { return twice_next(20); }", "-O2",
                  tmp_path / "part.oas")
    assert simulate(image, model).returncode == 42
    assert b"undefined reference to 'next'" in cc(tmp_path, "part.oas", "-Dtwice_next=main").stderr


def test_a_name_in_capitals_is_still_c(tmp_path):
    (tmp_path / "MAIN.C").write_text("int main(void) { return 7; }")
    assert tool("osecpu-sim", "--model", "vm", tmp_path / "MAIN.C").returncode == 7
