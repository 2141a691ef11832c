"""More of the runtime under Icarus Verilog. `make icarus-test` runs this."""
import pytest
from tools import ROOT, compare_with_verilator

PROGRAMS = {
    "floats.oas": "FLIMM(64, F00, 2.5); FMUL(64, F00, F00, F00); FDIV(64, F01, F00, F00);"
                  "CNVFI(32, 64, R00, F00); PRINT_DEC(R00);",
    "wide.oas": "LIMM(200, R01, 7); SHL(200, R01, R01, 150); DIV(200, R01, R01, 1000003);"
                "AND(32, R00, R01, 65535); PRINT_DEC(R00);",
    "freed.c": "#include <stdio.h>\n#include <stdlib.h>\n"
               'int main(void) { int *p = calloc(9, 4); puts("C"); free(p); return p[1]; }',
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_source(name, tmp_path):
    (tmp_path / name).write_text(PROGRAMS[name])
    compare_with_verilator(tmp_path / name, tmp_path)


@pytest.mark.parametrize("name", ["list.ask", "recursion.ask"])
def test_an_example(name, tmp_path):
    compare_with_verilator(ROOT / "docs/examples" / name, tmp_path)


def test_through_the_uart(tmp_path):
    assert b"5050" in compare_with_verilator(ROOT / "docs/examples/hello.oas", tmp_path, "+pins")


def test_the_peripherals_interrupt_from_an_unknown_state(tmp_path):
    text = compare_with_verilator(ROOT / "tests/hardware/designs/interrupted.oas", tmp_path)
    assert text.startswith(b"77 kept, 5 high, 254 received, 255 shifted\n")
