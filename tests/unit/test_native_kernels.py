import sys

import pytest

import kernel_cases


@pytest.mark.skipif(sys.platform != "linux", reason="native kernels are built on Linux only")
@pytest.mark.parametrize("primitive", kernel_cases.PRIMITIVES)
def test_kernel_matches_its_definition(primitive):
    assert kernel_cases.check(primitive) > 0
