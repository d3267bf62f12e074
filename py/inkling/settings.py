"""The one settings table. It drives the form, the URL, the CLI's flags and the model file.

NumPy is not imported here, so that `inkling --help` stays quick.
"""

from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields, replace
from typing import TYPE_CHECKING, Any

from inkling.errors import InklingError
from inkling.presets import PRESETS

if TYPE_CHECKING:
    from inkling.network.layer import Layer

Value = str | int | float | None
AUTO = "auto"
SMALL_SIDE = 20
EXECUTION = ("cores", "kernels")  # how a run is carried out, which is no part of a model


@dataclass(frozen=True)
class Setting:
    """One row of the table: what a setting means and which values it takes."""

    label: str
    help: str
    kind: type[str] | type[int] | type[float]
    low: float = 0
    high: float = 1
    choices: tuple[str, ...] = ()
    automatic: bool = False  # also takes "auto", which is stored as None

    @property
    def allowed(self) -> str:
        """The values that it takes, in words."""
        if self.choices:
            return "one of " + ", ".join(self.choices)
        if self.kind is str:
            return "text"
        if self.kind is int and (self.low, self.high) == (0, 1):
            values = "0 or 1"
        else:
            noun = "a whole number" if self.kind is int else "a number"
            values = f"{noun} from {_plain(self.low)} to {_plain(self.high)}"
        return f"{values}, or {AUTO}" if self.automatic else values

    def parse(self, key: str, value: object) -> Value:
        """Check a value as typed in the form, the URL or the shell, or as given in Python."""
        text = str(int(value) if isinstance(value, bool) else value).strip().lower()
        if self.automatic and (value is None or text == AUTO):
            return None
        refusal = InklingError(f"The setting {key} must be {self.allowed}, not “{value}”.")
        if self.kind is str:
            if self.choices and text not in self.choices:
                raise refusal
            return text
        try:
            number = float(text)
        except ValueError:
            raise refusal from None
        if not self.low <= number <= self.high or (self.kind is int and number != int(number)):
            raise refusal
        return self.kind(number)


def _plain(number: float) -> str:
    return f"{number:,.6f}".rstrip("0").rstrip(".")


def _setting(default: Value, label: str, help: str, kind: Any, **limits: Any) -> Any:
    return field(default=default, metadata={"setting": Setting(label, help, kind, **limits)})


@dataclass(frozen=True)
class Settings:
    """Everything that decides a run. The defaults are `quick`. Make one with `resolve`."""

    preset: str = _setting(
        "quick", "Preset", "The recipe that the other settings start from.", str,
        choices=tuple(PRESETS),
    )  # fmt: skip
    layers: str = _setting(
        "conv8x5-pool-norm-conv16x3-pool-norm-dense128", "Layers",
        "The hidden layers, joined by dashes, such as conv8x5-pool-norm-drop25-dense64.", str,
    )  # fmt: skip
    activation: str = _setting(
        "relu", "Activation",
        "What follows each convolution and dense layer, such as relu, tanh or logistic.", str,
    )  # fmt: skip
    epochs: float | None = _setting(
        None, "Epochs", "Passes over your rows. Auto suits the length to the data's size.", float,
        low=0.001, high=1000, automatic=True,
    )  # fmt: skip
    batch: int = _setting(
        64, "Batch size", "How many images share one update of the weights.", int,
        low=1, high=1024,
    )  # fmt: skip
    order: str = _setting(
        "shuffled", "Row order", "Every row once per epoch, or a random row each time.", str,
        choices=("shuffled", "random"),
    )  # fmt: skip
    optimizer: str = _setting(
        "adamw", "Optimiser", "How gradients become updates. AdamW sizes each weight's step.", str,
        choices=("adamw", "sgd"),
    )  # fmt: skip
    rate: float = _setting(
        0.015, "Learning rate", "The size of an update, at its peak. Too high, and runs diverge.",
        float, low=0.000001, high=1000,
    )  # fmt: skip
    schedule: str = _setting(
        "onecycle", "Schedule", "Keep the rate constant, or warm up and then cool down to zero.",
        str, choices=("onecycle", "constant"),
    )  # fmt: skip
    momentum: float = _setting(
        0.8, "Momentum", "The share of the last update's direction that carries on.", float,
        high=0.999,
    )  # fmt: skip
    decay: float = _setting(
        0.1, "Weight decay", "Pulls the weights towards zero, against overfitting.", float
    )
    loss: str = _setting(
        "softmax", "Loss", "How wrong answers are scored: cross-entropy or squared error.", str,
        choices=("softmax", "squared"),
    )  # fmt: skip
    smoothing: float = _setting(
        0.05, "Label smoothing", "The share of each target spread over all the classes.", float,
        high=0.5,
    )  # fmt: skip
    augment: float = _setting(
        0.9, "Augmentation", "How much each image is turned, scaled and shifted. 0 is not at all.",
        float, high=3,
    )  # fmt: skip
    elastic: float = _setting(
        0.0, "Elastic warp", "How much each image's strokes are bent. 0 is not at all.", float,
        high=3,
    )  # fmt: skip
    pen: int | None = _setting(
        None, "Pen styles", "Add generated digits in other hands. Auto: for handwritten digits.",
        int, automatic=True,
    )  # fmt: skip
    validation: float = _setting(
        0.05, "Validation share",
        "The share of rows kept out of training, to measure accuracy. 0 trains on all.",
        float, high=0.5,
    )  # fmt: skip
    rows: int | None = _setting(
        None, "Row limit", "Train on only this many rows, picked at random. Auto uses all.", int,
        low=2, high=100_000_000, automatic=True,
    )  # fmt: skip
    seed: int = _setting(
        1, "Seed", "The same seed, data and settings give the same model.", int, high=2**32 - 1
    )
    networks: int = _setting(
        1, "Networks", "How many are trained, to vote as one model.", int, low=1, high=16
    )
    replicas: int | None = _setting(
        None, "Replicas",
        "Copies of a network that train side by side and are averaged. Auto: the preset's.", int,
        low=1, high=16, automatic=True,
    )  # fmt: skip
    cores: int | None = _setting(
        None, "Cores", "How many workers share the work. It never changes the model.", int,
        low=1, high=64, automatic=True,
    )  # fmt: skip
    kernels: int = _setting(
        1, "Fast kernels", "Run the hot array operations as Halide kernels. 0 is plain NumPy.", int
    )

    # Users' own layers, which the text can only name
    given_layers: "tuple[Layer, ...] | None" = field(default=None, repr=False, compare=False)
    given_activation: "Layer | None" = field(default=None, repr=False, compare=False)
    given_keys: frozenset[str] = field(default=frozenset(), repr=False, compare=False)

    def as_dict(self) -> dict[str, Value]:
        return {key: getattr(self, key) for key in TABLE}

    def recipe(self) -> dict[str, Value]:
        """The settings that decide the weights."""
        return {key: value for key, value in self.as_dict().items() if key not in EXECUTION}

    def blueprint(self, classes: int) -> "list[Layer]":
        """Every layer of the network, from the first to the output."""
        from inkling.network.architecture import classifier, parse_activation, parse_layers

        hidden = parse_layers(self.given_layers or self.layers)
        activation = parse_activation(self.given_activation or self.activation)
        return classifier(hidden, activation, classes)

    def fitted(self, side: int, few_drawings: bool = False) -> "Settings":
        """These settings for such images. Only a preset's own values ever give way."""
        preset = PRESETS[self.preset]
        usual = resolve({"preset": self.preset})
        changes: dict[str, Any] = {}
        if side < SMALL_SIDE and preset.small_layers and self.layers == usual.layers:
            changes["layers"] = preset.small_layers
        for key, value in preset.strong_warps.items() if few_drawings and self.augment else ():
            if key not in self.given_keys and getattr(self, key) == getattr(usual, key):
                changes[key] = value
        return replace(self, **changes)

    def samples(self, rows: int, added: int = 0) -> int:
        """How many samples a run processes. An epoch is the user's rows, and those added on top."""
        if self.epochs is not None:
            return max(1, round(self.epochs * (rows + added)))
        preset = PRESETS[self.preset]
        usual = min(max(round(preset.most_epochs * rows), preset.least_samples), preset.samples)
        return max(usual, rows + added)


def _row(entry: "Field[Any]") -> Setting:
    setting: Setting = entry.metadata["setting"]
    return setting


TABLE = {entry.name: _row(entry) for entry in fields(Settings) if entry.metadata}


def resolve(overrides: Mapping[str, object]) -> Settings:
    """Lay the given values over their preset, and check every one."""
    from inkling.network.architecture import NO_LAYERS, parse_activation, parse_layers
    from inkling.network.layer import is_built_in

    values: dict[str, Any] = {}
    for key, value in overrides.items():
        if key == "layers":
            layers = parse_layers(value)
            values[key] = "-".join(map(str, layers)) or NO_LAYERS
            values["given_layers"] = None if isinstance(value, str) else tuple(layers)
        elif key == "activation":
            activation = parse_activation(value)
            values[key] = str(activation)
            values["given_activation"] = None if is_built_in(activation) else activation
        elif key in TABLE:
            values[key] = TABLE[key].parse(key, value)
        else:
            raise InklingError(f"There is no setting “{key}”. The settings: {', '.join(TABLE)}.")
    values["given_keys"] = frozenset(overrides)
    return Settings(**{**PRESETS[values.get("preset", Settings.preset)].values, **values})
