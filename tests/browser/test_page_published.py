"""A site with its publisher's model, from Inkling's own server, and the pad alone in a frame."""

import threading

import pytest
from playwright.sync_api import expect

import inkling
from inkling.models import modelfile
from inkling.serving import Server
from inkling.site import Site
from tooling.visit import SEVEN, Visit

WORDS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine"]


@pytest.fixture(scope="module")
def model(digits):
    """Dark on light, so that only the model's own preprocessing makes it read the pad."""
    words = [WORDS[label] for label in digits.labels]
    return inkling.train(255 - digits.images, words, epochs=3)


@pytest.fixture
def server(site, monkeypatch):
    monkeypatch.setattr("inkling.site.folder", lambda: site)
    with Server(Site(), "127.0.0.1", 0) as serving:
        threading.Thread(target=serving.serve_forever, args=(0.02,), daemon=True).start()
        serving.url = f"http://127.0.0.1:{serving.server_address[1]}/"
        yield serving
        serving.shutdown()


@pytest.mark.full
def test_a_returning_visitor_is_offered_the_published_model(server, page, model):
    visit = Visit(page, server.url).open()
    visit.wait_for("app", "offline", "true")
    server.site = Site(modelfile.to_bytes(model))
    page.evaluate("dispatchEvent(new Event('online'))")
    with page.expect_navigation():
        page.get_by_role("button", name="Update now").click()
    visit.wait_for("app", "ready", "true")
    assert visit.draw(SEVEN) == "seven"
    expect(page.locator("footer")).not_to_contain_text("starter model")


def test_the_pad_alone_fits_its_frame_and_stores_nothing(server, page, model, host):
    server.site = Site(modelfile.to_bytes(model))
    frame = f'<iframe src="{server.url}#view=draw" width="480" height="360"></iframe>'
    (host.folder / "blog.html").write_text(frame)
    page.goto(f"{host.url}blog.html")
    inner = page.frames[1]
    visit = Visit(page, server.url)
    visit.page = FramedPage(inner)
    visit.wait_for("app", "ready", "true")
    assert visit.draw(SEVEN) == "seven"
    expect(visit["train"]).to_have_count(0)
    expect(inner.get_by_role("button", name="Teach it")).to_be_hidden()
    assert inner.evaluate("indexedDB.databases()") == []
    for width, height in [(480, 360), (320, 480), (900, 300), (400, 400)]:
        size = f"frame => Object.assign(frame, {{width: {width}, height: {height}}})"
        page.locator("iframe").evaluate(size)
        inner.wait_for_function(f"() => innerWidth === {width}")
        sizes = "['scrollWidth', 'scrollHeight'].map(key => document.documentElement[key])"
        assert inner.evaluate(sizes) == [width, height]

    inner.evaluate("location.hash = ''")
    expect(visit["train"]).to_be_visible()


class FramedPage:
    """A frame, with its page's mouse."""

    def __init__(self, frame):
        self.frame, self.mouse = frame, frame.page.mouse

    def __getattr__(self, name):
        return getattr(self.frame, name)
