"""The Code tab: scripts that run, train, answer the pad, and can harm nothing."""

import pytest
from page_helpers import (
    ALWAYS_FOUR,
    another_tab,
    downloaded,
    drop,
    expect_answer,
    expect_state,
    model_bytes,
    model_names,
    open_script,
    open_tab,
    reload,
    rename,
    result,
    wait_for_samples,
    write_csv,
)
from playwright.sync_api import expect

from inkling.models import modelfile
from tooling.host import Host
from tooling.visit import SEVEN

FROM_SCRATCH = """\
import csv, json, random, statistics
import numpy as np
with open("train.csv") as file:
    rows = list(csv.DictReader(file))
print(len(rows), "rows", list(rows[0])[:2], np.polynomial.Polynomial([1, 2])(3))
for step in range(40_000):
    print("step", step)
print("10%", end="\\r")
print("all done", end="")
"""
MAY_LEAVE = "() => dispatchEvent(new Event('beforeunload', { cancelable: true }))"
IMPORT_EVERYTHING = """\
import importlib, pkgutil, sys, warnings, numpy as np
warnings.simplefilter("ignore")
folders = [path for path in sys.path if "site-" not in path]
names = [one.name for one in pkgutil.iter_modules(folders)]
names += [f"numpy.{one.name}" for one in pkgutil.iter_modules(np.__path__)]
for name in names:
    if name.split(".")[-1][0] != "_" and name not in ("antigravity", "this", "numpy.conftest"):
        try:
            importlib.import_module(name)
        except Exception:
            print(name)
np.testing.assert_allclose(np.fft.ifft(np.fft.fft([1, 2])), np.ma.array([1, 2]))
print(len(names) > 150)
"""


def run(visit, source=None, ending="done"):
    if source:
        open_script(visit, source)
    visit["code-run"].click()
    state = visit.wait_for("code-output", "state", "done", "failed")
    printed = visit["code-output"].text_content()
    assert state == ending, printed
    return printed


def choose_file(visit, title):
    open_tab(visit, "Code").get_by_label("File to show").select_option(label=title)


def answering(visit):
    return expect(visit.page.get_by_text("Answering:"))


def editor(visit):
    return visit.page.get_by_role("textbox", name="Python source")


def test_a_from_scratch_script_reads_the_data_and_prints_every_line(shared, csvs):
    shared.load(csvs.train)
    first, *steps, last = run(shared, FROM_SCRATCH).split("\n")
    assert (first, last) == ("2000 rows ['label', 'pixel0'] 7.0", "all done")
    assert steps == [f"step {step}" for step in range(40_000)]


def test_stop_ends_an_endless_loop_and_an_error_marks_its_line(shared):
    open_script(shared, "while True:\n    print('again and again')")
    shared["code-run"].click()
    expect(shared["code-output"]).to_contain_text("again")
    shared["code-stop"].click()
    assert shared.data("code-output", "state") == "stopped"
    open_script(shared, "x = 1\ny = x / 0\n", "slip.py")
    assert 'File "slip.py", line 2' in run(shared, ending="failed")
    expect(shared.page.locator(".failed-line")).to_have_text("y = x / 0")


def test_a_function_answers_the_pad_and_a_test_file_until_stop(shared, csvs):
    shared.load(csvs.train)
    run(shared, ALWAYS_FOUR)
    assert shared.draw(SEVEN) == "4"
    inside = open_tab(shared, "Inside")
    for view in ("Step", "Sums"):
        inside.get_by_role("radio", name=view).check()
        expect(inside).to_contain_text("A function of yours answers the pad")
    expect(open_tab(shared, "Mistakes")).to_contain_text("rows that it may have learnt from")
    open_tab(shared, "Code")
    shared["test-file"].set_input_files(csvs.test)
    lines = shared.download("download-predictions").read_text().split()[1:]
    assert {line.split(",")[1] for line in lines} == {"4"}
    shared["code-stop"].click()
    expect_answer(shared, "7")


@pytest.mark.full
def test_own_layers_train_as_a_run_and_come_back_after_a_reload(shared, csvs):
    shared.load(csvs.train)
    choose_file(shared, "Your own layer")
    expect(editor(shared)).to_contain_text("Residual")
    source = downloaded(shared, shared.page.get_by_role("button", name="Download own_layer.py"))
    run(shared)
    expect_state(shared, "run", "done")
    assert result(shared)["accuracy"] > 0.8
    answering(shared).to_contain_text("own_layer.py")
    shared["clear"].click()
    answer = shared.draw(SEVEN)
    inside = open_tab(shared, "Inside")
    inside.get_by_role("button", name="Layer 2, Residual").click()
    expect(inside).to_contain_text("Residual is a layer of your own")
    inside.get_by_role("radio", name="Step").check()
    inside.get_by_role("button", name="Next").click()
    expect(inside.locator(".ran").last).to_contain_text("return x + self.correction")
    open_tab(shared, "Code")
    assert b"Residual" in model_bytes(shared).replace(b"\0", b"")

    reload(shared)
    answering(shared).to_contain_text("Starter")
    assert shared.data("code-output", "state") == "idle"
    loading = "import glob\ninkling.use(inkling.load(*glob.glob('models/*'), layers=[Residual]))"
    run(shared, source.split("assert ")[0] + loading)
    answering(shared).to_contain_text("model in mine")
    assert shared.draw(SEVEN) == answer


@pytest.mark.full
def test_models_of_one_name_each_have_a_file(shared, csvs):
    shared.load(csvs.train)
    layer = "import inkling\nclass Same(inkling.Layer):\n"
    layer += "    def forward(self, x): return x\n    def backward(self, dy): return dy\n"
    training = "for epochs in (1, 2): inkling.train('train.csv', layers=[Same()], epochs=epochs)"
    run(shared, layer + training)
    for name in model_names(shared)[:2]:
        rename(shared, name, "Twin")
    open_tab(shared, "Code")
    epochs = "inkling.load(f'models/{name}.npz', layers=[Same]).settings.epochs"
    run(shared, f"{layer}print([{epochs} for name in ('twin', 'twin_2')])")
    expect(shared["code-output"]).to_contain_text("[1.0, 2.0]")


@pytest.mark.full
def test_a_scripts_run_is_stored_and_goes_on_after_stop(shared, csvs):
    shared.load(csvs.train)
    training = "import inkling\nfor epochs in (1, 15):\n"
    training += "    inkling.train('train.csv', preset='plain', epochs=epochs, batch=1, rate=0.002)"
    run(shared, training)
    unbroken = modelfile.from_bytes(model_bytes(shared))
    assert unbroken.history[-1].samples == 15 * 1900

    shared["code-run"].click()
    expect_state(shared, "run", "running")
    wait_for_samples(shared, 2000)
    shared["stop"].click()
    expect_state(shared, "code-output", "stopped")
    expect_state(shared, "run", "stopped")
    shared["resume"].click()
    expect_state(shared, "run", "done")
    resumed = modelfile.from_bytes(model_bytes(shared))
    assert resumed.network.values.tolist() == unbroken.network.values.tolist()


def test_a_file_dropped_on_the_editor_goes_where_it_belongs(shared, digits, tmp_path):
    shared.load()
    open_script(shared, "print('mine')")
    expect(editor(shared)).to_have_text("print('mine')")
    table = write_csv(tmp_path / "few.csv", digits.labels[:20], digits.images[:20])
    drop(shared, ".cm-content", table)
    assert shared.outcome("dataset", "summary", "ready")["rows"] == 20
    assert editor(shared).inner_text() == "print('mine')"
    (tmp_path / "dropped.py").write_text("print('dropped')")
    drop(shared, ".cm-content", tmp_path / "dropped.py")
    expect(editor(shared)).to_have_text("print('dropped')")
    expect(shared["error"]).to_be_hidden()


def test_edits_are_kept_over_a_reload_and_an_example_stays_as_it_is(shared):
    choose_file(shared, "A gradient check")
    expect(editor(shared)).to_contain_text("Cube")
    editor(shared).press("Control+Home")
    shared.page.keyboard.type("# mine\n")
    expect(shared.page.get_by_label("The script's name")).to_have_value("gradient_check.py")
    shared.page.wait_for_function(MAY_LEAVE)
    reload(shared)
    expect(editor(shared)).to_contain_text("# mine")
    choose_file(shared, "A gradient check")
    expect(editor(shared)).not_to_contain_text("# mine")


@pytest.mark.full
def test_a_second_tab_follows_the_edits_and_a_layer_can_be_copied_out(shared):
    choose_file(shared, "layers.py")
    expect(shared["code-run"]).to_be_disabled()
    shared.page.get_by_label("Layer to copy").select_option("Tanh")
    shared.page.get_by_role("button", name="Copy it out").click()
    assert "The gradient is right: True" in run(shared)
    other = another_tab(shared)
    other["code-tab"].click()
    editor(other).press("Control+Home")
    other.page.keyboard.type("# from the other tab\n")
    expect(editor(shared)).to_contain_text("# from the other tab")
    other.page.close()


def test_a_script_has_no_storage_or_network_and_its_crash_loses_nothing(shared, site, csvs):
    shared.load(csvs.train)
    with Host(site) as elsewhere:
        printed = run(
            shared,
            "import js, os, pyodide_js, urllib.request\n"
            "ways = 'fetch XMLHttpRequest WebSocket WebTransport EventSource importScripts'\n"
            "ways += ' Worker indexedDB caches navigator BroadcastChannel FontFace eval'\n"
            "print([name for name in ways.split() if hasattr(js, name)])\n"
            "for attempt in (\n"
            "    lambda: js.Function.new('return 1')(),\n"
            f"    lambda: urllib.request.urlopen('{elsewhere.url}', timeout=1),\n"
            "):\n"
            "    try:\n        attempt()\n    except Exception:\n        print('refused')\n"
            "os.abort()\n",
            "failed",
        )
        assert elsewhere.requests == []
    assert printed.startswith("[]\nrefused\nrefused\n")
    assert "Your scripts, data and models are kept" in printed
    expect(shared["error"]).to_be_hidden()
    shared["clear"].click()
    assert shared.draw(SEVEN).isdigit()


@pytest.mark.full
def test_offline_a_script_has_all_of_numpy_and_the_library_and_the_manual_is_there(visit, host):
    visit.open().wait_for("app", "offline", "true")
    host.stop()
    reload(visit)
    assert run(visit, IMPORT_EVERYTHING).split() == ["True"]
    expect(editor(visit)).to_contain_text("importlib")
    visit.page.goto(visit.url + visit.page.get_by_role("link", name="Manual").get_attribute("href"))
    visit.page.get_by_role("link", name="A lesson plan").first.click()
    expect(visit.page.get_by_role("heading", level=1)).to_have_text("A lesson in 90 minutes")
