"""Small calculations of the kinds that an exam asks, for lesson 41 and the printed sheet."""

from utils import arithmetic, metrics
from utils.subwords import BPE


def worked_examples() -> dict[str, str]:
    """Questions with their answers, which the lessons' own code computes. Plain text."""
    rnn = 10 * 20 + 20 * 20 + 20
    height, width = (arithmetic.output_size(side, kernel=3, stride=2) for side in (6, 9))
    tags = metrics.tags_from_spans([(0, 4, "movie"), (6, 10, "theater")], length=12)
    found = metrics.EntityScores(correct=8, predicted=8 + 2, true=8 + 4)
    precision, recall, f1 = found.precision, found.recall, found.f1
    bpe = BPE.train({"low": 5, "lower": 2, "newest": 6, "widest": 3}, merge_count=10)
    lowest, lowing = (
        " ".join(piece if piece in bpe.pieces else "UNK" for piece in bpe.split(word))
        for word in ("lowest", "lowing")
    )
    references = [["the", "cat", "is", "cute"], ["the", "cat", "is", "on", "the", "mat"]]
    matched, total = metrics.clipped_precision(["the", "moon", "is", "good"], references, n=1)
    penalty = metrics.brevity_penalty(7, metrics.closest_length("x" * 7, ["x" * 4, "x" * 8]))
    weights = ", ".join(f"{weight:.3f}" for weight in arithmetic.softmax([1, 2, 3]))
    chosen = 1000 * 15 // 100
    return {
        "입력이 10차원인 SimpleRNN(20)의 파라미터 수": f"10×20 + 20×20 + 20 = {rnn}",
        "입력이 10차원인 양방향 LSTM(20)의 파라미터 수": f"2 × 4 × {rnn} = {2 * 4 * rnn:,}",
        "6×9 입력, 3×3 커널, 스트라이드 2, 패딩 0일 때 특성 맵의 크기": f"{height}×{width}",
        "3채널 입력에 쓰는 3×3 커널 3개의 파라미터 수": f"3×3×3×3 + 3 = {3 * 3 * 3 * 3 + 3}",
        "길이 9인 문장에 크기 2인 커널을 패딩 없이 쓸 때 출력의 길이": (
            f"9 − 2 + 1 = {arithmetic.output_size(9, kernel=2)}"
        ),
        "'해리포터 보러 메가박스 가자'의 글자별 BIO 태그 (movie, theater)": " ".join(tags),
        "TP 8, FP 2, FN 4일 때 정밀도, 재현율, F1": f"{precision:.3f}, {recall:.3f}, {f1:.3f}",
        "low 5, lower 2, newest 6, widest 3에서 BPE의 병합 10번 (동점이면 먼저 만난 쌍)": (
            ", ".join(map("+".join, bpe.merges))
        ),
        "그 병합 규칙으로 나눈 lowest와 lowing": f"{lowest} / {lowing}",
        "참조가 'the cat is cute'와 'the cat is on the mat'일 때 "
        "'the moon is good'의 보정된 유니그램 정밀도": f"{matched}/{total}",
        "후보의 길이가 7, 참조의 길이가 4와 8일 때 BP": f"exp(1 − 8/7) ≈ {penalty:.3f}",
        "어텐션 스코어가 [1, 2, 3]일 때 어텐션 분포": f"[{weights}]",
        "d_model 512, 헤드 8개일 때 스코어를 나누는 수": f"√(512/8) = {(512 / 8) ** 0.5:.0f}",
        "토큰 1,000개 중 MLM이 고르는 수와, 그중 [MASK], 무작위 토큰, 그대로의 수": (
            f"{chosen}개 중 {chosen * 8 // 10}, {chosen // 10}, {chosen // 10}"
        ),
    }
