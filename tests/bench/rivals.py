"""The other trainers that run in a browser, each in a tab of its own."""

import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from tooling import install
from tooling.host import Host

FOLDER = Path(__file__).with_name("peers")
MODULES = {"jax-js": "jax.js", "TensorFlow.js": "tensorflow.js", "ConvNetJS": "convnet.js"}
LAX_CONV = "jax-js, by lax.conv"
LIBRARIES = (
    "convnetjs/build/convnet.js",
    "@tensorflow/tfjs/dist/tf.min.js",
    "@tensorflow/tfjs-backend-wasm/dist/tf-backend-wasm.min.js",
    "@tensorflow/tfjs-backend-wasm/dist/*.wasm",
)
ISOLATION = {
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Embedder-Policy": "require-corp",
}
ROWS = 6400
LEAST_STEPS = 12
LEAST_ACCURACY = 0.3  # three times chance, which even the slowest reaches in its few steps


class Peer:
    def __init__(self, page, name, module, network):
        self.page, self.name = page, name
        page.evaluate("([module, network]) => peer.start(module, network)", [module, network])

    def rate(self, seconds):
        """Samples per second, over a further stretch of training."""
        return self.page.evaluate("seconds => peer.train(seconds)", seconds)

    def checked_accuracy(self):
        accuracy = self.page.evaluate("steps => peer.accuracy(steps)", LEAST_STEPS)
        if accuracy < LEAST_ACCURACY:
            raise AssertionError(f"{self.name} has not learned: it scores {accuracy:.0%}.")
        return accuracy


@contextmanager
def peers(browser, network, dataset, scratch):
    """Every peer, warmed up on the network "mlp" or "cnn"."""
    site = _site(dataset, scratch / f"peers-{network}")
    with Host(site, ISOLATION) as host, browser.new_context() as context:

        def start(*which):
            page = context.new_page()
            page.goto(host.url)
            return Peer(page, *which)

        also = [start(LAX_CONV, "jax.js", "cnn by lax.conv")] if network == "cnn" else []
        yield [*(start(name, module, network) for name, module in MODULES.items()), *also]


def _site(dataset, site):
    install.node_packages(FOLDER)
    packages = FOLDER / "node_modules"
    shutil.copytree(FOLDER, site, ignore=shutil.ignore_patterns("node_modules"))
    shutil.copytree(packages / "@jax-js/jax/dist", site / "lib/jax")
    for pattern in LIBRARIES:
        for file in packages.glob(pattern):
            shutil.copy(file, site / "lib")
    dataset.images[:ROWS].tofile(site / "images.bin")
    dataset.labels[:ROWS].astype(np.uint8).tofile(site / "labels.bin")
    return site
