"""Looking into the browser's database, and planting one of version 1."""

import json
import zipfile
from pathlib import Path

from page_helpers import eventually

# What the first release stored after a taught, renamed run and a stopped one. Never change it.
VERSION_1 = zipfile.Path(Path(__file__).with_name("released") / "database-v1.zip")

READ = """(store) => new Promise((resolve) => {
    indexedDB.open("inkling").onsuccess = ({ target: { result: database } }) => {
        database.transaction(store).objectStore(store).getAll().onsuccess = ({ target }) => {
            database.close();
            const plain = (_, value) => value instanceof Blob ? "Blob" : value;
            resolve(JSON.parse(JSON.stringify(target.result, plain)));
        };
    };
})"""

PLANT = """([records, files]) => new Promise((resolve, reject) => {
    const bytes = (name) => Uint8Array.from(files[name], (byte) => byte.charCodeAt(0));
    const stores = JSON.parse(records, (_, value) =>
        value?.Blob ? new Blob([bytes(value.Blob)])
        : value?.Uint8Array ? bytes(value.Uint8Array) : value);
    const opening = indexedDB.open("inkling", 1);
    opening.onupgradeneeded = () => {
        for (const [name, records] of Object.entries(stores)) {
            const store = opening.result.createObjectStore(name, { keyPath: "id" });
            for (const record of records) store.put(record);
        }
    };
    opening.onerror = () => reject(opening.error);
    opening.onsuccess = () => {
        window.database = opening.result;
        resolve();
    };
})"""


def records(visit, store):
    """A store's records as JSON, with the word "Blob" for each Blob."""
    return visit.page.evaluate(READ, store)


def wait_for_checkpoints(visit, count=1):
    """The samples of each run that has a checkpoint, once there are this many."""

    def look():
        runs = [run for run in records(visit, "runs") if "checkpoint" in run.get("resume", {})]
        return len(runs) >= count and [run["progress"]["samples"] for run in runs]

    return eventually(visit, look, f"{count} checkpoints were stored")


def version_1():
    """The argument of PLANT."""
    files = {
        name: (VERSION_1 / name).read_bytes().decode("latin-1")
        for name in VERSION_1.root.namelist()
        if "/" in name and not name.endswith("/")
    }
    return [(VERSION_1 / "records.json").read_text("utf-8"), files]


def version_1_records():
    return json.loads((VERSION_1 / "records.json").read_text("utf-8"))


def plant_version_1(page, host):
    """The page keeps the connection, as `database`, until it goes elsewhere."""
    page.goto(host.url + "licenses.txt")
    page.evaluate(PLANT, version_1())
