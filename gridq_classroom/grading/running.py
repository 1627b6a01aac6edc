"""Runs a notebook in nbgrader's place, whose own runner loses every mark when a kernel dies."""

import ast
import time
from collections.abc import Callable
from contextlib import AbstractContextManager
from itertools import takewhile
from typing import NamedTuple

from nbformat import NotebookNode
from nbformat.v4 import new_output
from nbgrader.utils import is_grade, is_locked, is_solution

from .course import is_variant
from .kernel import Outcome, error

Start = Callable[[], AbstractContextManager[Callable[[str, float], Outcome]]]
CELLS_OF_TIME = 10  # a whole notebook gets as long as this many cells
STOPPED = "Stopped"  # the name of the errors whose text is gridq's own
REASONS = {
    "timeout": "This ran out of time and was stopped. Look for a loop that never ends.",
    "out of memory": "This ran out of memory. Look for a list or an array that keeps growing.",
    "kernel died": "Python itself stopped while running this.",
}


class Limits(NamedTuple):
    seconds: int
    gigabytes: int
    confined: bool


def is_test(cell: NotebookNode) -> bool:
    return is_grade(cell) and not is_solution(cell)


def definitions(source: str) -> str:
    """What can be saved of a cell that brings the kernel down: its functions and plain values."""
    try:
        statements = ast.parse(source).body
    except (SyntaxError, ValueError, RecursionError):
        return ""

    def is_safe(node: ast.stmt) -> bool:
        if isinstance(node, ast.Assign):
            return not any(
                isinstance(part, ast.Call | ast.comprehension) for part in ast.walk(node)
            )
        return isinstance(node, ast.FunctionDef | ast.Import | ast.ImportFrom)

    return "\n".join(ast.unparse(node) for node in statements if is_safe(node))


def run_notebook(notebook: NotebookNode, start: Start, limits: Limits) -> set[str]:
    """Give each cell its outputs, a failed test an error. Returns the statuses that this earns."""
    opening = takewhile(lambda cell: not is_solution(cell), notebook.cells)
    given = [c for c in opening if is_variant(c) or (is_locked(c) and not is_grade(c))]
    setup = [cell.source for cell in given if cell.cell_type == "code"]
    prepare = "__import__('gridq_classroom.grading.referee').grading.referee.prepare"
    waiting = [cell for cell in notebook.cells if cell.cell_type == "code"]
    history: list[str] = []  # what a new kernel must run to stand where the last one did
    statuses: set[str] = set()
    deadline = time.monotonic() + max(60, CELLS_OF_TIME * limits.seconds)
    while waiting and time.monotonic() < deadline:
        with start() as execute:
            ready = execute(f"{prepare}({setup!r}, globals(), {limits.gigabytes})", 120)
            if ready.status or any(output.output_type == "error" for output in ready.outputs):
                cause = ready.status or ready.outputs[-1].traceback[0].strip().splitlines()[-1]
                raise ValueError(f"The master's set-up cells failed: {cause}")
            fatal = replay(history, execute, limits.seconds, deadline)
            while waiting and not fatal and time.monotonic() < deadline:
                cell = waiting.pop(0)
                code = f"gridq_mark({cell.source!r})" if is_test(cell) else cell.source
                # Or one endless function would cost the full wait in every cell that calls it.
                seconds = min(limits.seconds, max(10, limits.seconds / 3))
                outcome = execute(code, seconds if "timeout" in statuses else limits.seconds)
                statuses |= record(cell, outcome)
                fatal = outcome.fatal
                if not is_test(cell):
                    history.append(definitions(code) if outcome.status else code)
    for cell in waiting:
        statuses |= record(cell, Outcome([], {}, "timeout", True))
    return statuses


def replay(
    history: list[str], execute: Callable[[str, float], Outcome], seconds: int, deadline: float
) -> bool:
    """Run the earlier cells again. One that fails this time is dropped, and True returned."""
    for place, code in enumerate(history):
        if time.monotonic() > deadline or execute(code, seconds).fatal:
            del history[place]
            return True
    return False


def record(cell: NotebookNode, outcome: Outcome) -> set[str]:
    """Write an outcome into its cell, in the form from which nbgrader works out the score."""
    verdict, cell.outputs = outcome.verdict, [] if is_test(cell) else outcome.outputs
    if outcome.status:
        cell.outputs.append(error(STOPPED, REASONS[outcome.status]))
        return {outcome.status}
    if not is_test(cell):
        return set()
    if mistake := verdict.get("mistake", "The test was kept from finishing."):
        cell.outputs = [error("Mistake", str(mistake)[:2000])]
    elif verdict["score"] is not None:
        score = max(0.0, min(float(verdict["score"]), cell.metadata.nbgrader.points))
        cell.outputs = [new_output("execute_result", {"text/plain": str(score)})]
    return {"replaced functions"} if verdict.get("replaced") else set()
