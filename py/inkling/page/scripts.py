"""A student's script, in a worker of its own. web/src/state/code/host.ts is the other side."""

import builtins
import linecache
import math
import sys
import time
import traceback
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from inkling.data import reader, stored
from inkling.data.writing import training_csv_pieces
from inkling.models.model import Model
from inkling.page import models
from inkling.page.files import Upload, in_pieces, open_upload, read_whole
from inkling.page.planning import as_text
from inkling.page.runs import describe
from inkling.page.session import Reply, Session
from inkling.settings import resolve
from inkling.steps import Steps, finish
from inkling.training import Run, audience, checkpoints
from inkling.training.preparation import has_few_drawings

DATA = "train.csv"
SECONDS_BETWEEN = {"reports": 0.3, "checkpoints": 1.5}
MOST_FRAMES = 12
MOST_FILES = 20

_given: dict[Path, int] = {}  # the page's files in the script's folder, with their times


def turn_data(session: Session, orientation: Mapping[str, bool]) -> None:
    session.dataset = session.active_dataset().seen_as(**orientation)


def give_data(session: Session, file: Upload | None) -> None:
    """Write train.csv from the active data, or else from this file."""
    dataset = finish(reader.read([(file.name, open_upload(file))])) if file else session.dataset
    assert dataset is not None
    with Path(DATA).open("wb") as csv:
        csv.writelines(training_csv_pieces(dataset))
    _note_as_given(Path(DATA))


def give_file(session: Session, name: str, file: Upload) -> None:
    path = Path(name)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(read_whole(file))
    _note_as_given(path)


def _note_as_given(path: Path) -> None:
    _given[path] = path.stat().st_mtime_ns


def run(session: Session, name: str, source: str) -> Reply:
    """Run it as `python name` would. What it last trained or used is the model from then on."""
    assert session.tell is not None
    page = audience.current = _Page(session, session.tell)
    session.script = name
    # Not written to the folder, where a script called random.py would hide the real module.
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    main = sys.modules["__main__"] = ModuleType("__main__")
    main.__file__, sys.argv, builtins.input = name, [name], _no_input
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    failure = None
    try:
        exec(compile(source, name, "exec", dont_inherit=True), vars(main))
    except SystemExit as end:
        if end.code:
            is_status = isinstance(end.code, int)
            text = f"The script ended with status {end.code}." if is_status else end.code
            failure = {"text": f"{text}\n", "line": None}
    except BaseException as error:
        failure = explain(error, name)
    finally:
        for stream in (sys.stdout, sys.__stdout__, sys.stderr):
            if stream and not stream.closed:
                stream.flush()
    session.tell({"kind": "over"})
    return {"failure": failure, "answerer": page.answerer, "files": _written(session)}


def explain(error: BaseException, script: str) -> Reply:
    """The traceback through the student's own lines, and the last of them."""
    if isinstance(error, ModuleNotFoundError):  # in place of Pyodide's advice to install it
        error.__notes__ = ["The page has NumPy, inkling and Python's standard library."]
    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link:
        own = [frame for frame in link.stack if frame.filename == script]
        link.stack = traceback.StackSummary.from_list(own[-MOST_FRAMES:])
        link = link.__cause__ or link.__context__
    line = report.stack[-1].lineno if report.stack else None
    if isinstance(error, SyntaxError) and error.filename == script:
        line = error.lineno
    chain = not type(error).__module__.startswith("inkling")  # its message says it all
    return {"text": "".join(report.format(chain=chain)), "line": line}


def _no_input(prompt: object = "") -> NoReturn:
    raise EOFError("A script in the page can't wait for typing. Put the value in the code.")


def _written(session: Session) -> list[Reply]:
    files = [path for path in sorted(Path().rglob("*")) if path.is_file()]
    new = [path for path in files if _given.get(path) != path.stat().st_mtime_ns][:MOST_FILES]
    return [{"name": path.name, "file": session.browser.blob(path.read_bytes())} for path in new]


class _Page(audience.Audience):
    def __init__(self, session: Session, tell: Callable[[Reply], None]) -> None:
        self._session, self._tell = session, tell
        self._runs = 0
        self.answerer: Reply | None = None  # unless that is a model which the page can open itself

    def use(self, model: Model, name: str) -> None:
        self._session.model = model
        if models.is_function(model):
            made: Reply = {"facts": models.facts(model), "file": None}
        else:
            made = models.as_file(self._session, model)
        self.answerer = {"name": name, "run": None, **made}

    def watch(self, run: Run) -> Steps[Model]:
        number = self._runs = self._runs + 1

        def tell(kind: str, **more: object) -> None:
            self._tell({"kind": kind, "run": number, "progress": describe(run), **more})

        resumable = not models.own_layers(run.learners.networks)
        tell("begun", overrides=_overrides(run), **self._data(run, resumable))
        last = dict.fromkeys(SECONDS_BETWEEN, -math.inf)

        def due(what: str) -> bool:
            if is_due := time.perf_counter() - last[what] >= SECONDS_BETWEEN[what]:
                last[what] = time.perf_counter()
            return is_due

        steps = run.steps()
        try:
            while True:
                yield next(steps)
                if resumable and due("checkpoints"):
                    file = in_pieces(self._session.browser, [checkpoints.save(run)])
                    tell("progressed", checkpoint=file)
                elif due("reports"):
                    tell("progressed")
        except StopIteration as end:
            model: Model = end.value
        except BaseException:
            tell("failed")
            raise
        made = models.as_file(self._session, model)
        tell("trained", **made)
        self._session.model = model
        self.answerer = None if resumable else {"name": "", "run": number, **made}
        return model

    def _data(self, run: Run, resumable: bool) -> Reply:
        """The page keeps a run's data, so that it can go on once its script has been stopped."""
        dataset, loaded = run.dataset, self._session.dataset
        turned = dataset.conventions.orientation
        name = dataset.source.name or "Arrays"
        data: Reply = {"name": name, "rows": len(dataset), "orientation": turned, "file": None}
        same = loaded and checkpoints.fingerprint(loaded) == checkpoints.fingerprint(dataset)
        if resumable and not same:
            data["file"] = in_pieces(self._session.browser, stored.to_pieces(dataset))
        return {"resumable": resumable, "data": data}


def _overrides(run: Run) -> dict[str, str]:
    preset = run.settings.preset
    usual = as_text(
        resolve({"preset": preset}).fitted(run.dataset.side, has_few_drawings(run.dataset))
    )
    given = as_text(run.settings_given).items()
    return {"preset": preset} | {key: text for key, text in given if text != usual[key]}
