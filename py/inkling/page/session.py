"""What Python holds between the page's requests."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from inkling.errors import InklingError
from inkling.page.files import Browser
from inkling.steps import Steps

if TYPE_CHECKING:
    from inkling.data.dataset import Conventions, Dataset
    from inkling.ink.lessons import Lessons
    from inkling.ink.marks import Ink
    from inkling.models.model import Model
    from inkling.models.results import Results
    from inkling.training import Run
    from inkling.training.stepping import Stepper

Reply = dict[str, Any]


class ReadTestFile(NamedTuple):
    pick: str  # the page's id for it
    like: "Conventions"  # of the model that it was read for
    dataset: "Dataset"


class Drawings(NamedTuple):
    ids: list[str]
    lessons: "Lessons"


class ReadPicture(NamedTuple):
    pick: str  # the page's id for it
    ink: "Ink"


class NextRun(NamedTuple):
    recipe: tuple[object, ...]  # all that it was made from, besides the active data
    run: "Run"
    preparing: Steps[int]  # what is left of `run.prepare()`


class Session:
    def __init__(self, browser: Browser) -> None:
        self.browser = browser
        # Only in a script's worker: how the page hears of its runs, and the script's name
        self.tell: Callable[[Reply], None] | None = None
        self.script: str | None = None
        self.dataset: Dataset | None = None
        self.model: Model | None = None
        self.slowness: float | None = None  # against `network/costs.py`, once it is measured
        self.runs: dict[str, Run] = {}
        self.next_run: NextRun | None = None  # the one that Train would start
        self.preparing: dict[str, Steps[int]] = {}  # by run, for one that was the next
        self.finished: dict[str, Model] = {}  # by run
        self.drawings: dict[int, Drawings] = {}  # by side
        self.picture: ReadPicture | None = None  # so that another model reads it without the pixels
        self.stepper: Stepper | None = None
        # Made, but not in use until the page activates them.
        self.staged_datasets: dict[str, Dataset] = {}
        self.staged_model: Model | None = None
        self.dataset_id: str | None = None
        self.test_file: ReadTestFile | None = None
        self.results: dict[str, Results] = {}  # on "validation" rows and on the "test" file

    def answering(self, run: str | None) -> "Model":
        """That run's weights so far, once it has any, or else the active model."""
        live = self.runs[run].live_model() if run in self.runs else None
        return live or self.active_model()

    def lessons(self, side: int) -> "Lessons | None":
        return self.drawings[side].lessons if side in self.drawings else None

    def active_model(self) -> "Model":
        if self.model is None:
            raise InklingError("There is no model yet. Train one, or import one.")
        return self.model

    def active_dataset(self) -> "Dataset":
        if self.dataset is None:
            raise InklingError("There is no data yet. Pick a train.csv, or use the sample digits.")
        return self.dataset
