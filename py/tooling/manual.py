"""dist/manual: the README and docs/ as pages, so that the manual works offline too."""

import html
import re
import shutil
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from tooling.paths import ROOT, WEB

README, DOCS, STYLE = ROOT / "README.md", ROOT / "docs", WEB / "manual.css"

PAGE = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'self'">
<title>{title} · Inkling's manual</title>
<link rel="icon" href="../icon.svg">
<link rel="stylesheet" href="manual.css">
<nav><a href="../">Back to Inkling</a> <a href="index.html">Manual</a> {guides}</nav>
<main>
{body}</main>
</html>
"""
GUIDES = {"page": "Using the page", "lesson": "A lesson plan", "code": "Code"}


def write_manual(folder: Path) -> None:
    folder.mkdir()
    for file in (STYLE, *DOCS.glob("*.png"), *DOCS.glob("*.ipynb")):
        shutil.copyfile(file, folder / file.name)
    for source in (README, *DOCS.glob("*.md")):
        page = _page(source.read_text(encoding="utf-8"))
        (folder / _address(source.name)).write_text(page, encoding="utf-8")


def anchor(heading: str) -> str:
    """As GitHub makes them, so that the same links work there."""
    return re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")


def _page(text: str) -> str:
    markdown = MarkdownIt("commonmark", {"html": False}).enable("table")
    tokens = markdown.parse(text)
    for place, token in enumerate(tokens):
        if token.type == "heading_open":
            token.attrSet("id", anchor(tokens[place + 1].content))
        for child in token.children or ():
            _relink(child)
    body = markdown.renderer.render(tokens, markdown.options, {})
    # What scrolls sideways on a phone must be within a keyboard's reach.
    body = re.sub("<(pre|table)>", r'<\1 tabindex="0">', body)
    guides = " ".join(f'<a href="{name}.html">{title}</a>' for name, title in GUIDES.items())
    return PAGE.format(title=html.escape(tokens[1].content), guides=guides, body=body)


def _relink(token: Token) -> None:
    for attribute in ("href", "src"):
        if isinstance(link := token.attrGet(attribute), str) and "://" not in link:
            token.attrSet(attribute, _address(link))


def _address(link: str) -> str:
    path, mark, fragment = link.partition("#")
    name = Path(path).name
    name = {"README.md": "index.html", "LICENSE": "../licenses.txt"}.get(name, name)
    return re.sub(r"\.md$", ".html", name) + mark + fragment
