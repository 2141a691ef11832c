"""Random functions that walk pointers give the host's results, and a planted error traps."""
import pytest
from compare import faults_of
from tools import MODELS


@pytest.mark.parametrize("seed", range(8))
def test_generated_program(seed):
    assert faults_of(seed, MODELS if seed < 2 else ["vm"]) == []


@pytest.mark.parametrize("seed", [10, 11, 12, 1067])
def test_generated_program_among_many_objects(seed):
    assert faults_of(seed, options=["-DCROWDED"]) == []
