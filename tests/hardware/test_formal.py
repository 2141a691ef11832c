"""What `make formal` rests on: its reading of verdicts, and one fact of arithmetic."""
import itertools

import bugs
import pytest
import solver
from tools import ROOT


def extremes(bits):
    """The ends of the two runs of 32-bit numbers that have so many bits beside the sign."""
    least, most = 2**bits // 2, 2**bits - 1
    return [(least, most), (~most, ~least)]


def test_the_rule_for_a_product_that_fits():
    # Over two runs of numbers, the least and the greatest product are products of their ends.
    for a_bits, b_bits in itertools.product(range(32), repeat=2):
        for a_ends, b_ends in itertools.product(extremes(a_bits), extremes(b_bits)):
            products = [a * b for a in a_ends for b in b_ends]
            if a_bits + b_bits > 32:
                assert min(products) >= 2**31 or max(products) < -2**31
            else:  # in this span, bits 32 and 31 agree in just the numbers that fit
                assert -3 * 2**31 <= min(products) and max(products) < 3 * 2**31


@pytest.mark.parametrize("answer", [
    "", "Cannot open input file", "No output asserted in 7 frames. Resource limit reached",
    "Reached timeout (10 seconds).\nNo output asserted in 120 frames."])
def test_an_answer_with_no_verdict_is_a_failure(answer):
    with pytest.raises(solver.Failure):
        solver.cycle_found(answer, 12)
    with pytest.raises(solver.Failure):
        solver.is_inductive(answer)


def test_an_undecided_induction_does_not_hold():
    assert not solver.is_inductive("Networks are UNDECIDED.  Time = 0.47 sec")


@pytest.mark.parametrize("proof", bugs.BUGS)
def test_each_bug_can_be_planted(proof):
    module, old, _ = bugs.BUGS[proof]
    path, = ROOT.glob(f"rtl/*/osecpu_{module}.v")
    assert path.read_text().count(old) == 1
