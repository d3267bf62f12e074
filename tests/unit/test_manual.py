"""The manual that ships with the page."""

import re

from tooling.manual import write_manual


def test_every_link_leads_to_a_page_and_a_heading_that_ship(tmp_path):
    folder = tmp_path / "manual"
    write_manual(folder)
    links = {
        (page, *link)
        for page in folder.glob("*.html")
        for link in re.findall(r'(?:href|src)="([\w.-]*)(?:#([^"]+))?"', page.read_text("utf-8"))
    }
    assert len(links) > 50
    for page, name, anchor in links:
        target = folder / name if name else page
        assert target.exists(), (page.name, name)
        assert not anchor or f'id="{anchor}"' in target.read_text("utf-8"), (page.name, anchor)
