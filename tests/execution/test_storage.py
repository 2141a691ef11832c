"""Parts of the flash that programs keep their data in."""
import pytest
from compiling import build, cc, write
from programs import array, call, keep, run, values
from tools import MODELS, ROOT, simulate

EVERYWHERE = pytest.mark.parametrize("way", [["vm"], ["rtl"], ["rtl", "--alone"]], ids=" ".join)
QUICK = ["--flash-speedup", "100"]
STORAGE, PART, SECTOR = 6 << 20, 256 << 10, 4096
READ, WRITE, ERASE = range(3)
HEADERS = "".join(f"#include <{name}.h>\n" for name in
                  "assert errno osecpu_board osecpu_storage stdio stdlib string".split())


def program(body):
    return HEADERS + "OSE_STORAGE(part, 1, 2 * OSE_SECTOR); int main(void) {" + body + "}"


@EVERYWHERE
def test_bytes_are_kept_from_run_to_run(way, tmp_path):
    image, flash = build(tmp_path, program(r"""
        static unsigned char bytes[600];
        assert(!ose_storage_read(part, 3800, bytes, sizeof bytes));
        printf("%d %d\n", bytes[0], bytes[599]);
        assert(!ose_storage_erase(part, 0, OSE_STORAGE_SIZE(part)));
        for (int i = 0; i < 600; i++)
          bytes[i] += i + 2;
        assert(!ose_storage_write(part, 3800, bytes, sizeof bytes));
        assert(!ose_storage_write(part + 1, OSE_SECTOR - 1, "x", 1));
        assert(ose_storage_write(part + 1, OSE_SECTOR - 1, "y", 1) == -1 && errno == EIO);
    """)), tmp_path / "flash"
    before = b"\xaa" * (STORAGE + PART) + b"\0" * 2 * SECTOR + b"\xaa" * SECTOR
    flash.write_bytes(before)
    for first_line in b"0 0", b"2 89":
        done = simulate(image, *way, "--flash-file", flash, *QUICK)
        assert done.returncode == 0 and done.stdout.splitlines()[0] == first_line
    part = (b"\xff" * 3800 + bytes(2 * (i + 2) & 255 for i in range(600))).ljust(8191, b"\xff")
    after = flash.read_bytes()
    assert after[STORAGE:len(before)] == b"\xaa" * PART + part + b"x" + b"\xaa" * SECTOR
    assert after[:1 << 20] == before[:1 << 20]


@pytest.mark.parametrize("statement, trap", [
    ('ose_storage_write(part, 8191, "ab", 2)', "PTR_RANGE_OVER"),
    ('ose_storage_write(part, -1, "ab", 2)', "PTR_RANGE_OVER"),
    ('ose_storage_write(part + less, 4096, "ab", 2)', "PTR_RANGE_OVER"),
    ('ose_storage_write(part + 3, 0, "ab", 2)', "PTR_RANGE_OVER"),
    ("ose_storage_write(part, 0, block, 301)", "PTR_RANGE_OVER"),
    ("ose_storage_write(part, 0, (void *)&ose_leds, 4)", "PTR_RANGE_OVER"),
    ("ose_storage_erase(part, 4096, -4096)", "PTR_RANGE_OVER"),
    ("ose_storage_erase(part, 1, 4096)", "BAD_ACCESS"),
    ("ose_storage_erase(part, 0, 100)", "BAD_ACCESS"),
    ('ose_storage_read(part, 0, "constant", 2)', "BAD_ACCESS"),
    ("free(block), ose_storage_read(part, 0, block, 2)", "DEAD_PTR"),
    ("ose_storage_erase(block, 0, 4096)", "TYP_MISMATCH"),
    ("ose_storage_erase((void *)&ose_leds, 0, 4096)", "TYP_MISMATCH"),
    ("block = part; *(volatile char *)&block += 0; ose_storage_erase(block, 0, 4096)",
     "TYP_MISMATCH"),
    ("less = ((volatile int *)part)[0]", "PTR_RANGE_OVER"),
])
def test_a_mistake_traps_and_changes_nothing(statement, trap, tmp_path):
    image = build(tmp_path, program(f"""
        volatile int less = -1;
        void *volatile block = malloc(300);
        ose_storage_read(part, 0, block, 0);
        {statement};"""), "-w")
    for model in MODELS:
        done = simulate(image, model, "--flash-file", tmp_path / "flash", *QUICK)
        assert done.report["trap"] == trap and not (tmp_path / "flash").read_bytes().strip(b"\xff")


def test_the_example_counts_its_starts(tmp_path):
    image = build(tmp_path, ROOT / "docs/examples/starts.c")
    for count, model in enumerate(MODELS * 2, 1):
        done = simulate(image, model, "--flash-file", tmp_path / "flash")
        assert (done.returncode, done.stdout) == (0, b"start %d\n" % count)


@EVERYWHERE
def test_aska_keeps_a_byte_of_input_over_a_restart(way, tmp_path):
    (tmp_path / "a.ask").write_text("""
        #include "osecpu_ask.h"
        #include <osecpu_board.h>
        DEVICE(storage2, 1);
        room: DATA(UINT8, 0);
        Int32s cause, c;
        VPtr p = room;
        WHY_STARTED(cause);
        if (cause != STARTED_BY_TRAP) {
          RESTART_ON_TRAP();
          do { CONSOLE_POLL(c); } while (c == NOTHING_YET);
          CONSOLE_GET(c);
          SMEM0(32, c, T_UINT8, p);
          STORAGE_WRITE(storage2, 7, p, 1);
          STORAGE_ERASE(storage2, 4096, 4096);
        }
        STORAGE_READ(storage2, 7, p, 1);
        LMEM0(32, c, T_UINT8, p);
        api_exit(c);""")
    done = simulate(tmp_path / "a.ask", *way, stdin=b"AB")
    assert done.returncode == ord("B") and b"PTR_RANGE_OVER" in done.stderr
    assert "--alone" in way or b"P32 = element 0 of SINT32[1]" in done.stderr


def storage(operation, size, offset):
    return "PCP(P32, P01); " + call(0x7D4, operation, size, offset)


@pytest.mark.parametrize("model", MODELS)
def test_arrays_of_bytes_and_of_words(model, tmp_path):
    source = ("DEVICE(storage7, 1);\n" + array("P31", "UINT8", [1, 2, 3, 0x84])
              + storage(WRITE, 4, 254) + array("P31", "SINT32", [0]) + storage(READ, 4, 254)
              + keep(0) + "LMEM(32, R01, SINT32, P31);\n" + storage(WRITE, 4, 0)
              + array("P31", "UINT8", [0]) + storage(READ, 1, 3) + "LMEM(32, R02, UINT8, P31);\n")
    assert values(run(source, model, tmp_path), 3) == [0, 0x84030201 - 2**32, 0x84]


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("source, trap", [
    (array("P31", "SINT16", [0]) + storage(READ, 2, 0), "TYP_MISMATCH"),
    (array("P31", "SINT32", [0]) + storage(READ, 3, 0), "BAD_ACCESS"),
    ("LIMM(32, R00, UINT8); LIMM(32, R01, 2); MALLOC(P31, R00, R01);" + storage(WRITE, 2, 0),
     "BAD_BITS"),
    (storage(3, 0, 0), "API_ERROR"), (storage(ERASE, (0, 16), 0), "BAD_BITS"),
    ("LMEM(32, R00, SINT32, P01);", "PTR_RANGE_OVER"),
], ids=lambda text: text[-20:])
def test_bad_arguments_from_assembly(model, source, trap, tmp_path):
    assert run("DEVICE(storage0);\n" + source, model, tmp_path).report["trap"] == trap


@EVERYWHERE
def test_a_program_that_names_no_part_has_none(way, tmp_path):
    done = run(call(0x7D4, ERASE, SECTOR, 0), way[0], tmp_path, *way[1:])
    assert done.report["trap"] == "API_ERROR"


@EVERYWHERE
def test_a_power_cut_keeps_what_was_written(way, tmp_path):
    image, flash = build(tmp_path, program(r"""
        for (unsigned i = 0;; i++)
          ose_storage_write(part, 4 * i, &i, 4), printf("%u\n", i);""")), tmp_path / "flash"
    done = simulate(image, *way, "--flash-file", flash, "--cut-power", "5")
    count = len(done.stdout.split())
    assert done.report["status"] == "stopped" and count > 3
    assert flash.read_bytes()[STORAGE + PART:].startswith(
        b"".join(i.to_bytes(4, "little") for i in range(count)))


@pytest.mark.parametrize("grant, wanted", [("storage1", b"0"), ("storage", b"0"),
                                           ("sleep", b"NOT_GRANTED")])
def test_a_compartment_needs_a_grant_for_a_part_that_it_is_handed(grant, wanted, tmp_path):
    write(tmp_path, {
        "saver.c": HEADERS + 'int save(ose_storage *s) { return ose_storage_write(s, 0, "a", 1); }',
        "main.c": program('int save(ose_storage *); printf("%d", save(part));')})
    assert cc(tmp_path, "-fcompartment=saver", "-c", "saver.c").returncode == 0
    cc(tmp_path, "main.c", "saver.o", "--grant", f"saver:{grant}", "-o", "a.bin", check=True)
    for model in MODELS:
        done = simulate(tmp_path / "a.bin", model)
        assert (done.stdout or done.report["trap"].encode()) == wanted
