"""The dlnlp command. Each command imports what it needs, so that the quick ones stay quick."""

import io
import sys

import typer

from utils.cli import download, exam, export, lessons
from utils.errors import CourseError

app = typer.Typer(
    help="딥러닝과 자연어처리: 실행하며 배우는 Keras 노트북",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (lessons.lab, lessons.run, download.download, lessons.results, exam.exam):
    app.command()(command)
app.add_typer(export.app, name="export")


def main() -> None:
    # Redirected on a Western Windows, stdout cannot encode Hangul.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app()
    except CourseError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"파일을 읽거나 쓰지 못했습니다: {error}\n경로와 권한, 남은 용량을 확인하세요.")
