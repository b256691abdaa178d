"""What is read out of the lessons, the sheet and the cards, and where an export may write."""

import io
import json
import re
import sqlite3
import tomllib
import zipfile
from contextlib import closing
from dataclasses import replace

import nbformat
import pytest
from bs4 import BeautifulSoup
from nbformat.v4 import new_markdown_cell, new_notebook

from utils import course, questions, settings
from utils.course import revision, revision_pages
from utils.errors import CourseError
from utils.export import anki, destinations, markup, sheet
from utils.export.destinations import LEDGER, OutFile, OutFolder

DIGESTS = revision.digests()
TRAP = "### 제목\n\n- **흔한 표현**: <b>틀린</b> 말\n- **정확한 표현**: [레슨](01_a.ipynb)의 $x<y$"


def digest_of(folder, *sources, trap=TRAP):
    cells = [new_markdown_cell(source) for source in ("# 99. 보기", *sources)]
    cells.insert(1, new_markdown_cell(trap, metadata={"tags": ["trap"]}))
    (folder / "2_cnn").mkdir()
    nbformat.write(new_notebook(cells=cells), folder / "2_cnn" / "99_example.ipynb")
    (digest,) = revision.digests(course.all_lessons(folder))
    return digest


def notes_in(package, folder):
    """The fields and tags of each note, by its guid."""
    with zipfile.ZipFile(io.BytesIO(package)) as archive:
        database = archive.extract("collection.anki2", folder)
    with closing(sqlite3.connect(database)) as connection:
        rows = connection.execute("select guid, flds, tags from notes").fetchall()
        models, decks = connection.execute("select models, decks from col").fetchone()
    assert len({guid for guid, *_ in rows}) == len(rows)
    notes = {guid: (fields.split("\x1f"), tags.split()) for guid, fields, tags in rows}
    return notes, json.loads(models), json.loads(decks)


def sealed(body, path):
    OutFile(path).write(body)
    return path.read_bytes()


def snapshot(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


def test_a_lessons_conventions_are_read(tmp_path):
    digest = digest_of(
        tmp_path,
        "## 2. 절\n\n**① 패딩**(padding), **수**(46), **앞**(T, F), **폭**(`len`)\n\n$$a\n= b$$",
        "다시 **패딩**(Padding)과 **망**(network, NN)",
        "## 요약\n\n- 한 줄\n\n| | 갑 | 을 |\n|--|--|--|\n| 크기 | 1 | 2 |\n\n## 확인 문제",
    )
    assert [(t.korean, t.english) for t in digest.terms] == [
        ("패딩", "padding"),
        ("망", "network, NN"),
    ]
    assert digest.formulas == [revision.Formula("절", "a = b", is_named=False)]
    assert digest.traps == [
        revision.Trap("제목", "<b>틀린</b> 말", "[레슨](../2_cnn/01_a.ipynb)의 $x<y$")
    ]
    assert digest.summary == "- 한 줄"
    assert [(c.title(), c.aspects()) for c in digest.comparisons] == [("갑 / 을", ["크기"])]


def test_a_malformed_trap_or_equation_is_refused_not_dropped(tmp_path):
    with pytest.raises(CourseError, match="레슨 99의 함정"):
        digest_of(tmp_path, trap="### 제목만 있습니다")
    with pytest.raises(CourseError, match="수식을 읽을 수 없습니다"):
        markup.mathml(r"\frac{1}{", is_display=False)


@pytest.mark.parametrize(
    ("latex", "count"),
    [
        (r"a \leftarrow b, \quad c = \left\lfloor d \right\rfloor", 2),
        (r"\left\lfloor a \quad b \right\rfloor", 1),
        (r"\begin{cases} a \quad b \end{cases}", 1),
    ],
)
def test_a_line_of_equations_wraps_only_outside_brackets(latex, count):
    assert markup.mathml(latex, is_display=True).count("<math") == count


def test_every_taught_lesson_gives_its_summary_and_all_its_traps():
    assert len(DIGESTS) >= 30
    for digest in DIGESTS:
        text = digest.lesson.path.read_text("utf-8")
        assert digest.summary and len(digest.traps) == text.count("**흔한 표현**") > 0


def test_each_name_in_the_data_belongs_to_one_equation():
    names = tomllib.loads((settings.DATA / "review/formula_names.toml").read_text("utf-8"))
    named = [(d.lesson.number, f.name) for d in DIGESTS for f in d.formulas if f.is_named]
    assert sorted(named) == sorted((lesson, name) for lesson in names for name in names[lesson])


def test_each_listed_comparison_is_found():
    listed = tomllib.loads((settings.DATA / "review/comparisons.toml").read_text("utf-8"))
    found = {table.id: table for digest in DIGESTS for table in digest.comparisons}
    assert {entry["id"] for entry in listed["comparison"]} <= found.keys()
    assert found["elmo-gpt-bert"].title() == "ELMo / GPT-1 / BERT"
    assert "구조" in found["elmo-gpt-bert"].aspects()


def test_every_recorded_score_is_listed_under_its_own_test_split():
    tests = revision_pages.scores_by_test(DIGESTS).values()
    listed = [(s.corpus, s.test_rows, s.metric, s.model, s.value) for r in tests for s, _ in r]
    recorded = [score for digest in DIGESTS for score in digest.lesson.scores()]
    assert sorted(listed) == sorted(
        {(s.corpus, s.test_rows, s.metric, s.model, s.value) for s in recorded}
    )
    assert all(len({(s.corpus, s.test_rows, s.metric) for s, _ in rows}) == 1 for rows in tests)


def test_the_links_of_lesson_41_lead_to_lessons():
    sections = ("summaries", "formulas", "comparisons", "traps", "glossary", "scores")
    for section in sections:
        links = re.findall(r"\]\((\S+?\.ipynb)\)", getattr(revision_pages, section)(DIGESTS))
        assert links and all((course.find("41").path.parent / to).exists() for to in links)


def test_the_sheet_has_everything_and_stands_alone(dlnlp, tmp_path):
    assert dlnlp("export", "sheet", "새 폴더/요약지.html").returncode == 0
    page = BeautifulSoup((tmp_path / "새 폴더/요약지.html").read_text("utf-8"), "html.parser")
    assert len(page.select("h3")) == len(DIGESTS)
    assert len(page.select(".trap")) == sum(len(digest.traps) for digest in DIGESTS)
    assert len(page.select(".formula:has(math)")) == sum(len(d.formulas) for d in DIGESTS)
    assert not page.select("script, link, [src], [href]")
    assert set(re.findall(r"url\((\w+):", page.style.string)) == {"data"}
    for code in page.select("code"):
        code.decompose()
    assert not re.findall(r".{0,20}(?:\*\*|\$|\\).{0,20}", page.main.get_text())


def test_angle_brackets_stay_text(tmp_path):
    digest = digest_of(tmp_path)
    assert "&lt;b&gt;틀린&lt;/b&gt;" in sheet.page([digest])
    notes, *_ = notes_in(sealed(anki.package([digest], []), tmp_path / "a.apkg"), tmp_path)
    (((front, back, _), _),) = notes.values()
    assert "&lt;b&gt;틀린" in front and r"\(x&lt;y\)" in back and "ipynb" not in back


def test_the_deck_has_every_question_and_trap_under_its_chapter(dlnlp, tmp_path):
    result = dlnlp("export", "anki", "카드.apkg")
    assert (result.returncode, result.stderr) == (0, "")
    notes, _, decks = notes_in((tmp_path / "카드.apkg").read_bytes(), tmp_path)
    kinds = [tags[1] for _, tags in notes.values()]
    assert kinds.count("dlnlp::문제") == len(questions.bank())
    assert kinds.count("dlnlp::함정") == sum(len(digest.traps) for digest in DIGESTS)
    assert "딥러닝과 자연어처리::3장. 태깅 작업" in [deck["name"] for deck in decks.values()]
    for (front, back, lesson), (place, _) in notes.values():
        assert place == f"dlnlp::{course.find(lesson[-2:]).chapter[0]}장::{lesson[-2:]}"
        assert front.strip() and back.strip()
        assert not re.search(r"\$|\*\*", re.sub(r"(?s)<code.*?</code>", "", front + back)), back


def test_a_card_keeps_its_id_when_it_is_reworded_and_others_come_and_go(tmp_path):
    question = questions.Question("06", "example", "choice", "문제", "맞음", "까닭", ["틀림"])
    bare = replace(DIGESTS[5], terms=[], formulas=[], comparisons=[], traps=[])
    first = anki.package([bare], [question])
    second = anki.package(DIGESTS[:7], [replace(question, question="고친 문제")])
    old, models, _ = notes_in(sealed(first, tmp_path / "1.apkg"), tmp_path)
    new, *_ = notes_in(sealed(second, tmp_path / "2.apkg"), tmp_path)
    # Students' collections hold ids made this way, so a change here loses their progress.
    assert (list(old), list(models)) == (["GHi(1IA+?T"], ["1878669344"])
    front, back, _ = new["GHi(1IA+?T"][0]
    assert "고친 문제" in front and re.search("[①②] 맞음", back)[0] in front


@pytest.mark.parametrize("content", [b"mine", b"x" * 500])
def test_a_users_file_is_not_replaced(content, tmp_path):
    (tmp_path / "out").write_bytes(content)
    for destination in (OutFile, OutFolder):
        with pytest.raises(CourseError):
            destination(tmp_path / "out")
        with pytest.raises(CourseError):
            destination(tmp_path)
    assert snapshot(tmp_path) == {"out": content}


def test_an_earlier_file_is_replaced_until_the_user_edits_it(tmp_path):
    out = tmp_path / "out"
    out.touch()
    assert sealed(b"first", out).startswith(b"first")
    edited = sealed(b"second", out).replace(b"second", b"second, with my note")
    out.write_bytes(edited)
    with pytest.raises(CourseError, match="덮어쓰지 않습니다"):
        OutFile(out)
    assert snapshot(tmp_path) == {"out": edited}


def test_a_folder_is_brought_up_to_date_around_the_users_files(tmp_path):
    (tmp_path / ".gitignore").write_bytes(b"mine")
    OutFolder(tmp_path).write({"a": b"1", "old/b": b"1", "old/edited": b"1"})
    (tmp_path / "CNAME").write_bytes(b"mine")
    (tmp_path / "old/edited").write_bytes(b"mine")
    OutFolder(tmp_path).write({"a": b"2"})
    after = snapshot(tmp_path)
    mine = dict.fromkeys([".gitignore", "CNAME", "old/edited"], b"mine")
    assert after == {"a": b"2", LEDGER: after[LEDGER], **mine}

    for clash in ("CNAME", "CNAME/below"):
        with pytest.raises(CourseError, match="CNAME"):
            OutFolder(tmp_path).write({"a": b"3", clash: b"3"})
        assert snapshot(tmp_path) == after


def test_an_interrupted_folder_has_whole_files_and_can_be_finished(tmp_path, monkeypatch):
    def full_disk(path):
        if path.name == "b":
            raise OSError("No space left on device")
        return replacing(path)

    replacing = destinations.replacing
    OutFolder(tmp_path).write({"a": b"1", "b": b"1"})
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(destinations, "replacing", full_disk)
        OutFolder(tmp_path).write({"a": b"2", "b": b"2"})
    assert [snapshot(tmp_path)[name] for name in "ab"] == [b"2", b"1"]
    OutFolder(tmp_path).write({"a": b"3", "b": b"3"})
    assert [snapshot(tmp_path)[name] for name in "ab"] == [b"3", b"3"]


@pytest.mark.parametrize("kind", ["sheet", "anki", "site"])
def test_the_command_refuses_in_korean(kind, dlnlp, tmp_path):
    (tmp_path / "내 것").write_bytes(b"mine")
    result = dlnlp("export", kind, "내 것")
    assert result.returncode == 1 and "주세요" in result.stderr and "Traceback" not in result.stderr
    assert snapshot(tmp_path) == {"내 것": b"mine"}
