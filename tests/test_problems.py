"""Every kind of calculation, solved again from its printed question by an independent source."""

import math
import re
from collections import Counter
from fractions import Fraction
from itertools import pairwise, product
from types import SimpleNamespace

import keras
import numpy as np
import pytest
import tokenizers
from keras import layers
from nltk.translate import bleu_score
from sacrebleu import BLEU
from scipy.special import softmax
from seqeval import metrics as seqeval
from seqeval.scheme import IOB2, Entities
from sklearn import metrics as sklearn_metrics
from sklearn.naive_bayes import MultinomialNB

from utils import layers as ours
from utils.exam import KINDS, Mark
from utils.exam.blanks import Choice, Number, Numbers, Tags, Tokens
from utils.training.schedules import WarmUpSchedule

SEEDS, KERAS_SEEDS = 150, 25
SOLVERS = {}


def solves(*kinds, seeds=SEEDS):
    def register(solver):
        SOLVERS.update(dict.fromkeys(kinds, (solver, seeds)))
        return solver

    return register


class Printed:
    """The question as the student sees it."""

    def __init__(self, problem):
        self.text = re.sub(r"(?<=\d),(?=\d{3})", "", problem.question()).replace("−", "-")
        self.code = re.findall(r"(?<!`)`([^`\n]+)`", self.text)
        blocks = re.findall(r"```text\n.*?\n(.*?)\n```", self.text, re.S)
        self.matrices = [np.loadtxt(block.splitlines(), ndmin=2) for block in blocks]
        self.tables = [
            [[cell.strip() for cell in row.split("|")[1:-1]] for row in block.splitlines()]
            for block in re.findall(r"(?:^\|.*\n)+", re.sub(r"\| :-.*\n", "", self.text), re.M)
        ]
        tuples = re.findall(r"\((-?\d+(?:, -?\d+)+)\)", self.text)
        self.vectors = [np.array(found.split(", "), dtype=int) for found in tuples]

    def numbers(self, pattern):
        """The numbers that stand at each # of the pattern."""
        return list(map(int, re.search(pattern.replace("#", r"(-?\d+)"), self.text, re.S).groups()))

    def body(self, table=0):
        return np.array([[Fraction(cell) for cell in row[1:]] for row in self.tables[table][1:]])


def applied(code, shape, dtype="int32"):
    """Each layer that the question names, after a batch of this shape has gone through it."""
    x, stack = keras.Input(batch_shape=tuple(map(int, shape)), dtype=dtype), []
    for source in code:
        stack.append(layer := eval(source, dict(vars(layers))))
        x = layer(x)
    return stack


@solves("integer-encoding")
def integer_encoding(q):
    seen = " ".join(q.code[:3]).split()
    kept = [word for word in dict.fromkeys(seen) if seen.count(word) >= 2]
    kept.sort(key=lambda word: (-seen.count(word), seen.index(word)))
    ids = [kept.index(word) + 2 if word in kept else 1 for word in q.code[-1].split()]
    side = "post" if "뒤에 패딩" in q.text else "pre"
    return len(kept) + 2, keras.utils.pad_sequences([ids], *q.numbers("#칸"), padding=side)[0]


@solves("bayes")
def bayes_by_counting_mails(q):
    spam, in_spam, in_ham = q.numbers("#%가 스팸.*스팸 메일의 #%.*정상 메일의 #%")
    mails = product(range(0, 100, 5), repeat=2)
    with_word = [a < spam for a, b in mails if b < (in_spam if a < spam else in_ham)]
    return len(with_word) / 400, np.mean(with_word)


@solves("naive-bayes")
def naive_bayes(q):
    words, mails = q.tables[0][0][1:], np.array(q.numbers("스팸 #통과 정상 #통"))
    model = MultinomialNB(class_prior=mails / mails.sum()).fit(q.body().astype(int), [0, 1])
    asked = words.index(re.search(r"P\((\w+) \|", q.text)[1])
    new = [[q.code[0].split().count(word) for word in words]]
    return np.exp(model.feature_log_prob_[0, asked]), model.predict_proba(new)[0, 0]


@solves("early-stopping")
def early_stopping(q):
    callback = eval(q.code[0], dict(vars(keras.callbacks)))
    model = SimpleNamespace(stop_training=False, get_weights=list, metrics=[])
    callback.set_model(model)
    callback.on_train_begin()
    for epoch, loss in enumerate(q.body()[0]):
        callback.on_epoch_end(epoch, {"val_loss": float(loss)})
        if model.stop_training:
            return epoch + 1, callback.best_epoch + 1


@solves("embedding", seeds=KERAS_SEEDS)
def embedding(q):
    (layer,) = applied(q.code, q.vectors[0])
    return layer.output.shape, layer.count_params()


@solves(*(f"{cell}-parameters" for cell in ("rnn", "gru", "lstm", "bilstm")), seeds=KERAS_SEEDS)
def recurrent_parameters(q):
    return [layer.count_params() for layer in applied(q.code[:3], q.vectors[0])[1:]]


@solves("rnn-shapes", "tagger-shapes", seeds=KERAS_SEEDS)
def recurrent_shapes(q):
    _, recurrent, dense = applied(q.code, q.vectors[0])
    counts = [dense.count_params()] if "파라미터" in q.text else []
    return recurrent.output.shape, dense.output.shape, *counts


@solves("feature-map-size")
def feature_map_size_by_sliding(q):
    height, width, kernel, stride = q.numbers("높이 #, 너비 #인 입력에 #×.*스트라이드는 #")
    (padding,) = [0] if "패딩은 없" in q.text else q.numbers("#칸씩")
    starts = range(-padding, 100, stride)
    return [[sum(at + kernel <= size + padding for at in starts) for size in (height, width)]]


@solves("convolution")
def convolution(q):
    stride, bias = q.numbers("스트라이드는 #, 편향은 #")
    image, kernel = q.matrices
    result = keras.ops.conv(image[None, :, :, None], kernel[:, :, None, None], stride)
    return np.array(result)[0, :, :, 0] + bias


@solves("pooling")
def pooling(q):
    pool = keras.ops.max_pool if "맥스" in q.text else keras.ops.average_pool
    return np.array(pool(q.matrices[0][None, :, :, None].astype("float32"), 2, 2))[0, :, :, 0]


@solves("convolution-parameters", seeds=KERAS_SEEDS)
def convolution_parameters(q):
    stack = applied(q.code, (1, *q.vectors[0]), "float32")
    return stack[-1].output.shape[1:], sum(layer.count_params() for layer in stack)


@solves("sentence-convolution")
def sentence_convolution(q):
    sentence, kernel = q.matrices
    result = np.ravel(keras.ops.conv(sentence[None], kernel[:, :, None]))
    return result, result.max()


@solves("multi-kernel", seeds=KERAS_SEEDS)
def multi_kernel(q):
    length, width, filters = q.numbers("길이 #, 임베딩 차원 #.*커널을 #개씩")
    heights = re.search("크기가 (.*?)인", q.text)[1].split(", ")
    x = keras.Input((length, width))
    maps = [layers.Conv1D(filters, int(height))(x) for height in heights]
    joined = layers.concatenate([layers.GlobalMaxPooling1D()(each) for each in maps])
    return [each.shape[1] for each in maps], joined.shape[1], keras.Model(x, joined).count_params()


@solves("bio-tags")
def bio_tags(q):
    words = q.code[0].split()
    tags = ["O"] * len(words)
    for name, kind in re.findall(r"- `(.+)`: (\w+)", q.text):
        parts = name.split()
        (at,) = [at for at in range(len(words)) if words[at : at + len(parts)] == parts]
        tags[at : at + len(parts)] = [f"{'I' if n else 'B'}-{kind}" for n in range(len(parts))]
    decoded = {" ".join(words[e.start : e.end]): e.tag for e in Entities([tags], IOB2).entities[0]}
    assert decoded == dict(re.findall(r"- `(.+)`: (\w+)", q.text))
    return [tags]


@solves("precision-recall-f1")
def precision_recall(q):
    counts = q.body().astype(int).ravel()
    true, predicted = np.repeat([1, 1, 0, 0], counts), np.repeat([1, 0, 1, 0], counts)
    scores = sklearn_metrics.precision_recall_fscore_support(true, predicted, average="binary")
    return *scores[:3], np.mean(true == predicted)


@solves("entity-f1")
def entity_f1(q):
    true, predicted = ([row[1:]] for row in q.tables[0][1:])
    scorers = (seqeval.precision_score, seqeval.recall_score, seqeval.f1_score)
    return [score(true, predicted) for score in scorers]


@solves("viterbi")
def viterbi_by_brute_force(q):
    emissions, moves = q.body(0).astype(int), q.body(1).astype(int)
    scores = {
        path: emissions[range(3), path].sum() + sum(moves[move] for move in pairwise(path))
        for path in product(range(3), repeat=3)
    }
    (best,) = [path for path, score in scores.items() if score == max(scores.values())]
    return [q.tables[0][0][1 + tag] for tag in best], scores[best]


@solves("bpe-merges")
def bpe_by_recounting(q):
    words, merges = [" ".join(word) for word in q.tables[0][0][1:]], []
    alphabet = set("".join(words)) - {" "}
    for _ in range(3):
        counts = Counter()
        for word, frequency in zip(words, q.body()[0], strict=True):
            for pair in pairwise(word.split()):
                counts[pair] += frequency
        merges.append(pair := max(counts, key=counts.get))
        words = [re.sub(rf"\b{' '.join(pair)}\b", "".join(pair), word) for word in words]
    return *merges, len(alphabet | set(map("".join, merges)))


@solves("bpe-encoding")
def bpe_encoding(q):
    alphabet, *rules, word = q.code
    merges = [tuple(rule.split("+")) for rule in rules]
    known = [*alphabet.split(), *map("".join, merges)]
    ids = {piece: number for number, piece in enumerate(dict.fromkeys(["?", *known]))}
    tokens = tokenizers.models.BPE(ids, merges, unk_token="?").tokenize(word)
    return [word[slice(*token.offsets)] for token in tokens], sum(not token.id for token in tokens)


@solves("wordpiece-splitting")
def wordpiece_splitting(q):
    ids = {piece: number for number, piece in enumerate(q.code[:-3])}  # the last is [UNK]
    model = tokenizers.models.WordPiece(ids, unk_token="[UNK]")
    return [[token.value for token in model.tokenize(word)] for word in q.code[-2:]]


@solves("wordpiece-score")
def wordpiece_score(q):
    names, (pair, first, second) = [row[0] for row in q.tables[0][1:]], q.body().T
    scores = pair / first / second
    assert len(set(pair)) == 3 and list(scores).count(scores.max()) == 1
    return names[pair.argmax()], names[scores.argmax()], scores.max()


@solves("clipped-precision")
def clipped_precision(q):
    candidate, *references = q.code
    found = BLEU(tokenize="none", effective_order=True).sentence_score(candidate, references)
    plain = np.isin(candidate.split(), " ".join(references).split()).mean()
    return plain, *(np.array(found.counts) / found.totals)[:2]


@solves("brevity-penalty")
def brevity_penalty(q):
    c, *lengths = q.numbers("c = #이고 참조 세 개의 길이는 #, #, #")
    r = bleu_score.closest_ref_length([[0] * length for length in lengths], c)
    assert c >= r or Fraction(r - c, c) in map(Fraction, q.tables[0][0][1:])
    return r, bleu_score.brevity_penalty(r, c)


@solves("bleu")
def bleu(q):
    (c, r), precisions = q.numbers("c = #.*r = #"), q.body()[0]
    correct, total = map(list, zip(*(p.as_integer_ratio() for p in precisions), strict=True))
    found = BLEU.compute_bleu(correct, total, c, r)
    assert c >= r or Fraction(r - c, c) in map(Fraction, q.tables[1][0][1:])
    return found.score / 100 / found.bp, found.score / 100


@solves("attention-weights", seeds=KERAS_SEEDS * 2)
def dot_product_attention(q):
    query, states = math.log(*q.numbers("ln #")) * q.vectors[0], np.array(q.vectors[1:], "float32")
    inputs = [query[None, None], states[None]]
    value, weights = layers.Attention()(inputs, return_attention_scores=True)
    return np.ravel(weights), np.ravel(value)


@solves("scaled-attention")
def scaled_attention(q):
    query, keys = q.vectors[0], np.array(q.vectors[1:])
    scores = keys @ query / math.sqrt(len(query))
    assert set(scores) <= set(map(int, q.tables[0][0][1:]))
    return scores, softmax(scores - [0, 0, 1e9 * ("셋째 키는 `<pad>`" in q.text)])


@solves("bahdanau-sizes", seeds=KERAS_SEEDS)
def bahdanau_sizes(q):
    length, encoder, decoder, inner, embedded = q.numbers("원문은 #단어" + ".*?#차원" * 4)
    states, query = keras.Input((length, encoder)), keras.Input((1, decoder))
    W, U, v = (layers.Dense(units, use_bias=False) for units in (inner, inner, 1))
    scores = v(W(query) + U(states))
    context = keras.ops.sum(scores * states, axis=1)
    cell_input = layers.concatenate([keras.Input((embedded,)), context])
    return sum(each.count_params() for each in (W, U, v)), scores.shape[1], cell_input.shape[1]


@solves("attention-parameters", seeds=KERAS_SEEDS)
def multi_head(q):
    d, heads, source, target = q.numbers("= #, 헤드 #개.*원문은 #토큰.*입력은 #토큰")
    layer = layers.MultiHeadAttention(heads, d // heads)
    # Real arrays: on symbolic ones Keras reports the scores as (target, target).
    queries, keys = (np.ones((1, length, d), "float32") for length in (target, source))
    output, scores = layer(queries, keys, return_attention_scores=True)
    return d / heads, scores.shape[2:], output.shape[1:], layer.count_params()


@solves("masks", seeds=KERAS_SEEDS * 2)
def masks(q):
    (source, target), (row,) = q.vectors, q.numbers("#번째 행")
    own = np.array(ours.padding_mask(target[None]) & ours.look_ahead_mask(len(target), len(target)))
    crossed = np.array(ours.padding_mask(source[None]))[0].repeat(len(target), axis=0)
    return own[0, row - 1].astype(int), (~own).sum(), (~crossed).sum()


@solves("positional-encoding")
def positional_encoding(q):
    d, position, *columns = q.numbers(r"= #일 때 위치 pos = #.*\(1\) #번.*\(2\) #번")
    angles = [position * math.exp(-math.log(10_000) * (j - j % 2) / d) for j in columns]
    tabled = [float(x) for x in q.tables[0][0][1:]]
    assert all(np.isclose(angle, tabled).any() for angle in angles)
    return [math.sin(a + j % 2 * math.pi / 2) for a, j in zip(angles, columns, strict=True)]


@solves("layer-normalization", seeds=KERAS_SEEDS * 2)
def layer_normalization(q):
    (gamma, beta), row = q.numbers("γ = #, β = #"), int("둘째 단어" in q.text)
    layer = layers.LayerNormalization(epsilon=1e-12)
    layer.build(q.matrices[0].shape)
    layer.set_weights([np.full(layer.gamma.shape, value) for value in (gamma, beta)])
    return q.matrices[0][row].mean(), q.matrices[0][row].var(), np.array(layer(q.matrices[0]))[row]


@solves("encoder-parameters", seeds=KERAS_SEEDS)
def encoder_parameters(q):
    d, d_ff, heads, depth = q.numbers("= #,.*= #, 헤드 #개.*층을 #개")
    forward = keras.Sequential([keras.Input((3, d)), layers.Dense(d_ff), layers.Dense(d)])
    x = keras.Input((3, d))
    y = layers.LayerNormalization()(x + layers.MultiHeadAttention(heads, d // heads)(x, x))
    count = keras.Model(x, layers.LayerNormalization()(y + forward(y))).count_params()
    return forward.count_params(), count, depth * count


@solves("learning-rate", seeds=KERAS_SEEDS * 2)
def learning_rate(q):
    d, warmup, early, late = q.numbers("= #, 웜업 단계 수 w = #.*t = #일.*t = #일")
    rates = np.array(WarmUpSchedule(d, warmup)(np.arange(late)))
    return rates.max(), rates[early - 1], rates[late - 1]


@solves("bert-inputs")
def bert_inputs(q):
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel({"?": 3}, unk_token="?"))
    tokenizer.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = tokenizers.processors.BertProcessing(("[SEP]", 2), ("[CLS]", 1))
    tokenizer.enable_padding(length=q.numbers("#칸")[0])
    encoded = tokenizer.encode(*re.findall(r"^- `(.+)`", q.text, re.M))
    last = np.flatnonzero(np.array(encoded.ids) == 2)[-1]
    return last, encoded.type_ids, encoded.attention_mask


@solves("bert-embeddings", seeds=KERAS_SEEDS)
def bert_embeddings(q):
    words, positions, width, length = q.numbers("#개, 최대 길이가 #토큰, `d_model`이 #인.*?#토큰")
    ids = keras.Input((length,), dtype="int32")
    total = layers.add([layers.Embedding(rows, width)(ids) for rows in (words, positions, 2)])
    return keras.Model(ids, total).count_params(), total.shape[1:]


@solves("bert-masking")
def bert_masking_by_counting(q):
    length, inputs = q.numbers("#토큰씩인 입력 #개")
    chosen = [place for place in range(length * inputs) if place % 20 < 3]
    fates = Counter(max(7, turn % 10) for turn in range(len(chosen)))
    assert fates[8] == fates[9]
    return fates[7], fates[8], len(chosen)


@solves("sentence-vector")
def sentence_vector(q):
    padding = np.broadcast_to(q.vectors[0][:, None] == 0, q.matrices[0].shape)
    outputs = np.ma.array(q.matrices[0], mask=padding)
    return outputs.mean(axis=0).data, outputs.max(axis=0).data


def test_every_kind_has_its_independent_solver():
    assert set(SOLVERS) == set(KINDS) and len(KINDS) >= 20


@pytest.mark.parametrize("kind", KINDS)
def test_the_key_equals_the_independent_answer(kind):
    solver, seeds = SOLVERS[kind]
    for seed in range(seeds):
        problem = KINDS[kind].draw(seed)
        for blank, expected in zip(problem.blanks, solver(Printed(problem)), strict=True):
            if isinstance(blank, Number | Numbers):
                values = blank.values if isinstance(blank, Numbers) else [blank.value]
                expected = np.ravel(expected).astype(float).tolist()
                assert list(map(float, values)) == pytest.approx(
                    expected, 1e-6, 1e-9 + 1e-6 * blank.may_round
                ), seed
            elif isinstance(blank, Choice):
                assert blank.answer == expected, seed
            else:
                assert list(blank.tokens) == list(expected), seed


def spoilt(blank):
    """An answer that is just wrong."""
    if isinstance(blank, Number):
        return str(float(blank.value) + 0.011)
    if isinstance(blank, Numbers):
        return ", ".join(str(float(value)) for value in (*blank.values[:-1], blank.values[-1] + 1))
    if isinstance(blank, Tags):
        return " ".join([*blank.tokens[1:], "O", "O"])
    if isinstance(blank, Tokens):
        return " ".join(blank.tokens) + "z"
    return str((blank.options.index(blank.answer) + 1) % len(blank.options) + 1)


@pytest.mark.parametrize("kind", KINDS)
def test_numbers_are_fresh_and_the_printed_key_is_marked_right(kind):
    problems = [KINDS[kind].draw(seed) for seed in range(SEEDS)]
    assert len({problem.question() for problem in problems}) >= 50
    for problem in problems:
        assert "**2단계.**" in problem.solution
        assert not re.search(
            r"np\.|Fraction|\bnan\b|\binf\b|\d{12}", problem.question() + problem.key()
        )
        for blank in problem.blanks:
            assert blank.mark(blank.key()) == Mark.RIGHT, blank
            assert blank.mark(spoilt(blank)) == Mark.WRONG, blank
            if getattr(blank, "may_round", False):
                assert "둘째 자리" in problem.statement
