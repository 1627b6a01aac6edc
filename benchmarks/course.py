"""The course with a stopwatch: each lesson whole, its labs' slowest corner, its slowest check."""

import contextlib
import io
import itertools
import shutil
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import matplotlib.pyplot as plt
import nbformat

import gridq_helpers as gq
from gridq_classroom import check
from gridq_classroom.exercises.course import find
from gridq_classroom.lessons import lessons
from tools.refresh import refresh

from .timing import row, table


def once(job: Callable[[], Any]) -> float:
    began = time.perf_counter()
    job()
    return time.perf_counter() - began


def labs_and_checks(lesson: Path) -> tuple[list[gq.Lab], list[str]]:
    scope: dict[str, Any] = {"__name__": "__main__"}
    with (
        mock.patch.object(gq.Lab, "__init__", autospec=True, side_effect=gq.Lab.__init__) as made,
        mock.patch("gridq_classroom.check") as asked,
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for cell in nbformat.read(lesson, 4).cells:
            exec(cell.source if cell.cell_type == "code" else "", scope)
            plt.close("all")
    return [c.args[0] for c in made.call_args_list], [c.args[0] for c in asked.call_args_list]


def corners(lab: gq.Lab) -> list[dict[str, Any]]:
    """Every way to put all the sliders at one end or the other."""
    ends = {}
    for name, control in lab.controls.items():
        slider = getattr(control, "slider", control)
        if hasattr(slider, "max"):
            ends[name] = (slider.min, slider.max)
        elif hasattr(slider, "options"):
            ends[name] = (slider.options[0], slider.options[-1])
    return [dict(zip(ends, values, strict=True)) for values in itertools.product(*ends.values())]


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
