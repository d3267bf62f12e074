"""A model as an ONNX graph. Only ONNX's protobuf classes are used, which run in the browser too."""

import json

import numpy as np
from onnx import onnx_ml_pb2 as proto

from inkling import __version__
from inkling.arrays import Array
from inkling.errors import InklingError
from inkling.models.model import Model
from inkling.models.voting import SHIFTS, shifted_places
from inkling.network.layer import Layer
from inkling.network.network import Network

IR_VERSION, OPSET = 7, 13
INPUT, OUTPUT = "pixels", "probabilities"


def to_onnx(model: Model) -> bytes:
    file = proto.ModelProto(
        ir_version=IR_VERSION,
        producer_name="Inkling",
        producer_version=__version__,
        doc_string=f"{INPUT}: images from 0 to 255, in the training file's polarity and "
        f"orientation. {OUTPUT}: a column for each of the classes in the metadata.",
    )
    file.opset_import.add(version=OPSET)
    file.metadata_props.add(key="classes", value=json.dumps(model.classes))
    file.graph.name = model.settings.layers or "none"
    _declare(file.graph.input.add(name=INPUT), 1, model.side, model.side)
    _declare(file.graph.output.add(name=OUTPUT), len(model.classes))

    graph = _Graph(file.graph)
    graph.add("Div", np.array(255.0))
    if model.conventions.dark_on_light:
        graph.add("Neg")
        graph.add("Add", np.array(1.0))
    if model.conventions.transposed:
        graph.add("Transpose", perm=[0, 1, 3, 2])
    _add_vote(graph, model)
    graph.add("Div", np.array(model.temperature))
    graph.add("Softmax")
    file.graph.node[-1].output[0] = OUTPUT
    return bytes(file.SerializeToString())


def _add_vote(graph: "_Graph", model: Model) -> None:
    """As `voting.vote`. A graph can't pick rows out, so it scores every image's shifts."""
    if model.clear_lead:
        images, views = graph.last, []
        for down, across in ((0, 0), *SHIFTS):
            graph.last = images
            graph.add("Gather", shifted_places(model.side, down), axis=2)
            views.append(graph.add("Gather", shifted_places(model.side, across), axis=3))
        graph.last = views[0]
        graph.add("Concat", *views[1:], axis=0)
    images, votes = graph.last, []
    for network in model.networks:
        graph.last = images
        graph.add_network(network)
        votes.append(graph.last)
    if len(votes) > 1:
        graph.add("Mean", *votes[:-1])
    if model.clear_lead:
        by_shift = graph.add("Reshape", np.array([1 + len(SHIFTS), -1, len(model.classes)]))
        with_shifts = graph.add("ReduceMean", axes=[0], keepdims=0)
        graph.last = by_shift
        unshifted = graph.add("Gather", np.array(0), axis=0)
        graph.add("TopK", np.array([2]))
        graph.add_output()  # the places of the two best
        graph.add("MatMul", np.array([[1.0], [-1.0]]))
        graph.add("Less", np.array(float(model.clear_lead)))
        graph.add("Where", with_shifts, unshifted)


class _Graph:
    """The `Graph` that layers add themselves to."""

    def __init__(self, graph: proto.GraphProto) -> None:
        self._graph, self.last, self._axes = graph, INPUT, 3

    def add_network(self, network: Network) -> None:
        for stage in network.stages:
            if not _has_onnx_form(type(stage.layer)):
                raise InklingError(
                    f"ONNX can't express the layer {stage.layer}, which has no to_onnx of its own."
                )
            self._axes = len(stage.input)
            stage.layer.to_onnx(self)

    def add(self, operator: str, *inputs: Array | str, **attributes: list[int] | float) -> str:
        name = f"{operator.lower()}{len(self._graph.node)}"
        node = self._graph.node.add(op_type=operator, name=name, input=[self.last], output=[name])
        for index, value in enumerate(inputs):
            is_named = isinstance(value, str)
            node.input.append(str(value) if is_named else self._constant(f"{name}.{index}", value))
        for key, setting in attributes.items():
            if isinstance(setting, list):
                node.attribute.add(name=key, type=proto.AttributeProto.INTS, ints=setting)
            elif isinstance(setting, int):
                node.attribute.add(name=key, type=proto.AttributeProto.INT, i=setting)
            else:
                node.attribute.add(name=key, type=proto.AttributeProto.FLOAT, f=setting)
        self.last = name
        return name

    def add_output(self) -> None:
        """Name a further output of the newest operator, which nothing reads."""
        self._graph.node[-1].output.append(f"{self.last}.unused")

    def flatten(self) -> None:
        if self._axes == 3:  # ONNX puts channels before height and width; Inkling puts them last
            self.add("Transpose", perm=[0, 2, 3, 1])
        if self._axes > 1:
            self.add("Flatten")

    def _constant(self, name: str, value: Array | str) -> str:
        array = np.asarray(value)
        whole = array.dtype.kind == "i"
        self._graph.initializer.add(
            name=name,
            data_type=proto.TensorProto.INT64 if whole else proto.TensorProto.FLOAT,
            dims=array.shape,
            raw_data=array.astype("<i8" if whole else "<f4").tobytes(),
        )
        return name


def _has_onnx_form(kind: type[Layer]) -> bool:
    """An inherited `to_onnx` doesn't describe a `forward` that was written after it."""
    writers = (vars(base) for base in kind.__mro__ if base is not Layer)
    return "to_onnx" in next((w for w in writers if w.keys() & {"forward", "to_onnx"}), {})


def _declare(value: proto.ValueInfoProto, *shape: int) -> None:
    tensor = value.type.tensor_type
    tensor.elem_type = proto.TensorProto.FLOAT
    tensor.shape.dim.add(dim_param="batch")
    for size in shape:
        tensor.shape.dim.add(dim_value=size)
