"""The commands that export the course."""

from pathlib import Path
from typing import Annotated

import typer

from utils import course, questions
from utils.export.destinations import OutFile, OutFolder

app = typer.Typer(help="요약지, 암기 카드, 읽기용 사이트를 만듭니다.", no_args_is_help=True)


@app.command()
def sheet(out: Annotated[Path, typer.Argument(help="만들 파일 (예: 요약지.html)")]) -> None:
    """강의 전체를 A4 여덟 쪽 안에 담은 인쇄용 요약지를 만듭니다."""
    from utils.course.revision import digests
    from utils.export.sheet import page

    file = OutFile(out)
    file.write(page(digests()).encode())
    typer.echo(f"요약지: {file.path}\n브라우저로 열어 A4 용지에 배율 100%로 인쇄하세요.")


@app.command()
def anki(out: Annotated[Path, typer.Argument(help="만들 파일 (예: 카드.apkg)")]) -> None:
    """Anki 암기 카드를 만듭니다. 새로 만들어 다시 가져와도 학습 기록은 그대로입니다."""
    from utils.course.revision import digests
    from utils.export.anki import package

    file = OutFile(out)
    file.write(package(digests(), questions.bank()))
    typer.echo(f"암기 카드: {file.path}\nAnki의 [파일 → 가져오기]로 여세요.")


@app.command()
def site(out: Annotated[Path, typer.Argument(help="만들 폴더 (예: site)")]) -> None:
    """휴대폰에서도 읽고 검색할 수 있는 사이트를 저장된 레슨으로 만듭니다."""
    folder = OutFolder(out)
    typer.echo("사이트를 만드는 중입니다. 잠시 기다려 주세요.")

    from utils.export.site import build

    built = build(course.all_lessons())
    folder.write(built.files)
    typer.echo(built.warnings, err=True, nl=False)
    typer.echo(f"사이트: {folder.path / 'index.html'}\n이 파일을 브라우저로 여세요.")
