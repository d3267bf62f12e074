"""Finding, installing and starting the browsers that the tests and benchmarks drive."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tooling.commands import BuildError, python, run, say

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
FIREFOX_NAMES = (
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:/Program Files/Mozilla Firefox/firefox.exe",
)


def _find(variable: str, names: tuple[str, ...]) -> str | None:
    return os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)


def chromium_path() -> str | None:
    """The machine's own Chromium. None leaves the choice to Playwright."""
    return _find("INKLING_CHROMIUM", CHROMIUM_NAMES)


def firefox_path() -> str | None:
    return _find("INKLING_FIREFOX", FIREFOX_NAMES)


def install_chromium() -> None:
    if chromium_path() or _install_from_debian("chromium"):
        return
    try:
        python("playwright", "install", "chromium")
    except BuildError:
        raise BuildError("Chromium is needed: put it on PATH, or set INKLING_CHROMIUM.") from None


def install_other_browsers() -> None:
    if not firefox_path() and not _install_from_debian("firefox-esr"):
        raise BuildError("Firefox is needed: put it on PATH, or set INKLING_FIREFOX.")


def _install_from_debian(package: str) -> bool:
    """Install a package where that takes no password: as root on Debian, as in a container."""
    release = Path("/etc/os-release")
    if not (release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0):
        return False
    say(f"Installing Debian's {package}")
    env = {"DEBIAN_FRONTEND": "noninteractive"}
    run("apt-get", "update", env=env, quiet=True)
    run("apt-get", "install", "--yes", "--no-install-recommends", package, env=env, quiet=True)
    return True


@contextmanager
def chromium() -> Iterator[Browser]:
    """A headless Chromium."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        try:
            yield browser
        finally:
            browser.close()
