"""Finding, installing and starting the browsers that the tests and benchmarks drive."""

import os
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright

from tooling.commands import BuildError, python, run, say
from tooling.paths import CACHE

CHROMIUM_NAMES = ("chromium", "chromium-browser", "google-chrome")
FIREFOX_NAMES = (
    "firefox-esr",
    "firefox",
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:/Program Files/Mozilla Firefox/firefox.exe",
)
GECKODRIVER = CACHE / "geckodriver"
# Chromium finds this name on loopback, and treats it as it does any host on plain HTTP.
INSECURE_HOST = "classroom.test"


def _find(variable: str, names: tuple[str, ...]) -> str | None:
    return os.environ.get(variable) or next(filter(None, map(shutil.which, names)), None)


def chromium_path() -> str | None:
    """The machine's own Chromium. None leaves the choice to Playwright."""
    return _find("INKLING_CHROMIUM", CHROMIUM_NAMES)


def firefox_path() -> str | None:
    return _find("INKLING_FIREFOX", FIREFOX_NAMES)


def geckodriver_path() -> str | None:
    return _find("INKLING_GECKODRIVER", ("geckodriver", str(GECKODRIVER / "bin/geckodriver")))


def chromedriver_path() -> str | None:
    """Debian's is installed if it can be. With None, Selenium fetches one."""
    if not shutil.which("chromedriver"):
        install_from_debian("chromium-driver")
    return shutil.which("chromedriver")


def webkit_driver_path() -> str | None:
    return _find("INKLING_WEBKIT_DRIVER", ("WebKitWebDriver",))


def install_chromium() -> None:
    if chromium_path() or install_from_debian("chromium"):
        return
    try:
        python("playwright", "install", "chromium")
    except BuildError:
        raise BuildError("Chromium is needed: put it on PATH, or set INKLING_CHROMIUM.") from None


def install_other_browsers() -> None:
    if not firefox_path() and not install_from_debian("firefox-esr"):
        raise BuildError("Firefox is needed: put it on PATH, or set INKLING_FIREFOX.")
    # Debian has no geckodriver. Where there is no micromamba either, Selenium fetches Mozilla's.
    if not geckodriver_path() and shutil.which("micromamba"):
        say("Installing conda-forge's geckodriver")
        place = ("--prefix", GECKODRIVER, "--channel", "conda-forge")
        run("micromamba", "create", "--yes", *place, "geckodriver=0.37.1", quiet=True)
    has_webkit = webkit_driver_path() and shutil.which("Xvfb")
    needs_webkit = sys.platform == "linux" and not has_webkit
    if needs_webkit and not install_from_debian("webkit2gtk-driver", "xvfb"):
        raise BuildError("WebKit is needed: put WebKitWebDriver and Xvfb on PATH.")


def install_from_debian(*packages: str) -> bool:
    """Install packages where that takes no password: as root on Debian, as in a container."""
    release = Path("/etc/os-release")
    if not (release.exists() and "ID=debian" in release.read_text().split() and os.geteuid() == 0):
        return False
    say(f"Installing Debian's {' and '.join(packages)}")
    env = {"DEBIAN_FRONTEND": "noninteractive"}
    run("apt-get", "update", env=env, quiet=True)
    run("apt-get", "install", "--yes", "--no-install-recommends", *packages, env=env, quiet=True)
    return True


@contextmanager
def chromium() -> Iterator[Browser]:
    """A headless Chromium."""
    with sync_playwright() as playwright:
        rules = f"--host-resolver-rules=MAP {INSECURE_HOST} 127.0.0.1"
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=[rules])
        try:
            yield browser
        finally:
            browser.close()
