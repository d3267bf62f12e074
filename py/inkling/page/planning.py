"""Requests about the settings: the form, and what a run with them would be."""

from collections.abc import Mapping
from contextlib import suppress

from inkling import workers
from inkling.arrays import Shape
from inkling.errors import InklingError
from inkling.network.architecture import MOST_LAYERS, kinds, options, parse_layers
from inkling.network.layer import Layer
from inkling.network.layers import Dense
from inkling.network.stage import follow
from inkling.page.session import Reply, Session
from inkling.presets import PRESETS
from inkling.settings import AUTO, TABLE, Setting, Settings, Value, resolve

KAGGLE = (28, 10, 42_000)  # the side, classes and rows to plan for until there is data
KAGGLE_IMAGE = (28, 28, 1)


def form(_: Session) -> Reply:
    return {
        "presets": [
            {"key": key, "title": preset.title, "summary": preset.summary}
            for key, preset in PRESETS.items()
        ],
        "settings": [
            {
                "key": key,
                "label": setting.label,
                "help": setting.help,
                "choices": _choices(key, setting),
            }
            for key, setting in TABLE.items()
            if key != "preset"
        ],
        "layers": [_kind(kind) for kind in kinds()],
    }


def preview(session: Session, overrides: Mapping[str, str]) -> Reply:
    """The values, shapes and cost that these overrides lead to, and what is wrong with them."""
    from inkling.training.estimate import estimate
    from inkling.training.preparation import has_few_drawings

    problems = {key: text for key, value in overrides.items() if (text := _problem(key, value))}
    sound = {key: value for key, value in overrides.items() if key not in problems}
    dataset = session.dataset
    side, classes, rows = (dataset.side, len(dataset.classes), len(dataset)) if dataset else KAGGLE
    few = dataset is not None and has_few_drawings(dataset)
    settings = resolve(sound).fitted(side, few)
    preset = resolve({"preset": settings.preset}).fitted(side, few)
    reply = {
        "values": as_text(settings) | {key: overrides[key] for key in problems},
        "defaults": as_text(preset) | {"preset": Settings.preset},
        "problems": problems,
        "side": side,
        "stages": _stages(overrides.get("layers", settings.layers), side, classes),
    }
    try:
        cost = estimate(settings, side, classes, rows)
    except InklingError as error:
        return reply | {"impossible": str(error)}
    if session.slowness:  # start-up is over, so get the helpers ready that this run would use
        workers.pool.helpers(cost.workers - 1)
    seconds = cost.seconds * (session.slowness or 1)
    return reply | {"cost": {"parameters": cost.parameters, "seconds": seconds}}


def experiments(session: Session) -> list[Reply]:
    """With their variants' settings for the active data."""
    from inkling.training.experiments import EXPERIMENTS, variants

    rows = len(session.dataset) if session.dataset else KAGGLE[2]
    return [
        {
            "key": key,
            "title": one.title,
            "question": one.question,
            "look_for": one.look_for,
            "charts": one.charts,
            "variants": [
                {"name": name, "overrides": {k: _text(value) for k, value in overrides.items()}}
                for name, overrides in variants(one, rows).items()
            ],
        }
        for key, one in EXPERIMENTS.items()
    ]


def as_text(settings: Settings) -> dict[str, str]:
    """The settings as they are written in the form and the URL."""
    return {key: _text(value) for key, value in settings.as_dict().items()}


def _text(value: Value) -> str:
    return AUTO if value is None else str(value).removesuffix(".0")


def _choices(key: str, setting: Setting) -> list[tuple[str, str]]:
    if key == "activation":
        return [(kind.token, kind.token) for kind in kinds(activations=True)]
    if setting.kind is int and (setting.low, setting.high) == (0, 1):
        return [(AUTO, AUTO)] * setting.automatic + [("1", "on"), ("0", "off")]
    return [(choice, choice) for choice in setting.choices]


def _problem(key: str, value: str) -> str | None:
    try:
        resolve({key: value})
    except InklingError as error:
        return str(error)
    return None


def _kind(kind: type[Layer]) -> Reply:
    fresh = vars(kind())
    return {
        "token": kind.token,
        "title": kind.title,
        "needs_image": kind.needs_image,
        "makes_image": len(kind().output_shape(KAGGLE_IMAGE)) == len(KAGGLE_IMAGE),
        "options": [
            {"name": name, "low": low, "high": high, "fresh": fresh[name]}
            for name, (low, high) in options(kind).items()
        ],
    }


def _stages(layers: str, side: int, classes: int) -> list[Reply]:
    """Each layer's shape and size, as far as an image gets through them."""
    stages: list[Reply] = []
    shape: Shape = (side, side, 1)
    with suppress(InklingError):
        for word in [*layers.split("-")[: MOST_LAYERS + 1], str(Dense(classes))]:
            for stage in follow(parse_layers(word), shape):
                shape = stage.output
                # A float, because JavaScript would get a very large int as a BigInt.
                stages.append({"shape": shape, "parameters": float(stage.parameters)})
    return stages
