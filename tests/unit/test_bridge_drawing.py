"""The page's requests about the pad and its lessons."""

import numpy as np
from ink_samples import DIGITS, model, written
from page_driver import POLE, Upload, weights
from toy_data import toy_dataset

from inkling.data.dataset import Dataset
from inkling.data.writing import training_csv
from inkling.models import modelfile


def ask_everything(page):
    page.train()
    page.teach("first", "a")
    page.teach("second", "b")
    page.ask("lessons.learn", Upload(b""))
    page.ask("lessons.as_csv", 12)
    picture = np.full((40, 40, 4), 255, np.uint8)
    picture[10:30, 18:22, :3] = 0
    page.ask("drawing.picture", None, "id", {"width": 40, "height": 40, "rgba": picture.tobytes()})


def test_a_pictures_ink_is_kept_for_the_next_model(page):
    page.train()
    picture = np.full((40, 60, 4), 255, np.uint8)
    picture[10:30, 18:22, :3] = 0
    pixels = {"width": 60, "height": 40, "rgba": picture.tobytes()}
    assert page.ask("drawing.picture", None, "first", None) is None
    reading = page.ask("drawing.picture", None, "first", pixels)
    np.testing.assert_allclose(reading["glyphs"][0]["box"], (18, 10, 22, 30), atol=1)
    assert page.ask("drawing.picture", None, "first", None) == reading
    assert page.ask("drawing.picture", None, "second", None) is None


def test_a_lesson_replaces_the_one_before_and_ends_with_its_drawing(page):
    page.train()
    untaught = page.answer()
    assert page.teach("pole", "c", POLE) == []
    assert page.teach("first", "a") == []
    assert page.teach("second", "b") == ["first"]
    assert page.teach("third", "b") == ["second"]
    assert page.answer() == ("b", True)
    page.ask("lessons.update", [], ["third"])
    assert (page.answer(), page.answer(POLE)) == (untaught, ("c", True))


def test_drawings_of_the_datas_size_join_a_run_in_one_order_unless_left_out(page):
    plain = weights(page.train()["file"])
    page.ask("lessons.update", [{"id": "0", "label": "a", "side": 8, "pixels": bytes(64)}], [])
    assert weights(page.train()["file"]) == plain

    first, second = (
        {"id": key, "label": key, "side": 12, "pixels": bytes(range(start, start + 144))}
        for key, start in (("a", 0), ("b", 50))
    )
    page.ask("lessons.update", [first, second], [])
    joined = page.train()
    assert joined["progress"]["drawings"] == 2
    assert weights(page.train(with_drawings=False)["file"]) == plain != weights(joined["file"])
    page.ask("lessons.update", [], ["a"])
    page.ask("lessons.update", [first], [])
    assert weights(page.train()["file"]) == weights(joined["file"])


def test_learning_drawings_takes_the_models_own_data_or_digits_that_it_knows(page):
    images, labels = written()
    digits = Upload(training_csv(Dataset(images, labels, DIGITS)))
    page.train()
    page.teach("dash", "b")
    assert page.ask("lessons.learn", digits)["facts"]["classes"] == ("a", "b", "c")
    page.load(toy_dataset(seed=5))
    assert "needs its own data" in page.outcome("lessons.learn", digits)["message"]

    # These classes have the digits' names, and mean other things.
    page.load(Dataset(images[:, ::-1], (labels + 5) % 10, DIGITS))
    page.train()
    page.teach("pole", "3", POLE)
    page.ask("data.activate", None)
    assert "needs its own data" in page.outcome("lessons.learn", digits)["message"]

    page.ask("models.load", Upload(modelfile.to_bytes(model())))
    page.ask("models.activate")
    assert modelfile.from_bytes(page.ask("lessons.learn", digits)["file"]).drawings == 1
