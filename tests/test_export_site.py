"""The site as files, then the site and the sheet in a real browser."""

import functools
import io
import shutil
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import quote, unquote, urlsplit

import lxml.html
import pytest
from nbformat.v4 import new_code_cell, new_output

from utils import course, questions
from utils.course import revision
from utils.export import sheet, site, site_pages
from utils.export.destinations import OutFolder

LESSONS = course.all_lessons()
# myst-parser says this for each link.
pytestmark = pytest.mark.filterwarnings("ignore:'myst_parser.*is deprecated")
PHONE = {"width": 360, "height": 740}


def page_of(lesson):
    return lesson.relative_path.with_suffix(".html").as_posix()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    path = tmp_path_factory.mktemp("site") / "내 사이트"
    built = site.build(LESSONS)
    assert not built.warnings
    OutFolder(path).write(built.files)
    return path


def test_every_link_and_file_is_inside_the_site(folder):
    pages = {path: lxml.html.parse(path).getroot() for path in folder.rglob("*.html")}
    for path, page in pages.items():
        for element, _, target, _ in page.iterlinks():
            parts = urlsplit(target)
            if parts.scheme or parts.netloc:
                assert element.tag == "a", target
            elif parts.path:
                assert (path.parent / unquote(parts.path)).is_file(), (path, target)
    contents = pages[folder / "index.html"].xpath("//a/@href")
    assert {page_of(lesson) for lesson in LESSONS} <= set(contents)


def test_lessons_have_their_figures_equations_and_folded_answers(folder):
    for digest in revision.digests():
        lesson = digest.lesson
        (article,) = lxml.html.parse(folder / page_of(lesson)).xpath("//article")
        saved = lesson.path.read_text("utf-8")
        assert len(article.xpath(".//img")) == saved.count('"image/png"')
        assert len(article.xpath(".//div[@class='equation'][math]")) >= len(digest.formulas)
        answers = article.xpath(".//details[not(@open)][summary='답 보기'][p]")
        assert len(answers) == len(questions.for_lesson(lesson.number)), lesson.number
        prose = "".join(article.xpath(".//p/text() | .//td[p]/text()"))
        assert "**" not in prose and "$" not in prose, lesson.number


def test_corpus_rows_stay_out_and_printed_text_stays_text(monkeypatch):
    def cell(text, *tags):
        printed = new_output("stream", text=text)
        return new_code_cell("print(x)", outputs=[printed], metadata={"tags": list(tags)})

    cells = [cell("a private row", "corpus-rows"), cell("<b>"), cell("```\n<i>\n")]
    monkeypatch.setattr(site_pages, "contents", str)
    monkeypatch.setattr(course.Lesson, "read", lambda _: {"cells": cells})
    page = site_pages.sources(LESSONS[:1])[LESSONS[0].relative_path.as_posix()].decode()
    assert "private" not in page and "&lt;b&gt;" in page and "````text\n```\n<i>\n````" in page


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"))


@pytest.fixture(scope="module")
def address(folder):
    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    # Below the root, as on GitHub Pages.
    handler = functools.partial(Quiet, directory=folder.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/{quote(folder.name)}/"
        server.shutdown()


@pytest.fixture
def phone(browser, address):
    """A page that may neither raise an error nor ask for anything outside the site."""
    faults = []
    page = browser.new_page(viewport=PHONE)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda r: r.url.startswith((address, "file:", "data:")) or faults.append(r))
    yield page
    page.close()
    assert not faults


def found(page):
    """The numbers of the lessons among the search results, best first."""
    page.locator(".search-summary:not(:empty)").wait_for(state="attached")
    titles = page.locator("ul.search li > a").all_inner_texts()
    return [title[:2] for title in titles if title[:2].isdigit()]


@pytest.mark.slow
def test_no_page_is_wider_than_a_phone(phone, address):
    overflowing = """[...document.querySelectorAll('article *')]
        .filter(e => e.getBoundingClientRect().right > innerWidth)
        .filter(e => !e.closest('pre, .output, .equation, .table-wrapper'))
        .map(e => e.outerHTML)"""
    for path in ["index.html", *map(page_of, LESSONS)]:
        phone.goto(address + path)
        phone.evaluate("document.querySelectorAll('details').forEach(e => e.open = true)")
        phone.evaluate("document.fonts.ready")
        assert not phone.evaluate(overflowing), path


@pytest.mark.slow
def test_no_code_or_output_is_cut_off_on_a_laptop(browser, address):
    page = browser.new_page(viewport={"width": 1366, "height": 768})
    page.goto(address + page_of(course.find("37")))
    hidden = page.locator(".highlight pre").evaluate_all(
        "blocks => blocks.map(e => e.scrollWidth - e.clientWidth)"
    )
    assert set(hidden) == {0}


@pytest.mark.slow
def test_a_reader_searches_opens_a_lesson_and_unfolds_an_answer(phone, address):
    phone.goto(address)
    phone.get_by_role("searchbox", name="검색어").fill("교착어가")
    phone.get_by_role("button", name="검색").click()
    phone.locator("ul.search li", has_text="06. ").get_by_text("교착어").first.wait_for()
    phone.locator("ul.search").get_by_role("link", name="06. ").click()
    answer = phone.locator("details p").first
    answer.wait_for(state="attached")
    assert not answer.is_visible()
    phone.get_by_text("답 보기").first.click()
    assert answer.is_visible()
    fonts = "document.fonts.ready.then(all => [...all].map(font => font.status))"
    assert phone.evaluate(fonts) == ["loaded"]


@pytest.mark.slow
def test_search_works_from_disk_whatever_the_particle(phone, folder):
    def search(query):
        phone.goto(f"{(folder / 'search.html').as_uri()}?q={quote(query)}")
        return found(phone)

    assert "06" in search("메모장")  # only ever written with a particle or an ending
    assert set(search("패딩")) == set(search("패딩을")) == set(search("패딩에서는")) != set()
    assert set(search("LSTM은")) == set(search("lstm")) != set()
    assert set(search("패딩 챗봇")) == set(search("패딩")) & set(search("챗봇"))
    assert "16" in search("정밀도") and "23" in search("교사강요") and "18" in search("viterbi")
    assert search("바다나우")[0] == "27" and search("뷁뷁") == []


@pytest.mark.slow
def test_the_sheet_prints_on_eight_legible_pages(browser):
    from pypdf import PdfReader

    digests = revision.digests()
    # A4 less the margins, so that whatever would be too wide for a column is so here too.
    page = browser.new_page(viewport={"width": 733, "height": 1000})
    page.set_content(sheet.page(digests))
    page.emulate_media(media="print")
    page.evaluate("document.fonts.ready")
    too_wide = """[...document.querySelectorAll('math, table')]
        .filter(e => e.getBoundingClientRect().width > document.querySelector('h2').offsetWidth + 1)
        .map(e => e.textContent)"""
    assert not page.evaluate(too_wide)
    assert page.evaluate("parseFloat(getComputedStyle(document.body).fontSize) * 0.75") > 7.99
    pages = PdfReader(io.BytesIO(page.pdf(prefer_css_page_size=True))).pages
    assert len(pages) <= 8
    assert {(round(p.mediabox.width), round(p.mediabox.height)) for p in pages} == {(595, 842)}
    printed = "".join("".join(p.extract_text().split()) for p in pages)
    assert all(f"{d.lesson.number}.{d.title.split()[0]}" in printed for d in digests)
