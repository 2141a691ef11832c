"""osecpu-dap, as an editor drives it."""
import json
import random
import re

import pytest
from compiling import firmware
from debugging import each_model
from editor import Refused, editor_in, framed
from tools import ROOT, tool

TYPES = ROOT / "tests/tooling/debugged/types.c"
RECURSION = ROOT / "docs/examples/recursion.ask"
ENDLESS = """#include <stdio.h>
volatile int turns;
int main(void) {
  puts("started");
  for (;;)
    turns++;
}"""


@pytest.fixture
def editor(tmp_path):
    with editor_in(tmp_path) as made:
        yield made


@pytest.fixture
def saved(tmp_path):
    def save(text, name="main.c"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return tmp_path / name
    return save


def values(children):
    return {name: re.sub("0x[0-9a-f]+", "@", each["value"]) for name, each in children.items()}


def test_a_session_in_c(machine, editor):
    editor.launch(TYPES, machine)
    placed = editor.break_at(TYPES, {"line": 54, "condition": "i == 3"}, 38, 900)
    assert [(each["verified"], each.get("line")) for each in placed] == [
        (True, 54), (True, 38), (False, None)]
    editor.break_at(TYPES, {"line": 54, "condition": "i == 3"})
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "depth"}])
    assert editor.go("configurationDone") == ("breakpoint", "main", 54)
    assert editor.frame["source"]["path"] == str(TYPES)
    local = editor.children(editor.scope())
    assert values(local).items() >= {"x": "9", "list": "@ <byte 0 of 8>", "gone": "@ <freed>",
                                     "colour": "BLUE", "x #14": "1"}.items()
    assert (local["list"]["type"], local["gone"]["variablesReference"]) == ("Node *", 0)
    following = editor.children(editor.children(local["list"])["next"])["value"]
    assert (following["value"], following["evaluateName"]) == ("1", "list->next->value")
    assert local["squares"]["indexedVariables"] == 40
    assert values(editor.children(local["squares"], start=1, count=2)) == {"[1]": "1", "[2]": "4"}
    grid = editor.children(editor.scope(1))["grid"]
    row = editor.children(grid)["[1]"]["variablesReference"]
    changed = editor.ask("setVariable", variablesReference=row, name="[2]", value="i * 20")
    assert changed["value"] == "60"
    assert editor.evaluate("sizeof s + s.tilt") == "13"
    assert editor.go("next") == ("step", "main", 55)
    assert editor.go("continue") == ("function breakpoint", "depth", 33)
    editor.ask("setFunctionBreakpoints", breakpoints=[])
    assert editor.evaluate("big", frame=editor.frames()[1]) == "4000000000"
    editor.ask("setVariable", variablesReference=editor.scope()["variablesReference"], name="n",
               value="1")
    assert [editor.go("stepIn")[2] for _ in range(5)] == [34, 35, 37, 33, 34]
    assert editor.go("stepOut") == ("step", "depth", 37)
    assert values(editor.children(editor.scope()))["(returned)"] == "-5"
    assert editor.finish() == 0 and editor.output["stdout"] == "hi\n-3 60\n"


def test_a_session_in_aska(machine, editor):
    editor.launch(RECURSION, machine, stopOnEntry=True)
    assert editor.go("configurationDone") == ("entry", "(top level)", 5)
    editor.break_at(RECURSION, {"line": 18, "hitCondition": "2"})
    assert editor.go("continue") == ("breakpoint", "factorial", 18)
    assert values(editor.children(editor.scope())) == {"n": "2", "result": "2", "own": "3"}
    address = editor.frame["instructionPointerReference"]
    rows = editor.ask("disassemble", memoryReference=address, instructionOffset=-200,
                      instructionCount=400)["instructions"]
    assert rows[0]["presentationHint"] == rows[399]["presentationHint"] == "invalid"
    assert (len(rows), rows[200]["address"], rows[200]["line"]) == (400, address, 18)
    assert rows[200]["instruction"].startswith("MUL(")
    assert ("// mul" in rows[200]["instruction"]) == (machine != "vm")
    with pytest.raises(Refused, match="Only the debug console"):
        editor.evaluate("own = 1", "hover")
    assert editor.evaluate("own += 1", "repl") == "4"
    assert editor.finish() == 0 and editor.output["stdout"] == "3! = 8\n"


@each_model
def test_a_trap_in_assembly_is_an_exception(model, editor, saved):
    editor.launch(saved("LB(1, table); DATA(SINT8, 4, 5);\nPLIMM(P01, table); LIMM(8, R01, 2);\n"
                        "PADD(8, P02, SINT8, P01, R01);\nLMEM(8, R02, SINT8, P02);\n", "a.oas"),
                  model)
    assert editor.go("configurationDone") == ("exception", "(top level)", 4)
    cause = editor.ask("exceptionInfo", threadId=1)
    assert cause["exceptionId"] == editor.stopped["text"] == "PTR_RANGE_OVER"
    assert "outside" in cause["description"] and "a.oas:4: trap" in editor.output["stderr"]
    pointer = editor.children(editor.scope())["P01"]
    assert values(editor.children(pointer)) == {"[0]": "4", "[1]": "5"}
    assert editor.finish() == 134


def test_a_running_program_takes_a_pause_and_breakpoints(machine, editor, saved):
    editor.launch(path := saved(ENDLESS), machine)
    editor.ask("configurationDone")
    while not editor.output["stdout"]:
        editor.receive()
    with pytest.raises(Refused, match="running"):
        editor.frames()
    assert editor.go("pause")[:2] == ("pause", "main")
    editor.ask("continue", threadId=1)
    assert editor.break_at(path, 6)[0]["verified"]
    assert editor.event("stopped")["reason"] == "breakpoint"
    editor.break_at(path)
    editor.ask("continue", threadId=1)
    editor.ask("disconnect")
    assert editor.process.wait(30) == 0


@each_model
def test_threads_handlers_and_compartments(model, editor, tmp_path):
    image = firmware(tmp_path, """int twice(int);
        static volatile int ticks;
        static void tick(void) { ticks++; }
        static int work(void *null) {
          return twice(21);
        }
        int main(void) {
          thrd_t thread;
          int result = 7;
          thrd_create(&thread, work, NULL);
          thrd_join(thread, &result);
          for (ose_every(500, tick); !ticks;) {}
          return result;
        }""", "-O0", "-g", library="int twice(int n) {\nreturn 2 * n;\n}")
    editor.launch(image, model)
    editor.ask("setFunctionBreakpoints", breakpoints=[{"name": "twice"}, {"name": "tick"}])
    assert editor.go("configurationDone") == ("function breakpoint", "twice [library]", 2)
    assert [each["id"] for each in editor.ask("threads")["threads"]] == [1, 2]
    waiting = next(frame for frame in editor.frames(1) if "source" in frame)
    assert (waiting["name"], waiting["line"]) == ("main [main]", 11)
    assert (editor.evaluate("result", frame=waiting), editor.evaluate("n")) == ("7", "21")
    assert editor.go("stepOut", 2) == ("step", "work [main]", 5)
    assert editor.go("continue")[1] == "tick [main]"
    assert editor.ask("threads")["threads"][0] == {"id": editor.stopped["threadId"],
                                                   "name": "Interrupt handler"}
    editor.ask("setFunctionBreakpoints", breakpoints=[])
    assert editor.finish() == 42


def test_log_points_and_data_breakpoints(editor):
    editor.event("initialized")
    early = editor.break_at(TYPES, {"line": 54, "logMessage": "x is {x}, {nothing}"}, 58)
    editor.launch(TYPES)
    assert not early[1]["verified"] and editor.event("breakpoint")["breakpoint"]["verified"]
    assert editor.go("configurationDone")[2] == 58
    assert editor.stopped["hitBreakpointIds"] == [early[1]["id"]]
    assert re.findall(r"x is (\d), <There is no", editor.output["console"]) == list("0149")
    watched = editor.ask("dataBreakpointInfo", name="rest",
                         variablesReference=editor.scope()["variablesReference"])
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": watched["dataId"]}])
    assert editor.go("continue") == ("data breakpoint", "main", 59)


def test_arguments_input_and_a_run_without_debugging(editor, saved, tmp_path):
    saved("typed é\n", "work/in.txt")
    saved("""#include <stdio.h>
        int main(int argc, char **argv) {
          for (int c; (c = getchar()) != EOF;) putchar(c);
          fprintf(stderr, "%s\\xff", argv[1]);
          return STATUS;
        }""", "work/main.c")
    editor.launch("main.c", cwd=str(tmp_path / "work"), input="in.txt", args=['a "b" $c'],
                  options=["-DSTATUS=3"], noDebug=True)
    assert editor.event("exited")["exitCode"] == 3
    assert (editor.output["stdout"], editor.output["stderr"]) == ("typed é\n", 'a "b" $c\ufffd')


def test_sources_as_people_save_them_and_when_they_are_gone(editor, saved, tmp_path):
    text = b"\xef\xbb\xbfint main(void) { // \x93\xfa\x96\x7b\r\nint n = 4;\r\nreturn n;\r\n}\r\n"
    path = saved(text, "my é: folder/a b.c")
    tool("osecpu-cc", "-g", path.name, "-o", "../app.bin", cwd=path.parent)
    path.unlink()
    editor.launch("app.bin")
    assert editor.break_at(path, 3)[0]["verified"]
    assert editor.go("configurationDone")[2] == 3 and editor.evaluate("n") == "4"
    assert "return n;" in editor.ask("source", **editor.frame["source"])["content"]
    assert not editor.break_at(tmp_path / "other.c", 3)[0]["verified"]


@pytest.mark.parametrize("arguments, cause", [
    ({}, "as 'program'"), ({"program": 1}, "arguments are wrong"),
    ({"program": "no.bin"}, "no.bin"),
    ({"program": "main.c"}, "main.c:1:.*error"), ({"program": "a.oas", "model": "z80"}, "no model"),
    ({"program": "a.oas", "port": "none"}, "no such device"),
    ({"program": "a.oas", "cwd": "no"}, "'no'"),
    ({"program": "a.oas", "port": "auto"}, "board"), ({"program": "a.oas", "args": [1]}, "strings"),
    ({"program": "a.oas", "options": ["--no"]}, "--no"),
    ({"program": "a.oas", "input": "no"}, "no")])
def test_a_launch_that_fails_says_why_and_may_be_tried_again(arguments, cause, editor, saved):
    saved("this is no C"), saved("LIMM(32, R00, 1);", "a.oas")
    with pytest.raises(Refused, match=cause):
        editor.ask("launch", **arguments)
    editor.launch("a.oas")
    assert editor.finish("configurationDone") == 0


def test_broken_messages_are_named_and_passed_over(editor):
    for junk in framed(b"{no"), framed([]), b"Length: 1\r\n\r\n", framed({"seq": 99}):
        editor.write(junk)
    with pytest.raises(Refused, match="not supported"):
        editor.ask("stepBack")
    assert len(editor.output["important"].splitlines()) == 3
    assert not editor.take("request_seq", 99)["success"]
    editor.write(b"Content-Length: 99999999999\r\n\r\n")
    assert editor.process.wait(30) == 1


def test_every_request_with_any_arguments_gets_an_answer(editor):
    source = (ROOT / "host/tools/dap/adapter.c").read_text()
    commands = sorted(set(re.findall(r'{"(\w+)", request_', source)) - {
        "terminate", "disconnect", "continue", "next", "stepIn", "stepOut"})
    choices = [0, 1, 2, 3, 5, 9, -1, 2**31 - 1, -2**31, 2**40, "", "s", "[1]", "[-1]", "list",
               "0x10",
               "1 0 x", "x = 1", "*", None, True, [], [{}], [7], {}, {"path": str(TYPES)},
               [{"line": -2**31, "name": "", "dataId": "9 9 9"}, {"line": 2**31 - 1}]]
    keys = ["threadId", "frameId", "variablesReference", "name", "value", "expression", "source",
            "breakpoints", "start", "count", "levels", "startFrame", "memoryReference", "offset",
            "instructionCount", "sourceReference", "lines"]
    editor.launch(TYPES)
    editor.break_at(TYPES, 60)
    editor.go("configurationDone")
    editor.children(editor.scope())
    generator, answered = random.Random(1), set()
    for _ in range(3000):
        command = generator.choice(commands)
        arguments = {key: generator.choice(choices[:generator.choice([6, 20, 99])])
                     for key in keys if generator.random() < 0.6}
        if editor.take("request_seq", editor.send(command, **arguments))["success"]:
            answered.add(command)
    assert len(answered) > 12 and editor.evaluate("half") == "0.5"


def test_the_extension_offers_what_the_adapter_reads():
    manifest = json.loads((ROOT / "host/package/vscode/package.json").read_text())
    offered = manifest["contributes"]["debuggers"][0]["configurationAttributes"]["launch"]
    read = re.findall(r'"(\w+)",\s+&launch->', (ROOT / "host/tools/dap/launch.c").read_text())
    page = (ROOT / "docs/guide/editors.md").read_text()
    assert sorted([*offered["properties"], "noDebug"]) == sorted(read)
    assert [name for name in read if f"`{name}`" not in page] == []
