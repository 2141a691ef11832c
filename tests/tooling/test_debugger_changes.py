"""Assignments in the debugger, which the program must then obey."""
import pytest
from debugging import each_model, expect
from tools import ROOT, tool

TYPES = (ROOT / "tests/tooling/debugged/types.c").read_text()


def test_every_type_can_be_changed(machine, tmp_path):
    done = expect(tmp_path, TYPES, [
        ("b 60", ""), ("c", "main"), ("set big = -1", "= 4294967295\n"),
        (r"set var letter = '\n'", "= 10 "), ("p yes = 4", "= true"), ("p half *= 3", "= 1.5\n"),
        ("set colour = GREEN", "= GREEN"), ("set total <<= 1", "= -9999999972\n"),
        ("set third = 1 / 4.0", "= 0.25\n"), ("set s.tilt = -8", "= -8\n"),
        ("set s.x = 50", "= 50"),
        ('set s.name = "a=b"', '= "a=b"'), ("p s", "{x = 50, flags = 5, tilt = -8, .*1.5"),
        ("set *outer = 6", "= 6"), ("p x", "= 6"),
        ("set *list = *list->next", "value = 1, next = "),
        ("set gone = list", "<byte 0 of 8>"), ("set outer = NULL", r"\) 0x0"),
        ("set grid[1] = grid[0]", "{1, 2, 3}"), ("set title = s.name + 1", '"=b"'),
        ("b depth", ""), ("c", "n=2"), ("set n = 1", "n = 1"), ("delete", ""),
        ("c", "exit status 0")], port=machine, name="t.c")
    assert done.output == b"=b54 3\n"


@each_model
def test_a_wrong_assignment_changes_nothing(model, tmp_path):
    expect(tmp_path, TYPES, [
        ("b 60", ""), ("c", "main"), ("set list = 64", "from a number"),
        ("set 1 = 2", "no variable"),
        ("set squares[40] = 1", "out of bounds"), ("set gone->value = 1", "freed"),
        ("set *title = 'H'", "const"),
        ('set s.name = "much too long"', "only 8"), ("set s = *list", "another struct shape"),
        ("set outer = &big", "never takes that address"), ("set outer += 9000", "outside|number"),
        ("set x", "Give an assignment"), ("set x = ", "Give an expression"),
        ("display x = 3", "cannot be displayed"), ("p x == 1", "= 1\n"), ("p x <= 0", "= 0\n"),
        ("p *outer", "= 1\n"), ("p title", r'"hi\\n"'), ("c", "exit status 0")],
        port=model, name="t.c")


def test_sizeof(tmp_path):
    sizes = {"s": 16, "(Node)": 8, "(struct shape *)": 4, "grid[0]": 12, "*gone": 8,
             "(long long)": 8,
             "squares / sizeof *squares": 40, "rest": 8, "(letter + 1)": 4,
             "list->next->next[1]": 8}
    expect(tmp_path, TYPES, [("b 60", ""), ("c", "main"), ("p sizeof(void)", "no size"),
                             *((f"p sizeof {text}", f" = {size}\n")
                               for text, size in sizes.items())],
           port="vm", name="t.c")


@each_model
def test_what_the_compiler_could_have_worked_out_still_follows_a_change(model, tmp_path):
    source = """static int never_written = 3, just_written;
    int main(void) {
      int few = 2, sum = 0, *none = 0;
      _Bool is_wanted = 0;
      for (int i = 0; i < few; i++)
        sum += never_written;
      if (is_wanted && none)
        sum += *none;
      few = just_written = 1;
      return sum + few + just_written;
    }"""
    expect(tmp_path, source, [
        ("b 5", ""), ("c", ""), ("delete", ""), ("set few = 4", ""), ("set never_written = 10", ""),
        ("set is_wanted = true", ""), ("set none = &never_written", "byte 0"),
        ("b 10", ""), ("c", ""), ("set few = 20", ""), ("set just_written = 5", ""),
        ("c", "exit status 75")], port=model, name="t.c")


@pytest.mark.parametrize("level, more", [("-O2", ""), ("-O0", "v = *(int *)((long)&v ^ v ^ 1);")])
def test_a_variable_that_the_code_keeps_elsewhere_is_refused(level, more, tmp_path):
    (tmp_path / "t.c").write_text(
        f"volatile int v = 1;\nint main(void) {{\nint n = v; {more}\nv = n + 1;\nreturn n;\n}}")
    tool("osecpu-cc", "-g", level, "t.c", cwd=tmp_path)
    expect(tmp_path, (tmp_path / "app.bin").read_bytes(), [
        ("b 4", ""), ("c", ""), ("p n", "= 1"), ("set n = 5", "in a register"),
        ("set v = 5", "= 5"),
        ("c", "exit status 1")], port="vm", name="t.bin")


REGISTERS = """LB(1, table); DATA(SINT8, -1, 2, 3);
LB(1, other); DATA(SINT8, 50, 60);
PLIMM(P05, table); PLIMM(P07, other); LIMM(8, R01, 1); FLIMM(64, F02, 0.5); LIMM(8, R04, 1);
REM01FF();
PADD(8, P06, SINT8, P05, R01); LMEM(8, R02, SINT8, P06); CNVFI(32, 64, R03, F02);
ADD(8, R04, R04, R04);
"""


def test_registers_and_elements(machine, tmp_path):
    done = expect(tmp_path, REGISTERS, [
        ("c", ""), ("set R01 = 128", "does not fit 8 bits"), ("set R01 -= 1", r"= 0 \(8 bits"),
        ("set P05 = 3", "takes a pointer"), ("set P05 = other", "SINT8"), ("set *P05 = -7", "= -7"),
        ("set other[1] = 200", "does not fit"), ("set other[2] = 1", "out of bounds"),
        ("set other = 1", "one element"), ("x other", r"-7\n.*= 60\n"), ("set F02 = 9", "= 9"),
        ("set R04 = 100", "= 100"), ("c", "BITS_RANGE_OVER"), ("set R01 = 4", "= 4")],
        port=machine, name="t.oas")
    assert [done.report["registers"][name]["value"] for name in ("R01", "R02", "R03")] == [4, -7, 9]
