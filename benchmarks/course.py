"""The course with a stopwatch: each lesson whole, its labs' slowest corner, its slowest check."""

import contextlib
import io
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import matplotlib.pyplot as plt

import gridq_helpers as gq
from gridq_classroom import check
from gridq_classroom.exercises.course import find
from gridq_classroom.lessons import lessons
from tools.lesson_runs import corners, run_here
from tools.refresh import refresh

from .timing import row, table


def once(job: Callable[[], Any]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def labs_and_checks(lesson: Path) -> tuple[list[gq.Lab], list[str]]:
    with mock.patch("gridq_classroom.check") as asked, contextlib.redirect_stdout(io.StringIO()):
        labs, _ = run_here(lesson)
    return labs, [call.args[0] for call in asked.call_args_list]


def main() -> None:
    plt.switch_backend("agg")
    table("Lesson", "Whole, in a new kernel", "Slowest corner of a lab", "Slowest check")
    for lesson in lessons():
        with tempfile.TemporaryDirectory() as folder:
            whole = once(partial(refresh, Path(shutil.copy(lesson, folder))))
        labs, names = labs_and_checks(lesson)
        moves = [partial(lab.set, **corner) for lab in labs for corner in corners(lab)]
        checks = [partial(check, name, find(name).solution) for name in names]
        slowest = (max(map(once, jobs), default=0) for jobs in (moves, checks))
        row(lesson.name[:2], f"{whole:.1f} s", *(f"{seconds:.2f} s" for seconds in slowest))


if __name__ == "__main__":
    main()
