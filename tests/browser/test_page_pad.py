"""The pad, on the starter model: mouse, touch, keys, numbers, pictures and teaching."""

import time

import pytest
from page_helpers import FOUR_TWO, card, drop, expect_answer, expect_state, shared_visit
from PIL import Image, ImageDraw
from playwright.sync_api import expect

from tooling.visit import SEVEN

STAR = [[(0.5, 0.1), (0.75, 0.85), (0.1, 0.4), (0.9, 0.4), (0.25, 0.85), (0.5, 0.1)]]


@pytest.fixture(scope="module")
def phone(browser, module_host):
    screen = {"width": 390, "height": 760}
    with shared_visit(
        browser, module_host, viewport=screen, has_touch=True, device_scale_factor=2
    ) as visit:
        yield visit


@pytest.fixture
def blank(phone):
    phone["clear"].click()
    phone["pad"].scroll_into_view_if_needed()
    return phone


def on_screen(visit, x, y):
    box = visit["pad"].bounding_box()
    return box["x"] + x * box["width"], box["y"] + y * box["height"]


def has_ink(visit, x, y):
    return visit["pad"].evaluate(
        """async (pad, [x, y]) => {
            await new Promise(requestAnimationFrame);
            const pixel = pad.getContext("2d").getImageData(x * pad.width, y * pad.height, 1, 1);
            return pixel.data[3] > 0;
        }""",
        [x, y],
    )


def picture_of_seven(path, paper):
    picture = Image.new("RGB" if paper == "white" else "RGBA", (900, 900), paper)
    ImageDraw.Draw(picture).line([(900 * x, 900 * y) for x, y in SEVEN[0]], "black", 45)
    picture.save(path)
    return path


def test_a_first_visitor_draws_on_the_starter_model(blank):
    expect(card(blank, "Draw")).to_contain_text("Answering: Starter model")
    assert blank.draw(SEVEN) == "7"
    expect_state(blank, "prediction", "sure")
    expect(blank["prediction"].get_by_role("status")).to_have_text("That is 7.")
    expect(card(blank, "Draw").get_by_role("listitem")).to_have_count(10)
    assert blank.page.evaluate("document.documentElement.scrollWidth") == 390


def test_a_doodle_is_unsure_and_still_has_a_guess(blank):
    assert blank.draw(STAR).isdigit()
    expect_state(blank, "prediction", "unsure")


def test_each_digit_of_a_number_gets_its_bars_and_keys_undo_and_clear(blank):
    assert blank.draw(FOUR_TWO) == "42"
    expect(blank.page.get_by_role("list", name="Probability per class")).to_have_count(2)
    blank.page.keyboard.press("Control+z")
    expect_answer(blank, "4")
    blank.page.keyboard.press("Escape")
    expect_state(blank, "prediction", "empty")
    expect(blank["prediction"]).to_have_attribute("data-label", "")


def test_the_answer_is_provisional_while_the_pen_is_down(blank):
    mouse = blank.page.mouse
    mouse.move(*on_screen(blank, *SEVEN[0][0]))
    mouse.down()
    for point in SEVEN[0][1:]:
        mouse.move(*on_screen(blank, *point), steps=4)
    expect(blank["prediction"]).to_have_attribute("data-label", "7")
    expect_state(blank, "prediction", "pending")
    mouse.up()
    expect_state(blank, "prediction", "sure")


def test_a_finger_draws_without_scrolling_and_a_second_one_is_ignored(blank):
    devtools = blank.page.context.new_cdp_session(blank.page)

    def touch(kind, *fingers):
        points = [
            dict(zip("xy", on_screen(blank, *finger), strict=True), id=index)
            for index, finger in enumerate(fingers)
        ]
        devtools.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})

    scrolled = blank.page.evaluate("scrollBy(0, 20), scrollY")
    first, *rest = SEVEN[0]
    touch("touchStart", first)
    touch("touchStart", first, (0.1, 0.9))
    for point in rest:
        touch("touchMove", point, (0.1, point[0]))
    touch("touchEnd")
    expect_answer(blank, "7")
    assert blank.page.evaluate("scrollY") == scrolled > 0
    assert has_ink(blank, 0.4, 0.25)
    assert not has_ink(blank, 0.1, 0.9)


def test_ink_stays_under_the_pointer_through_a_rotation(blank):
    blank.draw([[(0.2, 0.2), (0.2, 0.4)]])
    blank.page.set_viewport_size({"width": 760, "height": 390})
    blank.draw([[(0.8, 0.4), (0.8, 0.6)]])
    assert has_ink(blank, 0.2, 0.3)
    assert has_ink(blank, 0.8, 0.5)
    assert blank["pad"].evaluate("pad => pad.width === 2 * pad.clientWidth")
    blank.page.set_viewport_size({"width": 390, "height": 760})


def test_leaving_the_pad_mid_stroke_does_no_harm(blank):
    assert blank.draw([[(0.3, 0.3), (0.7, 0.3), (0.4, 1.1), (0.9, 1.15)]]) == "7"
    blank.page.mouse.move(*on_screen(blank, 0.1, 0.6), steps=3)
    assert not has_ink(blank, 0.1, 0.6)


@pytest.mark.parametrize(
    ("name", "paper", "event"),
    [("photo.jpg", "white", "drop"), ("clear.png", (0, 0, 0, 0), "paste")],
)
def test_a_picture_is_read(blank, tmp_path, name, paper, event):
    drop(blank, "[data-testid=pad]", picture_of_seven(tmp_path / name, paper), "image/*", event)
    expect_answer(blank, "7")


def test_a_broken_picture_is_named(blank, tmp_path):
    (tmp_path / "broken.png").write_text("no picture")
    drop(blank, "[data-testid=pad]", tmp_path / "broken.png", "image/png")
    expect(blank["error"]).to_contain_text("broken.png is not a picture")
    expect_state(blank, "prediction", "empty")


def test_undo_brings_back_what_clear_or_a_picture_took(blank, tmp_path):
    undo = card(blank, "Draw").get_by_role("button", name="Undo")
    blank.draw(FOUR_TWO)
    blank["clear"].dblclick()
    undo.click()
    expect_answer(blank, "42")

    Image.new("RGB", (200, 200), "white").save(tmp_path / "paper.png")
    drop(blank, "[data-testid=pad]", tmp_path / "paper.png", "image/png")
    expect(blank["error"]).to_contain_text("No writing was found")
    undo.click()
    expect_answer(blank, "42")
    expect(blank["error"]).to_be_hidden()

    drop(blank, "[data-testid=pad]", picture_of_seven(tmp_path / "7.png", "white"), "image/png")
    expect_answer(blank, "7")
    blank["pad"].click()
    assert not has_ink(blank, 0.05, 0.05), "a stroke takes the picture's place"
    undo.click()
    expect_answer(blank, "7")
    undo.click()
    expect_answer(blank, "42")


def test_a_tap_on_clear_straight_after_a_quick_stroke_clears(blank):
    devtools = blank.page.context.new_cdp_session(blank.page)
    blank["clear"].scroll_into_view_if_needed()
    button, pad = blank["clear"].bounding_box(), blank["pad"].bounding_box()
    began = time.time()
    for step in range(9):  # the time stamps make it a fling, however slow the machine
        finger = {"x": pad["x"] + 150, "y": pad["y"] + 30 * (step + 1)}
        kind = {0: "touchStart", 8: "touchEnd"}.get(step, "touchMove")
        event = {"type": kind, "touchPoints": [finger], "timestamp": began + 0.008 * step}
        devtools.send("Input.dispatchTouchEvent", event)
    assert blank["prediction"].get_attribute("data-state") != "empty"
    blank.page.touchscreen.tap(button["x"] + 20, button["y"] + 10)
    expect_state(blank, "prediction", "empty")
