"""What the first release stored must open in every later one, come what may."""

import json
from urllib.parse import urlsplit

import pytest
from page_helpers import (
    BRIEF,
    card,
    choose,
    delete,
    expect_state,
    library,
    model_bytes,
    model_names,
    reload,
    rename,
)
from playwright.sync_api import expect
from stored_records import VERSION_1, plant_version_1, records, version_1_records

from tooling.visit import SEVEN

TAUGHT, STOPPED = ((VERSION_1 / f"models/{index}/file").read_bytes() for index in (0, 1))

# Another database of the origin takes all the room that is left.
FILL_UP = """() => new Promise((full, roomy) => {
    const opening = indexedDB.open("filler");
    opening.onupgradeneeded = () => opening.result.createObjectStore("noise");
    const add = (count) => {
        if (count > 1000) return roomy(new Error("The storage never filled up."));
        const transaction = opening.result.transaction("noise", "readwrite");
        transaction.objectStore("noise").put(crypto.getRandomValues(new Uint8Array(8000)), count);
        transaction.oncomplete = () => add(count + 1);
        transaction.onabort = () => full();
    };
    opening.onsuccess = () => add(0);
})"""

# The tab goes in the middle of the second record's conversion.
INTERRUPTION = """{
    const put = IDBObjectStore.prototype.put;
    let files = 0;
    IDBObjectStore.prototype.put = function (...values) {
        const request = put.apply(this, values);
        if (this.name === "files" && !sessionStorage.interrupted && ++files === 2) {
            sessionStorage.interrupted = true;
            const stall = () => (this.get(0).onsuccess = stall);
            stall();
            IDBTransaction.prototype.commit = () => {};
            location.replace("licenses.txt");
        }
        return request;
    };
}"""


def blobs_left(visit):
    stores = ("models", "datasets", "runs")
    return sum(json.dumps(records(visit, store)).count('"Blob"') for store in stores)


def expect_all_of_version_1(visit):
    assert visit.outcome("dataset", "summary", "ready")["rows"] == 200
    expect(visit.page.get_by_role("button", name="Transpose", pressed=True)).to_be_visible()
    assert model_names(visit) == ["Run 2 · quick", "Taught"]
    expect(card(visit, "Draw")).to_contain_text("Answering: Taught")
    assert model_bytes(visit) == TAUGHT
    expect(library(visit).get_by_role("link", name="Use the settings")).to_have_count(2)
    expect(library(visit)).to_contain_text("90.0%")
    expect(library(visit)).to_contain_text("1 drawing")
    expect_state(visit, "run", "stopped")
    expect(visit["error"]).to_be_hidden()


def resume_to_the_end(visit):
    visit["resume"].click()
    run = visit.outcome("run", "result", "done")
    assert run["samples"] == version_1_records()["runs"][1]["progress"]["total_samples"]
    assert run["accuracy"] >= 0.85
    assert model_names(visit) == ["Run 2 · quick", "Taught"]


def test_version_1_opens_whole_after_an_interrupted_migration(visit, host, tmp_path):
    plant_version_1(visit.page, host)
    visit.page.add_init_script(INTERRUPTION)
    visit.page.goto(host.url, wait_until="commit")
    visit.page.wait_for_url("**/licenses.txt")
    assert blobs_left(visit) == 3

    expect_all_of_version_1(visit.open())
    assert blobs_left(visit) == 0
    (tmp_path / "old.csv").write_bytes((VERSION_1 / "old.csv").read_bytes())
    visit["test-file"].set_input_files(tmp_path / "old.csv")
    answers = (VERSION_1 / "answers-of-taught.csv").read_text()
    assert visit.download("download-predictions").read_text() == answers
    delete(visit, "1 drawing")
    assert visit.draw(SEVEN) == "4", "the model has the lesson in its own file"

    library(visit).get_by_label("Answer with Run 2").click()
    assert model_bytes(visit) == STOPPED
    resume_to_the_end(visit)
    delete(visit, "all")
    choose(visit, **BRIEF)
    visit.train()
    assert model_names(visit)[0] == "Run 3 · custom"


@pytest.mark.full
def test_version_1_opens_whole_with_no_room_to_convert_it(visit, host, context):
    devtools = context.new_cdp_session(visit.page)
    origin = {"origin": host.url.removesuffix(urlsplit(host.url).path)}
    devtools.send("Storage.overrideQuotaForOrigin", origin | {"quotaSize": 1_000_000})
    plant_version_1(visit.page, host)
    visit.page.evaluate(FILL_UP)
    expect_all_of_version_1(visit.open())
    assert blobs_left(visit) == 4

    rename(visit, "Run 2 · quick", "Later")
    expect(visit.page.get_by_text("storage is full")).to_be_visible()
    devtools.send("Storage.overrideQuotaForOrigin", origin)
    delete(visit, "1 drawing")
    visit.page.get_by_role("button", name="Empty the trash").first.click()
    expect(visit.page.get_by_text("storage is full")).to_be_hidden()
    assert blobs_left(visit) == 0
    reload(visit)
    assert model_names(visit) == ["Later", "Taught"]
    assert model_bytes(visit) == TAUGHT


@pytest.mark.full
def test_a_tab_of_version_1_is_waited_for_and_its_run_left_alone(visit, host, context):
    old = context.new_page()
    plant_version_1(old, host)
    old.evaluate(
        """(run) => new Promise((held) => {
            const runs = database.transaction("runs", "readwrite").objectStore("runs");
            runs.get(run).onsuccess = ({ target }) =>
                runs.put({ ...target.result, state: "running" });
            navigator.locks.request(`inkling-run-${run}`, () => new Promise(() => held()));
        })""",
        version_1_records()["runs"][1]["id"],
    )
    visit.page.goto(host.url)
    expect(visit.page.get_by_text("An older Inkling is still open")).to_be_visible()
    old.evaluate("database.close()")
    visit.wait_for("app", "ready", "true")
    expect(visit.page.get_by_text("An older Inkling is still open")).to_be_hidden()
    expect(library(visit)).to_contain_text("training in another tab")
    expect_state(visit, "run", "idle")

    old.close()
    library(visit).get_by_label("Resume run 2").click()
    assert visit.outcome("run", "result", "done")["samples"] == 7200

    # A later release, in its turn, is not kept waiting.
    visit.page.evaluate(
        "new Promise((done) => (indexedDB.open('inkling', 99).onsuccess = () => done()))"
    )
    expect(visit.page.get_by_text("A newer Inkling")).to_be_visible()
