"""Requests about the settings: the form, and what a run with them would be."""

from collections.abc import Mapping
from contextlib import suppress

from inkling.architecture import Token, follow, parse_layers, plan
from inkling.errors import InklingError
from inkling.page.session import Reply, Session
from inkling.settings import AUTO, PRESETS, TABLE, Setting, Settings, resolve

KAGGLE = (28, 10, 42_000)  # the side, classes and rows to plan for until there is data


def form(_: Session) -> Reply:
    return {
        "presets": [
            {"key": key, "title": preset.title, "summary": preset.summary}
            for key, preset in PRESETS.items()
        ],
        "settings": [
            {"key": key, "label": setting.label, "help": setting.help, "choices": _choices(setting)}
            for key, setting in TABLE.items()
            if key != "preset"
        ],
    }


def preview(session: Session, overrides: Mapping[str, str]) -> Reply:
    """The values, shapes and cost that these overrides lead to, and what is wrong with them."""
    from inkling.training import estimate_seconds

    problems = {key: text for key, value in overrides.items() if (text := _problem(key, value))}
    sound = {key: value for key, value in overrides.items() if key not in problems}
    dataset = session.dataset
    side, classes, rows = (dataset.side, len(dataset.classes), len(dataset)) if dataset else KAGGLE
    settings = resolve(sound).fitted(side)
    preset = resolve({"preset": settings.preset}).fitted(side)
    reply = {
        "values": as_text(settings) | {key: overrides[key] for key in problems},
        "defaults": as_text(preset) | {"preset": Settings.preset},
        "problems": problems,
        "side": side,
        "stages": _stages([*parse_layers(settings.layers), Token("dense", classes)], side),
    }
    try:
        stages = plan(settings.layers, side, classes, settings.batch)
    except InklingError as error:
        return reply | {"impossible": str(error)}
    parameters = sum(stage.parameters for stage in stages)
    seconds = estimate_seconds(settings, side, classes, rows)
    return reply | {"cost": {"parameters": parameters, "seconds": seconds}}


def as_text(settings: Settings) -> dict[str, str]:
    """The settings as they are written in the form and the URL."""
    return {
        key: AUTO if value is None else str(value).removesuffix(".0")
        for key, value in settings.as_dict().items()
    }


def _choices(setting: Setting) -> list[tuple[str, str]]:
    if setting.kind is int and (setting.low, setting.high) == (0, 1):
        return [(AUTO, AUTO)] * setting.automatic + [("1", "on"), ("0", "off")]
    return [(choice, choice) for choice in setting.choices]


def _problem(key: str, value: str) -> str | None:
    try:
        resolve({key: value})
    except InklingError as error:
        return str(error)
    return None


def _stages(tokens: list[Token], side: int) -> list[Reply]:
    """Every layer, with its shape and size as far as an image gets through them."""
    rows = [token._asdict() for token in tokens]
    shape: tuple[int, ...] = (side, side, 1)
    with suppress(InklingError):
        for token, row in zip(tokens, rows, strict=True):
            [stage] = follow([token], shape)
            shape = stage.output
            # A float, because JavaScript would get a very large int as a BigInt.
            row |= {"shape": shape, "parameters": float(stage.parameters)}
    return rows
