"""The RTL under Icarus Verilog, where whatever the reset leaves out is unknown."""
from tools import ROOT, compare_with_verilator


def test_every_memory_and_unit_works_from_an_unknown_state(tmp_path):
    program = ROOT / "tests/hardware/designs/everything.oas"
    assert b"BITS_RANGE_OVER" in compare_with_verilator(program, tmp_path)


def test_the_peripherals_interrupt_from_an_unknown_state(tmp_path):
    text = compare_with_verilator(ROOT / "tests/hardware/designs/interrupted.oas", tmp_path)
    assert text.startswith(b"77 kept, 5 high, 254 received, 255 shifted\n")
