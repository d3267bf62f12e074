"""A stock Firefox, driven through WebDriver BiDi. Playwright drives only a patched build."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import Any

from websockets.sync.client import ClientConnection, connect

from tooling.browsers import firefox_path
from tooling.commands import BuildError
from tooling.visit import Stroke

TIMEOUT_SECONDS = 120
LISTENING = "WebDriver BiDi listening on "
FIND = """(selector) => new Promise(function look(found) {
    const element = document.querySelector(selector);
    element ? found(element) : setTimeout(look, 20, found);
})"""


class Firefox:
    """One tab. Elements are named by CSS selectors, and are waited for."""

    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._ids = count()
        self._send("session.new", capabilities={})
        self._tab = self._send("browsingContext.create", type="tab")["context"]

    def goto(self, url: str) -> None:
        for address in ("about:blank", url):
            self._send("browsingContext.navigate", context=self._tab, url=address, wait="complete")

    def attribute(self, selector: str, name: str) -> Any:
        element = self._find(selector)
        return self._call("(e, name) => e.getAttribute(name)", element, _text(name)).get("value")

    def pick_file(self, selector: str, file: Path) -> None:
        element = self._find(selector)
        self._send("input.setFiles", context=self._tab, element=element, files=[str(file)])

    def click(self, selector: str) -> None:
        self.drag(selector, [(0.5, 0.5)])

    def drag(self, selector: str, stroke: Stroke) -> None:
        element = self._find(selector)
        measure = """(e) => {
            e.scrollIntoView({ block: "center", behavior: "instant" });
            return JSON.stringify(e.getBoundingClientRect());
        }"""
        box = json.loads(self._call(measure, element)["value"])
        points = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in stroke]
        start, *moves = ({"type": "pointerMove", "x": round(x), "y": round(y)} for x, y in points)
        down, up = ({"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp"))
        mouse = {"type": "pointer", "id": "mouse", "actions": [start, down, *moves, up]}
        self._send("input.performActions", context=self._tab, actions=[mouse])

    def _find(self, selector: str) -> dict[str, str]:
        return {"sharedId": self._call(FIND, _text(selector))["sharedId"]}

    def _call(self, function: str, *arguments: dict[str, str]) -> Any:
        outcome = self._send(
            "script.callFunction",
            functionDeclaration=function,
            arguments=arguments,
            target={"context": self._tab},
            awaitPromise=True,
        )
        assert outcome["type"] == "success", outcome
        return outcome["result"]

    def _send(self, method: str, **parameters: object) -> Any:
        self._socket.send(
            json.dumps({"id": next(self._ids), "method": method, "params": parameters})
        )
        reply = json.loads(self._socket.recv(TIMEOUT_SECONDS))
        assert reply["type"] == "success", reply
        return reply["result"]


def _text(value: str) -> dict[str, str]:
    return {"type": "string", "value": value}


@contextmanager
def firefox() -> Iterator[Firefox]:
    """A headless Firefox with a new profile."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port=0"]
        command = [firefox_path() or "firefox", *options]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                line = next((line for line in process.stderr or () if LISTENING in line), None)
                if line is None:
                    raise BuildError("Firefox did not start.")
                address = line.partition(LISTENING)[2].strip()
                with connect(f"{address}/session", proxy=None) as socket:
                    yield Firefox(socket)
            finally:
                process.terminate()
