"""A few line drawings are warped more than other data."""

import numpy as np
import pytest
from table_forms import generated_digits

import inkling
from inkling.settings import resolve
from inkling.training import Run

IMAGES, LABELS = generated_digits(per_class=21)
SOLID = np.pad(np.full((60, 20, 20), 200), ((0, 0), (4, 4), (4, 4))) + IMAGES[:60] // 9


@pytest.mark.parametrize(
    ("images", "overrides", "expected"),
    [
        (IMAGES[:60], {}, (2, 2)),
        (IMAGES[:60], {"elastic": 0}, (2, 0)),
        (IMAGES[:60], {"augment": 0.9}, (0.9, 2)),
        (IMAGES[:60], {"augment": 0}, (0, 0)),
        (IMAGES[:60], {"preset": "dense"}, (0.8, 0)),
        (IMAGES, {}, (0.9, 0)),
        (SOLID, {}, (0.9, 0)),
    ],
)
def test_the_warps_suit_the_data_unless_they_are_set(images, overrides, expected):
    settings = Run(inkling.read(images, LABELS[: len(images)]), resolve(overrides)).settings
    assert (settings.augment, settings.elastic) == expected
