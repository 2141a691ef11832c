"""The RTL under Icarus Verilog, where whatever the reset leaves out is unknown."""
from tools import ROOT, compare_with_verilator


def test_every_memory_and_unit_works_from_an_unknown_state(tmp_path):
    program = ROOT / "tests/hardware/designs/everything.oas"
    assert b"BITS_RANGE_OVER" in compare_with_verilator(program, tmp_path)
