"""The command that prints an exam."""

import json
from typing import Annotated, Literal

import typer


def exam(
    seed: Annotated[
        int | None, typer.Option(help="시드가 같으면 시험지가 같습니다. (기본값: 매번 새로)")
    ] = None,
    count: Annotated[int, typer.Option(help="문제 수")] = 20,
    chapter: Annotated[
        list[int] | None, typer.Option(help="출제할 장. 여러 번 쓸 수 있습니다. (기본값: 전부)")
    ] = None,
    only: Annotated[
        Literal["calculation", "concept"] | None,
        typer.Option(help="계산 문제만, 또는 개념 문제만 냅니다."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="JSON으로 출력합니다.")] = False,
) -> None:
    """연습 시험지를 출력합니다. 정답과 풀이는 맨 뒤에 붙습니다."""
    from utils.exam import CHAPTERS, draw, paper

    drawn = draw(seed, count, chapter or CHAPTERS, only)
    if as_json:
        typer.echo(json.dumps(paper.records(drawn), indent=2, ensure_ascii=False).encode())
    else:
        # As UTF-8 bytes: a Korean Windows pipe is cp949, which lacks − and ⌊.
        typer.echo(paper.paper(drawn).encode())
