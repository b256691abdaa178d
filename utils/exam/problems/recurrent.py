"""Parameter counts and output shapes of embeddings and recurrent models."""

from functools import partial

from utils.exam.blanks import Number, Numbers
from utils.exam.dice import Dice
from utils.exam.problem import Kind, Worked
from utils.exam.writing import bullets, vector

# How many sets of (W, U, b) a cell holds, and why.
_CELLS = {
    "SimpleRNN": (1, "SimpleRNN은 한 벌뿐이므로"),
    "GRU": (3, "GRU는 게이트 둘과 후보 값에 한 벌씩 쓰므로"),
    "LSTM": (4, "LSTM은 게이트 셋과 후보 값에 한 벌씩 쓰므로"),
}


def _model(batch: int, steps: int, *layers: str) -> list[str]:
    return [
        f"모양이 ({batch}, {steps})인 정수 배치가 다음 Keras 층을 차례로 지납니다.",
        bullets(f"`{layer}`" for layer in layers),
    ]


def embedding(dice: Dice) -> Worked:
    batch, steps = dice.pick((8, 16, 32, 64)), dice.pick((12, 20, 30, 40))
    words, width = 1000 * dice.integer(2, 12), dice.pick((10, 50, 100, 200))
    return Worked(
        [f"모양이 ({batch}, {steps})인 정수 배치를 `Embedding({words}, {width})`에 넣습니다."],
        [
            Numbers("출력의 모양 (배치 축 포함)", (batch, steps, width)),
            Number("파라미터 수", words * width),
        ],
        [
            f"정수 하나가 {width}차원 벡터가 되므로 축이 하나 늘어 "
            f"{vector((batch, steps, width))}입니다.",
            "임베딩 테이블은 (단어 집합의 크기) × (임베딩 차원)이고 편향이 없습니다. "
            f"{words:,} × {width} = {words * width:,}개입니다.",
        ],
    )


def parameters(cell: str, dice: Dice, is_bidirectional: bool = False) -> Worked:
    d, n = dice.sample((3, 4, 5, 6, 8, 10, 20), 2)
    classes, (sets, reason) = dice.pick((1, 3, 4, 5)), _CELLS[cell]
    reset_after = cell == "GRU" and dice.chance()
    layer = f"GRU({n}, reset_after={reset_after})" if cell == "GRU" else f"{cell}({n})"
    one_set = d * n + n * n + n * (1 + reset_after)
    count, width = sets * one_set, n
    steps = [
        f"입력은 {d}차원, 은닉 상태는 {n}차원입니다. 입력 가중치, 순환 가중치, 편향 한 벌은 "
        f"{d}×{n} + {n}×{n} + {'2×' * reset_after}{n} = {one_set}개입니다. "
        "모든 시점이 같은 가중치를 쓰므로 문장의 길이는 상관없습니다.",
        f"{reason} {sets} × {one_set} = {count:,}개입니다.",
    ]
    if is_bidirectional:
        layer, count, width = f"Bidirectional({layer})", 2 * count, 2 * n
        steps.append(
            f"두 방향이 가중치를 따로 가지므로 두 배인 {count:,}개이고, 두 상태를 연결한 출력은 "
            f"{width}차원입니다."
        )
    dense = width * classes + classes
    steps.append(f"Dense는 가중치와 편향을 더해 {width}×{classes} + {classes} = {dense}개입니다.")
    statement = _model(
        dice.pick((16, 32, 64)),
        dice.pick((15, 30, 50)),
        f"Embedding({1000 * dice.integer(1, 5)}, {d})",
        layer,
        f"Dense({classes})",
    )
    if cell == "GRU":
        statement.append(
            "GRU는 `reset_after=True`(Keras의 기본값)이면 편향을 입력 쪽과 순환 쪽에 따로 두고, "
            "`False`이면 하나만 둡니다."
        )
    name = "Bidirectional" if is_bidirectional else cell
    blanks = [Number(f"{name} 층의 파라미터 수", count), Number("Dense 층의 파라미터 수", dense)]
    return Worked(statement, blanks, steps)


def shapes(dice: Dice, is_tagger: bool = False) -> Worked:
    batch, length = dice.pick((4, 8, 16)), dice.pick((20, 30, 50, 70))
    d, n, classes = dice.pick((40, 100, 200)), dice.pick((32, 64, 128)), dice.pick((3, 5, 9, 12))
    is_bidirectional, every_step = is_tagger or dice.chance(), is_tagger or dice.chance(0.4)
    layer = f"{dice.pick(list(_CELLS))}({n}, return_sequences={every_step})"
    layer, width = (f"Bidirectional({layer})", 2 * n) if is_bidirectional else (layer, n)
    dense = f"TimeDistributed(Dense({classes}))" if is_tagger else f"Dense({classes})"
    outer = (batch, length) if every_step else (batch,)
    blanks: list[Number | Numbers] = [
        Numbers("둘째 층의 출력 모양", (*outer, width)),
        Numbers("셋째 층의 출력 모양", (*outer, classes)),
    ]
    steps = [
        f"임베딩의 출력은 {vector((batch, length, d))}입니다.",
        (f"두 방향을 연결하므로 마지막 축은 2 × {n} = {width}입니다. " * is_bidirectional)
        + ("모든 시점의 상태를 내므로 " if every_step else "마지막 상태만 내어 길이 축이 없으므로 ")
        + f"둘째 층의 출력은 {vector((*outer, width))}입니다.",
        f"Dense는 마지막 축만 바꾸므로 셋째 층의 출력은 {vector((*outer, classes))}입니다.",
    ]
    if is_tagger:
        count = width * classes + classes
        blanks.append(Number("셋째 층의 파라미터 수", count))
        steps.append(
            f"모든 시점이 Dense 하나를 함께 쓰므로 {width}×{classes} + {classes} = "
            f"{count:,}개입니다."
        )
    statement = _model(batch, length, f"Embedding(5000, {d})", layer, dense)
    return Worked([*statement, "모양에는 배치 축도 쓰세요."], blanks, steps)


KINDS = (
    Kind("embedding", "01", "임베딩 층", embedding),
    Kind("rnn-parameters", "02", "RNN의 파라미터 수", partial(parameters, "SimpleRNN")),
    Kind("rnn-shapes", "02", "순환층의 출력 모양", shapes),
    Kind("gru-parameters", "05", "GRU의 파라미터 수", partial(parameters, "GRU")),
    Kind("lstm-parameters", "06", "LSTM의 파라미터 수", partial(parameters, "LSTM")),
    Kind(
        "bilstm-parameters",
        "07",
        "BiLSTM의 파라미터 수",
        partial(parameters, "LSTM", is_bidirectional=True),
    ),
    Kind("tagger-shapes", "17", "태거의 출력 모양", partial(shapes, is_tagger=True)),
)
