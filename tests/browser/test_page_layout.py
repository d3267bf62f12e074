"""What is on the screen together, at the sizes of a laptop, a tablet and a phone."""

import pytest
from page_helpers import BRIEF, card, choose, open_settings, open_tab, shared_visit
from playwright.sync_api import expect

from tooling.visit import SEVEN

POLES = [[(x, 0.35), (x, 0.65)] for x in (0.1, 0.3, 0.5, 0.7, 0.9)]


@pytest.fixture(scope="module")
def visitor(browser, module_host, csvs):
    with shared_visit(browser, module_host) as visit:
        choose(visit, **BRIEF)
        visit.load(csvs.train)
        visit.train()
        yield visit


def resize(visit, width, height):
    visit.page.set_viewport_size({"width": width, "height": height})
    visit["clear"].click()
    visit.page.evaluate("scrollTo(0, 0)")


@pytest.mark.parametrize("size", [(1280, 720), (1024, 768)])
def test_the_pad_and_the_network_are_on_one_screen(visitor, size):
    resize(visitor, *size)
    expect(visitor["pad"]).to_be_in_viewport(ratio=1)
    visitor.page.get_by_role("button", name="Workbench").click()
    inside = open_tab(visitor, "Inside")
    label = visitor.draw(SEVEN)
    expect(inside.get_by_role("button", name=f"Output {label}", pressed=True)).to_be_visible()
    for part in (visitor["pad"], visitor["prediction"], inside.get_by_label("Diagram of")):
        expect(part).to_be_in_viewport(ratio=0.99)
    expect(card(visitor, "The chosen sum")).to_be_in_viewport(ratio=0.5)


def test_a_phones_first_screen_has_the_pad_and_its_answer(visitor):
    resize(visitor, 390, 664)
    for test_id in ("pad", "prediction", "clear"):
        expect(visitor[test_id]).to_be_in_viewport(ratio=1)
    assert visitor.draw(SEVEN).isdigit()


@pytest.mark.parametrize("size", [(1024, 768), (390, 664), (320, 568)])
def test_all_ten_classes_fit_and_nothing_scrolls_sideways(visitor, size):
    resize(visitor, *size)
    matrix = open_tab(visitor, "Mistakes").get_by_role("grid")
    matrix.scroll_into_view_if_needed()
    for name in ("of 0 read as 0", "of 9 read as 9"):
        expect(matrix.get_by_role("gridcell", name=name)).to_be_in_viewport(ratio=0.99)
    open_settings(visitor)
    for tab in visitor.page.get_by_role("tab").all():
        tab.click()
        assert visitor.page.evaluate("document.documentElement.scrollWidth") == size[0]


def test_a_long_number_leaves_the_other_cards_as_they_are(visitor):
    resize(visitor, 1440, 900)
    before = [card(visitor, title).bounding_box() for title in ("Data", "Train", "Predict")]
    assert len(visitor.draw(POLES)) == len(POLES)
    assert [card(visitor, title).bounding_box() for title in ("Data", "Train", "Predict")] == before
