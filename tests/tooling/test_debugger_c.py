"""C's variables in the debugger."""
import random
import re

import pytest
from debugging import debug, each_model, expect
from tools import ROOT, resealed, simulate, tool

TYPES = (ROOT / "tests/tooling/debugged/types.c").read_text()
BUSY = (ROOT / "tests/tooling/debugged/busy.c").read_text()


def compiled(folder, source, *options, output="t.bin"):
    (folder / "t.c").write_text(source)
    done = tool("osecpu-cc", "t.c", "-o", output, *options, cwd=folder)
    assert done.returncode == 0, done.stderr
    return (folder / output).read_bytes()


def line_of(source, text):
    return source[:source.index(text)].count("\n") + 1


def printed(*pairs):
    return [(f"p {text}", f" = {re.escape(value).replace('@', '0x[0-9a-f]+')}\n$")
            for text, value in pairs]


def test_every_type(machine, tmp_path):
    expect(tmp_path, TYPES, [
        (f"b {line_of(TYPES, 'squares[i] =')} if i == 3", "Breakpoint 1"), ("c", r"main \(\)"),
        ("info locals",
         "^x = 9\ni = 3\nbig = 4000000000\nletter = 113 'q'\nyes = true\n(.|\n)*x = 1\n"),
        *printed(
            ("x", "9"), ("*outer", "1"), ("colour", "BLUE"), ("half", "0.5"),
            ("total", "-4999999995"),
            ("third", "0.33333333333333331"), ("squares", "{0, 1, 4, 0 <repeats 37 times>}"),
            ("s", """{x = -7, flags = 5, tilt = -3, {c = 0 '\\000', f = 1.5}, name = "box"}"""),
            ("*list", "{value = 2, next = @ <byte 0 of 8>}"), ("list->next->value", "1"),
            ("gone", "(Node *) @ <freed>"), ("maker", "(Node *(*)(Node *, int)) @ <push>"),
            ("title", '(const char *) @ <byte 0 of 4> "hi\\n"'), ("grid", "{{1, 2, 3}, {4, 5, 6}}"),
            ("&grid[1][1]", "(int *) @ <byte 16 of 24>"), ("squares[40]", "<out of bounds>"),
            ("squares[i - 1] * s.f", "6"), ("*squares@3", "{0, 1, 4}"), ("*(int *)list", "2"),
            ("colour == BLUE && !(big < 1)", "1"), ("/x -2", "0xfffffffe"),
            ("-7 / 2 + (1 << 4)", "13"),
            ("list->next->next && list->next->next->value", "0")),
        ("whatis &grid[1]", r"int \(\*\)\[3\]"), ("p *gone", "freed"),
        ("p *list->next->next", "null"),
        ("b depth if n == 0", "Breakpoint 2"), ("c", r"depth \(n=0, s=...\)"),
        ("bt", r"#1 depth \(n=1, s=...\).*\n#2 depth \(n=2.*\n#3 main"),
        ("info args", "s = {x = -7"),
        ("p calls", "= 2"), ("p big", "no register, variable"), ("up 2", "n=2"), ("p twice", "= 4"),
        ("up", "main"), ("p rest", "{7, 8}"), ("p x", "= 1"), ("frame 0", "n=0"),
        ("finish", "Value returned is -4"), ("c", "exit status 0")], port=machine, name="t.c")


@each_model
def test_watch_and_display(model, tmp_path):
    expect(tmp_path, BUSY, [
        ("tbreak work", "Temporary"), ("c", "work"), ("n 4", "for"),
        ("watch at.x", r"\(at.x\) = 0"),
        ("display j", "no register"), ("display i", r"^i = -?\d"),
        ("c", "^at.x was 0, and is 6\n(.|\n)*\ni = 0\n$"),
        ("undisplay", "^$"), ("next", r"\A\d+\t.*\n\Z"), ("delete", "^$"), ("b fib", "Breakpoint"),
        ("c", "fib"), ("delete", "^$"), ("watch counter", "= 1"), ("c", "was 1, and is 2"),
        ("watch n", "= 2"), ("c", "has returned"), ("c", "was 2, and is 3"),
        ("info breakpoints", r"^Watchpoint 4 \(counter\) = 3\n$")], name="t.c", port=model)


@each_model
@pytest.mark.parametrize("declared, change, answer", [
    ('char v[20] = "<optimized out>"', "v[1] = 'O'", 'and is "<Optimized out>"'),
    ('char v[300] = "long"', "v[299] = 1", "^v was"),
    ("struct { int a[500]; } v = {{1}}", "for (int i = 0; i < 1; i++) v.a[499] = 2", "^v was")])
def test_a_watchpoint_looks_at_the_value_and_not_its_text(declared, change, answer, model,
                                                          tmp_path):
    source = f"{declared};\nint main(void) {{\n{change};\nreturn 0;\n}}\n"
    expect(tmp_path, source, [("watch v", "Watchpoint 1"), ("c", answer)], name="t.c", port=model)


@pytest.mark.parametrize("started", ["src/g.c", "./src/g.c", "{}/src/g.c"])
def test_a_file_is_found_by_any_of_its_paths(started, tmp_path):
    (tmp_path / "src").mkdir()
    spellings = ["g.c", "src/g.c", "./src/g.c", "src/../src/g.c", f"{tmp_path}/src/g.c"]
    expect(tmp_path, HIDDEN, [
        *((f"break {each}:7", r"Breakpoint .*g\.c:7\n") for each in spellings),
        *((f"list {each}:7", "7\t    head") for each in spellings),
        ("break rc/g.c:7", "no code"), ("break other/g.c:7", "no code"), ("c", "start.*g.c:7")],
        name=started.format(tmp_path), port="vm")


def test_a_name_that_two_files_have_breaks_in_both(tmp_path):
    for folder, text in ("a", "int f(void) {\nreturn 1;\n}"), (
            "b", "int f(void); int main(void) {\nreturn f();\n}"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "u.c").write_text(text)
    tool("osecpu-cc", "-g", "a/u.c", "b/u.c", cwd=tmp_path)
    expect(tmp_path, (tmp_path / "app.bin").read_bytes(),
           [("b u.c:2", "Breakpoint 1"), ("c", r"Breakpoint 1, f \(\) at a/u.c:2"),
            ("b b/u.c:2", "at b/u.c:2")], name="t.bin", port="vm")


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_the_vm_shows_what_the_core_shows(level, tmp_path):
    image = compiled(tmp_path, BUSY, "-g", level)
    shown = "info args" if level == "-O0" else "info locals"  # unwritten ones hold anything
    look = ["bt", shown, "p counter", "p sum", "up", shown, "frame 0"]
    script = [each for move in ["step"] * 30 + ["next", "step 3", "finish"] * 9
              for each in [*look, move]]
    runs = [debug(tmp_path, image, script, port=model, name="t.bin") for model in ("rtl", "vm")]
    core, vm = (re.sub("0x[0-9a-f]+", "@", done.errors) for done in runs)
    assert core.count("#1") > 10
    assert vm == core


HIDDEN = """struct { int value; } first, *head = &first;
int count;
void start(int i) {
  count = 0;
  {
    int i = 5;
    head->value = i;
  }
}
void hide(void) {
  int count = 7;
  count++;
}
int main(void) {
  start(1);
  hide();
  head->value = count = 2;
  return 0;
}
"""


@pytest.mark.parametrize("watched, answers", [
    ("count", ["^count was 0, and is 2"]),
    ("head->value", ["was 0, and is 5", "was 5, and is 2"]),
    ("*head", ["and is {value = 5}", "and is {value = 2}"]),
    ("i", ["^The frame of watchpoint 1 has returned"]),
    ("count + i", ["^The frame of watchpoint 1 has returned"])])
def test_a_watchpoint_keeps_the_meaning_of_its_names(tmp_path, watched, answers):
    expect(tmp_path, HIDDEN, [("step", "start"), (f"watch {watched}", "Watchpoint 1"),
                              *(("c", answer) for answer in answers)], name="t.c")


def test_mistakes_in_expressions(tmp_path):
    wrong = ["", "(", "s.", "s.no", "s + 1", "*big", "big[1]", "&1", "1 / 0", "1 + (x = 2)",
             "push(1)",
             "1@2", "(" * 400, "-" * 400, "(Node)1", "half % 2", "/q 1", "squares[", "'"]
    done = debug(tmp_path, TYPES, ["b depth", "c", "up", *(f"p {text}" for text in wrong), "p x"],
                 name="t.c")
    assert all(answer.endswith(".\n") for answer in done.answers[3:-1]), done.errors
    assert done.answers[-1] == "x = 1\n"


def test_a_step_visits_each_line_in_order(tmp_path):
    source = """int main(void) {
      int i = 0, never_read;
      while (1) {
        never_read = 100000 + i;
        if (i++ == 0)
          continue;
        break;
      }
      return 0;
    }"""
    done = debug(tmp_path, source, ["n"] * 9 + ["p never_read"], name="t.c")
    assert "".join(re.findall(r"^(\d+)\t", done.errors, re.M)) == "2345634579"
    assert done.answers[-1] == "never_read = 100001\n"


def states(folder, image, steps):
    """For each stop and caller: the function, the line and the values that are shown."""
    look = ["info args", "info locals", "p counter", "p sum"]
    errors = debug(folder, image, ["step", "frame 0", *look, "frame 1", *look] * steps,
                   name="t.bin").errors
    assert "[exit status 0]" in errors
    for frame in errors.split("(osecpu) frame ")[1:]:
        if place := re.search(r"#(\d) (\w+).* at t.c:(\d+)", frame):
            shown = re.findall(r"^(\w+) = ([^<\n]*)$", frame, re.M)
            yield place[1], place[2], int(place[3]), set(shown)


def test_optimised_values_are_those_of_the_same_line_at_o0(tmp_path):
    exact, last = {}, {}
    for number, function, line, values in states(tmp_path, compiled(tmp_path, BUSY, "-g"), 300):
        for each in {line, last.get(function, line)}:  # a line may also be partly done
            exact.setdefault(each, []).append(values)
        last[function] = line if number == "0" else last.get(function, line)
    optimised = list(states(tmp_path, compiled(tmp_path, BUSY, "-g", "-O2"), 300))
    for _, _, line, values in optimised:
        assert any(values <= state for state in exact[line]), (line, values)
    assert {"n", "i", "a", "b", "left", "small", "counter"} <= {
        name for *_, values in optimised for name, _ in values}


@pytest.mark.parametrize("source", ["tests/tooling/debugged/busy.c", "tests/bench/kernels/fib.c",
                                    "tests/bench/kernels/quicksort.c",
                                    "tests/compiler/programs/pointers.c"])
def test_g_leaves_optimised_code_as_it_is(source, tmp_path):
    plain, described = (tool("osecpu-cc", "-O2", "-S", *more, ROOT / source, "-o", "-").stdout
                        for more in ([], ["-g"]))
    assert plain == described and b"WCALL" in plain


@pytest.mark.parametrize("name", ["carried", "locals", "pointers"])
def test_g_leaves_what_a_program_does_as_it_is(name, tmp_path):
    def output(*options):
        tool("osecpu-cc", *options, ROOT / f"tests/compiler/programs/{name}.c",
             "-o", tmp_path / "t.bin")
        done = simulate(tmp_path / "t.bin", "vm")
        return done.returncode, done.stdout
    assert output("-g") == output() != (0, b"")


def test_strip_leaves_the_variables_out(tmp_path):
    image = compiled(tmp_path, TYPES, "-g")
    tool("osecpu-as", "t.bin", "-o", "kept.bin", cwd=tmp_path)
    tool("osecpu-as", "t.bin", "--strip", "-o", "bare.bin", cwd=tmp_path)
    assert (tmp_path / "kept.bin").read_bytes() == image and b"squares" in image
    bare = compiled(tmp_path, TYPES, "-g", "-s")
    assert (tmp_path / "bare.bin").read_bytes() == bare and b"squares" not in bare
    expect(tmp_path, bare, [("info locals", "osecpu-cc -g")], name="t.bin")


def test_damaged_variables_never_crash_the_debugger(tmp_path):
    image = compiled(tmp_path, TYPES, "-g")
    first = image.rindex(b"CVAR") + 12
    first += int.from_bytes(image[first - 4:first], "little")  # past the names
    generator, opened = random.Random(1), 0
    for _ in range(25):
        damaged = bytearray(image)
        for at in generator.sample(range(first, len(image), 4), 3):
            value = generator.choice([0, 1, 2, 7, 8, 11, 12, 20, -1, 2**31 - 1])
            damaged[at:at + 4] = value.to_bytes(4, "little", signed=True)
        done = debug(tmp_path, resealed(bytes(damaged)),
                     ["b depth", "c", "bt", "up", "info locals", "p *list", "p maker", "p s.no"],
                     name="t.bin")
        assert done.returncode == 0 or "malformed" in done.errors
        opened += done.returncode == 0
    assert 0 < opened < 25


@pytest.mark.parametrize("level", ["-O0", "-O2"])
def test_a_variable_is_not_lost_among_hundreds(level, tmp_path):
    blocks = "".join(f"{{ int x{n} = v; if (x{n} > {n}) v = x{n}; }}\n" for n in range(300))
    source = (f"volatile int v = 7;\nint main(void) {{\nint first = v;\n{blocks}"
              "v = 1; // here\nreturn first;\n}\n")
    expect(tmp_path, compiled(tmp_path, source, "-g", level),
           [(f"b {line_of(source, '// here')}", "Breakpoint 1"), ("c", "main"),
            *printed(("first", "7"))], port="vm", name="t.bin")


@each_model
def test_a_local_is_alive_on_the_line_that_returns(model, tmp_path):
    source = "int *volatile kept;\nint main(void) {\nint a[2] = {7};\nkept = a;\nreturn 0;\n}\n"
    expect(tmp_path, source, [("next 2", "^5\t"), ("p a", "{7, 0}"), ("next", "^6\t"),
                              ("p a", "{7, 0}"), ("next", "exit status 0")], port=model, name="t.c")


def test_a_breakpoint_on_an_inlined_function_pauses_once_for_each_call(tmp_path):
    done = debug(tmp_path, compiled(tmp_path, BUSY, "-g", "-O2"),
                 ["b gcd", *["c", "up", "p i"] * 6],
                 port="vm", name="t.bin")
    assert re.findall(r"^i = (.*)", done.errors, re.M) == list("01234")


def test_a_breakpoint_is_in_its_function_and_not_in_what_was_inlined_there(tmp_path):
    source = """volatile int v;
    static void inner(void) { v = 1; }
    __attribute__((noinline)) void outer(int n) {
      inner();
      v = n;
    }
    int main(void) { outer(v); outer(v + 4); }"""
    expect(tmp_path, compiled(tmp_path, source, "-g", "-O2"), [
        ("b outer if n == 4", ""), ("c", r"^Breakpoint 1, outer \(n=4\) at t.c:4"),
        ("bt", "^#0 outer.*\n#1 main"), ("next", "^5\t")], port="vm", name="t.bin")
