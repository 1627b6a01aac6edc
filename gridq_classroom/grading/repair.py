"""Puts a student's work into a fresh hand-out, so that nothing else they changed can count."""

import re
from collections import defaultdict

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import compute_checksum, is_locked, is_solution

from .course import is_variant
from .submissions import Cell

# Not the stub again: it would undo an answer that the student gave in a cell of their own.
DELETED = "This answer's cell was deleted. Any answer is in a cell nearby."


def as_text(markdown: str) -> str:
    """A space after `<` makes any HTML tag plain text, and leaves mathematics as it is."""
    return re.sub(r"<(?=[A-Za-z/!?])", "< ", markdown)


def is_edited(cell: NotebookNode, copy: Cell) -> bool:
    """Whether a locked cell is neither today's nor the one that was handed out."""
    if copy.source.split() == cell.source.split():
        return False
    theirs = NotebookNode(cell, source=copy.source)
    return is_variant(cell) or compute_checksum(theirs) != copy.checksum


def repair(handout: NotebookNode, cells: list[Cell]) -> set[str]:
    """Fill in the hand-out from the submitted cells. Returns the statuses that this earns."""
    by_id = {cell.id: n for n, cell in enumerate(handout.cells)}
    marks = [cell.metadata.get("nbgrader", {}) for cell in handout.cells]
    by_grade_id = {mark.get("grade_id"): n for n, mark in enumerate(marks)}
    variant = next(n for n, cell in enumerate(handout.cells) if is_variant(cell))
    copies: dict[int, list[Cell]] = defaultdict(list)
    added: dict[int, list[Cell]] = defaultdict(list)  # by the hand-out's cell that they follow
    written: dict[int, str] = {}
    last = -1
    for copy in cells:
        place = by_grade_id.get(copy.grade_id, by_id.get(copy.id))
        if place is None and re.search(r"^STUDENT = .*\nSEED = ", copy.source, re.MULTILINE):
            place = variant
        if place is None:
            added[last].append(copy)
            continue
        copies[place].append(copy)
        changed = copy.source.split() != handout.cells[place].source.split()
        if changed and place in written and is_solution(handout.cells[place]):
            added[last].append(copy)  # a second try runs where the student put it
            continue
        if changed:
            written[place] = copy.source
        last = place

    statuses, repaired = set(), own_cells(added[-1])
    for place, cell in enumerate(handout.cells):
        locked, is_code = is_locked(cell) or place == variant, cell.cell_type == "code"
        matters = is_solution(cell) or (locked and is_code)
        if matters and len(copies[place]) != 1:
            statuses.add("copied cells" if copies[place] else "deleted cells")
        if locked:
            if matters and any(is_edited(cell, copy) for copy in copies[place]):
                statuses.add("edited tests")
        elif place in written:
            cell.source = written[place] if is_code else as_text(written[place])
        elif not copies[place] and is_solution(cell):
            cell.source = "# " * is_code + DELETED
        if locked or is_solution(cell) or copies[place]:
            repaired.append(cell)
        repaired += own_cells(added[place])
    handout.cells = repaired
    for n, cell in enumerate(repaired):
        cell.id = f"cell-{n}"
    return statuses


def own_cells(cells: list[Cell]) -> list[NotebookNode]:
    return [
        new_code_cell(cell.source) if cell.is_code else new_markdown_cell(as_text(cell.source))
        for cell in cells
    ]
