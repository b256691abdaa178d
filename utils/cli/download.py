"""The command that gets everything ahead of an offline class."""

import typer

from utils import settings
from utils.errors import CourseError


def download() -> None:
    """인터넷이 없는 강의실에 가기 전에 모든 말뭉치를 미리 받아 둡니다."""
    from utils.corpora.downloads import fetch, register

    settings.own_data_folder()
    failed = []
    for source in register().values():
        try:
            paths = [fetch(file) for file in source.files]
            typer.echo(f"{source.title}: {paths[0].parent}")
        except CourseError as error:
            typer.echo(error, err=True)
            failed.append(source.title)
    if failed:
        raise CourseError(f"받지 못한 말뭉치: {', '.join(failed)}")
