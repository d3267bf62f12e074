"""Firefox, and WebKit in a private window, which refuses to store a Blob."""

import io
import sys
import zipfile

import numpy as np
import pytest
from page_helpers import STOPPABLE
from PIL import Image
from selenium.webdriver import Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait
from stored_records import PLANT, READ, version_1

from tooling import webdriver
from tooling.visit import SEVEN

pytestmark = pytest.mark.full


@pytest.fixture(params=["firefox", "webkit"])
def driven(request, host):
    if request.param == "webkit" and sys.platform != "linux":
        pytest.skip("WebKitGTK runs on Linux")
    with getattr(webdriver, request.param)() as driver:
        yield webdriver.DrivenVisit(driver, host.url)


def test_the_main_job_works_with_and_without_the_server(driven, host, csvs):
    for _ in ("online", "offline"):
        driven.open(epochs=4).wait_for("app", "offline", "true")
        assert driven.load(csvs.train)["rows"] == 2000
        assert driven.train()["accuracy"] > 0.85
        assert driven.draw(SEVEN) == "7"
        host.stop()


def test_a_helper_starts_without_the_server_and_changes_no_bit(driven, host, csvs):
    team = {"layers": "conv4x5-pool-dense16", "epochs": 30, "replicas": 2}
    driven.open(**team, cores=1).wait_for("app", "offline", "true")
    host.stop()
    driven.load(csvs.train)
    driven.train()
    before = living_workers(driven)  # WebKit keeps them, for the way back
    driven.open(**team, cores=2)
    WebDriverWait(driven.driver, 60).until(lambda _: len(living_workers(driven) - before) == 2)
    workers = living_workers(driven) - before
    for _ in range(2):
        driven.train()
    assert living_workers(driven) - before == workers  # one that failed would have been replaced
    runs = driven.driver.execute_script(f"return ({READ})('runs')")
    assert [run["progress"]["curves"] for run in runs] == [runs[0]["progress"]["curves"]] * 3


def living_workers(driven):
    held = driven.driver.execute_script("return navigator.locks.query()")["held"]
    return {lock["name"] for lock in held if lock["name"].startswith("inkling-worker")}


def test_small_pictures_are_decoded_as_pillow_decodes_them(driven, digits, tmp_path):
    path, total = tmp_path / "pictures.zip", 0
    with zipfile.ZipFile(path, "w") as archive:
        for row in range(600):
            kind = ("png", "jpeg")[row % 2]
            Image.fromarray(digits.images[row]).save(file := io.BytesIO(), kind)
            archive.writestr(f"{digits.labels[row]}/{row}.{kind}", file.getvalue())
            total += int(np.sum(Image.open(file)))
    summary = driven.open().load(path)
    assert (summary["rows"], summary["pixel_sum"]) == (600, pytest.approx(total, rel=0.001))


def answering(driven):
    return driven.find(".draw-card .card-aside b").text


def test_what_is_stored_outlasts_reloads_and_renames(driven, csvs):
    driven.open(**STOPPABLE | {"epochs": 12}).load(csvs.train)
    driven["train"].click()
    driven.find(".run-progress [role=progressbar]:not([aria-valuenow='0'])")
    driven["stop"].click()
    driven.find("[data-testid=download-model]:enabled")
    driven.draw(SEVEN)
    Select(driven.find(".teach select")).select_by_visible_text("3")
    driven.find(".teach button").click()
    driven.wait_for("prediction", "label", "3")

    for name in "ABC":
        driven.find("#library-tab").click()
        field = driven.find("input.name")
        field.send_keys(Keys.CONTROL, "a")
        field.send_keys(name, Keys.ENTER)
        driven.driver.execute_script(f"return ({READ})('models')")  # waits for the write
        assert answering(driven.open()) == name
        assert driven.outcome("dataset", "summary", "ready")["rows"] == 2000
    assert driven.draw(SEVEN) == "3"
    driven["resume"].click()
    assert driven.outcome("run", "result", "done")["samples"] == 12 * 1900
    assert answering(driven) == "C"
    assert "nothing is being kept" not in driven["app"].text


def test_a_script_trains_is_confined_and_stops(driven, tmp_path):
    script = tmp_path / "mine.py"
    script.write_text(
        "import inkling, js\n"
        "inkling.train('train.csv', preset='plain', epochs=1)\n"
        "print('confined', not any(hasattr(js, name) for name in ('fetch', 'indexedDB')))\n"
        "while True: pass\n"
    )
    driven.open()["code-file"].send_keys(str(script))
    driven.find(".code-files input[type=text][value='mine.py']")
    driven.find("[data-testid=code-run]:enabled").click()
    assert driven.find("[data-testid=code-output] samp").text == "confined True"
    driven["code-stop"].click()
    driven.wait_for("code-output", "state", "stopped")
    assert driven.outcome("run", "result", "done")["accuracy"] > 0.8


def test_firefox_opens_version_1(host):
    """WebKit's private window can't hold such a database: it has Blobs in it."""
    with webdriver.firefox() as driver:
        driver.get(host.url + "licenses.txt")
        driver.execute_script(
            f"return ({PLANT})(arguments[0]).then(() => database.close())", version_1()
        )
        driven = webdriver.DrivenVisit(driver, host.url).open()
        assert answering(driven) == "Taught"
        driven["resume"].click()
        assert driven.outcome("run", "result", "done")["samples"] == 7200
