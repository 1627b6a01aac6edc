"""Each student's marks and statuses, read from the gradebook and written as a table."""

import csv
import io
import re
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from nbformat import NotebookNode
from nbgrader.utils import is_grade, is_task

from .autograding import read_record
from .course import gradebook, save
from .submissions import Submission

HEADINGS = ("student", "score", "max_score", "status")


class Result(NamedTuple):
    student: str  # empty if the file is nobody's
    file: str
    statuses: list[str]
    marks: dict[str, float | None]  # None until it is marked; empty if nothing was graded


def questions(notebook: NotebookNode) -> list[NotebookNode]:
    return [cell for cell in notebook.cells if is_grade(cell) or is_task(cell)]


def tally(
    root: Path, name: str, stem: str, students: list[str], found: list[Submission]
) -> list[Result]:
    """A result for everyone on the roster, in its order, and then for everyone else."""
    theirs = {submission.student: submission for submission in found}
    entries = [theirs.get(student, Submission("", 0, student)) for student in students]
    entries += [submission for submission in found if "unknown student" in submission.statuses]
    results = []
    with gradebook(root) as book:
        for entry in entries:
            record = read_record(root, name, entry.student) if entry.cells or not entry.file else {}
            grades = []
            if record:
                grades = book.find_submission_notebook(stem, name, entry.student).grades
            marks = {grade.name: mark(grade) for grade in grades}
            stale = any(g.needs_manual_grade and g.name in record["recheck"] for g in grades)
            statuses = [*entry.statuses, *record.get("statuses", [])]
            statuses += ["graded earlier" if record else "missing"] * (not entry.file)
            statuses += ["changed since marked"] * stale + ["unmarked"] * (None in marks.values())
            results.append(Result(entry.student, entry.file, statuses, marks))
    return results


def mark(grade: Any) -> float | None:
    return None if grade.manual_score is None and grade.auto_score is None else grade.score


def write_table(file: Path, master: NotebookNode, results: list[Result]) -> None:
    points = {c.metadata.nbgrader.grade_id: c.metadata.nbgrader.points for c in questions(master)}
    rows: list[list[Any]] = [[*HEADINGS, *points]]
    for student, source, statuses, marks in results:
        score, status = sum(filter(None, marks.values())), "; ".join(statuses) or "ok"
        rows.append(
            [student or source, score, sum(points.values()), status, *map(marks.get, points)]
        )
    table = io.StringIO()
    csv.writer(table).writerows([[as_field(value) for value in row] for row in rows])
    save(file, table.getvalue().encode())


def as_field(value: str | float | None) -> str:
    if isinstance(value, str):  # a spreadsheet runs text that begins like a formula
        return "'" * bool(re.match(r"\s*[=+\-@]", value)) + value
    return "" if value is None else f"{value:g}"


def summarise(found: list[Submission], results: list[Result]) -> None:
    for entry in (entry for entry in found if entry.statuses):
        files = ", not ".join(map(repr, [entry.file, *entry.others]))
        print(f"  {entry.student or '?'}: {'; '.join(entry.statuses)} (read {files})")
    counts = Counter(status for result in results for status in result.statuses or ["ok"])
    print(", ".join(f"{count} {status}" for status, count in counts.most_common()))
