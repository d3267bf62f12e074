"""What the benchmark's sections share: the browser, the site, the data and a timed visitor."""

from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import Browser

from inkling.data.reader import read
from inkling.steps import finish
from tooling.host import Host
from tooling.visit import Visit

PLAIN = {"augment": 0, "pen": 0}
REFERENCE = {
    "cnn": {"layers": "conv8x5-pool-conv16x5-pool", **PLAIN},
    "mlp": {"layers": "dense128", **PLAIN},
}
TIMEOUT_MS = 90 * 60_000

# Put in front of the worker's script, to keep hold of Python's memory.
HEAP_PROBE = """{
  const instantiate = WebAssembly.instantiateStreaming;
  WebAssembly.instantiateStreaming = async (wasm, imports) => {
    const result = await instantiate(wasm, imports);
    self.heap = result.instance.exports.memory ?? imports.env.memory;
    return result;
  };
}"""


class Skip(Exception):
    """The section needs data that was not given."""


@dataclass
class Bench:
    browser: Browser
    site: Path
    scratch: Path
    options: object
    peer_epochs: dict[str, float] = field(default_factory=dict)  # seconds, by the unit's name
    models: dict[str, Path] = field(default_factory=dict)  # trained in the page, by preset

    def keep_model(self, name, visit):
        self.models[name] = self.scratch / f"{name}.npz"
        self.models[name].write_bytes(visit.download("download-model").read_bytes())

    def given(self, name):
        """The path that a command-line option names."""
        path = getattr(self.options, name)
        if path is None:
            raise Skip(f"needs --{name.replace('_', '-')}")
        return path

    @contextmanager
    def visit(self, height=1000, watch_heap=False, before=None, **settings):
        """A first visit, ready and cached. `before` gets a blank tab of the same origin."""
        viewport = {"width": 1440, "height": height}
        with Host(self.site) as host, self.browser.new_context(viewport=viewport) as context:
            if watch_heap:
                for script in host.folder.glob("assets/*.js"):
                    script.write_bytes(HEAP_PROBE.encode() + script.read_bytes())
            context.set_default_timeout(TIMEOUT_MS)
            context.add_init_script(path=Path(__file__).with_name("probe.js"))
            visit = TimedVisit(context.new_page(), host.url)
            if before:
                visit.page.goto(f"{host.url}licenses.txt")
                before(visit.page)
            visit.open(**settings).wait_for("app", "offline", "true")
            yield visit


class TimedVisit(Visit):
    """A moment is a test id and an event or a state, such as "train click" or "run done"."""

    def moment(self, name):
        """When it last happened, in seconds since the page began to load."""
        return self.page.evaluate("name => moments[name]", name)

    def between(self, start, end):
        """Seconds from one moment to the other, once that has followed it."""
        self.page.wait_for_function(
            "([start, end]) => moments[end] >= moments[start]", arg=[start, end], polling=100
        )
        return self.moment(end) - self.moment(start)

    def choose(self, **settings):
        """Change the settings as a link does, without a reload."""
        self.page.goto(f"{self.url}#{urlencode(settings)}")
        self.settle()

    def settle(self):
        """Let the page finish what it does after a result, so that it is not timed as the next."""
        self.page.wait_for_timeout(1000)

    def timed_load(self, *files):
        self.settle()
        self.load(*files)
        return self.between("train-file change", "dataset ready")

    def timed_run(self, **settings):
        """Samples and seconds, from the click on Train until the model is saved."""
        self.choose(**settings)
        return self.train()["samples"], self.between("train click", "run done")

    def rate(self, **settings):
        samples, seconds = self.timed_run(**settings)
        return samples / seconds

    def heap_megabytes(self):
        return self.page.workers[0].evaluate("heap.buffer.byteLength") / 1e6


def read_dataset(*paths):
    with ExitStack() as stack:
        return finish(read([(path.name, stack.enter_context(path.open("rb"))) for path in paths]))
