"""The user's own data: drawing it, folders of pictures, adding files and suspect labels."""

import io
import zipfile

import numpy as np
import pytest
from page_helpers import (
    ALWAYS_FOUR,
    BRIEF,
    another_tab,
    card,
    choose,
    downloaded,
    open_script,
    reload,
    write_csv,
)
from PIL import Image, ImageDraw
from playwright.sync_api import expect

SHAPES = {
    "roof": [[(0.2, 0.7), (0.5, 0.3), (0.8, 0.7)]],
    "<b>bar</b>": [[(0.2, 0.5), (0.8, 0.5)]],
}


def button(visit, name):
    return visit.page.get_by_role("button", name=name, exact=True)


def tools(visit):
    fold = card(visit, "Data").locator("details", has_text="Add to it")
    fold.evaluate("fold => fold.open = true")
    return fold


def summary(visit, rows):
    expect(visit["dataset"]).to_contain_text(f"{rows:,} image")
    return visit.outcome("dataset", "summary", "ready")


def sketch(visit, strokes, key="Enter", tilt=0.0):
    box = visit.page.get_by_label("Pad for a new example").bounding_box()
    for stroke in strokes:
        for at, (x, y) in enumerate(stroke):
            visit.page.mouse.move(
                box["x"] + x * box["width"], box["y"] + (y + tilt * x) * box["height"]
            )
            if at == 0:
                visit.page.mouse.down()
        visit.page.mouse.up()
    visit.page.keyboard.press(key)


def save_pictures(folder, digits, rows, ending="png"):
    for row in rows:
        (folder / str(digits.labels[row])).mkdir(parents=True, exist_ok=True)
        Image.fromarray(digits.images[row]).save(folder / f"{digits.labels[row]}/{row}.{ending}")
    return folder


def test_a_drawn_data_set_survives_a_reload_and_trains(shared):
    page = shared.page
    button(shared, "Draw your own").click()
    places = []
    for name, strokes in SHAPES.items():
        places.append(page.get_by_label("Pad for a new example").bounding_box())
        page.get_by_label("Name of a new class").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_contain_text(f"Draw “{name}”")
        for tilt in (-0.1, -0.05, 0.05, 0.1):
            sketch(shared, strokes, tilt=tilt)
    page.get_by_label("Label of row 8").select_option("roof")
    assert places == [page.get_by_label("Pad for a new example").bounding_box()] * 2
    button(shared, "Delete row 1").click()
    expect(page.get_by_role("heading", name="7 drawings")).to_be_visible()
    shared.wait_for("dataset", "state", "ready")
    reload(shared)  # with the dialog still open
    assert summary(shared, 7)["classes"] == {"<b>bar</b>": 3, "roof": 4}

    tools(shared).get_by_role("button", name="Draw it").click()
    button(shared, "Delete row 7").click()
    button(shared, "Done").click()
    summary(shared, 6)
    rows = downloaded(shared, tools(shared).get_by_role("button", name="As train.csv")).splitlines()
    assert [row.split(",")[0] for row in rows] == ["label", *["roof"] * 3, *["<b>bar</b>"] * 3]
    choose(shared, **BRIEF | {"epochs": 200, "validation": 0})
    shared.train()
    assert shared.draw(SHAPES["roof"]) == "roof"
    tools(shared).get_by_role("button", name="Draw it").click()
    button(shared, "Delete all").click()
    button(shared, "Done").click()
    shared.wait_for("dataset", "state", "empty")


@pytest.mark.full
def test_drawings_and_files_join_the_loaded_data(shared, csvs, digits, tmp_path):
    before = shared.load(csvs.holdout)["classes"]
    tools(shared).get_by_role("button", name="Draw it").click()
    sketch(shared, [[(0.5, 0.2), (0.5, 0.8)]], key="1")
    button(shared, "Done").click()
    assert summary(shared, 501)["classes"]["1"] == before["1"] + 1
    np.save(tmp_path / "cat.npy", digits.images[:9])
    tools(shared).get_by_label("Add files").set_input_files(tmp_path / "cat.npy")
    assert summary(shared, 510)["classes"]["cat"] == 9
    tools(shared).get_by_role("button", name="Draw it").click()
    button(shared, "Delete row 510").click()
    button(shared, "Done").click()
    assert summary(shared, 509)["classes"] == before | {"cat": 9}


@pytest.mark.full
def test_another_tab_follows_the_drawings(shared, csvs):
    shared.load(csvs.holdout)
    tools(shared).get_by_role("button", name="Draw it").click()
    sketch(shared, SHAPES["roof"], key="1")
    summary(shared, 501)
    other = another_tab(shared)
    sketch(shared, SHAPES["roof"], key="2")
    summary(other, 502)
    other.page.close()
    button(shared, "Delete all").click()
    button(shared, "Done").click()
    summary(shared, 500)


def test_a_folder_of_pictures_is_read_exactly_and_serves_as_a_test_set(trained, digits, tmp_path):
    folder = save_pictures(tmp_path / "set", digits, range(400))
    (folder / "3/cut.png").write_bytes(b"\x89PNG\r\n\x1a\n")
    Image.fromarray(digits.images[0]).save(folder / "3/scan.tif")
    tools(trained).get_by_label("Choose a folder").set_input_files(folder)
    assert summary(trained, 400)["pixel_sum"] == digits.images[:400].sum()
    expect(trained["dataset"]).to_contain_text("set/3/cut.png is damaged")
    expect(trained["dataset"]).to_contain_text("set/3/scan.tif is in the TIFF format")

    jpegs = save_pictures(tmp_path / "test", digits, range(4800, 5000), "jpg")
    card(trained, "Predict").get_by_label("Test folder").set_input_files(jpegs)
    _, *rows = trained.download("download-predictions").read_text().splitlines()
    assert len(rows) == 200
    assert np.mean([row[0] == row[-1] for row in rows]) > 0.75
    button(trained, "Remove test").click()


@pytest.mark.full
def test_a_scripts_model_answers_pictures(visit, digits, tmp_path):
    visit.open()["code-tab"].click()
    open_script(visit, ALWAYS_FOUR)
    visit["code-run"].click()
    visit.wait_for("code-output", "state", "done")
    folder = save_pictures(tmp_path / "test", digits, range(3))
    card(visit, "Predict").get_by_label("Test folder").set_input_files(folder)
    _, *rows = visit.download("download-predictions").read_text().splitlines()
    assert [row[-1] for row in rows] == ["4"] * 3


@pytest.mark.full
def test_a_dropped_folder_keeps_its_folders_names(shared, digits, tmp_path):
    folder = save_pictures(tmp_path / "dropped", digits, range(1100))  # over 100 in a folder
    shared["dataset"].scroll_into_view_if_needed()
    box, devtools = (
        shared["dataset"].bounding_box(),
        shared.page.context.new_cdp_session(shared.page),
    )
    dragged = {"items": [], "files": [str(folder)], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": box["x"] + 9, "y": box["y"] + 9, "data": dragged}
        devtools.send("Input.dispatchDragEvent", event)
    assert (
        list(summary(shared, 1100)["classes"].values())
        == np.bincount(digits.labels[:1100]).tolist()
    )


def test_a_zip_of_large_pictures_of_writing_is_cropped(shared, tmp_path):
    with zipfile.ZipFile(tmp_path / "shapes.zip", "w") as archive:
        for name, [stroke] in zip(("roof", "bar"), SHAPES.values(), strict=True):
            for size in (200, 1500):
                sheet, file = Image.new("L", (2 * size, size), 230), io.BytesIO()
                ImageDraw.Draw(sheet).line(
                    [(x * size, y * size) for x, y in stroke], 30, size // 30
                )
                sheet.save(file, "JPEG")
                archive.writestr(f"{name}_{size}.jpg", file.getvalue())
    assert shared.load(tmp_path / "shapes.zip")["classes"] == {"bar": 2, "roof": 2}
    expect(shared["dataset"]).to_contain_text("cropped and centred")


@pytest.mark.full
def test_suspects_are_relabelled_and_dropped(shared, digits, tmp_path):
    rows = np.flatnonzero(digits.labels < 2)[:120]
    labels = digits.labels[rows].copy()
    labels[[4, 50]] ^= 1
    shared.load(write_csv(tmp_path / "slips.csv", labels, digits.images[rows, 2::3, 2::3]))
    tools(shared).get_by_role("button", name="Suspect labels").click()
    button(shared, f"Relabel row 5 as {1 - labels[4]}").click()
    button(shared, "Drop row 51").click()
    assert downloaded(shared, button(shared, "suspects.csv")).startswith(
        "row,label,answer,confidence\n"
    )
    cleaned = downloaded(shared, button(shared, "cleaned.csv")).splitlines()[1:]
    assert [int(row[0]) for row in cleaned] == np.delete(digits.labels[rows], 50).tolist()
    button(shared, "Use the cleaned data").click()
    assert summary(shared, 119)["classes"]["0"] == sum(row[0] == "0" for row in cleaned)
