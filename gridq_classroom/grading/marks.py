"""Automatic scores, the teacher's marks and comments, and whether those still fit the work."""

import json
from dataclasses import asdict, dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.utils import is_solution, is_task

from ..files import save
from .cells import digest, grade_id, is_fixed, is_test, questions, squeezed
from .master import Master

FORMAT = 2
# It goes into the comment itself, which is all that both the marker and the student see.
EARLIER = "(This comment is about an earlier version of your work.)"


@dataclass
class Record:
    """What grading found. It is saved inside the graded notebook, so the two cannot part."""

    statuses: list[str] = field(default_factory=list)
    scores: dict[str, float] = field(default_factory=dict)  # of what needs no person
    work: dict[str, str] = field(default_factory=dict)  # a fingerprint for each question
    marked_work: dict[str, str] = field(default_factory=dict)  # where a mark judged other work
    answers: dict[str, str] = field(default_factory=dict)  # for each cell that takes a comment
    commented_answers: dict[str, str] = field(default_factory=dict)  # where that was on another
    inputs: str = ""  # a digest of all that it follows from
    format: int = FORMAT


def graded_file(master: Master, student: str) -> Path:
    return master.root / "autograded" / student / master.name / master.file.name


def read_record(master: Master, student: str) -> Record:
    try:
        return Record(**json.loads(graded_file(master, student).read_bytes())["metadata"]["graded"])
    except (FileNotFoundError, ValueError, KeyError, TypeError):
        return Record()


def save_graded(master: Master, student: str, notebook: NotebookNode, record: Record) -> None:
    notebook.metadata.graded = asdict(record)
    save(graded_file(master, student), nbformat.writes(notebook).encode(errors="replace"))


def answer_cells(notebook: NotebookNode, question: NotebookNode) -> list[NotebookNode]:
    """A question's own cell, and the others in which a student might have answered it."""
    place = next(n for n, cell in enumerate(notebook.cells) if cell is question)
    sides = notebook.cells[:place][::-1], notebook.cells[place + 1 :]
    near = {id(cell) for side in sides for cell in takewhile(lambda c: not grade_id(c), side)}
    kinds = ("markdown", question.cell_type)
    loose = [cell for cell in notebook.cells if not is_fixed(cell) and not is_solution(cell)]
    return [question, *(cell for cell in loose if id(cell) in near or cell.cell_type in kinds)]


def content(cells: list[NotebookNode]) -> list[tuple[str, Any]]:
    return [(squeezed(cell.source), cell.get("attachments") or {}) for cell in cells]


def fingerprints(notebook: NotebookNode, scores: dict[str, float]) -> dict[str, str]:
    """For each question, a digest of all that a marker would weigh."""
    theirs, found = [cell for cell in notebook.cells if not is_fixed(cell)], {}
    code = [cell for cell in theirs if cell.cell_type == "code"]
    for name, question in questions(notebook).items():
        if is_solution(question):
            cells = answer_cells(notebook, question) + (code if question in code else [])
        else:
            cells = code if is_test(question) else theirs
        score = float(scores[name]) if is_test(question) else None
        found[name] = digest(content(cells), score, float(question.metadata.nbgrader.points))
    return found


def answer_fingerprints(notebook: NotebookNode, given: set[str]) -> dict[str, str]:
    """For each cell that takes a comment, a digest of the student's own part in answering it."""
    theirs = [cell for cell in notebook.cells if not is_fixed(cell)]
    places = {grade_id(c): answer_cells(notebook, c) for c in notebook.cells if is_solution(c)}
    places |= {grade_id(cell): theirs for cell in notebook.cells if is_task(cell)}
    return {
        name: digest(content([cell for cell in cells if squeezed(cell.source) not in given]))
        for name, cells in places.items()
    }


def enter(book: Gradebook, master: Master, student: str, before: Record, after: Record) -> Any:
    """Bring the gradebook in line with `after`, and return the student's entry.

    nbgrader's `needs_manual_grade` flags a mark that judged other work, and saving the mark clears
    it. So a mark with no flag judged what `before` showed. Doing this twice changes nothing more.
    """
    book.update_or_create_student(student)
    book.update_or_create_submission(master.name, student)
    entry = book.find_submission_notebook(master.file.stem, master.name, student)
    for grade in entry.grades:
        name, judged = grade.name, before.work.get(grade.name, "")
        if grade.needs_manual_grade:
            judged = before.marked_work.get(name, judged)
        grade.auto_score = after.scores.get(name)
        stale = is_by_hand(grade) and judged != after.work[name]
        grade.needs_manual_grade = stale or mark(grade) is None
        if stale:
            after.marked_work[name] = judged
    for comment in (comment for comment in entry.comments if comment.manual_comment):
        label(comment, before, after)
    book.db.commit()
    return entry


def label(comment: Any, before: Record, after: Record) -> None:
    """Have a comment say whether it is about other work. One with no label is about `before`."""
    name, words, now = comment.name, comment.manual_comment, after.answers[comment.name]
    # An older record has no `answers`, but can still tell whether anything changed.
    about = before.answers.get(name, now if before.work == after.work else "")
    if is_labelled(words):
        about = before.commented_answers.get(name, about)
        words = words.removeprefix(EARLIER).removeprefix("\n\n")
    if about != now:
        after.commented_answers[name], words = about, f"{EARLIER}\n\n{words}"
    comment.manual_comment = words


def is_labelled(comment: str | None) -> bool:
    return (comment or "").startswith(EARLIER)


def is_by_hand(grade: Any) -> bool:
    return grade.manual_score is not None or bool(grade.extra_credit)


def is_stale(grade: Any) -> bool:
    return grade.needs_manual_grade and mark(grade) is not None


def mark(grade: Any) -> float | None:
    """None until it is marked. A mark for other work cannot hold down what a test now gives."""
    earned = grade.auto_score
    if grade.manual_score is not None:
        floor = (earned or 0) if grade.needs_manual_grade else 0
        earned = max(floor, min(grade.manual_score, grade.max_score))
    return None if earned is None else earned + (grade.extra_credit or 0)
