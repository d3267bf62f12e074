"""Every stand-in against the plain NumPy, in the browser, on both builds."""

from pathlib import Path

import pytest

import kernel_cases


@pytest.fixture(scope="module")
def python(runtime):
    runtime.put(Path(kernel_cases.__file__))
    return runtime


@pytest.mark.parametrize("name", kernel_cases.STAND_INS)
def test_a_stand_in_matches_the_plain_numpy(python, name):
    assert python.run(f"import kernel_cases; kernel_cases.check({name!r})") > 0


def test_skipping_zeros_changes_no_bit(python):
    assert python.run("import kernel_cases; kernel_cases.skipping_zeros_changes_no_bit()")


def test_a_run_with_a_short_last_batch_agrees_with_numpy(python):
    python.put(Path(kernel_cases.__file__).parent / "unit" / "toy_data.py")
    with_kernels, without = python.run("""
        import warnings
        warnings.simplefilter("error", UserWarning)  # a stand-in that failed its trial
        from toy_data import EVERY_LAYER, toy_model
        # A last norm over a nearly dead unit would magnify rounding errors at every step.
        layers = EVERY_LAYER.removesuffix("-norm")
        settings = dict(layers=layers, epochs=0.25, optimizer="sgd", rate=0.05, elastic=1)
        [toy_model(kernels=on, **settings).network.parameters for on in (1, 0)]
    """)
    assert with_kernels != without, "the setting made no difference"
    assert with_kernels == pytest.approx(without, abs=1e-5)
