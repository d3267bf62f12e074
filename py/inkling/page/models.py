"""Requests about model files, and which model answers."""

from collections.abc import Sequence

from inkling.models import archive, modelfile
from inkling.models.model import Model
from inkling.network.layer import is_built_in
from inkling.network.network import Network
from inkling.page.accuracies import measured
from inkling.page.files import Blob, Upload, read_whole
from inkling.page.session import Reply, Session


def load(session: Session, file: Upload) -> Reply:
    archive.check_size(file.size)
    model = session.staged_model = modelfile.from_bytes(read_whole(file))
    return facts(model)


def combine(session: Session, files: Sequence[Upload]) -> Reply:
    from inkling.models.combining import combine

    return stage(session, combine([modelfile.from_bytes(read_whole(file)) for file in files]))


def stage(session: Session, model: Model) -> Reply:
    """Stage a model that was made here, and give its file."""
    session.staged_model = model
    return as_file(session, model)


def as_file(session: Session, model: Model) -> Reply:
    return {"facts": facts(model), "file": session.browser.blob(modelfile.to_bytes(model))}


def activate(session: Session) -> None:
    session.model = session.staged_model


def onnx(session: Session) -> Blob:
    from inkling.models.onnx_export import to_onnx

    return session.browser.blob(to_onnx(session.active_model()))


def facts(model: Model) -> Reply:
    return {
        "classes": model.classes,
        "side": model.side,
        "layers": model.architecture,
        "accuracy": None if model.accuracy is None else float(model.accuracy),
        "measured": measured(model.accuracy),
        "own_layers": own_layers(model.networks),
    }


def is_function(model: Model) -> bool:
    """As from `inkling.use(function)`. Any other model has weights, if only in its output layer."""
    return model.parameter_count == 0


def own_layers(networks: Sequence[Network]) -> list[str]:
    """The classes that only the script which defines them can run."""
    layers = [layer for network in networks for layer in network.layers]
    return sorted({str(layer) for layer in layers if not is_built_in(layer)})
