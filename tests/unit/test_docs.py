"""The manual stays true: its examples run, its links lead somewhere, its tables match the code.

Commands that install or build are left to tests/install.
"""

import gzip
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from table_forms import Form, generated_digits, idx

import inkling
from inkling.cli.arguments import VERBS
from inkling.cli.main import main
from inkling.data import limits
from inkling.settings import TABLE
from tooling import manual

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("README.md"), *ROOT.glob("docs/*.md")])
FENCE = re.compile(r"^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^ *(?:\$ )?(?:\S*/|\S*python3? -m )?inkling (.*)", re.MULTILINE)


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def readers_folder(tmp_path_factory):
    """Small versions of the files that the examples name."""
    folder = tmp_path_factory.mktemp("reader")
    images, labels = generated_digits(per_class=4)
    for name, data in {
        "train.csv": Form().write(images, labels)[1],
        "holdout.csv": Form().write(images[::3], labels[::3])[1],
        "test.csv": Form().write(images[::3], None)[1],
        "train-images-idx3-ubyte.gz": gzip.compress(idx(images)),
        "train-labels-idx1-ubyte.gz": gzip.compress(idx(np.array(labels, int))),
    }.items():
        (folder / name).write_bytes(data)
    for name, rows in {"anna.csv": slice(20), "ben.csv": slice(20, None)}.items():
        (folder / name).write_bytes(Form().write(images[rows], labels[rows])[1])
    for row, (image, label) in enumerate(zip(images, labels, strict=True)):
        (folder / "pictures" / label).mkdir(parents=True, exist_ok=True)
        Image.fromarray(image).save(folder / "pictures" / label / f"{row}.png")
    Image.fromarray(~images[labels.index("7")]).save(folder / "seven.png")
    inkling.save(inkling.train(images, labels, epochs=1), folder / "model.npz")
    (folder / "web/public").mkdir(parents=True)  # where the starter model is written
    return folder


@pytest.fixture
def run(readers_folder, page_folder, tmp_path, monkeypatch):
    """Runs an example in a copy of that folder. test_serving.py covers serving."""
    monkeypatch.chdir(shutil.copytree(readers_folder, tmp_path / "work"))
    monkeypatch.setattr("inkling.serving.serve", lambda *_: None)
    monkeypatch.setattr("inkling.training.suspects.LEAST_SAMPLES", 2000)

    def run(command):
        try:
            status = main(shlex.split(command, comments=True))
        except SystemExit as end:  # --help and --version
            status = end.code
        assert status == 0, command

    return run


def examples(page):
    """Its Python blocks and its inkling commands, in order, as (is Python, text)."""
    for language, code in FENCE.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            yield True, code
        elif language != "text":
            yield from ((False, line) for line in COMMAND.findall(code.replace("\\\n", " ")))


@pytest.mark.parametrize("page", [p for p in PAGES if any(examples(p))], ids=lambda page: page.name)
def test_the_examples_on_a_page_run(page, run):
    names = {}
    for is_python, text in examples(page):
        if is_python:
            exec(compile(text, page.name, "exec"), names)
        else:
            run(text)


def test_the_examples_in_the_help_run(run):
    for _, commands in VERBS.values():
        for command in commands:
            run(command)


def test_every_verb_and_public_name_is_documented():
    reference = text_of("docs/cli-and-api.md")
    assert [
        name for name in [*VERBS, *inkling.__all__] if not re.search(f"[`.]{name}", reference)
    ] == []


def test_the_table_of_settings_is_current():
    rows = "".join(f"| `{key}` | {row.allowed} | {row.help} |\n" for key, row in TABLE.items())
    assert rows in text_of("docs/cli-and-api.md"), f"The table should read:\n{rows}"


def test_the_table_of_limits_is_current():
    table = text_of("docs/formats.md").split("## Limits")[1].split("##")[0]
    for name, limit in vars(limits).items():
        if name.startswith(("MOST", "LONGEST")):
            assert (f"| {limit // 10**9} GB" if name == "MOST_BYTES" else f"| {limit:,}") in table


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_between_pages_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in map(manual.anchor, headings)
