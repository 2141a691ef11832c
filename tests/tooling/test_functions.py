"""What the tools know of functions: backtraces, the profile and the listing's marks."""
import re
import subprocess

import pytest
from debugging import C, FACTORIAL
from programs import run
from tools import MODELS, simulate, tool

TRAP = "LMEM(8, R00, SINT8, P09);"
FRAME = "(4, 32, 2, 0, 0);"
ENTER, LEAVE = "ENTER" + FRAME, "LEAVE" + FRAME


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("lines, frames", [
    ([TRAP], []),
    (["CALL(f); EXIT(0);", f"GLB(f); {TRAP} RET();"], ["f:2", "(top level):1"]),
    (["JMP(go);", f"GLB(g); {TRAP} RET();", f"GLB(f); {ENTER} CALL(g); {LEAVE} RET();",
      "LB(0, go); CALL(f);"], ["g:2", "f:3", "(top level):4"]),
    (["CALL(f); EXIT(0);", f"GLB(f); {ENTER} CALL(g);", f"{TRAP} {LEAVE} RET();", "GLB(g); RET();"],
     ["f:3", "(top level):1"]),
    (["CALL(f); EXIT(0);", f"GLB(f); {ENTER} CALL(g); {LEAVE}", f"{TRAP} RET();", "GLB(g); RET();"],
     ["f:3", "(top level):1"]),
    (["PLIMM(P01, f); PCALL(P01); EXIT(0);", f"GLB(f); {ENTER} {TRAP} {LEAVE} RET();"],
     ["f:2", "(top level):1"]),
    (["LIMM(32, R01, 2); CALL(f); EXIT(0);",
      f"GLB(f); {ENTER} LIMM(32, R02, SINT8); TALLOC(P01, R02, R02); DIV(32, R03, R01, R01);",
      "SUB(32, R01, R01, 1); CALL(f); RET();"], ["f:2", "f:3", "f:3", "(top level):1"]),
    (["CALL(f); EXIT(0);", "GLB(f); PPUSH(P01); PPUSH(P30); PUSH(8, R00); CALL(g); RET();",
      f"GLB(g); {TRAP} RET();"], ["g:3", "f:2", "(top level):1"]),
    (["LIMM(200, R01, 1); CALL(f); EXIT(0);",
      "GLB(f); ENTER(4, 200, 0, 0, 0); PUSH(200, R01); CALL(g); RET();",
      f"GLB(g); ENTER(4, 200, 0, 0, 0); {TRAP} RET();"], ["g:3", "f:2", "(top level):1"]),
    (["CALL(f); EXIT(0);", "GLB(f); SYSTEM_CALL(999); RET();"], ["f:2", "(top level):1"]),
    (["CALL(f);", f"GLB(f); {ENTER} CALL(f);"], ["f:2"] * 33),
], ids=["outside", "leaf", "leaf-of-frame", "after-call", "after-leave", "pointer", "recursive",
        "pushed", "wide", "system-call", "overflow"])
def test_backtraces(lines, frames, model, tmp_path):
    done = run("\n".join(lines), model, tmp_path)
    reported = [f"{each['function']}:{each['line']}" for each in done.report.get("backtrace", [])]
    printed = re.findall(r"#\d+ (.*) at .*(:\d+)", done.stderr.decode())
    assert done.returncode == 134 and reported == list(map("".join, printed)) == frames


def profile(folder, source, name):
    (folder / name).write_text(source)
    done = simulate(name, "rtl", "--profile", cwd=folder)
    rows = [line.split(None, 10) for line in done.stderr.decode().splitlines()]
    columns = ["cycles", "share", "words", "branch", "operand", "memory", "divide", "runtime",
               "system", "misses"]
    return done, {row[10]: dict(zip(columns, map(float, row[:10]))) for row in rows
                  if len(row) == 11 and row[0].isdigit()}


def test_lost_cycles_have_their_causes(tmp_path):
    done, rows = profile(tmp_path, """LIMM(32, R01, 2); LB(1, d); DATA(SINT32, 0); PLIMM(P01, d);
        MUL(32, R02, R01, R01); ADD(32, R02, R02, R01);
        SMEM(32, R01, SINT32, P01); LMEM(32, R03, SINT32, P01);
        CMPE(32, 32, R3F, R01, R01); CND(R3F); JMP(past); LIMM(8, R04, 0); LB(0, past);
        DIV(32, R02, R01, R01);
        PRINT("a");""", "t.oas")
    assert [rows["t.oas:2"]["operand"], rows["t.oas:3"]["memory"], rows["t.oas:4"]["branch"]] == \
        [2, 1, 3]
    assert rows["t.oas:5"]["runtime"] > 10 and rows["t.oas:6"]["system"] > 30
    assert rows["(all)"]["cycles"] == done.report["cycles"]


@pytest.mark.parametrize("source, name, caller, callee, count", [
    (FACTORIAL, "t.ask", "top level", "factorial", 1),
    (C.replace("get(total)", "1"), "t.c", "sum", "get", 3)], ids=["aska", "c"])
def test_callgrind_reads_the_file(source, name, caller, callee, count, tmp_path):
    _, rows = profile(tmp_path, source, name)
    done = subprocess.run(["callgrind_annotate", "--tree=calling", "--auto=no", "--show=Cycles",
                           "--threshold=100", "callgrind.out"],
                          cwd=tmp_path, capture_output=True, text=True)
    block = next(part for part in done.stdout.split("\n\n") if f"*  {name}:{caller}" in part)
    cycles = re.search(rf"([\d,]+) .*>   {name}:{callee} \({count}x\)", block)[1]
    assert (done.stderr, int(cycles.replace(",", ""))) == ("", rows[callee]["cycles"])


@pytest.mark.parametrize("source, name, marks", [
    (FACTORIAL, "t.ask", r"; factorial, frame of 16 bytes\n; prologue\n"),
    (FACTORIAL, "t.ask", r"(?s)ENTER\(.*\n; body\n.*MUL.*\n; epilogue\n.*LEAVE\(.*PCP\(P3F, P30"),
    (C, "t.c", r"(?s); sum, frame of \d+ bytes\n.*; prologue.*; body.*WCALL.*; epilogue.*WJUMP"),
], ids=["frame", "aska", "c"])
def test_the_listing_marks_functions(source, name, marks, tmp_path):
    (tmp_path / name).write_text(source)
    assert re.search(marks, tool("osecpu-objdump", tmp_path / name).stdout.decode())
