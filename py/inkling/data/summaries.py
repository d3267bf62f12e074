"""What a dataset holds, in words for a terminal and in HTML for a notebook."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from inkling.arrays import Indices
from inkling.data.dataset import Conventions, Dataset
from inkling.data.pixels import describe_range

EXAMPLES = 20
_CELL = "text-align:left;vertical-align:top;padding:2px 8px"


class Html(str):
    """Markup of our own. Any other text is escaped."""


def dataset_facts(dataset: Dataset) -> dict[str, str]:
    source, counts = dataset.source, dataset.class_counts()
    return {
        "File": source.name,
        "Form": source.form,
        "Rows": f"{len(dataset):,}",
        "Images": describe_images(dataset.side, dataset.conventions, source.lowest),
        "Label": source.label_options.get(source.label, source.label),
        "Ids": "none" if dataset.ids is None else source.id_name or "a column without a heading",
        "Classes": ", ".join(f"{name} ({count:,})" for name, count in counts.items()) or "none",
        "Pixel sum": f"{dataset.pixel_sum:,}",
    }


def describe_images(side: int, conventions: Conventions, lowest: float = 0) -> str:
    polarity = "dark on light" if conventions.dark_on_light else "light on dark"
    orientation = "transposed" if conventions.transposed else "upright"
    values = describe_range(lowest, conventions.full_scale)
    return f"{side} × {side}, values {values}, {polarity}, {orientation}"


def dataset_html(dataset: Dataset) -> str:
    rows, labels = dataset.examples(EXAMPLES), dataset.labels
    captions = ["" if labels is None else dataset.classes[labels[row]] for row in rows]
    facts = dataset_facts(dataset) | {"Notes": " ".join(dataset.source.notes)}
    return facts_table(facts | {"Examples": tiles(dataset, rows, captions)})


def facts_table(facts: Mapping[str, str]) -> Html:
    """Those that are empty are left out."""
    rows = (_row("th", [name]) + _row("td", [text]) for name, text in facts.items() if text)
    return Html(f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>")


def table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Html:
    body = "".join(f"<tr>{_row('td', row)}</tr>" for row in rows)
    return Html(f"<table><tr>{_row('th', headings)}</tr>{body}</table>")


def tiles(dataset: Dataset, rows: Indices, captions: Sequence[str]) -> Html:
    """The images as the network sees them."""
    import base64
    import io

    from PIL import Image

    figures = []
    for image, caption in zip(dataset.upright(rows), captions, strict=True):
        png = io.BytesIO()
        Image.fromarray(np.ascontiguousarray(image)).save(png, "png")
        figures.append(
            '<span style="display:inline-block;margin:2px;text-align:center">'
            '<img width="48" alt="" style="image-rendering:pixelated;margin:0" '
            f'src="data:image/png;base64,{base64.b64encode(png.getvalue()).decode()}">'
            f"<br>{_escaped(caption)}</span>"
        )
    return Html("".join(figures))


def _row(tag: str, cells: Sequence[object]) -> str:
    return "".join(f'<{tag} style="{_CELL}">{_escaped(cell)}</{tag}>' for cell in cells)


def _escaped(value: object) -> str:
    from html import escape

    return value if isinstance(value, Html) else escape(str(value))
