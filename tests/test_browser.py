"""`dlnlp lab` in a real browser: run a lesson, then use its widgets."""

import json
import os
import shutil
import subprocess
import sys
import time
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from utils import course

pytestmark = pytest.mark.slow
PATIENCE_MS = 240_000


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """What the running server says of itself: its address, token and folder."""
    home = tmp_path_factory.mktemp("lab")
    # JupyterLab otherwise keeps the cells that are off screen out of the page.
    tracker = home / "settings/@jupyterlab/notebook-extension/tracker.jupyterlab-settings"
    tracker.parent.mkdir(parents=True)
    tracker.write_text('{"windowingMode": "none"}')
    folders = {
        "JUPYTER_RUNTIME_DIR": str(home / "runtime"),
        "JUPYTERLAB_SETTINGS_DIR": str(home / "settings"),
        "JUPYTERLAB_WORKSPACES_DIR": str(home / "workspaces"),
    }
    command = [
        sys.executable,
        "-m",
        "utils",
        "lab",
        home / "내 공부",
        "--no-browser",
        "--port=18888",
    ]
    with subprocess.Popen(command, env=os.environ | folders) as server:
        try:
            while server.poll() is None and not list(home.glob("runtime/jpserver-*-open.html")):
                time.sleep(0.2)
            yield json.loads(next(home.glob("runtime/jpserver-*.json")).read_bytes())
        finally:
            server.terminate()


@pytest.fixture
def run_all(lab):
    """Open a lesson, choose Run All Cells, and return the page."""
    from playwright.sync_api import expect, sync_playwright

    def run(number):
        path = course.find(number).relative_path.as_posix()
        page.goto(f"{lab['url']}lab/tree/{path}?reset&token={lab['token']}")
        page.get_by_text("| Idle").wait_for()
        page.get_by_role("menuitem", name="Run", exact=True).click()
        page.locator(".lm-Menu").get_by_text("Run All Cells", exact=True).click()
        page.locator(".jupyter-widgets").first.wait_for(timeout=PATIENCE_MS)
        expect(page.locator(".jp-InputPrompt", has_text="*")).to_have_count(0, timeout=PATIENCE_MS)
        expect(page.locator("[data-mime-type='application/vnd.jupyter.stderr']")).to_have_count(0)
        return page

    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1300, "height": 1000})
        page.set_default_timeout(60_000)
        yield run


def test_the_server_is_on_loopback_and_needs_its_token(lab):
    assert lab["hostname"] == "127.0.0.1" and len(lab["token"]) >= 32
    with pytest.raises(HTTPError, match="403"):
        urlopen(f"{lab['url']}api/contents")


def test_a_typed_review_is_classified(run_all):
    from playwright.sync_api import expect

    page = run_all("06")
    box, reply = page.get_by_placeholder("여기에 문장을"), page.locator(".widget-html-content")
    for typed, expected in [
        ("정말 재미있다 최고", "→ 긍정"),
        ("지루하다 최악", "→ 부정"),
        ("", "비어"),
    ]:
        box.fill(typed)
        expect(reply).to_contain_text(expected)


def test_entities_are_highlighted_and_markup_stays_text(run_all):
    from playwright.sync_api import expect

    page = run_all("17")
    reply = page.locator(".widget-html-content")
    page.get_by_placeholder("여기에 문장을").fill("Anna Keller said <script>alert(1)</script>")
    expect(reply).to_contain_text("script")
    expect(reply.locator("span").first).to_contain_text("PER")
    expect(reply.locator("script")).to_have_count(0)


def test_a_slider_moves_the_kernel(run_all):
    from playwright.sync_api import expect

    page = run_all("09")
    picture = page.locator("img.widget-image")
    before = picture.get_attribute("src")
    page.locator(".noUi-handle").first.press("ArrowRight")
    expect(picture).not_to_have_attribute("src", before)
