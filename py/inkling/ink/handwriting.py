"""What it takes, besides a classifier, to read handwriting. All of it comes from the data."""

from dataclasses import dataclass

from inkling.ink.familiarity import Familiarity
from inkling.ink.lessons import Lessons
from inkling.ink.style import InkStyle


@dataclass(frozen=True, eq=False)
class Handwriting:
    style: InkStyle
    familiarity: Familiarity
    lessons: Lessons | None = None  # only a model that was taught under format 1 brings its own
