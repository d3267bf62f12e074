"""What holds for every request of the page."""

import json
import shutil

import test_bridge_data
import test_bridge_drawing
import test_bridge_inside
import test_bridge_scripts
import test_bridge_training
from page_driver import (
    ArrayBuffer,
    Blob,
    Upload,
)

from tooling.commands import run
from tooling.paths import WEB


def typescript(value):
    """A value as Pyodide hands it over. A NumPy value could not cross at all."""
    if isinstance(value, Upload | bytes):
        kinds = {Upload: 'File([], "")', Blob: "Blob()", ArrayBuffer: "ArrayBuffer(0)"}
        return "new " + kinds.get(type(value), "Uint8Array()")
    if type(value) is dict:
        return "{" + ",".join(f"{json.dumps(k)}:{typescript(v)}" for k, v in value.items()) + "}"
    if type(value) in (list, tuple):
        return "[" + ",".join(map(typescript, value)) + "]"
    assert type(value) in (type(None), bool, int, float, str), type(value)
    return "undefined" if value is None else json.dumps(value)


def test_pythons_replies_have_the_types_that_the_page_declares(page, tmp_path, monkeypatch):
    """The compiler refuses a missing, extra or mistyped field, and a request left untried."""
    for area in (test_bridge_training, test_bridge_drawing, test_bridge_inside, test_bridge_data):
        area.ask_everything(page)
    test_bridge_scripts.as_a_scripts_worker(page, tmp_path, monkeypatch)
    test_bridge_scripts.ask_everything(page)
    calls = {}
    for name, arguments, reply in page.calls:
        calls.setdefault(name, []).append((arguments, reply))
    shutil.copytree(WEB / "src/bridge/protocol", tmp_path / "protocol")
    (tmp_path / "calls.ts").write_text(
        'import type { Requests, ScriptNews } from "./protocol";\n'
        "type Call<Request extends Requests[keyof Requests]> ="
        " [Parameters<Request>, ReturnType<Request>];\n"
        f"export const news: ScriptNews[] = {typescript(page.news)};\n"
        "export const calls: { [Name in keyof Requests]: Call<Requests[Name]>[] } = "
        + typescript(calls).replace("]],", "]],\n")
    )
    compiler = WEB / "node_modules/typescript/bin/tsc"
    run("node", compiler, "--strict", "--noEmit", "--skipLibCheck", "calls.ts", cwd=tmp_path)


def test_a_bug_becomes_a_message_without_a_traceback(page):
    reply = page.outcome("scoring.report_csv")
    assert reply["message"] == "Something went wrong inside Inkling (KeyError: 'test')."
