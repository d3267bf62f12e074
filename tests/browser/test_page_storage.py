"""What the first release stored must open in every later one. Never change these records."""

import json

from page_helpers import card, expect_state, model_bytes
from playwright.sync_api import expect

STORE_VERSION_1 = """([model, dataset]) => new Promise((resolve) => {
    const blob = (text) => new Blob([Uint8Array.from(text, (byte) => byte.charCodeAt(0))]);
    const orientation = { dark_on_light: false, transposed: true };
    const overrides = { layers: "dense4", epochs: "2" };
    const curves = { samples: [9], loss: [1], validation_loss: [1], accuracy: [0.5] };
    const stores = {
        models: [{
            id: "m", name: "Old model", created: 1, origin: "imported", file: blob(model),
            facts: { classes: ["0", "1"], side: 28, layers: "dense4", accuracy: 0.5 },
        }],
        datasets: [{ id: "d", name: "old.csv", rows: 40, orientation, file: blob(dataset) }],
        runs: [{
            id: "r", number: 7, created: 1, state: "stopped", overrides, dataName: "old.csv",
            seconds: 1, resume: { datasetId: "d", orientation },
            progress: {
                settings: { preset: "quick", ...overrides }, samples: 9, total_samples: 64,
                accuracy: 0.5, used_pen: false, curves,
            },
        }],
        drawings: [{ id: "p", created: 1, label: "a", side: 8, pixels: new Uint8Array(64) }],
        choices: [{ id: "model", chosen: "m" }, { id: "dataset", chosen: "d" }],
    };
    const opening = indexedDB.open("inkling", 1);
    opening.onupgradeneeded = () => {
        for (const [name, records] of Object.entries(stores)) {
            const store = opening.result.createObjectStore(name, { keyPath: "id" });
            for (const record of records) store.put(record);
        }
    };
    opening.onsuccess = () => resolve(opening.result.close());
})"""

DATASET_HEAD = {
    "version": 1,
    "rows": 40,
    "side": 8,
    "classes": ["a", "b"],
    "conventions": {"full_scale": 255, "dark_on_light": False, "transposed": False},
    "ids": None,
    "source": {
        "name": "old.csv",
        "form": "table",
        "label": "first",
        "label_options": {},
        "id_name": "",
        "members": [],
        "notes": [],
    },
}


def test_the_records_of_version_1_open(visit, host):
    model = host.file("starter.npz").read_bytes()
    pixels = bytes(range(64)) * 40
    dataset = json.dumps(DATASET_HEAD).encode() + b"\n" + bytes([0, 1] * 20) + pixels
    visit.page.goto(host.url + "licenses.txt")
    visit.page.evaluate(STORE_VERSION_1, [model.decode("latin-1"), dataset.decode("latin-1")])

    visit.open()
    summary = visit.outcome("dataset", "summary", "ready")
    assert (summary["classes"], summary["pixel_sum"]) == ({"a": 20, "b": 20}, sum(pixels))
    expect(visit.page.get_by_role("button", name="Transpose", pressed=True)).to_be_visible()
    expect(card(visit, "Draw")).to_contain_text("Answering: Old model")
    assert model_bytes(visit) == model
    expect(card(visit, "Past runs")).to_contain_text("Run 7")
    expect(card(visit, "Kept in this browser")).to_contain_text("1 drawing")
    expect_state(visit, "run", "stopped")
    visit["resume"].click()
    assert visit.outcome("run", "result", "done")["samples"] > 9
