"""One function per verb."""

import json
import os
import sys
import time
import zipfile
from argparse import Namespace
from collections.abc import Callable, Sequence
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from inkling import api
from inkling.cli import reports
from inkling.cli.reports import Report
from inkling.cli.terminal import patient_interrupt, progress_bar, say
from inkling.data import foreign
from inkling.data.corrections import Corrections
from inkling.data.dataset import Dataset
from inkling.data.disk import write_atomically
from inkling.data.writing import to_csv
from inkling.errors import InklingError
from inkling.models import archive
from inkling.models.model import Model
from inkling.settings import TABLE
from inkling.steps import finish

if TYPE_CHECKING:
    from inkling.training import Run


def serve(options: Namespace) -> None:
    from inkling.site import PORT, serve

    serve(PORT if options.port is None else options.port, open_browser=not options.no_browser)


def site(options: Namespace) -> None:
    from inkling.site import zipped

    output = _output(options.output, [], Path("inkling-site.zip"))
    write_atomically(output, zipped())
    _wrote(options, output)


def inspect(options: Namespace) -> None:
    if len(options.files) == 1 and _is_model(options.files[0]):
        _show(options, reports.of_model(api.load(options.files[0])))
    else:
        _show(options, reports.of_dataset(_read(options)))


def train(options: Namespace) -> None:
    from inkling.training import Run, resolve_for

    start = options.start and api.load(options.start)
    given = {key: value for key in TABLE if (value := vars(options)[key]) is not None}
    settings = resolve_for(start, given)
    output = _output(
        options.output, [*options.files, *filter(None, [options.start])], Path("model.npz")
    )
    dataset = _read(options, need_labels=start is None)
    say(f"Read {dataset.source.name}: {reports.in_brief(dataset)}.")
    run, started = Run(dataset, settings, start=start), time.perf_counter()
    with patient_interrupt() as interrupted:
        model = _train_until(run, interrupted)
        seconds = time.perf_counter() - started
        if model is None:
            say("Stopped before training began. Nothing was written.")
            raise KeyboardInterrupt
        api.save(model, output)
    stopped = run.samples < run.total_samples
    if model.used_pen:
        say("Generated digits in other pen styles joined the training (--pen 0 leaves them out).")
    say(f"Stopped. Wrote the model so far to {output}." if stopped else f"Wrote {output}.")
    _show(options, reports.of_training(model, run.samples, seconds, stopped, output))
    if stopped:
        raise KeyboardInterrupt


def _train_until(run: "Run", interrupted: Callable[[], bool]) -> Model | None:
    """Stop only between steps, where the weights are whole."""
    steps = run.steps()
    with progress_bar("Training") as progress:
        try:
            while not interrupted():
                progress(next(steps))
        except StopIteration as end:
            model: Model = end.value
            return model
    return finish(run.model_so_far())


def evaluate(options: Namespace) -> None:
    output = options.output and _output(options.output, [options.model, *options.files])
    model = api.load(options.model)
    dataset = _read(options, like=model)
    with progress_bar("Scoring") as progress:
        results = api.evaluate(model, dataset, cores=options.cores, progress=progress)
    if trained_on := int(model.trained_on(dataset).sum()):
        say(f"The model was trained on {trained_on:,} of these rows, which flatters its accuracy.")
    if results.unknown_classes:
        say(f"The model has no class {', '.join(results.unknown_classes)}: those rows are wrong.")
    if output:
        write_atomically(output, results.report_csv())
        say(f"Wrote {output}.")
    _show(options, reports.of_evaluation(results, trained_on, options.rows))


def predict(options: Namespace) -> None:
    output = options.output and _output(options.output, [options.model, *options.files])
    model = api.load(options.model)
    if any(map(_is_picture, options.files)):
        readings = [(str(path), api.read_picture(model, path)) for path in options.files]
        if not output:
            _show(options, reports.of_pictures(readings))
            return
        rows = [(name, reading.label, int(reading.sure)) for name, reading in readings]
        table = to_csv(["file", "label", "sure"], rows)
    else:
        dataset = _read(options, like=model)
        with progress_bar("Scoring") as progress:
            results = api.predict(model, dataset, cores=options.cores, progress=progress)
        if options.json and not output:
            _show(options, Report(reports.of_predictions(results), []))
            return
        table = results.submission_csv()
    if output:
        write_atomically(output, table)
        _wrote(options, output)
    else:
        sys.stdout.buffer.write(table)


def combine(options: Namespace) -> None:
    output = _output(options.output, options.models, Path("combined.npz"))
    api.save(api.combine([api.load(path) for path in options.models]), output)
    _wrote(options, output)


def export(options: Namespace) -> None:
    model = api.load(options.model)
    output = _output(options.output, [options.model], options.model.with_suffix(".onnx"))
    api.export_onnx(model, output)
    _wrote(options, output)


def _read(options: Namespace, like: Model | None = None, need_labels: bool = False) -> Dataset:
    corrections = {field.name: vars(options)[field.name] for field in fields(Corrections)}
    with progress_bar("Reading") as progress:
        return api.read(
            options.files, like=like, need_labels=need_labels, progress=progress, **corrections
        )


def _output(given: Path | None, inputs: Sequence[Path], default: Path = Path()) -> Path:
    """Where to write. It is checked before the work, so that no work is lost."""
    output = given or default
    if output.is_dir():
        raise InklingError(f"{output} is a folder. Name a file with -o.")
    if output.exists():
        if any(path.exists() and output.samefile(path) for path in inputs):
            raise InklingError(f"{output} is an input. Choose another name with -o.")
        if given is None:
            raise InklingError(
                f"{output} exists. Choose a name with -o, or this one to replace it."
            )
        if not output.is_file():
            return output
    folder = output.resolve().parent
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise InklingError(f"{output} can't be written: its folder is missing or read-only.")
    return output


def _is_model(path: Path) -> bool:
    if not path.is_file():  # a pipe can be read only once
        return False
    try:
        with zipfile.ZipFile(path) as file:
            return f"{archive.DESCRIPTION}.npy" in file.namelist()
    except (zipfile.BadZipFile, ValueError, NotImplementedError):
        return False


def _is_picture(path: Path) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return foreign.is_picture(file.read(16))


def _wrote(options: Namespace, output: Path) -> None:
    say(f"Wrote {output}.")
    _show(options, Report({"output": str(output)}, []))


def _show(options: Namespace, report: Report) -> None:
    for line in [json.dumps(report.data)] if options.json else report.lines:
        print(line)
