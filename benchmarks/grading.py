"""`gridq grade` beside plain `nbgrader autograde`: python -m benchmarks.grading [SIZE ...]

Every student hands in a right answer to assignment 2. gridq's time covers the sandbox, the table
and the feedback; nbgrader's covers autograding alone. nbgrader takes one student after another,
so it is timed on the smallest class only, and compared by the time for each student.
"""

import csv
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import nbformat
from nbgrader.api import Gradebook
from nbgrader.utils import is_grade, is_solution

from .timing import row, table, verdict

NAME = "a2_agent"
GRIDQ = [sys.executable, "-m", "gridq_classroom"]
CLASS_SIZES = (30, 100)


def timed(command: list[str], folder: Path) -> float:
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, check=True, capture_output=True)
    return time.perf_counter() - began


def hand_in(course: Path, size: int) -> float:
    """Make a course whose students have all handed in. Returns the marks that they should get."""
    course.mkdir()
    (course / "class.csv").write_text("\n".join(["id", *(f"s{n}" for n in range(size))]))
    timed([*GRIDQ, "new-course", "."], course)
    timed([*GRIDQ, "release", ".", NAME, "--roster", "class.csv"], course)
    master = nbformat.read(course / "source" / NAME / f"{NAME}.ipynb", 4)
    for file in course.glob(f"handouts/{NAME}/*/*.ipynb"):
        notebook = nbformat.read(file, 4)
        for cell, answer in zip(notebook.cells, master.cells, strict=True):
            if is_solution(cell):
                cell.source = answer.source
        (folder := course / "submitted" / file.parent.name / NAME).mkdir(parents=True)
        nbformat.write(notebook, folder / file.name)
    tests = [cell for cell in master.cells if is_grade(cell) and not is_solution(cell)]
    return size * sum(cell.metadata.nbgrader.points for cell in tests)


def with_gridq(course: Path, size: int) -> float:
    due = hand_in(course, size)
    seconds = timed([*GRIDQ, "grade", ".", NAME, "submitted"], course)
    rows = csv.DictReader((course / "grades" / f"{NAME}.csv").read_text().splitlines())
    assert sum(float(row["score"]) for row in rows) == due
    return seconds


def with_nbgrader(course: Path, size: int) -> float:
    due = hand_in(course, size)
    seconds = timed([sys.executable, "-m", "nbgrader", "autograde", NAME], course)
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}") as book:
        assert sum(one.score for one in book.assignment_submissions(NAME)) == due
    return seconds


def main(sizes: Sequence[int] = CLASS_SIZES) -> None:
    table("Grading", "Students", "Seconds", "For each student", "Against nbgrader")
    with tempfile.TemporaryDirectory() as folder:
        plain = with_nbgrader(Path(folder, "plain"), fewest := min(sizes)) / fewest
        row("nbgrader autograde", str(fewest), f"{plain * fewest:.0f}", f"{plain:.2f}", "")
        for size in sorted(set(sizes)):
            each = with_gridq(Path(folder, str(size)), size) / size
            row(
                "gridq grade",
                str(size),
                f"{each * size:.0f}",
                f"{each:.2f}",
                verdict(plain / each, 1.5),
            )


if __name__ == "__main__":
    main([int(size) for size in sys.argv[1:]] or CLASS_SIZES)
