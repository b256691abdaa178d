"""`dlnlp lab` in a real browser: run a lesson, then use its widgets."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from utils import course

pytestmark = pytest.mark.slow
PATIENCE_MS = 240_000


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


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
            running = json.loads(next(home.glob("runtime/jpserver-*.json")).read_bytes())
            # The files are written a moment before the server listens.
            while server.poll() is None and not is_listening(running["port"]):
                time.sleep(0.2)
            yield running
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


def test_an_exam_is_answered_marked_and_retried(run_all):
    from playwright.sync_api import expect

    from utils import exam

    page = run_all("40")
    cards = page.locator(".exam-card")
    expect(cards).to_have_count(10)
    for chapter in (1, 2, 3, 4, 5, 7):
        page.get_by_role("checkbox", name=exam.CHAPTERS[chapter]).uncheck()
    page.get_by_label("문제 수").select_option(label="10")
    page.get_by_label("종류").select_option(label="계산만")
    page.get_by_label("시드").fill("7")
    page.get_by_role("button", name="새 시험 시작").click()
    expect(page.get_by_text("연습 시험, 시드 7 (10문제)")).to_be_visible()
    expect(cards.locator("mjx-container").first).to_be_visible()
    expect(cards.locator("table").first).to_be_visible()

    problems = exam.draw(7, 10, [6], "calculation").problems
    for place, problem in enumerate(problems):
        for field, blank in enumerate(problem.blanks):
            typed = {(0, 0): "999", (1, 0): "<img src=x> $x$"}.get((place, field), blank.key())
            cards.nth(place).get_by_role("textbox").nth(field).fill(typed)
    # Running the cell again, by habit, keeps the answers.
    cell = page.locator(".jp-CodeCell", has=cards)
    prompt = cell.locator(".jp-InputPrompt")
    count = prompt.inner_text()
    cell.locator(".cm-content").click()
    page.keyboard.press("Shift+Enter")
    expect(prompt).not_to_have_text(count)
    expect(cards.first.get_by_role("textbox").first).to_have_value("999")
    expect(cards.get_by_text("1단계")).to_have_count(0)
    page.get_by_role("button", name="채점하기").click()
    expect(page.get_by_text("점수: 8 / 10").first).to_be_in_viewport()
    expect(cards.first).to_contain_text("✕ 틀림")
    expect(cards.first).to_contain_text("1단계")
    expect(cards.locator("img")).to_have_count(0)
    cards.nth(1).get_by_role("button", name="맞았습니다").click()
    expect(page.get_by_text("점수: 9 / 10")).to_have_count(2)

    page.get_by_role("button", name="틀린 유형 다시 풀기").click()
    expect(cards).to_have_count(1)
    expect(cards).to_contain_text(problems[0].title)
    expect(cards.get_by_role("textbox").first).to_be_empty()

    page.get_by_label("종류").select_option(label="개념만")
    page.get_by_role("button", name="새 시험 시작").click()
    problems = exam.draw(7, 10, [6], "concept").problems
    place = [problem.kind for problem in problems].index("choice")
    expect(cards).to_have_count(10)
    cards.nth(place).get_by_role("button", name=problems[place].answer()[0]).click()
    page.get_by_role("button", name="채점하기").click()
    expect(cards.nth(place)).to_contain_text("○ 맞음")
    cards.nth(place).get_by_role("link").click()
    lesson = course.find(problems[place].lesson)
    expect(page.get_by_role("tab", name=lesson.path.name)).to_be_visible()
