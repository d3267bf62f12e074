"""The tab Inside: the diagram, a unit's sum, and Step."""

import re
from pathlib import Path

import pytest
from page_helpers import (
    BRIEF,
    ENDLESS,
    FOUR_TWO,
    card,
    choose,
    expect_state,
    library,
    model_bytes,
    open_tab,
    until_gone,
    violations,
    write_csv,
)
from playwright.sync_api import expect

from inkling.network import network
from tooling.visit import SEVEN


@pytest.fixture
def inside(shared):
    """Its sums, with a 7 on the pad."""
    shared.page.get_by_role("button", name="Workbench").click()
    panel = open_tab(shared, "Inside")
    panel.get_by_role("radio", name="Sums").check()
    shared["clear"].click()
    expect(panel).to_contain_text("Draw on the pad")
    shared.draw(SEVEN)
    return panel


def number(element):
    return float(element.inner_text().replace("−", "-"))


def test_the_diagram_follows_the_pad_and_each_digit_of_a_number(shared, inside):
    expect(inside.get_by_role("button", name="Output 7", pressed=True)).to_be_visible()
    expect(card(shared, "The chosen sum")).to_contain_text(re.compile("“7”.*bias.*softmax"))
    inside.get_by_label("For the answer").scroll_into_view_if_needed()
    shared["clear"].click()
    shared.draw(FOUR_TWO)
    inside.get_by_label("Image to look at").select_option(label="Drawing 2 of 2: 2")
    expect(inside.get_by_role("button", name="Output 2", pressed=True)).to_be_visible()


def test_a_filters_cell_shows_products_that_add_up_and_has_arrow_keys(shared, inside):
    panel = card(shared, "The chosen sum")
    inside.get_by_role("button", name="Layer 1, conv").press("Enter")
    products = panel.get_by_role("table", name="Products").get_by_role("cell")
    expect(products).to_have_count(25)
    total = sum(map(number, products.all()))
    assert total == pytest.approx(number(panel.locator("dd b").first), abs=0.1)
    assert abs(total) > 0.2

    column = int(panel.get_by_label("The chosen column").input_value())
    shared.page.keyboard.press("ArrowLeft")
    expect(panel.get_by_label("The chosen column")).to_have_value(str(column - 1))
    inside.get_by_role("button", name="The image").click(position={"x": 1, "y": 1})
    expect(panel).to_contain_text("0 / 255 = 0")
    panel.get_by_role("button", name="Back to the answer").click()
    expect(panel).to_contain_text("softmax")


def test_step_walks_from_the_guess_to_one_weight_beside_the_real_lines(shared, inside):
    before = model_bytes(shared)
    inside.get_by_role("radio", name="Step").check()
    inside.get_by_label("Train a copy to say").select_option("3")
    stage, code = card(shared, "This stage"), card(shared, "The code that ran")
    expect(code).to_contain_text("Convolution.forward")
    inside.get_by_role("radio", name="Loss").check()
    expect(stage).to_contain_text("from “3”")
    inside.get_by_role("button", name="Next").click()
    expect(code.locator(".current")).to_contain_text("network.backward(")
    line = code.locator(".ran").filter(has_text="self.dweights")
    source = Path(network.__file__).with_name("layers.py").read_text("utf-8").splitlines()
    assert source[int(line.get_attribute("data-line")) - 1].strip() == line.inner_text().strip()

    for _ in until_gone(inside.get_by_role("button", name="Next")):
        shared.page.keyboard.press("Enter")
    expect(code).to_contain_text("parameters -= length * velocity")
    loss, after = map(number, stage.get_by_role("row", name="Loss").get_by_role("cell").all())
    assert after < loss
    shared.page.keyboard.press("Enter")
    expect(inside).to_contain_text("Step 2")
    assert number(stage.get_by_role("row", name="Loss").get_by_role("cell").first) == after
    assert (shared.answer(), model_bytes(shared)) == ("7", before)

    inside.get_by_label("at the rate").fill("fast")
    shared.page.keyboard.press("Enter")
    expect(inside).to_contain_text("rate must be a number")
    inside.get_by_label("at the rate").fill("")
    shared.page.keyboard.press("Enter")
    expect(inside).to_contain_text("Step 1")


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing_in_a_sum_or_a_step(shared, inside, scheme):
    shared.page.emulate_media(color_scheme=scheme)
    for unit, shown in (("Layer 1", "Products"), ("Output 7", "softmax")):
        inside.get_by_role("button", name=unit).press("Enter")
        expect(card(shared, "The chosen sum")).to_contain_text(shown)
        assert violations(shared.page, "#workbench") == []
    inside.get_by_role("radio", name="Step").check()
    for phase in ("Loss", "Update"):
        inside.get_by_role("radio", name=phase).check()
        assert violations(shared.page, "#workbench") == []


def test_it_shows_each_network_of_an_ensemble_an_example_and_a_live_run(shared, inside, csvs):
    panel = card(shared, "The chosen sum")
    shared.load(csvs.train)
    choose(shared, **BRIEF, networks=3)
    shared.train()
    inside.get_by_role("button", name="Take an example").click()
    expect(inside.get_by_label("Image to look at")).to_contain_text("Row ")
    panel.scroll_into_view_if_needed()
    expect(panel).to_contain_text("sum of 32 products")
    first = panel.text_content()
    inside.get_by_label("3 networks vote").select_option(label="3")
    expect(panel).not_to_have_text(first)

    inside.get_by_role("button", name="Layer 1").press("Enter")
    panel.get_by_label("The chosen neuron").fill("31")
    choose(shared, **ENDLESS | {"layers": "dense20"})
    shared["train"].click()
    panel.scroll_into_view_if_needed()
    expect(panel).to_contain_text("sum of 20 products")
    expect(panel.get_by_role("button", name="Back to the answer")).to_be_hidden()
    inside.get_by_role("radio", name="Step").check()
    inside.get_by_role("radio", name="Guess").check()
    expect(card(shared, "This stage")).to_contain_text("dense20")
    inside.get_by_role("radio", name="Loss").check()
    shared["stop"].click()
    expect_state(shared, "run", "stopped")
    library(shared).get_by_label("Answer with Starter model").click()
    expect(open_tab(shared, "Inside").get_by_label("Diagram of")).to_contain_text("conv")
    expect(inside.get_by_role("radio", name="Loss")).to_be_checked()
    expect(shared["error"]).to_be_hidden()


def test_steps_label_follows_a_model_with_other_classes(shared, inside, digits, tmp_path):
    labels = ["odd" if digit % 2 else "even" for digit in digits.labels[:400]]
    shared.load(write_csv(tmp_path / "parity.csv", labels, digits.images[:400]))
    inside.get_by_role("radio", name="Step").check()
    label = inside.get_by_label("Train a copy to say")
    label.select_option("3")
    choose(shared, **BRIEF | {"epochs": 8})
    shared.train()
    label.scroll_into_view_if_needed()
    expect(label).to_have_value(re.compile("odd|even"))
    expect(inside.get_by_role("button", name="Output odd")).to_be_visible()

    library(shared).get_by_label("Answer with Starter model").click()
    open_tab(shared, "Inside").get_by_role("button", name="Take an example").click()
    expect(inside).to_contain_text("The model has no class")
    label.select_option("3")
    expect(inside.get_by_role("button", name="Output 3")).to_be_visible()
