"""A sheet of handwriting in the page: read, corrected, taken away, and added to the data."""

import json

import pytest
from page_helpers import (
    card,
    downloaded,
    drop,
    expect_answer,
    expect_state,
    shared_visit,
    until_gone,
    violations,
)
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

WORDS = "203 58\n7.469"


@pytest.fixture(scope="module")
def desk(browser, module_host):
    permissions = ["clipboard-read", "clipboard-write"]
    with shared_visit(browser, module_host, permissions=permissions) as visit:
        yield visit


@pytest.fixture
def sheet(desk, tmp_path):
    picture = Image.new("RGB", (800, 600), "ivory")
    font = ImageFont.load_default(110)
    ImageDraw.Draw(picture).text((100, 100), WORDS.replace(" ", "    "), "navy", font, spacing=70)
    picture.save(tmp_path / "sheet.png")
    desk["clear"].click()
    drop(desk, "[data-testid=pad]", tmp_path / "sheet.png", "image/png")
    expect_answer(desk, WORDS)
    return desk


def button(visit, name):
    return card(visit, "Draw").get_by_role("button", name=name, exact=True)


def test_a_digit_is_corrected_by_a_click_and_the_text_is_taken_away(sheet):
    pad = sheet["pad"].bounding_box()
    sheet["pad"].click(position={"x": 0.16 * pad["width"], "y": 0.33 * pad["height"]})
    button(sheet, "9").click()
    expect_answer(sheet, "903 58\n7.469")
    button(sheet, "Copy").click()
    assert sheet.page.evaluate("navigator.clipboard.readText()") == "903 58\n7.469"
    assert downloaded(sheet, button(sheet, "Download text")) == "903 58\n7.469\n"
    assert not violations(sheet.page, ".draw-card")


def test_the_keyboard_corrects_the_enlarged_sheet_and_undo_keeps_the_corrections(sheet):
    button(sheet, "Enlarge").click()
    sheet.page.get_by_role("dialog").get_by_role("listbox").focus()
    for key in "End", "1", "Home", "Delete", "Escape":
        sheet.page.keyboard.press(key)
    expect_answer(sheet, "03 58\n7.461")
    sheet["clear"].click()
    expect_state(sheet, "prediction", "empty")
    button(sheet, "Undo").click()
    expect_answer(sheet, "03 58\n7.461")


def test_one_press_adds_the_digits_to_the_data_and_a_second_adds_none(sheet):
    text = card(sheet, "Draw").get_by_role("listbox")
    for unsure in until_gone(text.get_by_role("option", name="unsure").first):
        label = unsure.inner_text()
        unsure.click()
        button(sheet, label).click()
    button(sheet, "Add 9 to my data").dblclick()
    expect(card(sheet, "Draw")).to_contain_text("Added 9 digits")
    expect_state(sheet, "dataset", "ready")
    assert json.loads(sheet.data("dataset", "summary"))["rows"] == 9


def test_a_digit_that_is_struck_out_is_taught_only_with_a_class(sheet):
    card(sheet, "Draw").get_by_role("listbox").get_by_role("option").first.click()
    button(sheet, "Not a digit").click()
    assert button(sheet, "Teach it").is_disabled()
    sheet.page.get_by_label("That was a").select_option("2")
    expect(button(sheet, "Teach it")).to_be_enabled()


@pytest.mark.parametrize("enlarged", [False, True])
def test_over_plain_http_the_text_is_copied_with_its_lines(sheet, enlarged):
    page = sheet.page
    page.evaluate("navigator.clipboard.writeText('')")
    if enlarged:
        button(sheet, "Enlarge").click()
    page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: false })")
    button(sheet, "Copy").last.click()
    page.evaluate("Object.defineProperty(window, 'isSecureContext', { value: true })")
    copied = page.evaluate("navigator.clipboard.readText()")
    page.keyboard.press("Escape")
    assert copied.splitlines() == WORDS.splitlines()


def test_two_drawn_lines_stay_apart(desk):
    ring = [(0.1, 0), (0.02, 0.05), (0, 0.14), (0.03, 0.23), (0.1, 0.27), (0.17, 0.22), (0.19, 0.1)]
    ten = [[(-0.15, 0), (-0.15, 0.27)], [*ring, (0.15, 0.02), (0.1, 0)]]
    desk["clear"].click()
    lines = [[(x + 0.45, y + top) for x, y in stroke] for top in (0.15, 0.52) for stroke in ten]
    desk.draw(lines)
    expect_answer(desk, "10\n10")


def test_a_phone_offers_its_camera(browser, module_host):
    with browser.new_context(is_mobile=True, has_touch=True) as context:
        page = context.new_page()
        page.goto(module_host.url)
        expect(page.locator(".draw-card input[capture=environment]")).to_be_attached()
