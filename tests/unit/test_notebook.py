"""The example notebook, in a real kernel, and what things look like in one."""

import re

import nbclient
import nbformat
import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from table_forms import Form, generated_digits
from toy_data import toy_dataset, toy_model

import inkling
from tooling.paths import PY, ROOT


def test_the_example_does_the_kaggle_job(tmp_path, monkeypatch):
    images, labels = generated_digits(per_class=30)
    (tmp_path / "train.csv").write_bytes(Form().write(images, labels)[1])
    (tmp_path / "test.csv").write_bytes(Form().write(images[::3], None)[1])
    monkeypatch.setenv("PYTHONPATH", str(PY))
    monkeypatch.delenv("MPLBACKEND", raising=False)
    for folder in ("IPYTHONDIR", "JUPYTER_DATA_DIR"):  # so that the kernel is this very Python
        monkeypatch.setenv(folder, str(tmp_path / folder))
    notebook = nbformat.read(ROOT / "docs" / "kaggle.ipynb", as_version=4)
    nbformat.validate(notebook)
    nbclient.execute(notebook, cwd=str(tmp_path), timeout=120)

    submission = pd.read_csv(tmp_path / "submission.csv")
    assert submission["ImageId"].tolist() == list(range(1, 101))
    assert (submission["Label"] == np.array(labels[::3], int)).mean() > 0.9
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [one.text for one in outputs if one.get("name") == "stderr"] == []
    shown = [one.data for one in outputs if "data" in one]
    html = "".join(data.get("text/html", "") for data in shown)
    assert re.search(r'<progress value="(\d+)" max="\1"></progress> Trained: .* accuracy', html)
    assert all(title in html for title in ("Examples", "Parameters", "Recall", "Least sure"))
    assert sum("image/png" in data for data in shown) == 1


@pytest.mark.parametrize(("validation", "curves"), [(0.1, 2), (0, 1)])
def test_a_history_plots_what_was_measured(validation, curves, tmp_path):
    inkling.save(toy_model(validation=validation), tmp_path / "model.npz")
    history = inkling.load(tmp_path / "model.npz").history
    loss, accuracy = history.plot(Figure().subplots(2))
    assert (len(loss.lines), len(accuracy.lines)) == (curves, curves)
    assert np.array_equal(loss.lines[0].get_xydata(), pd.DataFrame(history)[["samples", "loss"]])


def test_a_model_without_a_history_says_so():
    with pytest.raises(inkling.InklingError, match="no history"):
        inkling.combine([toy_model()] * 2).history.plot()


@pytest.mark.filterwarnings("ignore:.*labels don't match")
def test_labels_stay_text_in_every_summary():
    toy = toy_dataset()
    data = toy.with_labels(toy.labels, ("<script>", "b", "c"))
    model = toy_model(data)
    wrong = data.with_labels(np.roll(toy.labels, 1), data.classes)
    for thing in (data, model, inkling.evaluate(model, wrong), inkling.predict(model, toy.images)):
        html = thing._repr_html_()
        assert ("&lt;script&gt;" in html, "<script>" in html) == (True, False)
