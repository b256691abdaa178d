"""Chapter 4: BPE and WordPiece."""

from fractions import Fraction
from itertools import pairwise

from utils.exam.blanks import Choice, Merge, Number, Tokens
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import bullets, code, exact, show, table
from utils.subwords import BPE, PairCounts, WordPiece, likelihood_score, merge_pair

_FAMILIES = (
    ("low", "slow", "lower", "owl", "flow", "lowest", "west"),
    ("hug", "hugs", "bug", "bun", "pun", "pug", "buns"),
    ("sing", "ring", "sin", "rings", "king", "sink", "ink"),
    ("eat", "heat", "seat", "hat", "sea", "heats", "that"),
    ("rain", "train", "main", "rail", "trail", "mail", "air"),
    ("star", "start", "art", "tar", "cart", "cars", "stars"),
)
_STEMS = ("play", "walk", "read", "teach", "work", "print", "paint", "break", "wash")
_ENDINGS = ("ing", "er", "ers", "able")


def bpe_merges(dice: Dice) -> Worked | None:
    corpus = {word: dice.integer(2, 7) for word in dice.sample(dice.pick(_FAMILIES), 3)}
    model, counts = BPE.train(corpus, 3), PairCounts(corpus)
    if len(model.pieces) != len(model.alphabet) + 3:
        return None
    blanks, steps = list[Number | Merge](), list[str]()
    for order, pair in zip(("첫째", "둘째", "셋째"), model.merges, strict=True):
        met = list(dict.fromkeys(each for word in counts.words for each in pairwise(word)))
        frequencies, joined = [counts.pairs[each] for each in met], "".join(pair)
        is_tied = frequencies.count(counts.pairs[pair]) > 1
        counts.merge(pair, joined)
        blanks.append(Merge(f"{order}로 병합하는 쌍", pair))
        steps.append(
            f"{'쌍의 빈도를 단어의 빈도만큼 셉니다' if not steps else '다시 셉니다'}.\n\n"
            + table(["쌍", *map("+".join, met)], ["빈도", *frequencies])
            + f"\n\n{'가장 흔한 쌍들 중 먼저 나오는' if is_tied else '가장 흔한'} 쌍은 "
            f"`{'+'.join(pair)}`입니다. 병합하면 {code(map(' '.join, counts.words))}입니다."
        )
    steps.append(
        f"처음의 글자 {len(model.alphabet)}개에 병합마다 하나씩 더해 {len(model.pieces)}개입니다."
    )
    return Worked(
        [
            "다음 데이터로 BPE를 훈련하여 세 번 병합합니다. 글자에서 시작하고 단어 끝 표시는 쓰지 "
            "않습니다. 빈도가 같으면, 표의 단어를 왼쪽부터 읽을 때 먼저 나오는 쌍을 고릅니다. "
            "쌍은 `x+y`처럼 쓰세요.",
            table(["단어", *corpus], ["빈도", *corpus.values()]),
        ],
        [*blanks, Number("단어 집합의 크기 (처음의 글자 모두 포함)", len(model.pieces))],
        steps,
    )


def bpe_encoding(dice: Dice) -> Worked | None:
    first, second, *seen = dice.sample(dice.pick(_FAMILIES), 6)
    model = BPE.train({word: dice.integer(1, 6) for word in seen}, 5)
    word = first + dice.pick((second, "ing", "ed", "y"))
    pieces, symbols, lines = model.split(word), list(word), []
    for pair in model.merges:
        before, symbols = symbols, merge_pair(symbols, pair, "".join(pair))
        outcome = f"`{' '.join(symbols)}`" if symbols != before else "맞는 곳이 없습니다."
        lines.append(f"`{'+'.join(pair)}`: {outcome}")
    if symbols != pieces or len(word) - len(pieces) < 2 or len(word) > 9:
        return None
    unknown = [piece for piece in pieces if piece not in model.pieces]
    return Worked(
        [
            f"BPE가 글자 `{' '.join(sorted(model.alphabet))}`에서 시작해 병합 규칙을 "
            f"{code(map('+'.join, model.merges))}의 순서로 배웠습니다. 단어 끝 표시는 없습니다. "
            f"새 단어 `{word}`에 이 규칙을 적용하세요."
        ],
        [
            Tokens("나눈 조각 (UNK로 바꾸기 전)", pieces),
            Number("단어 집합에 없어 UNK가 되는 조각의 수 (나올 때마다 셈)", len(unknown)),
        ],
        [
            f"글자로 나눕니다. `{' '.join(word)}`",
            "규칙을 배운 순서대로 적용합니다.\n\n" + bullets(lines),
            f"단어 집합에 없는 조각은 {code(unknown)}의 {len(unknown)}개입니다."
            if unknown
            else "모든 조각이 단어 집합에 있으므로 UNK는 0개입니다.",
        ],
    )


def wordpiece_splitting(dice: Dice) -> Worked | None:
    words, pieces = [], set[str]()
    for stem, ending in zip(dice.sample(_STEMS, 2), dice.sample(_ENDINGS, 2), strict=True):
        words.append(stem + ending)
        cut = dice.integer(2, len(stem) - 1)
        likely = [stem, f"##{ending}", stem[:cut], f"##{stem[cut:]}", f"##{ending[-1]}"]
        # A longer start that may lead nowhere, and an ending that lacks its ##.
        tempting = [stem + ending[0], f"##{ending[1:]}", f"##{ending[:-1]}", ending]
        pieces.update(dice.sample(likely, 4), dice.sample(tempting, 2))
    model = WordPiece(sorted(pieces, key=lambda piece: (piece.startswith("#"), piece)))
    splits = [model.split(word) for word in words]
    if max(map(len, splits)) == 1:
        return None
    return Worked(
        [
            "WordPiece의 단어 집합이 다음과 같습니다.",
            code(model.pieces),
            "BERT처럼 왼쪽부터 가장 긴 조각을 고르고, 되돌아가지 않습니다. 도중에 맞는 조각이 "
            "없으면 단어 전체가 `[UNK]` 하나가 됩니다. `##`도 함께 쓰세요.",
        ],
        [Tokens(f"`{word}`의 조각", split) for word, split in zip(words, splits, strict=True)],
        [
            f"`{word}`의 앞에서부터 맞는 조각을 찾습니다.\n\n{bullets(_matches(word, model))}"
            f"\n\n결과는 `{' '.join(split)}`입니다."
            for word, split in zip(words, splits, strict=True)
        ],
    )


def _matches(rest: str, model: WordPiece) -> list[str]:
    fitting = [piece for piece in model.pieces if rest.startswith(piece)]
    if not fitting:
        return [f"`{rest}`: 맞는 조각이 없습니다."]
    longest = max(fitting, key=len)
    choice = f"{code(fitting)} 중 가장 긴 `{longest}`" if len(fitting) > 1 else f"`{longest}`"
    remainder = rest.removeprefix(longest)
    return [f"`{rest}`: {choice}", *(_matches(f"##{remainder}", model) if remainder else [])]


def wordpiece_score(dice: Dice) -> Worked | None:
    corpus, pairs = dict[str, int](), [("a", "b"), ("c", "d"), ("e", "f")]
    for pair, count in zip(pairs, dice.sample(range(2, 10), 3), strict=True):
        corpus["".join(pair)] = count
        for letter in pair:
            corpus[letter] = dice.pick([n for n in (4, 5, 6, 8, 10, 12, 20) if n >= count]) - count
    counts = PairCounts(corpus)
    scores = {pair: exact(likelihood_score(counts, pair)) for pair in pairs}
    second, top = sorted(scores.values())[-2:]
    if top < second * Fraction(6, 5):
        return None
    by_count, by_score = max(pairs, key=counts.score), max(pairs, key=scores.__getitem__)
    if by_count == by_score and dice.chance(0.7):
        return None
    names = list(map("+".join, pairs))
    lines = (
        f"{a}+{b}: {counts.pairs[a, b]} / ({counts.symbols[a]}×{counts.symbols[b]}) = {show(score)}"
        for (a, b), score in scores.items()
    )
    return Worked(
        [
            "병합할 수 있는 쌍은 표의 셋뿐입니다. WordPiece의 점수는 쌍의 빈도를 두 조각의 빈도의 "
            "곱으로 나눈 값으로 합니다.",
            table(
                ["쌍", "쌍의 빈도", "앞 조각의 빈도", "뒤 조각의 빈도"],
                *(
                    (f"{a}+{b}", counts.pairs[a, b], counts.symbols[a], counts.symbols[b])
                    for a, b in pairs
                ),
            ),
        ],
        [
            Choice("BPE가 병합하는 쌍", names, "+".join(by_count)),
            Choice("WordPiece가 병합하는 쌍", names, "+".join(by_score)),
            Number("WordPiece의 가장 높은 점수 (분수로)", top),
        ],
        [
            f"BPE는 쌍의 빈도만 봅니다. 가장 흔한 쌍은 {'+'.join(by_count)}입니다.",
            "WordPiece의 점수를 구합니다.\n\n" + bullets(lines),
            f"점수가 가장 높은 쌍은 {'+'.join(by_score)}입니다.",
        ],
    )


KINDS = (
    Kind("bpe-merges", "20", "BPE 훈련", bpe_merges),
    Kind("bpe-encoding", "20", "BPE 인코딩", bpe_encoding),
    Kind("wordpiece-splitting", "21", "WordPiece 인코딩", wordpiece_splitting),
    Kind("wordpiece-score", "21", "WordPiece의 병합 점수", wordpiece_score),
)
