"""Starting the page, reading files, and the memory that they take."""

import gzip
import shutil
from contextlib import contextmanager
from statistics import median

from figures import figure

from tooling import bundles, harness
from tooling.dist import WHEELS
from tooling.host import Host
from tooling.paths import PYODIDE
from tooling.visit import Visit

STOCK_PAGE = """<script>
  window.ready = new Promise((resolve) => {
    new Worker("worker.js", { type: "module" }).onmessage = () => resolve(performance.now() / 1000);
  });
</script>"""
STOCK_WORKER = """
  import { loadPyodide } from "./pyodide.mjs";
  const pyodide = await loadPyodide({ packages: [new URL("%s", location).href] });
  pyodide.runPython("import numpy");
  postMessage("ready");
"""
LOADTXT = """
    import time, numpy
    began = time.perf_counter()
    numpy.loadtxt(%r, dtype=numpy.uint8, delimiter=",", skiprows=1)
    time.perf_counter() - began
"""
RUNS_IN_A_ROW = 5
BIG_FACTOR = 10


def startup(bench):
    """Start-up from the cache, and the first download"""
    files = [path for path in bench.site.rglob("*") if path.is_file()]
    figure("Every file, for offline use, gzipped", _gzipped_megabytes(files), "{:.2f} MB")
    with Host(bench.site) as host, bench.browser.new_context(service_workers="block") as context:
        Visit(context.new_page(), host.url).open()
        names = {path.rpartition("/")[2] or "index.html" for path in host.requests}
    needed = [path for path in files if path.name in names and path.parent.name != "manual"]
    figure("The download to ready, gzipped", _gzipped_megabytes(needed), "{:.2f} MB", most=12)

    with bench.visit() as visit, _stock_pyodide(bench) as stock_seconds:

        def our_seconds():
            seconds = visit.open().moment("app true")
            visit.page.goto("about:blank")
            return seconds

        stock_seconds()  # fills its cache
        pairs = [(our_seconds(), stock_seconds()) for _ in range(bench.options.rounds)]
    ours, stock = map(median, zip(*pairs, strict=True))
    figure("Stock Pyodide and import numpy", stock, "{:.2f} s")
    figure("Inkling, to ready", ours, "{:.2f} s")
    figure("Start-up, against stock", ours / stock, "{:.2f}x", most=0.45)


def _gzipped_megabytes(files):
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in files) / 1e6


@contextmanager
def _stock_pyodide(bench):
    """Yields a function that times Pyodide as npm ships it, with NumPy's own wheel."""
    site, numpy = bench.scratch / "stock", bundles.wheel(WHEELS, "numpy")
    shutil.copytree(PYODIDE, site)
    shutil.copy(numpy, site)
    (site / "index.html").write_text(STOCK_PAGE)
    (site / "worker.js").write_text(STOCK_WORKER % numpy.name)
    cached = {"Cache-Control": "max-age=3600"}
    with Host(site, cached) as host, bench.browser.new_context() as context:
        page = context.new_page()

        def seconds():
            page.goto(host.url)
            ready = page.evaluate("ready")
            page.goto("about:blank")
            return ready

        yield seconds


def reading(bench):
    """Reading train.csv, from the pick to the summary"""
    train = bench.given("train")
    with bench.visit() as visit, harness.runtime(bench.browser) as python:
        python.put(train)
        rounds = range(bench.options.rounds)
        pairs = [(python.run(LOADTXT % train.name), visit.timed_load(train)) for _ in rounds]
    bare, ours = map(median, zip(*pairs, strict=True))
    figure("A bare np.loadtxt in the same Pyodide", bare, "{:.2f} s")
    figure("Inkling", ours, "{:.2f} s")
    figure("Reading, against np.loadtxt", ours / bare, "{:.2f}x", most=1.3)


def memory(bench):
    """The wasm heap, on train.csv with quick"""
    with bench.visit(watch_heap=True) as visit:
        visit.load(bench.given("train"))
        heaps = []
        for _ in range(RUNS_IN_A_ROW):
            visit.train()
            visit.settle()
            heaps.append(visit.heap_megabytes())
    figure("Heap after one run", heaps[0], "{:.0f} MB", most=256)
    figure(f"Growth by run {RUNS_IN_A_ROW}", heaps[-1] - heaps[0], "{:.0f} MB", most=0)


def big(bench):
    """A file ten times as long as train.csv"""
    train, long_file = bench.given("train"), bench.scratch / "long.csv"
    header, newline, rows = train.read_bytes().partition(b"\n")
    with long_file.open("wb") as file:
        file.writelines([header, newline, *[rows] * BIG_FACTOR])
    with bench.visit() as visit:
        usual = median(visit.timed_load(train) for _ in range(bench.options.rounds))
    with bench.visit(watch_heap=True) as visit:
        seconds = visit.timed_load(long_file)
        summary = visit.outcome("dataset", "summary", "ready")
        figure(f"Reading {summary['rows']:,} rows", seconds, "{:.1f} s")
        figure("Reading, against train.csv", seconds / usual, "{:.1f}x", most=12)
        figure("Training quick on it", visit.timed_run()[1], "{:.1f} s")
        pixels = summary["rows"] * summary["width"] * summary["height"] / 1e6
        figure("Heap for the long file", visit.heap_megabytes(), "{:.0f} MB", most=2 * pixels + 200)
    long_file.unlink()
