"""Flash cards for Anki, whose ids stay the same from one export to the next."""

import html
import io
import re
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256

import genanki

from utils import questions
from utils.course import revision_pages
from utils.course.contents import TITLE
from utils.course.revision import Digest
from utils.export import markup
from utils.export.destinations import SEAL_LENGTH

_TEXT = re.compile(r"\\text\{[^{}]*\}")
# A paragraph's closing "let us see", which points at a cell that the card does not have.
_INVITATION = re.compile(r"(?<=다\.) [^.*]*(?:봅시다|보세요)\.$")
_STYLE = """
.card { font-family: sans-serif; font-size: 19px; line-height: 1.6; text-align: left;
        max-width: 40em; margin: auto; padding: 0.8em; word-break: keep-all;
        overflow-wrap: anywhere; }
.lesson { font-size: 0.75em; opacity: 0.65; }
table { border-collapse: collapse; font-size: 0.85em; }
th, td { border: 1px solid #999; padding: 0.2em 0.4em; }
.math.block, pre { overflow: auto hidden; }
"""


@dataclass(frozen=True)
class Card:
    """`kind` and `id` identify the card to Anki. The sides are Markdown."""

    kind: str
    id: str
    front: str
    back: str


def cards(digest: Digest, bank: Sequence[questions.Question]) -> Iterator[Card]:
    """One lesson's cards, in the order in which to learn them."""
    number = digest.lesson.number
    for term in digest.terms:
        # The rest are abbreviations, where the English would give the answer away.
        if not term.korean.isascii():
            front = f"우리말 용어와 그 뜻은?\n\n**{term.english}**"
            meaning = _INVITATION.sub("", term.paragraph)
            yield Card("용어", term.key, front, f"**{term.korean}**\n\n{meaning}")
    for formula in digest.formulas:
        if formula.is_named:
            front = f"식으로 쓰세요.\n\n**{formula.name}**"
            yield Card("공식", f"{number}/{formula.name}", front, f"$${formula.latex}$$")
    for pair in digest.comparisons:
        aspects = "\n".join(f"- {aspect}" for aspect in pair.aspects())
        front = f"비교하세요.\n\n**{pair.title()}**\n\n{aspects}"
        yield Card("비교", pair.id, front, pair.table)
    for trap in digest.traps:
        front = f"*{digest.title}*\n\n맞는 말인가요? 정확하게 고쳐 보세요.\n\n> {trap.usual}"
        yield Card("함정", f"{number}/{trap.title}", front, f"**{trap.title}**\n\n{trap.exact}")
    yield from (_question_card(question) for question in bank if question.lesson == number)


def _question_card(question: questions.Question) -> Card:
    choices = questions.circled(question.choices())
    front = "\n\n".join([question.question, *choices.values()])
    answer = choices.get(question.answer, question.answer)
    return Card("문제", question.id, front, f"{answer}\n\n---\n\n{question.explanation}")


def package(digests: Sequence[Digest], bank: Sequence[questions.Question]) -> bytes:
    """An .apkg file with a deck for each chapter, less the seal that `OutFile` adds."""
    markdown = markup.renderer(_for_mathjax)
    # Anki updates a note only while its model keeps this id, these fields and this template.
    model = genanki.Model(
        _stable_id("model"),
        TITLE,
        fields=[{"name": "앞면"}, {"name": "뒷면"}, {"name": "레슨"}],
        templates=[
            {
                "name": "카드",
                "qfmt": '<div class="lesson">{{레슨}}</div>{{앞면}}',
                "afmt": '{{FrontSide}}<hr id="answer">{{뒷면}}',
            }
        ],
        css=_STYLE,
    )
    decks, position = [], 0
    for chapter, members in revision_pages.by_chapter(digests).items():
        deck = genanki.Deck(_stable_id(members[0].lesson.chapter), f"{TITLE}::{chapter}")
        decks.append(deck)
        for digest in members:
            number = digest.lesson.number
            place = f"dlnlp::{chapter.partition('.')[0]}::{number}"
            for card in cards(digest, bank):
                position += 1
                sides = [markdown.render(side) for side in (card.front, card.back)]
                note = genanki.Note(
                    model,
                    [*sides, f"레슨 {number}"],
                    tags=[place, f"dlnlp::{card.kind}"],
                    guid=genanki.guid_for("dlnlp", card.kind, card.id),
                    due=position,
                )
                deck.add_note(note)
    with io.BytesIO() as file:
        genanki.Package(decks).write_to_file(file)
        # The seal takes the place of this comment, which ends a zip file.
        with zipfile.ZipFile(file, "a") as archive:
            archive.comment = bytes(SEAL_LENGTH)
        return file.getvalue()[:-SEAL_LENGTH]


def _stable_id(name: str) -> int:
    return 2**30 + int.from_bytes(sha256(f"dlnlp {name}".encode()).digest()) % 2**30


def _for_mathjax(latex: str, is_display: bool) -> str:
    # Anki's MathJax would print the backslash of an underscore inside \text.
    latex = _TEXT.sub(lambda text: text[0].replace(r"\_", r"}\_\text{"), latex)
    form = r"\[{}\]" if is_display else r"\({}\)"
    return "".join(form.format(html.escape(p, False)) for p in markup.pieces(latex, is_display))
