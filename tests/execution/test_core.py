"""What is particular to the core: its cycles, its finite memory and descriptors, its waves."""
import random
import re

import pytest
from tools import BUILD, simulate, tool

SUM = """LIMM(R30, 1); LIMM(R31, 10001); LIMM(R01, 0); CP(R00, R01);
LOOP(1, 0); ADD2(R00, R01); ADD2(R01, R30); CMPJNE(R01, R31, CONTINUE);"""


def run(tmp_path, source, *options, model="rtl"):
    (tmp_path / "app.oas").write_text(source)
    return simulate(tmp_path / "app.oas", model, *options)


def value(done, register):
    return done.report["registers"][register]["value"]


def array(op, pointer, kind, count):
    operands = f"{pointer}, R20, 32, R21, 32"
    return f"LIMM(32, R20, {kind}); LIMM(32, R21, {count}); {op}({operands});\n"


def repeat(count, body, name="again", counter="R22"):
    return (f"LIMM(32, {counter}, {count}); {name}:\n{body}"
            f"SUB(32, {counter}, {counter}, 1); CMPJNE({counter}, 0, {name});\n")


@pytest.mark.parametrize("seed", [1, 2, 3])
def test_a_word_a_cycle_from_any_power_on_state(seed, tmp_path):
    done = run(tmp_path, SUM, "--power-on-seed", seed)
    assert value(done, "R00") == 50005000 and 30003 < done.report["cycles"] < 30100


def test_products_fit_exactly_up_to_the_edge(tmp_path):
    choose = random.Random(5)
    for _ in range(40):
        power = 1 << choose.randrange(2, 31)
        a = choose.choice([-1, 1]) * choose.choice([power, choose.randrange(2, power)])
        edge = choose.choice([2**31, -2**31]) // a
        fitting = [b for b in range(edge - 2, edge + 3) if -2**31 <= a * b < 2**31]
        beyond = min((b for b in range(edge - 2, edge + 3) if b not in fitting), key=abs)
        done = run(tmp_path, f"LIMM(R01, {a});" + "".join(
            f"LIMM(R02, {b}); MUL(32, R00, R01, R02);\n" for b in [*fitting, beyond]))
        assert done.report["trap"] == "BITS_RANGE_OVER" and value(done, "R00") == a * fitting[-1]
        assert done.report["source"]["line"] == len(fitting) + 1


def test_small_free_blocks_merge_into_a_large_one(tmp_path):
    sizes = range(1, 20)
    done = run(tmp_path, "".join(array("MALLOC", f"P{n + 4:02X}", "SINT32", 60 * n) for n in sizes)
               + "".join(array("MFREE", f"P{n + 4:02X}", "SINT32", 60 * n) for n in sizes)
               + array("MALLOC", "P05", "SINT32", 16000))
    assert done.report["status"] == "exit"


def test_the_stack_takes_back_what_the_heap_has_freed(tmp_path):
    frames = repeat(3000, "ENTER(1, 32, 0, 0, 0); ADD(32, R00, R00, 1);")
    big = ("P05", "SINT32", 15000)
    done = run(tmp_path, array("MALLOC", *big) + array("MFREE", *big) + frames)
    assert value(done, "R00") == 3000
    assert run(tmp_path, array("MALLOC", *big) + frames).report["trap"] == "STACK_ALLOC_ERROR"


def test_running_out_says_how_much_was_needed(tmp_path):
    done = run(tmp_path, array("MALLOC", "P05", "SINT32", 20000))
    assert done.report["trap"] == "MALLOC_ERROR" and b"80000 more bytes" in done.stderr


@pytest.mark.parametrize("named", [0, 810, 1019, 2000])
def test_four_thousand_arrays_can_be_live(named, tmp_path):
    data = "".join(f"LB(1, d{n}); DATA(SINT32, 1); PLIMM(P06, d{n});\n" for n in range(named))
    done = run(tmp_path, data + repeat(5000, array("MALLOC", "P05", "SINT8", 1)
                                       + "ADD(32, R00, R00, 1);"))
    assert done.report["trap"] == "ALLOC_PTRCTRL_ERR" and named + value(done, "R00") >= 4000
    assert b"the core can name about 4600 arrays" in done.stderr


def test_a_sweep_spares_what_a_callee_left_in_the_frame(tmp_path):
    churn = "LIMM(32, R30, 8); WRUNTIME(4); WRUNTIME(5);"
    done = run(tmp_path, "LIMM(32, R01, 7); WCALL(R3B, callee, 4000);"
               + repeat(995, "LIMM(32, R30, 4); WRUNTIME(4);", "fill") + repeat(1000, churn)
               + "WGET(SINT32, R00, -4000); JMP(end);"
               "callee: WPUT(SINT32, R01, 0); WJUMP(R3B); end:")
    assert value(done, "R00") == 7


def test_a_saved_pointer_stays_dead_through_sweeps(tmp_path):
    one = ("P06", "SINT8", 1)
    done = run(tmp_path, array("MALLOC", "P05", "SINT8", 1) + array("MFREE", "P05", "SINT8", 1)
               + "ENTER(0, 32, 6, 0, 0); PCP(P05, P06);"
               + repeat(1000, array("MALLOC", *one), "fill")
               + repeat(2000, array("MALLOC", *one) + array("MFREE", *one))
               + "LEAVE(0, 32, 6, 0, 0); LIMM(8, R00, 1); SMEM(8, R00, SINT8, P05);")
    assert done.report["trap"] == "DEAD_PTR" and value(done, "R00") == 1


def test_random_allocations_keep_their_contents(tmp_path):
    choose, live, source = random.Random(9), {}, ""
    for step in range(500):
        pointer = f"P{choose.randrange(5, 0x20):02X}"
        if pointer in live:
            count, mark = live.pop(pointer)
            source += (f"LMEM(32, R01, SINT32, {pointer}); SUB(32, R01, R01, {mark});"
                       f"OR(32, R00, R00, R01);" + array("MFREE", pointer, "SINT32", count))
        else:
            live[pointer] = (choose.choice([1, 2, 30, 31, 32, choose.randrange(1, 1200)]), step)
            source += (array("MALLOC", pointer, "SINT32", live[pointer][0])
                       + f"LIMM(32, R01, {step}); SMEM(32, R01, SINT32, {pointer});")
    done = run(tmp_path, source)
    assert done.report["status"] == "exit" and value(done, "R00") == 0


@pytest.mark.parametrize("source", [
    "LIMM(32, R01, 2147483647);\nADD(32, R01, R01, 5);",
    "LB(1, a); DATA(SINT16, 1, 2); LIMM(32, R3F, 7); PADD(32, P3F, SINT16, P01, R3F);\n"
    "LMEM(32, R00, SINT16, P3F);",
    "LB(1, a); DATA(SINT16, 1, 2); PADD(32, P3F, SINT8, P01, R00);\nLMEM(32, R00, SINT8, P3F);",
    "LIMM(8, R3D, 5);\nCMPL(32, 32, R3F, R3D, R00); CND(R3F); PLIMM(P3F, end); end:",
])
def test_fused_words_trap_with_the_message_of_the_vm(source, tmp_path):
    assert run(tmp_path, source).stderr == run(tmp_path, source, model="vm").stderr != b""


def test_trace_and_waves(tmp_path):
    run(tmp_path, "LIMM(8, R01, 5);\nMUL(32, R02, R00, R00);\nADD(32, R03, R02, R00);",
        "--trace", tmp_path / "trace", "--waves", tmp_path / "waves.vcd")
    lines = (tmp_path / "trace").read_text().splitlines()
    assert [int(line.split()[0]) for line in lines[:3]] == [0, 1, 4]
    assert re.search(r"li R01, 5, 8 +R01 = 5/8 +\S+app.oas:1$", lines[0])
    waves = (tmp_path / "waves.vcd").read_text()
    assert " retired_pc " in waves and len(re.findall(r"^#\d+$", waves, re.M)) > 20


FRAME = "(32, 32, 16, 16, 64);"
ALL_WRITTEN = "".join(f"LIMM(32, R{n:02X}, {n});" for n in range(32))


def test_a_frame_costs_only_what_its_function_writes(tmp_path):
    def cycles(body):
        return run(tmp_path, ALL_WRITTEN + repeat(1000, "CALL(f);") + "JMP(end);"
                   f"f: ENTER{FRAME} {body} CALL(g); LEAVE{FRAME} RET();"
                   f"g: ENTER{FRAME} LIMM(32, R05, 0); LEAVE{FRAME} RET(); end:").report["cycles"]
    assert cycles("") < 45_000
    assert cycles("LIMM(32, R01, 0); LIMM(32, R02, 0);") - cycles("") in range(5900, 6100)


@pytest.mark.parametrize("body, rest", [
    ("CALL(g);", "g: LIMM(32, R01, 9); RET();"),
    ("CALL(g);", "g: ENTER(1, 32, 0, 0, 0); LIMM(32, R01, 9); LEAVE(1, 32, 0, 0, 0); RET();"),
    ("CALL(g);", "g: ENTER(2, 2, 0, 0, 0); LEAVE(2, 2, 0, 0, 0); RET();"),
    ("CALL(g);", f"g: ENTER{FRAME} LEAVE{FRAME} LIMM(32, R01, 9); RET();"),
    ("CALL(g);", "g: CND(R03); JMP(h); RET(); h: LIMM(32, R01, 9); RET();"),
    ("PLIMM(P05, g); PCP(P3F, P05); back:", "g: LIMM(32, R01, 9); JMP(back);"),
    ("PLIMM(P30, g); JMP(h); back:",
     "g: LIMM(32, R01, 9); JMP(back); h: RET();"),
    ("JMP(g); back:", f"g: LEAVE{FRAME} ENTER{FRAME} LIMM(32, R01, 9); JMP(back);"),
])
def test_a_frame_restores_what_any_path_wrote(body, rest, tmp_path):
    done = run(tmp_path, f"{ALL_WRITTEN} ENTER{FRAME} {body} LEAVE{FRAME} JMP(end); {rest} end:")
    assert done.report["status"] == "exit"
    assert done.report["registers"]["R01"] == {"value": 1, "bit": 32}


@pytest.mark.parametrize("option", ["--waves", "--trace"])
def test_a_full_disk_is_reported(option, tmp_path):
    done = run(tmp_path, "LIMM(8, R01, 5);", option, "/dev/full")
    assert done.returncode == 125 and b"/dev/full: error: cannot write: No space" in done.stderr


def test_a_file_too_large_for_the_core_says_what_it_needs(tmp_path):
    (tmp_path / "big").write_bytes(bytes(40000))
    (tmp_path / "app.oas").write_text("LIMM(32, R30, 0x7C0); LIMM(32, R31, 1); PLIMM(P30, back);"
                                      "PCP(P3F, P2F); back:")
    done = simulate(tmp_path / "app.oas", "rtl", arguments=[tmp_path / "big"])
    assert done.report["trap"] == "MALLOC_ERROR" and b"80000 more bytes" in done.stderr


def test_a_core_without_tags_refuses_safe_mode(tmp_path):
    has_tags = "TAGS=1" in (BUILD / "generated/options").read_text()
    source = "LIMM(8, R00, 100); PREFIX_2F(0); ADD(8, R00, R00, R00); LMEM(32, R01, SINT32, P05);"
    fast, safe = (run(tmp_path, source, "--mode", mode) for mode in ("fast", "safe"))
    assert fast.report["trap"] == "TYP_MISMATCH" and value(fast, "R00") == -56
    assert safe.returncode == (134 if has_tags else 125) and has_tags != (b"TAGS=0" in safe.stderr)


def test_a_core_without_tags_boots_only_a_fast_stream(tmp_path):
    has_tags = "TAGS=1" in (BUILD / "generated/options").read_text()
    (tmp_path / "app.oas").write_text("LIMM(8, R00, 100); ADD(8, R00, R00, R00);")
    safe = b"BITS_RANGE_OVER" if has_tags else b"needs --mode fast"
    for mode, wanted in ("fast", b"[exit 0]"), ("safe", safe):
        tool("osecpu-as", "app.oas", "--mode", mode, "-o", "app.bin", cwd=tmp_path)
        assert wanted in tool("osecpu-sim", "--alone", "app.bin", cwd=tmp_path).stdout
