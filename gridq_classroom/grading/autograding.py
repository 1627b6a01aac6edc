"""One repaired notebook through nbgrader's autograder, and the record that this leaves."""

import json
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.converters import Autograde
from nbgrader.preprocessors import SaveAutoGrades
from nbgrader.utils import is_grade, is_solution

from .course import convert, converter, gradebook, save
from .running import Limits, Start, run_notebook

# Not submitted/, which may hold the originals, and from which nbgrader's own Autograde button
# would run the code unconfined.
REPAIRED = ".repaired"


def record_file(root: Path, name: str, student: str) -> Path:
    """Removed first and written last, so it shows that a student's grading was finished."""
    return root / "autograded" / student / name / "gridq.json"


def read_record(root: Path, name: str, student: str) -> dict[str, Any]:
    file = record_file(root, name, student)
    return json.loads(file.read_bytes()) if file.exists() else {}


def autograde(
    root: Path,
    name: str,
    filename: str,
    start: Start,
    limits: Limits,
    student: str,
    text: str,
    digest: str,
) -> None:
    earlier, statuses, answers = read_record(root, name, student), set(), {}

    def execute(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        statuses.update(run_notebook(notebook, start, limits))
        written = (cell for cell in notebook.cells if is_solution(cell) and is_grade(cell))
        answers.update({cell.metadata.nbgrader.grade_id: cell.source for cell in written})
        return notebook, resources

    record_file(root, name, student).unlink(missing_ok=True)
    save(root / REPAIRED / student / name / filename, text.encode())
    grader = converter(Autograde, root, name, student_id=student, submitted_directory=REPAIRED)
    grader.autograde_preprocessors = [execute, SaveAutoGrades]
    convert(grader)

    rewritten = {q for q, answer in earlier.get("answers", {}).items() if answers.get(q) != answer}
    recheck = rewritten.union(earlier.get("recheck", []))
    if recheck:
        with gradebook(root) as book:
            grades = book.find_submission_notebook(Path(filename).stem, name, student).grades
            recheck &= {grade.name for grade in grades if grade.manual_score is not None}
    record = dict(digest=digest, statuses=sorted(statuses), answers=answers, recheck=[*recheck])
    save(record_file(root, name, student), json.dumps(record).encode())
