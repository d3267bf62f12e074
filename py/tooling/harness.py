"""Running Python in the built runtime in a browser, for tests and benchmarks.

python -m tooling.harness [--kernels simd] [--file DATA]... SCRIPT
"""

import argparse
import json
import sys
import textwrap
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Error, Page

from tooling.browsers import chromium
from tooling.dist import build_harness
from tooling.host import Host

KERNELS = ("relaxed", "simd")


class Runtime:
    """Pyodide, NumPy, inkling and the kernels in a worker, loaded as the page loads them."""

    def __init__(self, page: Page) -> None:
        self.page = page

    def run(self, code: str) -> Any:
        """Run Python. The value of its last expression comes back through JSON."""
        return json.loads(self.page.evaluate("code => harness.run(code)", textwrap.dedent(code)))

    def put(self, *files: Path) -> None:
        """Copy files into the working directory, from where modules can be imported too."""
        self.page.locator("input").set_input_files(files)
        self.page.evaluate("harness.put([...document.querySelector('input').files])")


@contextmanager
def runtime(browser: Browser, kernels: str = "relaxed") -> Iterator[Runtime]:
    with Host(build_harness()) as host, browser.new_context() as context:
        if kernels == "simd":
            host.without_relaxed_simd()
        page = context.new_page()
        page.on("console", lambda message: print(message.text, flush=True))
        page.goto(host.url)
        page.evaluate("harness.start()")
        yield Runtime(page)


def main() -> None:
    parser = argparse.ArgumentParser(description="Run a script in the page's Python runtime.")
    parser.add_argument("script", type=Path)
    parser.add_argument("--kernels", choices=KERNELS, default=KERNELS[0])
    parser.add_argument("--file", type=Path, action="append", default=[], help="copy this in")
    options = parser.parse_args()
    with chromium() as browser, runtime(browser, options.kernels) as python:
        python.put(*options.file)
        try:
            python.run(options.script.read_text(encoding="utf-8") + "\nNone")
        except Error as error:
            sys.exit(error.message)


if __name__ == "__main__":
    main()
