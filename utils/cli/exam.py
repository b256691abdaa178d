"""The command that prints an exam."""


def exam() -> None:
    """연습 시험지를 출력합니다."""
