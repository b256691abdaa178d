"""The command that gets everything ahead of an offline class."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from utils import settings
from utils.errors import CourseError


def download(
    models: Annotated[bool, typer.Option(help="7장의 BERT와 GPT-2(약 2.2GB)도 받습니다.")] = True,
) -> None:
    """인터넷이 없는 강의실에 가기 전에 모든 말뭉치와 모델을 미리 받아 둡니다."""
    from utils import checkpoints
    from utils.corpora.downloads import Source, fetch, register

    def fetch_corpus(source: Source) -> Path:
        return [fetch(file) for file in source.files][0]

    def fetch_model(name: str) -> Path:
        return checkpoints.fetch(name, checkpoints.COURSE_MODELS[name]).weights_path

    settings.own_data_folder()
    wanted: dict[str, Callable[[], Path]] = {
        source.title: partial(fetch_corpus, source)
        for source in register().values()
        if settings.size() == "full" or not source.only_full
    }
    if models:
        wanted |= {name: partial(fetch_model, name) for name in checkpoints.COURSE_MODELS}
    failed = []
    for title, get in wanted.items():
        try:
            typer.echo(f"{title}: {get().parent}")
        except CourseError as error:
            typer.echo(error, err=True)
            failed.append(title)
    if failed:
        raise CourseError(f"받지 못한 것: {', '.join(failed)}")
