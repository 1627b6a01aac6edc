"""nbgrader's page of feedback for each student, with no trace of the hidden tests."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell
from nbgrader.converters import GenerateFeedback
from nbgrader.preprocessors import ClearHiddenTests, ClearMarkScheme
from nbgrader.utils import is_task

from .course import convert, converter
from .kernel import error
from .results import Result
from .running import STOPPED, is_test

STYLE = "<style>td, th {padding: 2px 12px} .prompt, .anchor-link {display: none}</style>"


def write_feedback(root: Path, name: str, results: list[Result]) -> None:
    graded = {result.student: result for result in results if result.marks}
    for student in (result.student for result in results if result.student and not result.marks):
        for page in (root / "feedback" / student / name).glob("*.html"):
            page.unlink()  # it speaks of an earlier submission

    def tidy(notebook: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        for cell in notebook.cells:
            if is_test(cell) or is_task(cell):
                clear = ClearHiddenTests() if is_test(cell) else ClearMarkScheme()
                clear.preprocess_cell(cell, resources, 0)
            elif cell.cell_type == "code":
                # A student's own cell could print what the hidden tests passed to a function.
                errors = [output for output in cell.outputs if output.output_type == "error"]
                cell.outputs = [brief(output) for output in errors[-1:]]
        notebook.cells.insert(0, new_markdown_cell(note(graded[resources["nbgrader"]["student"]])))
        return notebook, resources

    def find_only_these() -> None:
        find_everyone()
        found = pages.assignments.items()
        pages.assignments = {f: books for f, books in found if Path(f).parent.name in graded}

    if graded:  # one converter for all: setting up its templates takes longer than a page does
        pages = converter(GenerateFeedback, root, name)
        pages.preprocessors = [*pages.preprocessors, tidy]
        find_everyone, pages.init_notebooks = pages.init_notebooks, find_only_these
        convert(pages)


def note(result: Result) -> str:
    unmarked = ", ".join(f"`{name}`" for name, mark in result.marks.items() if mark is None)
    waiting = f" Not marked yet, and shown as 0: {unmarked}." if unmarked else ""
    return f"{STYLE}\n\n**Status:** {'; '.join(result.statuses) or 'ok'}.{waiting}"


def brief(output: NotebookNode) -> NotebookNode:
    if output.ename == STOPPED:
        return output
    return error(output.ename, f"This cell stopped with {output.ename[:40]}.")
