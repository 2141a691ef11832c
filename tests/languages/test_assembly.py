"""Plain assembly and the macros of osecpu_asm.h."""
import re
import subprocess

import pytest
from assembling import assemble, assert_leaves, assert_reported, run
from conformance_cases import CASES
from tools import BUILD, ROOT, tool

LISTED = [case for case in CASES
          if case["family"] != "wide" and not re.search("RAW|FIELDS", case["listing"])]


@pytest.mark.parametrize("family", sorted({case["family"] for case in LISTED}))
def test_listings_assemble_to_their_code(family, tmp_path):
    for case in (case for case in LISTED if case["family"] == family):
        listed = assemble(tmp_path, case["listing"])
        stored = assemble(tmp_path, bytes.fromhex(case["ose"]))
        assert listed.code == stored.code, case["name"]
        assert listed.returncode == (case["expect"]["status"] == "rejected"), case["name"]


SUM = """
#define total R00
#define n R01
LIMM(R30, 1); LIMM(R31, 10001); LIMM(n, 0); CP(total, n);
LOOP(1, 0); ADD2(total, n); ADD2(n, R30); CMPJNE(n, R31, CONTINUE);
"""
COUNTED_CALL = "lbstk1(0,1,2); PLIMM(P1E, lbstk2(0,0)); JMP(12); LB0(lbstk2(0,0));\n"
FUNCTION_12 = "JMP(13); LB0(12); ADD2(R00, 1); PJMP(P1E); LB0(13);"

PROGRAMS = [
    (SUM, [50005000, 10001]),
    ('#include "osecpu_asm.h"\n' + SUM + "ENDLOOP0()\nNOP();", [50005000]),
    ("PLIMM(P1E, 4); JMP(12); LB0(4); PLIMM(P1E, 5); JMP(12); LB0(5);" + FUNCTION_12, [2]),
    (COUNTED_CALL * 20 + FUNCTION_12, [20]),
    ("#define BREAK lbstk2(0,1)\n#define LOOP(c,b) lbstk1(0,2,c+b+1+((b!=0)&1)); LB0(lbstk2(0,0))\n"
     "LOOP(1, 1); ADD2(R00, 2); CMPJG(R00, 7, BREAK); JMP(CONTINUE); ENDLOOP1();", [8]),
    ("LOOP(1, 0); LIMM(R02, 0); LOOP(1, 0); ADD2(R00, 1); ADD2(R02, 1); CMPJL(R02, 3, CONTINUE);"
     "ADD2(R01, 1); CMPJL(R01, 4, CONTINUE);", [12, 4, 3]),
    ("LOOP(); ADD2(R00, 1); CMPJE(R00, 5, BREAK); JMP(CONTINUE0); ENDLOOP();", [5]),
    ("SWITCH(); LIMM(R00, 1); JMP(BREAK); LIMM(R00, 2); ENDSWITCH();", [1]),
    ("GLOBALLABELS(7); LOCALLABELS(2); LIMM(R00, LOCAL(1)); LOCALLABELS(1); LIMM(R01, LOCAL(0));",
     [8, 9]),
    ("LIMM(16, R02, 0x1234); LIMM(R03, 0x56789a); PREFIX_2F(0); ADD(8, R00, R02, R03);", [-50]),
    ("LIMM(16, R01, 3); PREFIX_2F(1); SHLI(32, R00, R01, 16);", [3 << 16]),
    ("LIMM(R01, 0x7fffffff); PREFIX(0); R00 = R01 * 3 + R01;", [-4]),
    ("SUB(R00, 10, 3); SUB(R01, 20, R00); SBX(R02, 15, 4); CP(8, R03, 7); CMPL(R04, 1, 2);",
     [7, 13, -1, 7, -1]),
    ("LIMM(R3F, 9); SUB(R00, R3F, 2); LIMM(R3B, 5); SBX(R01, R3B, 3);", [7, -3]),
    ("LIMM(8, R01, 5); CMPG(8, R00, R01, 4); CMPJGE(8, R01, 5, a); LIMM(R00, 9); a:", [-1]),
    ("LIMM(R01, 6); TSTJZ(R01, 1, a); LIMM(R00, 9); a: TSTJNZ(R01, 2, b); LIMM(R00, 9); b:", [0]),
    ("CALL(f); CALL(f); EXIT(0); f: ADD2(R00, 5); RET();", [10]),
    ("PLIMM(P05, f); PCALL(P05); CALL(P05); JMP(end); f: ADD2(R00, 1); RET(); end:", [2]),
    ("LIMM(R01, 2); IF(R01 > 1) LIMM(R00, 1); IF(R01 == 3); LIMM(R02, 1); ELSE(); LIMM(R02, 2);"
     "ENDIF(); ELSE LIMM(R00, 2); ENDIF", [1, 2, 2]),
    ("CMPE(1, 32, R3F, R00, 1); IF(R3F); LIMM(R00, 5); ENDIF;", [0]),
    ("IF(); CMPJNE(R00, 0, TOELSE); LIMM(R00, 1); JMP(TOENDIF); ELSE(); LIMM(R00, 2); ENDIF();",
     [1]),
    ("LIMM(R3F, 7); CND(R05); ADD(R00, R00, 1); CND(R05); CALL(f); CMPE(R3F, R00, 0); CND(R3F);"
     "PREFIX(0); ADD(R01, R01, 3); EXIT(0); f: LIMM(R02, 1); RET();", [0, 3, 0]),
    ("LMEM(R00, UINT8, P01); PADD(P02, SINT4, P02, 2); LMEM(32, R01, SINT4, P02, 0);"
     'a: DATA(UINT8, "x", 1,); b: DATA_FILL(SINT4, 3, -8);', [120, -8]),
    ('PRINT("first"); LMEM(R00, SINT8, P01); LB(1, 900); DATA(SINT8, 4);', [4]),
    ("LMEM(R00, SINT8, P01); LB(1, L9); DATA(SINT8, 1); LB(1, L2); DATA(SINT8, 2);", [2]),
    ('PLIMM(P05, "\\101\\x42"); LMEM(R00, UINT8, P05); P06 = "z"; LMEM(R01, UINT8, P06);',
     [65, 122]),
    ("TALLOC(P05, SINT16, 2); SMEM(-300, SINT16, P05); LMEM(R00, SINT16, P05);"
     "TFREE(P05, SINT16, 2);",
     [-300]),
    ("FLIMM(64, F00, -2.5e1); FLIMM(64, F01, 3000000000); FDIV(64, F00, F01, F00); "
     "CNVFI(64, R00, F00); CNVIF(F02, 7); CNVFI(R01, F02);", [-120000000, 7]),
    ("LIMM(R00, 010); LIMM(R01, 0b1_01); LIMM(R02, 'AB'); LIMM(R03, 0xffffffff); LIMM(R04, 2 > 1);",
     [10, 5, 0x4142, -1, -1]),
]


@pytest.mark.parametrize("source, wanted", PROGRAMS)
def test_program(source, wanted, tmp_path):
    assert_leaves(tmp_path, source, wanted)


def test_printing_and_exit(tmp_path):
    done = run(tmp_path, r"""
        LIMM(8, R00, -42); LIMM(R01, '!'); CALL(show); EXIT(3);
        show: PRINT("n = "); PRINT_DEC(R00); PRINT(" ", R01, '\n'); PRINT_HEX(-2); RET();
        """)
    assert (done.stdout, done.returncode) == (b"n = -42 !\nFFFFFFFE\n", 3)


def test_the_header_also_works_through_cpp_and_the_filter(tmp_path):
    source = '#include "osecpu_asm.h"\nGLOBALLABELS(1);' + SUM + "ENDLOOP0()\n"
    expanded = subprocess.run(["cpp", "-I", BUILD / "share/osecpu/include"], input=source.encode(),
                              capture_output=True, check=True).stdout
    filtered = tool("osecpu-lbstk", stdin=expanded).stdout
    assert b"LB0(1)" in filtered and b"lbstk" not in filtered
    assert_leaves(tmp_path, filtered, [50005000])


@pytest.mark.parametrize("marked, cause", [
    ("NOP();\n  `FOO(1);", "unknown instruction or macro 'FOO'"),
    ("`ADD R00, R01, R02", "operands go in brackets, and a semicolon follows: write ADD(...);"),
    ("top: `JMP top", "write JMP(...);"),
    ("`DATA UINT8, 1", "write DATA(...);"),
    ("`DB -1, 2", "write DB(...);"),
    ("#define TWICE(x) x; x\n`TWICE NOP()", "write TWICE(...);"),
    ("`add R00, R01, R02", "mnemonics are in capitals: write ADD(...);"),
    ("top: `jmp(top);", "mnemonics are in capitals: write JMP(...);"),
    ("`data(UINT8, 1);", "mnemonics are in capitals: write DATA(...);"),
    ("`add(R00, R00, R00);", "capitals"),
    ("`api_exit(0);", "osecpu_ask.h"),
    ("`ADD(R00, R01);", "write ADD([width], destination, source, second source)"),
    ("ADD(32,   R00, R01,   `R40);", "no register R40"),
    ("ADD(32, R00, `P01, R02);", "expected an integer register"),
    ("ADD(32, `5, R01, R02);", "expected an integer register"),
    ("ADD(32, R00, R01 `+ 1, R02);", "expected an integer register"),
    ("LIMM(R00, 1`)\nLIMM(R00, 2);", "expected ';'"),
    ("LIMM(R00, `0x100000000);", "32 bits"),
    ("LIMM(R00, `12abc);", "not a number"),
    ("LIMM(R00, 1 `/ 0);", "division by zero"),
    ("LIMM(R00, 1 + `size);", "'size' is not defined"),
    ("CP(R00, R01); JMP(a); a: CMPJE(R00, 1, `nowhere); RET();", "label nowhere is not defined"),
    ("a: NOP();\n`a: NOP();", "already defined, at line 1"),
    ("LB0(`4096);", "0 to 4095"),
    ("PLIMM(P01, `leds);", "label leds is not defined; add DEVICE(leds);"),
    ("#define TWO(r) NOP(); LIMM(r, 1)\nNOP();\nTWO(R00); TWO(`Q00);", "'Q00' is not defined"),
    ("#define BAD LIMM(P00, 1)\nNOP();  `BAD;", "expected an integer register"),
    ("LMEM(32, R00, SINT8, P01, `1);", "must be 0"),
    ("DATA(UINT8, 1,\n  `256);", "256 does not fit UINT8"),
    ("DATA(`1, 2);", "element type"),
    ('DATA(UINT8, `"abc);', "no closing quote"),
    ("DATA_FILL(UINT8, `2000000000, 0);", "limit"),
    ("`PREFIX(3); NOP();", "no prefix 2F-3"),
    ("NOP(); `PREFIX(0);", "ends with a prefix"),
    ("LOOP(0, 0); `JMP(CONTINUE);", "stack 0 is empty"),
    ("LOCALLABELS(2); `JMP(LOCAL(2));", "out of range"),
    ("`IF(R00) NOP();", "never closed"),
    ("NOP(); `ENDIF", "no IF"),
    ("NOP(); `}", "closes nothing"),
    ("NOP();\n`#error stop here", "stop here"),
    ("`JMP(1, 2);", "JMP"),
    ("NOP();\n`CMPJE(R00, 1,\n", "unterminated argument list"),
])
def test_error(marked, cause, tmp_path):
    assert_reported(assemble(tmp_path, marked.replace("`", "")), marked, "error", cause)


@pytest.mark.parametrize("marked, cause", [
    ("LIMM(4, R3F, `0x0f);", "15 does not fit in 4 bits (-8 to 7)"),
    ("LIMM(R00, 100000 `* 100000);", "overflows"),
    ("`LOOP(2, 0); CMPJE(R00, 1, CONTINUE);", "pushed 1 more time"),
    ("#define A 1\n`#define A 2\nNOP();", "redefined"),
])
def test_warning(marked, cause, tmp_path):
    assert_reported(assemble(tmp_path, marked.replace("`", "")), marked, "warning", cause)


def test_a_program_has_as_many_labels_as_it_needs(tmp_path):
    steps = "".join(f"a{n}: ADDI(R00, R00, 1); JMP(a{n + 1});\n" for n in reversed(range(5000)))
    done = run(tmp_path, f"JMP(a0);\n{steps}a5000: NOP();")
    assert done.report["registers"]["R00"]["value"] == 5000


@pytest.mark.parametrize("page, index, output, result", [
    ("guide/assembly", 0, b"sum = 5050\n", 5050),
    ("guide/assembly", 1, b"", 7),
    ("reference/lbstk", 0, b"", 1024),
    ("guide/aska", 0, b"2 3 5 7 11 13 17 19 23 29 31 37 41 43 47 \n", 50),
    ("guide/aska", 1, b"", 55),
    ("guide/aska", 2, b"", 1),
])
def test_example_in_the_manual(page, index, output, result, tmp_path):
    examples = re.findall(r"```c\n(.*?)```", (ROOT / f"docs/{page}.md").read_text(), re.DOTALL)
    done = run(tmp_path, examples[index])
    assert (done.stdout, done.report["registers"]["R00"]["value"]) == (output, result)
    assert (done.messages, done.returncode) == ("", 0)
