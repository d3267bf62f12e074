"""The diagram's columns, and the sums in them."""

import math

import numpy as np
import pytest
from toy_data import EVERY_LAYER, toy_dataset, toy_model

import inkling
from inkling.models import inside, sums
from inkling.models.columns import Unit, look_into, signed_shades

IMAGE = toy_dataset().images[0]


class Cube(inkling.Layer):
    def forward(self, x):
        self.x = x
        return x**3

    def backward(self, dy):
        return dy * 3 * self.x**2


class Columns(inkling.Layer):
    """Its output is neither an image nor a row of neurons."""

    def forward(self, x):
        self.shape = x.shape
        return x.sum(axis=1)

    def backward(self, dy):
        return np.broadcast_to(dy[:, None], self.shape)


def evaluated(operation):
    text = operation.formula.format(*(f"({number})" for number in operation.numbers))
    return eval(text.replace("−", "-").replace("×", "*"), {"exp": math.exp, "tanh": math.tanh})


def units_of(column):
    return [Unit(column.number, *place) for place in np.ndindex(column.output.shape)]


def test_layers_that_change_each_number_on_its_own_join_the_column_before():
    columns = look_into(toy_model(layers=EVERY_LAYER, epochs=0.2).network, IMAGE)
    assert [([str(s.layer) for s in one.stages], one.output.shape) for one in columns] == [
        ([], (12, 12, 1)),
        (["norm"], (12, 12, 1)),
        (["conv3x3", "relu", "norm"], (10, 10, 3)),
        (["pool"], (5, 5, 3)),
        (["pad1"], (7, 7, 3)),
        (["conv5x2", "relu"], (6, 6, 5)),
        (["pool", "drop25"], (3, 3, 5)),
        (["dense7", "relu", "norm"], (1, 1, 7)),
        (["dense3"], (1, 1, 3)),
    ]


@pytest.mark.parametrize("activation", ["relu", "tanh", "logistic"])
def test_every_sum_adds_up_to_what_the_network_computed(activation):
    network = toy_model(layers=EVERY_LAYER, activation=activation, epochs=0.5).network
    columns = look_into(network, IMAGE)
    assert columns[-1].output.ravel() == pytest.approx(network.logits(IMAGE[None])[0], abs=1e-4)
    for column in columns:
        for unit in units_of(column):
            operations = sums.operations(column, unit)
            assert operations[-1].value == column.output[unit.place]
            for operation in filter(lambda one: one.formula, operations):
                assert evaluated(operation) == pytest.approx(operation.value, abs=1e-4)
            if (field := sums.field_of(column, unit)) is not None:
                sources = map(field.source, range(field.inputs.size))
                read = [columns[column.number - 1].output[one.place] for one in sources]
                assert read == field.inputs.ravel().tolist()


def test_softmax_is_worked_out_with_the_temperature():
    operations = sums.softmax(np.array([[1, 4, 2]], np.float32), 1, 0.5)
    assert [one.value for one in operations] == pytest.approx([8, 0.97963], abs=1e-5)
    assert list(map(evaluated, operations)) == pytest.approx([8, 0.97963], abs=1e-5)


def test_the_wires_lead_from_the_largest_term_back_to_the_pixels():
    columns = look_into(toy_model().network, IMAGE)
    answer = columns[-1].strongest()
    wires, field = sums.trail(columns, answer), sums.field_of(columns[-1], answer)
    assert wires[0].source.channel == np.abs(field.terms).argmax()
    assert {wire.source.column for wire in wires} == {0, 1, 2, 3}
    assert {wire.target for wire in wires} <= {answer, *(wire.source for wire in wires)}
    assert max(abs(wire.share) for wire in wires) == 1


def test_of_a_users_layer_only_the_result_is_claimed():
    model = toy_model(layers=["conv2x3", Columns, "dense4"], activation=Cube, epochs=0.1, rate=1e-4)
    _, convolution, own, dense, _ = columns = look_into(model.network, IMAGE)
    assert sums.operations(convolution, convolution.strongest())[-1].formula == "Cube({})"
    unit = own.strongest()
    assert sums.field_of(own, unit) is None
    assert sums.operations(own, unit) == [sums.Operation("Columns", own.output[unit.place])]
    assert {wire.source.column for wire in sums.trail(columns, dense.strongest())} == {own.number}


def test_shades_keep_zero_in_the_middle_whatever_the_numbers():
    assert signed_shades(np.array([-2, 0, 1], np.float32)).tolist() == [1, 128, 192]
    assert signed_shades(np.zeros(2, np.float32)).tolist() == [128, 128]
    assert signed_shades(np.array([np.nan, np.inf], np.float32)).tolist() == [128, 255]


def test_the_first_weights_are_shown_as_the_images_that_they_look_for():
    assert inside.filters(toy_model(epochs=0.1)).shape == (4, 3, 3)
    assert inside.filters(toy_model(layers="pool-dense5", epochs=0.1)).shape == (5, 6, 6)


def test_the_ink_that_gives_the_class_away_counts_most():
    evidence = inside.evidence(toy_model(), IMAGE)
    assert evidence.sum(axis=1).argmax() == 2
    assert evidence.max() == 1
