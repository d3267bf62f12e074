"""A model as an ONNX graph. Only ONNX's protobuf classes are used, which run in the browser too."""

import json

import numpy as np
from onnx import onnx_ml_pb2 as proto

from inkling import __version__
from inkling.arrays import Array
from inkling.models.model import Model
from inkling.network.layers import Activation, BatchNorm, Convolution, Dense, Layer, MaxPool
from inkling.network.primitives import NORM_EPSILON

IR_VERSION, OPSET = 7, 13
INPUT, OUTPUT = "pixels", "probabilities"
ACTIVATIONS = {"relu": "Relu", "tanh": "Tanh", "logistic": "Sigmoid"}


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

    chain = _Chain(file.graph)
    chain.add("Div", np.array(255))
    if model.conventions.dark_on_light:
        chain.add("Neg")
        chain.add("Add", np.array(1))
    if model.conventions.transposed:
        chain.add("Transpose", perm=[0, 1, 3, 2])
    for layer in model.network.layers:
        _add_layer(chain, layer)
    chain.add("Div", np.array(model.temperature))
    chain.add("Softmax")
    file.graph.node[-1].output[0] = OUTPUT
    return bytes(file.SerializeToString())


class _Chain:
    """A graph in which each node feeds the next."""

    def __init__(self, graph: proto.GraphProto) -> None:
        self._graph, self._last = graph, INPUT

    def add(self, operator: str, *constants: Array, **attributes: list[int] | float) -> None:
        name = f"{operator.lower()}{len(self._graph.node)}"
        node = self._graph.node.add(op_type=operator, name=name, input=[self._last], output=[name])
        for index, constant in enumerate(constants):
            node.input.append(f"{name}.{index}")
            self._graph.initializer.add(
                name=node.input[-1],
                data_type=proto.TensorProto.FLOAT,
                dims=constant.shape,
                raw_data=constant.astype("<f4").tobytes(),
            )
        for key, value in attributes.items():
            if isinstance(value, list):
                node.attribute.add(name=key, type=proto.AttributeProto.INTS, ints=value)
            else:
                node.attribute.add(name=key, type=proto.AttributeProto.FLOAT, f=value)
        self._last = name


def _add_layer(chain: _Chain, layer: Layer) -> None:
    """ONNX puts channels before height and width; Inkling puts them last. Dropout adds nothing."""
    if isinstance(layer, Convolution):
        chain.add("Conv", layer.weights.transpose(3, 2, 0, 1), layer.bias)
    if isinstance(layer, MaxPool):  # a pooled convolution is both
        chain.add("MaxPool", kernel_shape=[2, 2], strides=[2, 2])
    elif isinstance(layer, Dense):
        if len(layer.input) > 1:
            chain.add("Transpose", perm=[0, 2, 3, 1])
            chain.add("Flatten")
        chain.add("Gemm", layer.weights, layer.bias)
    elif isinstance(layer, BatchNorm):
        constants = layer.weights, layer.bias, *layer.running_moments
        chain.add("BatchNormalization", *constants, epsilon=NORM_EPSILON)
    elif isinstance(layer, Activation):
        chain.add(ACTIVATIONS[layer.name])


def _declare(value: proto.ValueInfoProto, *shape: int) -> None:
    tensor = value.type.tensor_type
    tensor.elem_type = proto.TensorProto.FLOAT
    tensor.shape.dim.add(dim_param="batch")
    for size in shape:
        tensor.shape.dim.add(dim_value=size)
