"""The commands that open, run and read the lessons."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from utils import course, settings
from utils.errors import CourseError

RESULT_FIELDS = ("model", "baseline", "corpus", "test_rows", "metric", "value", "train_seconds")


def lab(
    folder: Annotated[Path | None, typer.Argument(help="공부할 폴더 (기본값: study)")] = None,
    browser: Annotated[bool, typer.Option(help="브라우저를 엽니다.")] = True,
    port: Annotated[int, typer.Option(min=1, max=65535, help="JupyterLab의 포트")] = 8888,
) -> None:
    """레슨을 공부 폴더에 복사하고 JupyterLab을 엽니다. 고친 노트북은 그대로 둡니다."""
    from jupyterlab.labapp import LabApp

    from utils.course.study import StudyFolder

    _prepare_kernel_environment()
    study = StudyFolder(folder or (settings.ROOT if settings.IS_CHECKOUT else Path()) / "study")
    lessons = course.all_lessons()
    for lesson in lessons:
        if study.holds_work(lesson):
            typer.echo(f"고치거나 실행한 노트북은 그대로 둡니다: {lesson.relative_path}")
        else:
            study.write(lesson, lesson.path.read_bytes())
    typer.echo(f"공부 폴더: {study.path}\n끝내려면 이 창에서 Ctrl+C를 두 번 누르세요.")
    options = [
        f"--ServerApp.root_dir={study.path}",
        f"--LabApp.default_url=/lab/tree/{lessons[0].relative_path.as_posix()}",
        "--ip=127.0.0.1",
        f"--port={port}",
        f"--ServerApp.open_browser={browser}",
        f"--LabApp.open_browser={browser}",
        # Containers and WSL often have no other user.
        "--allow-root",
        "--LabApp.extension_manager=readonly",
    ]
    # Turns off the news and update pop-ups, which a class does not need.
    os.environ.setdefault("JUPYTER_CONFIG_PATH", str(settings.DATA / "jupyter"))
    LabApp.launch_instance(options)


def run(
    lessons: Annotated[list[str] | None, typer.Argument(help="레슨 번호 (없으면 전부)")] = None,
    out: Annotated[Path | None, typer.Option(help="실행한 노트북을 둘 폴더")] = None,
    save: Annotated[bool, typer.Option("--save", help="원본 레슨에 출력을 저장합니다.")] = False,
) -> None:
    """브라우저 없이 레슨을 실행하고 점수와 시간을 보여 줍니다."""
    chosen = course.select(() if not lessons or "all" in lessons else lessons)
    _prepare_kernel_environment()
    if out and save:
        raise CourseError("--out과 --save는 함께 쓸 수 없습니다. 하나만 고르세요.")

    from utils.course import running, saving
    from utils.course.study import StudyFolder

    if save:
        saving.check_can_save()
    folder = StudyFolder(out) if out else None
    failed = []
    for lesson in chosen:
        try:
            typer.echo(f"{lesson.number} {lesson.title()}")
            if folder:
                folder.require_unchanged(lesson)
            notebook = running.run(lesson, lambda line: typer.echo(f"   {line}"))
            if save:
                saving.save(lesson, notebook)
            if folder:
                folder.write(lesson, saving.as_page(notebook), executed=True)
            typer.echo(f"   {notebook.metadata.dlnlp['seconds']:.0f}초 만에 끝났습니다.")
        except CourseError as error:
            typer.echo(error, err=True)
            failed.append(lesson.number)
    if failed:
        raise CourseError(f"끝내지 못한 레슨: {' '.join(failed)}")


def results(
    folder: Annotated[Path | None, typer.Argument(help="노트북 폴더 (기본값: 원본 레슨)")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="JSON으로 출력합니다.")] = False,
    markdown: Annotated[bool, typer.Option("--markdown", help="표로 출력합니다.")] = False,
) -> None:
    """노트북에 기록된 테스트 점수를 보여 줍니다."""
    lessons = course.all_lessons(folder or settings.NOTEBOOKS)
    found = [(lesson.number, score) for lesson in lessons for score in lesson.scores()]
    if as_json:
        rows = [
            {"lesson": number, **{name: asdict(score)[name] for name in RESULT_FIELDS}}
            for number, score in found
        ]
        typer.echo(json.dumps(rows, indent=2))
    elif markdown:
        typer.echo(course.results_table(lessons))
    else:
        lines = "\n".join(f"{number} {score}" for number, score in found)
        typer.echo(lines or "기록된 점수가 없습니다. 레슨을 실행하고 저장한 뒤 다시 해 보세요.")


def _prepare_kernel_environment() -> None:
    """Refuse bad settings at once, and make paths absolute, since kernels start elsewhere."""
    settings.size()
    settings.seed()
    if own_data := settings.own_data_folder():
        os.environ["DLNLP_DATA"] = str(own_data)
    os.environ["DLNLP_CACHE"] = str(settings.cache_folder())
