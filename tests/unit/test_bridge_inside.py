"""The page's requests about the inside of a network."""

import numpy as np
import pytest
from page_driver import Page
from toy_data import EVERY_LAYER, toy_dataset, toy_model

from inkling.data.dataset import Dataset

IMAGE = toy_dataset().images[0].tobytes()
SUBJECT = {"image": IMAGE, "network": 0}
RECIPE = {"label": "b", "optimizer": "sgd", "rate": "", "untrained": False}


def unit(column, channel=0, y=0, x=0):
    return {"column": column, "y": y, "x": x, "channel": channel}


def ask_everything(page):
    page.train(layers=EVERY_LAYER, epochs="1")
    for subject in (SUBJECT, {"network": 5}):
        for chosen in (None, unit(0), unit(2), unit(3)):
            page.ask("inside.diagram", subject, chosen)
        page.ask("inside.evidence", subject)
        page.ask("stepping.first", subject, RECIPE)
        page.ask("stepping.another")
    page.ask("inside.example", None, 1)


def with_model(page, dataset=None, **settings):
    page.bridge.session.model = toy_model(dataset, epochs=0.2, **settings)
    return page.bridge.session.model


def test_captions_say_what_is_shown_and_every_unit_can_be_reached(page):
    with_model(page, layers="conv48x3-pool-dense600")

    def captions(chosen):
        columns = page.ask("inside.diagram", SUBJECT, chosen)["columns"][1:]
        return [(column["caption"], column["tiles"]["count"]) for column in columns]

    some = ("32 of 48 channels", 32)
    assert captions(None) == [some, some, ("512 of 600 neurons", 512)]
    assert captions(unit(1, 40))[:2] == [("channels 32–47 of 48", 16), some]
    assert captions(unit(3, 599))[2] == ("neurons 512–599 of 600", 88)
    assert page.ask("inside.evidence", SUBJECT)["caption"] == "32 of 48 filters"


def test_the_outputs_are_the_pads_and_a_unit_of_another_model_gives_way_to_the_answer(page):
    expected = with_model(page).probabilities(toy_dataset().images[:1])[0]
    for stale in (unit(9), unit(1, 99), unit(1, y=10), unit(1, x=-1)):
        diagram = page.ask("inside.diagram", SUBJECT, stale)
        assert diagram["sum"]["unit"] == unit(4, expected.argmax())
    assert [output["value"] for output in diagram["outputs"]] == pytest.approx(expected, abs=1e-5)
    assert diagram["sum"]["operations"][-1]["value"] == pytest.approx(expected.max(), abs=1e-5)


def test_of_many_classes_the_likeliest_and_the_wanted_one_are_shown(page):
    images = toy_dataset().images
    dataset = Dataset(images, np.arange(300) % 30, tuple(f"c{n}" for n in range(30)))
    ranked = with_model(page, dataset).probabilities(images[:1])[0].argsort()[::-1]
    outputs = page.ask("inside.diagram", SUBJECT, None)["outputs"]
    assert [output["index"] for output in outputs] == sorted(ranked[:12])
    step = page.ask("stepping.first", SUBJECT, RECIPE | {"label": f"c{ranked[-1]}"})
    assert [score["label"] for score in step["scores"] if score["target"]] == [f"c{ranked[-1]}"]


def test_each_network_of_an_ensemble_has_its_own_diagram_and_step(page):
    with_model(page, networks=2)
    subjects = [SUBJECT | {"network": member} for member in range(2)]
    first, second = (page.ask("inside.diagram", one, None)["outputs"] for one in subjects)
    assert first != second
    assert len({page.ask("stepping.first", one, RECIPE)["loss"] for one in subjects}) == 2


def test_examples_are_rows_of_the_data_with_their_labels(page):
    with_model(page)
    examples = [page.ask("inside.example", None, turn) for turn in range(300)]
    assert sorted(example["row"] for example in examples) == list(range(1, 301))
    dataset, row = toy_dataset(), examples[7]["row"] - 1
    assert examples[7]["image"] == dataset.images[row].tobytes()
    assert examples[7]["label"] == dataset.classes[dataset.labels[row]]


def test_what_cannot_be_done_is_refused_in_words(page):
    assert "no model" in Page().outcome("inside.diagram", SUBJECT, None)["message"]
    with_model(page)
    for wrong, words in (({"rate": "fast"}, "rate must be"), ({"label": "7"}, "no class “7”")):
        assert words in page.outcome("stepping.first", SUBJECT, RECIPE | wrong)["message"]
        assert page.ask("stepping.another") is None
    page.load(toy_dataset(side=14))
    assert "14 × 14" in page.outcome("inside.example", None, 1)["message"]


@pytest.mark.filterwarnings("error")
def test_far_too_high_a_rate_shows_as_a_loss_that_blows_up(page):
    with_model(page, layers="dense16-dense16", loss="squared")
    page.ask("stepping.first", SUBJECT, RECIPE | {"rate": "1000"})
    losses = [page.ask("stepping.another")["loss"] for _ in range(8)]
    assert not losses[-1] < 1e6
