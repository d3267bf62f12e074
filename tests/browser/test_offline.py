"""The site as a whole: without its server, on a bad connection, and across versions."""

import re
import shutil

import pytest
from page_helpers import eventually, open_tab
from playwright.sync_api import expect

from tooling import browsers
from tooling.host import Host
from tooling.visit import SEVEN, Visit

SHORT_RUN = {"epochs": 4}


def wait_until_cached(visit):
    visit.wait_for("app", "offline", "true")


def do_the_main_job(visit, csvs):
    assert visit.load(csvs.train)["rows"] == 2000
    assert visit.train()["accuracy"] > 0.85
    assert visit.draw(SEVEN) == "7"


def test_the_whole_job_works_with_the_server_stopped(visit, host, context, csvs):
    requests = []
    context.on("request", lambda request: requests.append(request.url))
    wait_until_cached(visit.open(**SHORT_RUN))
    do_the_main_job(visit, csvs)
    model = visit.download("download-model").read_bytes()

    host.stop()
    context.new_cdp_session(visit.page).send("Network.clearBrowserCache")
    # Files that this first visit has not asked for yet come from the cache too.
    assert visit.download("download-onnx").stat().st_size > 10_000
    assert visit.load()["rows"] == 5000

    wait_until_cached(visit.open(**SHORT_RUN, seed=2))
    assert visit.download("download-model").read_bytes() == model
    do_the_main_job(visit, csvs)
    visit["test-file"].set_input_files(csvs.test)
    assert visit.download("download-predictions").read_text().startswith("ImageId,Label\n1,")

    assert any(url.endswith(".wasm") for url in requests), "the worker's requests are seen"
    assert [url for url in requests if not url.startswith((host.url, "blob:", "data:"))] == []


def test_the_policy_stops_requests_to_another_origin(visit, tmp_path):
    with Host(tmp_path, {"Access-Control-Allow-Origin": "*"}) as other:
        visit.open()
        attempts = """async (url) => {
            const load = (tag) => new Promise((onload) => document.body.append(
                Object.assign(document.createElement(tag), { src: url, onload, onerror: onload })
            ));
            await Promise.allSettled([fetch(url), load("img"), load("script")]);
        }"""
        visit.page.evaluate(attempts, other.url)
        (worker,) = visit.page.workers
        worker.evaluate("url => Promise.allSettled([fetch(url), import(url)])", other.url)
        assert other.requests == []


@pytest.mark.full
def test_the_main_job_works_on_the_plain_simd_kernels(visit, host, csvs):
    host.without_relaxed_simd()
    do_the_main_job(visit.open(**SHORT_RUN), csvs)


@pytest.mark.full
def test_it_starts_on_a_server_that_does_not_know_wasm(visit, host):
    host.media_types[".wasm"] = "application/octet-stream"
    assert visit.open().draw(SEVEN) == "7"


def test_a_browser_without_simd_is_told_so(visit, host):
    for build in ("relaxed", "simd"):
        host.file(f"kernels-{build}*").write_bytes(b"not valid here")
    visit.page.goto(visit.url)
    expect(visit["error"]).to_contain_text("needs WebAssembly with SIMD")


@pytest.mark.parametrize(
    ("pattern", "damage", "message"),
    [
        ("pyodide.asm.wasm", None, r"pyodide\.asm\.wasm: the server answered 404"),
        ("pyodide.asm.wasm", b"<html>", "could not start Python"),
        ("pyodide.asm-*.js", None, r"could not download pyodide\.asm"),
        ("main-*.js", None, "its script did not arrive"),
        ("python-*.bin", None, r"python-.*: the server answered 404"),
        ("numpy-*.bin", b"<html>", r"numpy-.*: it arrived damaged"),
    ],
)
def test_a_runtime_that_fails_to_load_is_named(visit, host, pattern, damage, message):
    if damage:
        host.file(pattern).write_bytes(damage)
    else:
        host.file(pattern).unlink()
    visit.page.goto(visit.url)
    expect(visit["error"]).to_contain_text(re.compile(message))
    expect(visit["app"]).not_to_have_attribute("data-ready", "true")


@pytest.mark.full
def test_the_first_load_goes_on_when_the_connection_comes_back(visit, host):
    host.drops = lambda path: path.endswith((".wasm", ".bin"))
    visit.page.goto(visit.url)
    expect(visit["error"]).to_contain_text("the connection failed")
    expect(visit["app"]).not_to_have_attribute("data-offline", "true")

    host.drops = lambda path: False
    visit.wait_for("app", "ready", "true")
    expect(visit["error"]).to_be_hidden()
    wait_until_cached(visit)
    host.stop()
    assert visit.open().draw(SEVEN) == "7"


@pytest.mark.full
def test_a_half_filled_cache_is_not_called_ready(visit, host):
    host.drops = lambda path: "onnx" in path  # which only the service worker asks for
    visit.open()

    def tried_again():
        assert visit.data("app", "offline") != "true"
        visit.page.evaluate("dispatchEvent(new Event('online'))")
        return sum("onnx" in path for path in host.requests) >= 2

    eventually(visit, tried_again, "the service worker tried again")
    host.drops = lambda path: False
    wait_until_cached(visit)


@pytest.fixture
def next_version(site, tmp_path):
    """The site as a later build would write it: the page differs, and no asset keeps its name."""
    folder = shutil.copytree(site, tmp_path / "next")
    (folder / "assets").rename(folder / "assets2")
    index, worker = folder / "index.html", folder / "sw.js"
    page = index.read_bytes().replace(b"assets/", b"assets2/")
    index.write_bytes(page.replace(b"<html", b"<html data-next"))
    listing = worker.read_bytes().replace(b"assets/", b"assets2/")
    worker.write_bytes(re.sub(rb"\b[0-9a-f]{32}\b", lambda old: old[0][::-1], listing))
    return folder


@pytest.mark.full
def test_a_new_version_waits_to_be_asked_for(visit, host, context, csvs, next_version):
    page, requests = visit.page, []
    update = page.get_by_role("button", name="Update now")
    wait_until_cached(visit.open(epochs=1000))
    other_tab = Visit(context.new_page(), host.url).open()
    visit.load(csvs.train)
    visit["train"].click()

    host.publish(next_version)
    page.evaluate("dispatchEvent(new Event('online'))")
    other_update = other_tab.page.get_by_role("button", name="Update now")
    expect(other_update).to_be_visible()
    expect(update).to_be_hidden()
    expect(visit["run"]).to_have_attribute("data-state", "running")

    visit["stop"].click()
    expect(update).to_be_visible()
    experiments = open_tab(visit, "Experiments")
    experiments.get_by_role("button", name="Depth").click()
    expect(update).to_be_hidden()
    experiments.get_by_role("button", name="Stop them").click()
    expect(update).to_be_visible()
    model = visit.download("download-model").read_bytes()

    page.on("request", lambda request: requests.append(request.url))
    page.reload()
    visit.wait_for("app", "ready", "true")
    assert not [url for url in requests if "/assets2/" in url], "a reload is still all old"

    # Until it is replaced, the old page may still be starting its helpers.
    page.once("framenavigated", lambda _: requests.clear())
    host.stop()
    update.click()
    page.wait_for_selector("html[data-next]")
    visit.wait_for("app", "ready", "true")
    assert not [url for url in requests if "/assets/" in url], "the update is all new"
    assert visit.download("download-model").read_bytes() == model

    # The other tab has not been reloaded under its user, and can still follow.
    assert other_tab.page.locator("html[data-next]").count() == 0
    other_update.click()
    other_tab.page.wait_for_selector("html[data-next]")


def test_it_can_be_installed(browser, host, tmp_path):
    # Chromium installs nothing from the private profiles that the other tests use.
    with browser.browser_type.launch_persistent_context(
        tmp_path, executable_path=browsers.chromium_path(), channel="chromium"
    ) as profile:
        page = profile.new_page()
        page.goto(host.url)
        devtools = profile.new_cdp_session(page)
        assert devtools.send("Page.getAppManifest")["errors"] == []
        assert devtools.send("Page.getInstallabilityErrors")["installabilityErrors"] == []


def test_a_page_opened_as_a_file_says_how_to_serve_it(page, site):
    page.goto((site / "index.html").as_uri())
    expect(page.get_by_text("inkling serve").first).to_be_visible()
