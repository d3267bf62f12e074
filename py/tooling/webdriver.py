"""Stock browsers through Selenium. Playwright drives only its own Firefox and WebKit."""

import os
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from selenium import webdriver
from selenium.webdriver.common.action_chains import ActionChains
from selenium.webdriver.common.by import By
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.remote.webelement import WebElement
from selenium.webdriver.support.wait import WebDriverWait

from tooling import browsers
from tooling.visit import Stroke, Visitor

TIMEOUT_SECONDS = 120
WIDTH, HEIGHT = 1440, 1000


@contextmanager
def firefox() -> Iterator[WebDriver]:
    """A headless Firefox with a new profile. Without a geckodriver, Selenium fetches one."""
    options = webdriver.FirefoxOptions()
    options.binary_location = browsers.firefox_path() or ""
    for argument in ("--headless", f"--width={WIDTH}", f"--height={HEIGHT}"):
        options.add_argument(argument)
    with webdriver.Firefox(
        options, webdriver.FirefoxService(browsers.geckodriver_path())
    ) as driver:
        yield driver


@contextmanager
def chromium() -> Iterator[WebDriver]:
    """For measuring memory: Playwright has every worker keep a copy of all that it downloads."""
    options = webdriver.ChromeOptions()
    options.binary_location = browsers.chromium_path() or ""
    for argument in ("--headless", "--no-sandbox", f"--window-size={WIDTH},{HEIGHT}"):
        options.add_argument(argument)
    with webdriver.Chrome(options, webdriver.ChromeService(browsers.chromedriver_path())) as driver:
        yield driver


@contextmanager
def webkit() -> Iterator[WebDriver]:
    """WebKitGTK, Safari's engine. Under automation it is always a private window."""
    with _virtual_screen() as display:
        # Compositing would go through Mesa's imitation of a GPU, which takes a core and can crash.
        screen = {"DISPLAY": display, "GDK_BACKEND": "x11", "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        environment = os.environ | screen
        service = webdriver.WebKitGTKService(browsers.webkit_driver_path(), env=environment)
        with webdriver.WebKitGTK(service=service) as driver:
            driver.set_window_size(WIDTH, HEIGHT)
            yield driver


@contextmanager
def _virtual_screen() -> Iterator[str]:
    """WebKitGTK has no headless mode. Xvfb picks a free display, and prints it once it is up."""
    command = ["Xvfb", "-displayfd", "1", "-screen", "0", f"{WIDTH}x{HEIGHT}x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            assert screen.stdout is not None
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


class DrivenVisit(Visitor):
    """`tooling.visit.Visit`, for a browser that Selenium drives."""

    def __init__(self, driver: WebDriver, url: str) -> None:
        self.driver = driver
        self.url = url

    def __getitem__(self, test_id: str) -> WebElement:
        return self.find(f'[data-testid="{test_id}"]:not(:disabled)')

    def find(self, selector: str) -> WebElement:
        """Wait for the element that a CSS selector names."""
        waiting = WebDriverWait(self.driver, TIMEOUT_SECONDS, poll_frequency=0.05)
        return waiting.until(lambda d: d.find_element(By.CSS_SELECTOR, selector), selector)

    def open(self, **settings: object) -> "DrivenVisit":
        self.driver.get("about:blank")
        self.driver.get(f"{self.url}#{urlencode(settings)}")
        self.wait_for("app", "ready", "true")
        return self

    def wait_until_there(self, selector: str) -> None:
        self.find(selector)

    def data(self, test_id: str, attribute: str) -> str | None:
        return self[test_id].get_dom_attribute(f"data-{attribute}")

    def error_text(self) -> str:
        return self["error"].text

    def load(self, file: Path) -> Any:
        self["train-file"].send_keys(str(file))
        return self.outcome("dataset", "summary", "ready")

    def draw(self, strokes: Sequence[Stroke]) -> str | None:
        pad, mouse = self["pad"], ActionChains(self.driver, duration=0)
        self.driver.execute_script("arguments[0].scrollIntoView({ block: 'center' })", pad)
        side = pad.size["width"]
        for stroke in strokes:
            # Selenium measures from an element's centre.
            start, *rest = ((round((x - 0.5) * side), round((y - 0.5) * side)) for x, y in stroke)
            mouse.move_to_element_with_offset(pad, *start).click_and_hold()
            for point in rest:
                mouse.move_to_element_with_offset(pad, *point)
            mouse.release()
        mouse.perform()
        return self.answer()
