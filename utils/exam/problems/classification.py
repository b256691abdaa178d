"""Chapter 1 without its layers: integer encoding, Bayes and early stopping."""

from collections import Counter
from fractions import Fraction
from math import prod

from utils import text
from utils.exam.blanks import Number, Numbers
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import both, bullets, code, decimal, show, table, vector

_REVIEW_WORDS = ("영화", "정말", "배우", "연기", "최고", "음악", "감동", "결말", "추천")
_MAIL_WORDS = ("무료", "당첨", "쿠폰", "오늘", "확인", "회의", "점심")


def integer_encoding(dice: Dice) -> Worked | None:
    words = dice.sample(_REVIEW_WORDS, 7)
    documents = [dice.sample(words[:6], dice.integer(3, 4)) for _ in range(3)]
    sentence, length, is_post = dice.sample(words, 4), dice.integer(6, 7), dice.chance()
    vocabulary = text.Vocabulary.build(documents, min_count=2)
    ids = vocabulary.encode(sentence)
    if ids.count(text.UNKNOWN_ID) not in (1, 2):
        return None
    zeros = [text.PAD_ID] * (length - len(ids))
    padded, side = (ids + zeros, "뒤") if is_post else (zeros + ids, "앞")
    counted, counts = zip(*Counter(sum(documents, [])).most_common(), strict=True)
    return Worked(
        [
            "토큰화한 훈련 문장 세 개로 단어 집합을 만듭니다.",
            bullets(f"`{' '.join(document)}`" for document in documents),
            "0번은 `<pad>`, 1번은 `<unk>`입니다. 두 번 이상 나온 단어에만 빈도가 높은 것부터 "
            "2, 3, …번을 주고, 빈도가 같으면 먼저 나온 단어가 앞 번호를 받습니다. "
            f"새 문장 `{' '.join(sentence)}`의 정수열을 구하고, 길이가 {length}칸이 되도록 "
            f"{side}에 패딩하세요.",
        ],
        [
            Number("단어 집합의 크기 (0번과 1번 포함)", len(vocabulary)),
            Numbers("패딩한 정수열", padded),
        ],
        [
            "빈도순으로 늘어놓고 번호를 줍니다. 한 번만 나온 단어는 1번이 됩니다.\n\n"
            + table(["단어", *counted], ["빈도", *counts], ["번호", *vocabulary.encode(counted)]),
            f"남은 단어 {len(vocabulary) - 2}개에 `<pad>`와 `<unk>`를 더하면 "
            f"{len(vocabulary)}개입니다.",
            f"단어 집합에 없는 단어를 1로 바꾸면 새 문장은 {vector(ids)}입니다.",
            f"{side}에 0을 {len(zeros)}개 채우면 {vector(padded)}입니다.",
        ],
    )


def bayes(dice: Dice) -> Worked:
    word = dice.pick(("당첨", "쿠폰", "할인"))  # each takes the particle 이
    prior, in_spam = dice.pick((10, 20, 25, 30, 40)), dice.pick((40, 50, 60, 70, 80, 90))
    in_ham = dice.pick((5, 10, 20, 30))
    p_spam, p_in_spam, p_in_ham = (Fraction(share, 100) for share in (prior, in_spam, in_ham))
    spam, ham = p_spam * p_in_spam, (1 - p_spam) * p_in_ham
    return Worked(
        [
            f"전체 메일의 {prior}%가 스팸입니다. 스팸 메일의 {in_spam}%와 정상 메일의 "
            f"{in_ham}%에 `{word}`이라는 단어가 들어 있습니다."
        ],
        [
            Number(f"임의의 메일에 `{word}`이 들어 있을 확률", spam + ham, may_round=True),
            Number(f"`{word}`이 든 메일이 스팸일 확률", spam / (spam + ham), may_round=True),
        ],
        [
            f"P(스팸) × P({word} | 스팸) = {decimal(p_spam)} × {decimal(p_in_spam)} = "
            f"{decimal(spam)}",
            f"P(정상) × P({word} | 정상) = {decimal(1 - p_spam)} × {decimal(p_in_ham)} = "
            f"{decimal(ham)}",
            f"두 경우를 더하면 P({word}) = {decimal(spam + ham)}입니다.",
            f"베이즈 정리에 따라 P(스팸 | {word}) = {decimal(spam)} / {decimal(spam + ham)} = "
            f"{both(spam / (spam + ham))}입니다.",
        ],
    )


def naive_bayes(dice: Dice) -> Worked | None:
    words, mails = dice.sample(_MAIL_WORDS, 4), dice.integers(1, 3, 2)
    counts, asked = dice.matrix(0, 4, 2, 4), dice.sample(range(4), 2)
    sizes = [sum(row) + len(words) for row in counts]
    is_unused = any(spam + ham == 0 for spam, ham in zip(*counts, strict=True))
    if is_unused or not set(sizes) <= {8, 10, 12}:
        return None
    scores, lines = [], []
    for name, mail_count, row, size in zip(("스팸", "정상"), mails, counts, sizes, strict=True):
        factors = [(mail_count, sum(mails)), *((row[place] + 1, size) for place in asked)]
        scores.append(prod((Fraction(*factor) for factor in factors), start=Fraction(1)))
        product = " × ".join(f"{top}/{bottom}" for top, bottom in factors)
        lines.append(f"{name}: {product} = {show(scores[-1])}")
    posterior, first = scores[0] / sum(scores), words[asked[0]]
    if posterior.denominator > 40:
        return None
    top = counts[0][asked[0]]
    return Worked(
        [
            f"훈련 데이터는 스팸 {mails[0]}통과 정상 {mails[1]}통이고, 단어가 나온 횟수는 표와 "
            "같습니다. 단어 집합은 이 네 단어가 전부입니다.",
            table(["클래스", *words], ["스팸", *counts[0]], ["정상", *counts[1]]),
            f"다항 나이브 베이즈로 새 메일 `{' '.join(words[place] for place in asked)}`의 "
            "클래스를 예측합니다. 단어의 확률에만 라플라스 스무딩(α = 1)을 쓰고, 사전 확률은 "
            "메일 수의 비율로 합니다.",
        ],
        [
            Number(f"P({first} | 스팸)", Fraction(top + 1, sizes[0]), may_round=True),
            Number("새 메일이 스팸일 사후 확률", posterior, may_round=True),
        ],
        [
            "분모는 그 클래스의 단어 수에 단어 집합의 크기를 더한 값입니다. "
            f"스팸은 {sum(counts[0])} + 4 = {sizes[0]}, 정상은 {sum(counts[1])} + 4 = "
            f"{sizes[1]}입니다.",
            f"분자는 횟수에 1을 더합니다. P({first} | 스팸) = ({top} + 1) / {sizes[0]} = "
            f"{both(Fraction(top + 1, sizes[0]))}",
            f"사전 확률에 {code(words[place] for place in asked)}의 확률을 곱합니다.\n\n"
            + bullets(lines),
            f"합이 1이 되게 나눕니다. {show(scores[0])} ÷ ({show(scores[0])} + {show(scores[1])})"
            f" = {both(posterior)}",
        ],
    )


def early_stopping(dice: Dice) -> Worked | None:
    patience, losses = dice.integer(2, 3), [dice.integer(70, 90)]
    for epoch in range(1, 9):
        losses.append(losses[-1] + dice.integer(-12, 2 * epoch))
    best, waits = 0, list[int]()
    while patience not in waits:
        if len(waits) == len(losses) - 1 or len(set(losses)) < len(losses) or min(losses) < 10:
            return None
        best = min(range(len(waits) + 1), key=losses.__getitem__)
        waits.append(len(waits) - best)
    epochs, shown = list(range(1, len(losses) + 1)), [loss / 100 for loss in losses]
    stop = len(waits)
    return Worked(
        [
            "끝까지 훈련하면 검증 손실이 표와 같이 나올 모델을 "
            f"`EarlyStopping(monitor='val_loss', patience={patience}, restore_best_weights=True)`"
            " 콜백과 함께 훈련합니다. 에포크는 1부터 셉니다.",
            table(["에포크", *epochs], ["검증 손실", *shown]),
        ],
        [Number("마지막으로 훈련하는 에포크", stop), Number("가중치가 남는 에포크", best + 1)],
        [
            "직전 값이 아니라 그때까지의 최저 기록과 견주어, 기록을 연속으로 못 깬 횟수를 "
            "셉니다.\n\n"
            + table(["에포크", *epochs[:stop]], ["검증 손실", *shown[:stop]], ["횟수", *waits]),
            f"{stop}번째 에포크에서 횟수가 {patience}에 이르러 멈춥니다.",
            f"그때까지 손실이 가장 낮았던 {best + 1}번째 에포크의 가중치로 되돌립니다.",
        ],
    )


KINDS = (
    Kind("integer-encoding", "01", "정수 인코딩과 패딩", integer_encoding),
    Kind("bayes", "03", "베이즈 정리", bayes),
    Kind("naive-bayes", "03", "나이브 베이즈", naive_bayes),
    Kind("early-stopping", "08", "조기 종료", early_stopping),
)
