"""The verbs and their flags. NumPy is not imported here, so that `--help` stays quick."""

import argparse
from pathlib import Path
from typing import NoReturn

from inkling import __version__
from inkling.presets import PRESETS
from inkling.settings import AUTO, TABLE, Settings

# Per verb: what it does, and examples.
VERBS = {
    "serve": (
        "Open the page in a browser, or serve it to a room.",
        ["serve", "serve --host --no-browser"],
    ),
    "inspect": (
        "Say what a data file or a model file holds.",
        ["inspect train.csv", "inspect model.npz --json"],
    ),
    "train": (
        "Train a model. Ctrl-C or kill stops it and keeps the model so far.",
        [
            "train train.csv -o model.npz",
            "train train.csv --preset dense --epochs 2 --seed 7 -o dense.npz",
            "train holdout.csv --start model.npz -o more.npz",
            "train train-images-idx3-ubyte.gz train-labels-idx1-ubyte.gz -o model.npz",
        ],
    ),
    "evaluate": (
        "Score a model on labelled data.",
        ["evaluate model.npz holdout.csv", "evaluate model.npz holdout.csv --rows"],
    ),
    "predict": (
        "Read a test file into a Kaggle submission, or read pictures.",
        ["predict model.npz test.csv -o submission.csv", "predict model.npz seven.png"],
    ),
    "merge": (
        "Write files, folders and pictures as one train.csv.",
        ["merge anna.csv ben.csv -o class.csv", "merge pictures -o pictures.csv"],
    ),
    "suspects": (
        "List the rows whose label is likely a slip.",
        ["suspects train.csv -o suspects.csv"],
    ),
    "clean": (
        "Give the rows in a list of suspects their answers, or drop them.",
        [
            "clean train.csv --suspects suspects.csv -o cleaned.csv",
            "clean train.csv --suspects suspects.csv --drop -o fewer.csv",
        ],
    ),
    "combine": (
        "Make one model in which several vote.",
        ["combine model.npz dense.npz -o both.npz"],
    ),
    "export": ("Convert a model to ONNX.", ["export model.npz -o model.onnx"]),
    "site": (
        "Write the page as a zip for any static host.",
        ["site -o inkling-site.zip", "site --model model.npz -o my-site.zip"],
    ),
}
_DATA = "CSV, .gz, .zip, IDX or NumPy files, pictures, or folders of them (- is standard input)"


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"inkling: error: {message} (see {self.prog} --help)\n")


def make_parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="inkling",
        description="Train a small neural network on images of digits, and read handwriting.",
        epilog=_examples([examples[0] for _, examples in VERBS.values()]),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"inkling {__version__}")
    commands = parser.add_subparsers(dest="command", title="commands", metavar="COMMAND")
    verbs = {
        verb: commands.add_parser(
            verb,
            help=summary,
            description=summary,
            epilog=_examples(examples),
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        for verb, (summary, examples) in VERBS.items()
    }

    add_serving(verbs["serve"])
    for verb in ("serve", "site"):
        verbs[verb].add_argument(
            "--model", type=Path, metavar="MODEL", help="the page starts with this model"
        )
    for verb in ("evaluate", "predict", "export"):
        verbs[verb].add_argument("model", type=Path, metavar="MODEL", help="a model's .npz file")
    verbs["combine"].add_argument(
        "models", type=Path, nargs="+", metavar="MODEL", help="models with the same classes"
    )
    for verb in ("evaluate", "predict", "suspects"):
        verbs[verb].add_argument("--cores", metavar="N", help="how many to use (default: all)")
    for verb, also in {
        "inspect": ", or a model",
        "train": "",
        "evaluate": "",
        "predict": "; pictures named one by one are read as writing",
        "merge": "",
        "suspects": "",
        "clean": "",
    }.items():
        verbs[verb].add_argument("files", type=Path, nargs="+", metavar="FILE", help=_DATA + also)
        _add_corrections(verbs[verb])
    for verb, what in {
        "train": "the model (default: model.npz, if that is free)",
        "evaluate": "the report of every row, as CSV",
        "predict": "the answers, as CSV (default: standard output)",
        "merge": "the data (default: merged.csv, if that is free)",
        "suspects": "the list, as CSV (default: standard output)",
        "clean": "the data (default: cleaned.csv, if that is free)",
        "combine": "the model (default: combined.npz, if that is free)",
        "export": "the ONNX file (default: the model's name with .onnx, if that is free)",
        "site": "the zip (default: inkling-site.zip, if that is free)",
    }.items():
        verbs[verb].add_argument(
            "-o", "--output", type=Path, metavar="FILE", help=f"where to write {what}"
        )
    verbs["evaluate"].add_argument(
        "--rows", action="store_true", help="print a line for each row, then the efficiency"
    )
    verbs["evaluate"].add_argument(
        "--wrong", action="store_true", help="with --rows or -o: only the rows that are wrong"
    )
    verbs["suspects"].add_argument("--seed", default=1, metavar="N", help="(default: 1)")
    verbs["clean"].add_argument(
        "--suspects", type=Path, required=True, metavar="FILE", help="the rows to change"
    )
    verbs["clean"].add_argument("--drop", action="store_true", help="drop them instead")
    for verb in VERBS.keys() - {"serve"}:
        verbs[verb].add_argument("--json", action="store_true", help="print the result as JSON")
    verbs["train"].add_argument(
        "--start", type=Path, metavar="MODEL", help="go on from this model, at a gentler rate"
    )
    _add_settings(verbs["train"])
    return parser


def add_serving(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    room = "serve other computers too: on all of this one's networks, or at this address of it"
    add("--host", nargs="?", const="0.0.0.0", metavar="ADDRESS", help=room)
    add("--port", type=int, help="another port; the browser keeps each port's models apart")
    add("--no-browser", action="store_true", help="only print the address")


def _examples(examples: list[str]) -> str:
    return "examples:\n" + "\n".join(f"  inkling {example}" for example in examples)


def _add_corrections(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument_group("correcting how the data is read").add_argument
    where = "first, last, none, a heading or a number; for pictures, folder or name"
    add("--label", metavar="COLUMN", help=f"label column: {where}")
    add("--side", type=int, metavar="N", help="image size: N by N")
    add("--full-scale", type=float, metavar="MAX", help="value range: up to MAX")
    add("--lowest", type=float, metavar="MIN", help="value range: from MIN")
    switch = argparse.BooleanOptionalAction
    add("--crop", action=switch, help="pictures are writing, to crop and centre, and not photos")
    add("--dark-on-light", action=switch, help="polarity: the ink is darker than the paper")
    add("--transposed", action=switch, help="orientation: rows and columns are swapped")
    add("--member", metavar="NAME", help="read only this file of an archive or a folder")


def _add_settings(parser: argparse.ArgumentParser) -> None:
    presets = "\n".join(f"{name:8} {preset.summary}" for name, preset in PRESETS.items())
    group = parser.add_argument_group(
        "settings", f"Each overrides the preset's value. The defaults shown are quick's.\n{presets}"
    )
    for key, default in Settings().as_dict().items():
        setting = TABLE[key]
        shown = AUTO if default is None else default
        text = f"{setting.help} Takes {setting.allowed}; default {shown}."
        metavar = "NAME" if setting.choices else "TEXT" if setting.kind is str else "N"
        group.add_argument(f"--{key}", metavar=metavar, help=text.replace("%", "%%"))
