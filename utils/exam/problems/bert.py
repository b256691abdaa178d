"""Chapter 7: BERT's inputs, its masking and sentence vectors."""

import numpy as np

from utils.exam.blanks import Number, Numbers
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import added, bullets, exact, matrix, table, vector

_FIRST = ("my dog is cute", "it rain ##ed", "who won", "she read ##s book ##s", "i like tea")
_SECOND = ("he like ##s play ##ing", "we stay ##ed home", "nobody did", "me too", "it is fun")


def inputs(dice: Dice) -> Worked:
    sentences = [dice.pick(_FIRST), dice.pick(_SECOND)][: 1 + dice.chance(0.8)]
    tokens, segments = ["[CLS]"], [0]
    for segment, sentence in enumerate(sentences):
        tokens += [*sentence.split(), "[SEP]"]
        segments += [segment] * (len(tokens) - len(segments))
    real, padding = len(tokens), dice.integer(1, 3)
    tokens, segments = tokens + ["[PAD]"] * padding, segments + [0] * padding
    mask = [1] * real + [0] * padding
    return Worked(
        [
            f"WordPiece로 나눈 다음 {'문장 쌍' if len(sentences) > 1 else '문장'}에 특별 토큰을 "
            f"붙여 BERT의 입력 하나를 만들고, 길이가 {len(tokens)}칸이 되도록 뒤에 패딩합니다. "
            "위치와 세그먼트 번호는 0부터 세고, `[PAD]`의 세그먼트 번호는 0입니다.",
            bullets(f"`{sentence}`" for sentence in sentences),
        ],
        [
            Number("마지막 `[SEP]`의 위치", real - 1),
            Numbers("세그먼트 번호", segments),
            Numbers("어텐션 마스크 (볼 수 있는 토큰이 1)", mask),
        ],
        [
            "`[CLS]`는 입력의 맨 앞에 하나, `[SEP]`는 텍스트가 끝날 때마다 하나 붙입니다. "
            f"패딩 전의 토큰은 {real}개이므로 마지막 `[SEP]`의 위치는 {real - 1}입니다.",
            "첫 `[SEP]`까지가 세그먼트 0이고, 둘째 문장이 있으면 그 문장과 뒤의 `[SEP]`가 1입니다. "
            "어텐션 마스크는 특별 토큰까지 1이고 `[PAD]`만 0입니다.\n\n"
            + table(
                ["위치", "토큰", "세그먼트", "마스크"],
                *((i, f"`{token}`", segments[i], mask[i]) for i, token in enumerate(tokens)),
            ),
        ],
    )


def embedding_parameters(dice: Dice) -> Worked:
    words, positions = 1000 * dice.pick((1, 2, 5, 8, 30)), dice.pick((64, 128, 256, 512))
    width, length = dice.pick((10, 20, 100, 200)), dice.integer(7, 30)
    rows = (words, positions, 2)
    return Worked(
        [
            f"단어 집합이 {words:,}개, 최대 길이가 {positions}토큰, `d_model`이 {width}인 작은 "
            f"BERT에 특별 토큰을 포함해 {length}토큰인 입력 하나를 넣습니다. 세그먼트의 종류는 "
            "원래의 BERT와 같습니다."
        ],
        [
            Number("임베딩 테이블 전체의 파라미터 수 (층 정규화 제외)", sum(rows) * width),
            Numbers("첫 인코더 층의 입력 모양 (배치 축 제외)", (length, width)),
        ],
        [
            "BERT는 토큰, 포지션, 세그먼트 임베딩을 모두 학습합니다. 세 테이블의 행은 차례로 "
            f"{words:,}개, {positions}개, 2개이고 입력의 길이와는 상관없습니다.",
            f"({added(rows)}) × {width} = {sum(rows) * width:,}개입니다.",
            f"세 임베딩은 연결하지 않고 더하므로 모양은 {vector((length, width))}입니다.",
        ],
    )


def masking(dice: Dice) -> Worked | None:
    sentences, length = (
        dice.pick((8, 10, 16, 20, 32, 40, 50, 100)),
        dice.pick((20, 25, 40, 50, 100)),
    )
    total = sentences * length
    if total % 200:
        return None
    chosen = total * 15 // 100
    masked, swapped = chosen * 8 // 10, chosen // 10
    return Worked(
        [
            f"특별 토큰을 빼고 {length}토큰씩인 입력 {sentences}개로 마스크드 언어 모델을 "
            f"훈련합니다. 단어 집합은 {1000 * dice.pick((8, 20, 30)):,}개입니다. 배치 전체에서 "
            "토큰을 고르고 바꾸는 비율이 BERT 논문의 값과 정확히 같다고 합시다."
        ],
        [
            Number("`[MASK]`로 바뀌는 토큰의 수", masked),
            Number("무작위 토큰으로 바뀌는 토큰의 수", swapped),
            Number("손실을 계산하는 토큰의 수", chosen),
        ],
        [
            f"단어 집합이 아니라 입력의 토큰 {sentences} × {length} = {total:,}개에서 15%인 "
            f"{chosen}개를 고릅니다.",
            f"고른 것의 80%인 {masked}개는 `[MASK]`로, 10%인 {swapped}개는 무작위 토큰으로 바꾸고 "
            f"나머지 {swapped}개는 그대로 둡니다.",
            f"그대로 둔 것까지, 고른 {chosen}개 모두에서 원래 토큰을 예측합니다.",
        ],
    )


def sentence_vector(dice: Dice) -> Worked | None:
    outputs, real = np.array(dice.matrix(-3, 6, 5, 2)), dice.integer(3, 4)
    kept = outputs[:real]
    if (kept.max(axis=0) == outputs.max(axis=0)).all():  # forgetting the mask must show
        return None
    mean, largest = list(map(exact, kept.mean(axis=0))), kept.max(axis=0).tolist()
    sums = ", ".join(f"({added(column)}) / {real}" for column in kept.T.tolist())
    return Worked(
        [
            "한 행이 한 토큰인 BERT의 출력으로 문장 벡터를 만듭니다. 어텐션 마스크는 "
            f"{vector([1] * real + [0] * (5 - real))}입니다. 풀링에는 `[CLS]`와 `[SEP]`를 넣고 "
            "패딩은 뺍니다.",
            matrix("마지막 층의 출력", outputs),
        ],
        [Numbers("평균 풀링", mean, may_round=True), Numbers("맥스 풀링", largest)],
        [
            f"마스크가 1인 위의 {real}개 행만 씁니다.",
            f"차원마다 평균을 내면 {sums}이므로 {vector(mean)}입니다.",
            f"맥스 풀링은 토큰 하나가 아니라 차원마다 최댓값을 고르므로 {vector(largest)}입니다.",
        ],
    )


KINDS = (
    Kind("bert-inputs", "32", "BERT의 입력", inputs),
    Kind("bert-embeddings", "32", "BERT의 세 임베딩", embedding_parameters),
    Kind("bert-masking", "33", "마스킹하는 토큰의 수", masking),
    Kind("sentence-vector", "38", "문장 벡터의 풀링", sentence_vector),
)
