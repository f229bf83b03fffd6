"""What is printed must not depend on a float's last bits, which differ between processors."""

import numpy as np
import pytest

from coursekit.exercises import listed, summed


@pytest.mark.parametrize("error", [-1e-11, -2e-16, 0, 2e-16, 1e-11])
def test_a_half_is_printed_alike_whichever_side_the_float_fell(error):
    tie = (1.051 + 0.679 * 1.5) * (1 + error)
    assert listed([tie, -tie]) == "2.070, −2.070"
    assert summed([tie, -tie]) == "2.070 − 2.070"
    assert listed(45 / 80 * (1 + error)) == "0.562"


def test_other_numbers_round_to_the_nearest():
    numbers = [2.069499, -0.0004, -1e-17, 7, -np.inf]
    assert listed(numbers) == "2.069, 0.000, 0.000, 7.000, −∞"
