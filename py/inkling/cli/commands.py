"""One function per verb."""

import io
import json
import time
import zipfile
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING

from inkling import api
from inkling.cli import reports
from inkling.cli.files import is_standard_output, output_path, pipes_copied
from inkling.cli.reports import Report
from inkling.cli.signals import stops_put_off
from inkling.cli.terminal import progress_bar, put, say
from inkling.data import foreign
from inkling.data.containers import is_named_as_picture
from inkling.data.corrections import Corrections
from inkling.data.dataset import Dataset
from inkling.data.disk import write_atomically
from inkling.data.refusals import counted
from inkling.data.writing import to_csv
from inkling.errors import InklingError
from inkling.models import archive, modelfile
from inkling.models.model import Model
from inkling.settings import TABLE
from inkling.steps import finish

if TYPE_CHECKING:
    from inkling.reading.reader import Reading
    from inkling.site import Site
    from inkling.training import Run

_PEN_NOTE = "Generated digits in other pen styles joined the training (--pen 0 leaves them out)."


def carry_out(options: Namespace) -> None:
    options.names = vars(options).get("files", [])  # as they were typed
    with pipes_copied(options.names) as options.files:
        globals()[options.command](options)


def serve(options: Namespace) -> None:
    from inkling import serving

    serving.serve(_site(options), options.host, options.port, not options.no_browser, put)


def site(options: Namespace) -> None:
    output = output_path(options.output, [*filter(None, [options.model])], Path("inkling-site.zip"))
    write_atomically(output, _site(options).zipped())
    _wrote(options, output)


def _site(options: Namespace) -> "Site":
    from inkling.site import Site

    # Opened first, so that the page's visitors are not the ones to find a fault in it.
    return Site(options.model and modelfile.to_bytes(api.load(options.model)))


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
    output = output_path(
        options.output, [*options.files, *filter(None, [options.start])], Path("model.npz")
    )
    dataset = _read(options, need_labels=start is None)
    say(f"Read {dataset.source.name}: {reports.in_brief(dataset)}.")
    run, started = Run(dataset, settings, start=start), time.perf_counter()
    with stops_put_off() as interrupted:
        model = _train_until(run, interrupted)
        seconds = time.perf_counter() - started
        if model is None:
            say("Stopped before training began. Nothing was written.")
            return
        api.save(model, output)
        stopped = run.samples < run.total_samples
        if model.used_pen:
            say(_PEN_NOTE)
        say(f"Stopped. Wrote the model so far to {output}." if stopped else f"Wrote {output}.")
        try:
            _show(options, reports.of_training(model, run.samples, seconds, stopped, output))
        except OSError:
            if not interrupted():  # else the terminal may be gone, which the exit status tells
                raise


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
    output = options.output and output_path(options.output, [options.model, *options.files])
    model = api.load(options.model)
    dataset = _read(options, like=model)
    with progress_bar("Scoring") as progress:
        results = api.evaluate(model, dataset, cores=options.cores, progress=progress)
    if trained_on := int(model.trained_on(dataset).sum()):
        say(f"The model was trained on {trained_on:,} of these rows, which flatters its accuracy.")
    if output:
        write_atomically(output, results.report_csv(options.wrong))
        say(f"Wrote {output}.")
    _show(options, reports.of_evaluation(results, trained_on, options.rows, options.wrong))


def predict(options: Namespace) -> None:
    output = options.output and output_path(options.output, [options.model, *options.files])
    model = api.load(options.model)
    if any(map(_is_picture, options.files)):
        _predict_pictures(options, model, output)
        return
    dataset = _read(options, like=model)
    with progress_bar("Scoring") as progress:
        results = api.predict(model, dataset, cores=options.cores, progress=progress)
    if options.json and not output:
        _show(options, Report(reports.of_predictions(results), []))
    else:
        _deliver(options, output, results.submission_csv())


def _predict_pictures(options: Namespace, model: Model, output: Path | None) -> None:
    """A picture that can't be read is named and left out. The command fails after the others."""
    readings: list[tuple[str, Reading]] = []
    with progress_bar("Reading") as progress:
        for done, (name, path) in enumerate(zip(options.names, options.files, strict=True), 1):
            try:
                readings.append((str(name), api.read_picture(model, path)))
            except (InklingError, OSError) as error:
                if len(options.files) == 1:
                    raise
                say(f"{path}: {error.strerror}." if isinstance(error, OSError) else str(error))
            progress(done / len(options.files))
    if output and readings:
        rows = [(name, reading.label, int(reading.sure)) for name, reading in readings]
        _deliver(options, output, to_csv(["file", "label", "sure"], rows))
    elif readings:
        _show(options, reports.of_pictures(readings))
    if failed := len(options.files) - len(readings):
        raise InklingError(f"{failed:,} of the {len(options.files):,} pictures could not be read.")


def merge(options: Namespace) -> None:
    output = output_path(options.output, options.files, Path("merged.csv"))
    _write_data(options, output, _read(options))


def suspects(options: Namespace) -> None:
    output = options.output and output_path(options.output, options.files)
    dataset = _read(options, need_labels=True)
    with progress_bar("Checking") as progress:
        found = api.suspects(dataset, seed=options.seed, cores=options.cores, progress=progress)
    say(
        f"{len(found):,} of {counted(found.checked, 'row')} look like another class than their own."
    )
    if options.json and not output:
        _show(options, reports.of_suspects(found))
    else:
        _deliver(options, output, found.csv())


def clean(options: Namespace) -> None:
    from inkling.data.suspects_file import read_answers

    output = output_path(options.output, [*options.files, options.suspects], Path("cleaned.csv"))
    dataset = _read(options, need_labels=True)
    answers = read_answers(
        options.suspects.name, io.BytesIO(options.suspects.read_bytes()), dataset
    )
    relabel = {row: answer for row, answer in answers.items() if answer and not options.drop}
    drop = answers.keys() - relabel.keys()
    say(f"Relabelled {counted(len(relabel), 'row')}, and dropped {len(drop):,}.")
    _write_data(options, output, api.clean(dataset, relabel=relabel, drop=drop))


def combine(options: Namespace) -> None:
    output = output_path(options.output, options.models, Path("combined.npz"))
    api.save(api.combine([api.load(path) for path in options.models]), output)
    _wrote(options, output)


def export(options: Namespace) -> None:
    model = api.load(options.model)
    output = output_path(options.output, [options.model], options.model.with_suffix(".onnx"))
    api.export_onnx(model, output)
    _wrote(options, output)


def _read(options: Namespace, like: Model | None = None, need_labels: bool = False) -> Dataset:
    corrections = {field.name: vars(options)[field.name] for field in fields(Corrections)}
    with progress_bar("Reading") as progress:
        return api.read(
            options.files, like=like, need_labels=need_labels, progress=progress, **corrections
        )


def _is_model(path: Path) -> bool:
    if not path.is_file():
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
        head = file.read(foreign.PICTURE_HEAD)
    return foreign.picture_format(head) is not None or is_named_as_picture(path.name)


def _write_data(options: Namespace, output: Path, dataset: Dataset) -> None:
    api.save_csv(dataset, output)
    say(f"Wrote {output}: {counted(len(dataset), 'row')} of {len(dataset.classes)} classes.")
    _show(options, Report(dataset.summary() | {"output": str(output)}, []))


def _deliver(options: Namespace, output: Path | None, table: bytes) -> None:
    if output:
        write_atomically(output, table)
        _wrote(options, output)
    else:
        put(table)


def _wrote(options: Namespace, output: Path) -> None:
    say(f"Wrote {output}.")
    _show(options, Report({"output": str(output)}, []))


def _show(options: Namespace, report: Report) -> None:
    lines = [json.dumps(report.data)] if options.json else report.lines
    if is_standard_output(vars(options).get("output")):  # it holds the file, and nothing else
        for line in lines:
            say(line)
    else:
        put("".join(f"{line}\n" for line in lines))
