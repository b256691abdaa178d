"""Chapter 3: BIO tags, precision and recall, and Viterbi."""

from fractions import Fraction
from itertools import product

import numpy as np

from utils import arithmetic, metrics
from utils.exam.blanks import Number, Tags
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import added, bullets, exact, ratio, show, table, term

_ENTITIES = {
    "PER": ("홍 길동", "성 춘향", "심청", "이 몽룡", "흥부", "로빈 후드", "셜록 홈스"),
    "LOC": ("부산", "한강 공원", "제주", "남산 한옥 마을", "뉴욕", "해운대 해수욕장"),
    "ORG": ("한국 은행", "유엔", "세계 보건 기구", "기상청", "대한 축구 협회"),
}
# Only particles whose form does not depend on the word before them.
_SENTENCES = (
    "PER 도 LOC 에 갔다",
    "어제 ORG PER 대표 가 왔다",
    "PER PER 두 사람 이 LOC 에서 만났다",
    "ORG 에서 PER 에게 상 을 주었다",
    "내일 LOC 에서 ORG 행사 가 열린다",
)
_TAGS = ("B", "I", "O")


def bio_tags(dice: Dice) -> Worked | None:
    names = {kind: dice.shuffled(options) for kind, options in _ENTITIES.items()}
    words, spans = list[str](), list[metrics.Span]()
    for slot in dice.pick(_SENTENCES).split():
        start = len(words)
        words += names[slot].pop().split() if slot in names else [slot]
        if slot in names:
            spans.append(metrics.Span(start, len(words), slot))
    tags = metrics.tags_from_spans(spans, len(words))
    if len(words) > 10 or not any(tag.startswith("I") for tag in tags):
        return None
    return Worked(
        [
            f"빈칸으로 나눈 토큰 {len(words)}개로 된 문장 `{' '.join(words)}`에 BIO 태그를 "
            "붙이세요. 태그는 `B-PER`처럼 유형과 함께 쓰고, 모든 개체는 B로 시작합니다. "
            "개체는 다음이 전부입니다.",
            bullets(f"`{' '.join(words[start:end])}`: {kind}" for start, end, kind in spans),
        ],
        [Tags("태그열", tags)],
        [
            "개체의 첫 토큰에 B를, 같은 개체의 나머지 토큰에 I를 붙입니다. 바로 앞에 다른 개체가 "
            "있어도 새 개체는 B로 시작합니다.",
            "개체가 아닌 토큰에는 O를 붙입니다.\n\n" + table(words, tags),
        ],
    )


def _scored(found: metrics.EntityScores) -> tuple[list[Number], list[str]]:
    precision, recall, f1 = map(exact, (found.precision, found.recall, found.f1))
    blanks = [
        Number(name, value, may_round=True)
        for name, value in (("정밀도", precision), ("재현율", recall), ("F1", f1))
    ]
    return blanks, [
        f"정밀도 P는 예측한 것 중 맞힌 비율입니다. {ratio(found.correct, found.predicted)}",
        f"재현율 R은 찾아야 할 것 중 맞힌 비율입니다. {ratio(found.correct, found.true)}",
        f"F1은 둘의 조화 평균입니다. 2PR / (P + R) = 2 × {show(precision)} × {show(recall)} ÷ "
        f"({show(precision)} + {show(recall)}) = {blanks[2].key()}",
    ]


def precision_recall(dice: Dice) -> Worked:
    (fp, fn), tp = dice.sample((1, 2, 3, 4, 5, 6, 8, 10), 2), dice.pick((2, 4, 6, 8, 9, 12, 15))
    total = dice.pick((50, 100))
    tn = total - tp - fp - fn
    blanks, steps = _scored(metrics.EntityScores(tp, tp + fp, tp + fn))
    return Worked(
        [
            "어떤 분류기의 혼동 행렬입니다. 양성 클래스에 대한 점수를 0과 1 사이의 값으로 "
            "구하세요.",
            table(
                ["", "양성으로 예측", "음성으로 예측"], ["실제 양성", tp, fn], ["실제 음성", fp, tn]
            ),
        ],
        [*blanks, Number("정확도", Fraction(tp + tn, total), may_round=True)],
        [
            f"TP = {tp}, FN = {fn}, FP = {fp}, TN = {tn}입니다. 양성으로 예측한 것은 TP + FP = "
            f"{tp + fp}개, 실제 양성은 TP + FN = {tp + fn}개입니다.",
            *steps,
            f"정확도는 전체 중 TP + TN의 비율입니다. {ratio(tp + tn, total)}",
        ],
    )


def entity_f1(dice: Dice) -> Worked | None:
    true, guessed = list[tuple[int, int, str]](), list[tuple[int, int, str]]()
    for start in range(0, 8, 2):
        span, other = ((start, start + dice.integer(1, 2), dice.pick(("PER", "LOC"))) for _ in "12")
        true += dice.pick(([span], [span], [span], []))
        guessed += dice.pick(([span], [span], [other], [other], []))
    rows = [metrics.tags_from_spans(spans, 8) for spans in (true, guessed)]
    found = metrics.entity_scores(rows[:1], rows[1:])
    if not 0 < found.correct < min(found.true, found.predicted):
        return None
    blanks, steps = _scored(found)

    def listed(spans: list[tuple[int, int, str]]) -> str:
        named = (
            f"{kind}({', '.join(map(str, range(start + 1, end + 1)))})"
            for start, end, kind in spans
        )
        return f"{len(spans)}개: {', '.join(named)}"

    return Worked(
        [
            "개체 단위의 점수를 0과 1 사이의 값으로 구하세요. 시작, 끝, 유형이 모두 같아야 맞힌 "
            "개체이고, 유형을 나누지 않고 한꺼번에 셉니다.",
            table(["위치", *range(1, 9)], ["정답", *rows[0]], ["예측", *rows[1]]),
        ],
        blanks,
        [
            "태그를 개체로 묶습니다. 괄호 안은 위치입니다.\n\n"
            + bullets(
                [
                    f"정답 {listed(true)}",
                    f"예측 {listed(guessed)}",
                    f"맞힌 것 {listed([span for span in true if span in guessed])}",
                ]
            ),
            *steps,
        ],
    )


def viterbi(dice: Dice) -> Worked | None:
    emissions, moves = np.array(dice.matrix(0, 4, 3, 3)), np.array(dice.matrix(-1, 2, 3, 3))
    moves[_TAGS.index("O"), _TAGS.index("I")] = -5
    best = arithmetic.viterbi(emissions, moves)
    tags, score = [_TAGS[tag] for tag in best.path], int(best.score)
    is_legal = "OI" not in "".join(["O", *tags])
    # The transitions must matter, or picking each word's best tag would earn the mark.
    if not is_legal or (emissions[range(3), best.path] == emissions.max(axis=1)).all():
        return None
    paths = product(range(3), repeat=3)
    if [arithmetic.path_score(path, emissions, moves) for path in paths].count(score) > 1:
        return None
    steps = [
        "단어 1의 점수는 방출 점수 그대로입니다. "
        + ", ".join(f"{tag} {value}" for tag, value in zip(_TAGS, emissions[0], strict=True))
    ]
    for word in (1, 2):
        lines = []
        for tag, name in enumerate(_TAGS):
            ways = ", ".join(map(added, zip(best.table[word - 1], moves[:, tag], strict=True)))
            lines.append(
                f"{name}: max({ways}) + {term(emissions[word, tag])} = "
                f"{show(best.table[word, tag])}, 앞 태그는 {_TAGS[best.pointers[word, tag]]}"
            )
        steps.append(
            f"단어 {word + 1}의 태그마다 (앞 단어의 점수 + 전이 점수)의 최댓값에 방출 점수를 "
            "더합니다. 괄호 안은 앞 태그가 B, I, O일 때이고, 값이 같으면 앞의 것을 적습니다."
            f"\n\n{bullets(lines)}"
        )
    steps.append(
        f"마지막 단어에서 가장 높은 점수는 {tags[-1]}의 {score}입니다. 앞 태그를 거꾸로 따라가면 "
        f"`{' '.join(tags)}`입니다."
    )
    return Worked(
        [
            "세 단어 문장에 대한 CRF의 점수입니다. 태그열의 점수는 방출 점수와 전이 점수의 합이고 "
            "시작과 끝 점수는 없습니다. 점수가 가장 높은 태그열은 하나뿐입니다. "
            "비터비 알고리즘으로 찾으세요.",
            table(
                ["방출 점수", *_TAGS],
                *([f"단어 {t + 1}", *emissions[t].tolist()] for t in range(3)),
            ),
            table(
                ["전이 점수", *(f"{tag}로" for tag in _TAGS)],
                *([f"{tag}에서", *row] for tag, row in zip(_TAGS, moves.tolist(), strict=True)),
            ),
        ],
        [Tags("태그열", tags), Number("그 점수", score)],
        steps,
    )


KINDS = (
    Kind("bio-tags", "16", "BIO 태깅", bio_tags),
    Kind("precision-recall-f1", "16", "정밀도, 재현율, F1", precision_recall),
    Kind("entity-f1", "16", "개체 단위의 F1", entity_f1),
    Kind("viterbi", "18", "심화: 비터비 알고리즘", viterbi),
)
