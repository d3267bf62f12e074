import sys

import pytest

import kernel_cases

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="native kernels need Linux")


@pytest.mark.parametrize("primitive", kernel_cases.PRIMITIVES)
def test_kernel_matches_its_definition(primitive):
    assert kernel_cases.check(primitive) > 0


def test_skipping_zeros_changes_no_bit():
    assert kernel_cases.skipping_zeros_changes_no_bit()
