"""A visitor to the built page, who knows only its `data-testid`s. For tests and benchmarks."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from playwright.sync_api import Locator, Page

Stroke = Sequence[tuple[float, float]]  # points as shares of the pad, y down

SEVEN: list[Stroke] = [[(0.3, 0.25), (0.5, 0.25), (0.7, 0.25), (0.58, 0.5), (0.45, 0.8)]]


class Visitor(ABC):
    """What the page's states mean, whichever library drives the browser."""

    @abstractmethod
    def __getitem__(self, test_id: str) -> Any: ...

    @abstractmethod
    def wait_until_there(self, selector: str) -> None: ...

    @abstractmethod
    def data(self, test_id: str, attribute: str) -> str | None: ...

    @abstractmethod
    def error_text(self) -> str: ...

    def wait_for(self, test_id: str, attribute: str, *values: str) -> str | None:
        """Wait until a data- attribute has one of the values, and say which."""
        states = (f'[data-testid="{test_id}"][data-{attribute}="{value}"]' for value in values)
        self.wait_until_there(", ".join(states))
        return self.data(test_id, attribute)

    def train(self) -> Any:
        """Train to the end. Returns the run's result."""
        self["train"].click()
        return self.outcome("run", "result", "done")

    def outcome(self, test_id: str, attribute: str, state: str) -> Any:
        """The JSON in an attribute, once the element has reached a state. Raises if it fails."""
        if self.wait_for(test_id, "state", state, "failed") == "failed":
            raise AssertionError(f"The {test_id} failed: {self.error_text()}")
        return json.loads(self.data(test_id, attribute) or "null")

    def answer(self) -> str | None:
        self.wait_for("prediction", "state", "sure", "unsure")
        return self.data("prediction", "label")


class Visit(Visitor):
    def __init__(self, page: Page, url: str) -> None:
        self.page = page
        self.url = url

    def __getitem__(self, test_id: str) -> Locator:
        return self.page.get_by_test_id(test_id)

    def open(self, **settings: object) -> "Visit":
        """Load the page afresh, with these settings in its address, and wait until it is ready."""
        self.page.goto("about:blank")
        self.page.goto(f"{self.url}#{urlencode(settings)}" if settings else self.url)
        self.wait_for("app", "ready", "true")
        return self

    def wait_until_there(self, selector: str) -> None:
        self.page.wait_for_selector(selector, state="attached")

    def data(self, test_id: str, attribute: str) -> str | None:
        return self[test_id].get_attribute(f"data-{attribute}")

    def error_text(self) -> str:
        return self["error"].inner_text()

    def load(self, *files: Path) -> Any:
        """Pick training files, or the sample digits if none is given. Returns the summary."""
        if files:
            self["train-file"].set_input_files(files)
        else:
            self["sample-data"].click()
        return self.outcome("dataset", "summary", "ready")

    def draw(self, strokes: Sequence[Stroke]) -> str | None:
        """Draw with the mouse. Returns the answer."""
        self["pad"].scroll_into_view_if_needed()
        box = self["pad"].bounding_box()
        assert box is not None
        for stroke in strokes:
            points = [
                (box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in stroke
            ]
            self.page.mouse.move(*points[0])
            self.page.mouse.down()
            for point in points[1:]:
                self.page.mouse.move(*point, steps=4)
            self.page.mouse.up()
        return self.answer()

    def download(self, test_id: str) -> Path:
        """Press a download button once it is enabled. The file lasts as long as the profile."""
        with self.page.expect_download() as started:
            self[test_id].click()
        return started.value.path()
