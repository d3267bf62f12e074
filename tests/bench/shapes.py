"""Networks, batches and image sizes that no preset uses, with the kernels on and off."""

from pathlib import Path
from statistics import median

from figures import figure
from workbench import PLAIN, REFERENCE

from tooling import harness
from tooling.dist import RUNTIME

CNN, MLP = (REFERENCE[kind]["layers"] for kind in ("cnn", "mlp"))
WARM_UP_ROUNDS = 3  # just after start-up, the browser is still optimising Python itself
# Layers, batch and image side.
SHAPES = [
    ("dense100-dense50", 64, 28),
    ("conv6x5-pool-conv12x3-pool-dense84", 64, 28),
    ("conv32x3-conv32x3-pool", 64, 28),
    *((layers, batch, 28) for layers in (MLP, CNN) for batch in (1, 10, 100, 256)),
    (MLP, 64, 8),
    ("conv8x3-pool", 64, 8),
    (MLP, 64, 48),
    (CNN, 64, 48),
]


def shapes(bench):
    """Training steps in the page's Python, without the page, on the sample digits"""
    with harness.runtime(bench.browser, bench.options.kernels) as python:
        python.put(Path(__file__).with_name("step_rate.py"), RUNTIME / "sample.npz")
        python.run("from step_rate import step_rate")

        def speed(settings, side=28):
            return python.run(f"step_rate({settings}, {side})")

        def against_numpy(name, settings, side=28, least=1):
            on, off = speed(settings, side), speed({**settings, "kernels": 0}, side)
            figure(f"{name}, {on['gflops']:.1f} GFLOP/s", on["samples"], "{:,.0f} /s")
            gain = on["samples"] / off["samples"]
            figure(f"{name}, against kernels=0", gain, "{:.1f}x", least=least)

        for _ in range(WARM_UP_ROUNDS):
            speed(REFERENCE["cnn"])
        against_numpy("Reference CNN", REFERENCE["cnn"], least=5)
        against_numpy("Reference MLP", REFERENCE["mlp"])
        against_numpy("classic", {"preset": "classic"})
        for layers, batch, side in SHAPES:
            settings = {"layers": layers, "batch": batch, **PLAIN}
            name = f"{layers}, batch {batch}" + ("" if side == 28 else f", {side} x {side}")
            against_numpy(name, settings, side)
            if batch >= 32 and side == 28:
                reference = REFERENCE["cnn" if "conv" in layers else "mlp"]
                share = median(
                    speed(settings)["gflops"] / speed(reference)["gflops"]
                    for _ in range(bench.options.rounds)
                )
                figure(f"{name}, against the reference", share, "{:.2f}x", least=0.5)
