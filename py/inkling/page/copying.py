"""A built-in layer, copied out into a script for a student to change."""

import ast
import re

from inkling.network import layers
from inkling.network.architecture import kinds
from inkling.network.layer import Layer
from inkling.page.session import Reply, Session

SCRIPT = '''\
"""A copy of {name}. Change it, check its gradient, and train a network with it."""

import inkling
from inkling.network.layers import *


{code}


print("The gradient is right:", inkling.check_gradients({copy}))
model = inkling.train("train.csv", {settings}, epochs=1)
print(model)
'''


def layer_scripts(_: Session, source: str) -> list[Reply]:
    """Takes the text of layers.py, since the page's Python is only bytecode."""
    classes = [node for node in ast.parse(source).body if isinstance(node, ast.ClassDef)]
    code = {node.name: ast.get_source_segment(source, node) or "" for node in classes}
    every = [*kinds(), *kinds(activations=True)]
    return [{"name": kind.__name__, "script": _script(kind, code[kind.__name__])} for kind in every]


def _script(kind: type[Layer], code: str) -> str:
    name, copy = kind.__name__, f"My{kind.__name__}"
    if issubclass(kind, layers.Activation):
        settings = f"activation={copy}"
    else:
        settings = f'layers=["conv8x5", "pool", {copy}(), "dense64"]'
    code = re.sub(r" +# noqa.*", "", code.replace(f"class {name}(", f"class {copy}(", 1))
    return SCRIPT.format(name=name, copy=copy, code=code, settings=settings)
