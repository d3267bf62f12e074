import pytest

import kernel_cases


@pytest.mark.parametrize("name", kernel_cases.STAND_INS)
def test_a_stand_in_matches_the_plain_numpy(name):
    assert kernel_cases.check(name) > 0


def test_skipping_zeros_changes_no_bit():
    assert kernel_cases.skipping_zeros_changes_no_bit()
