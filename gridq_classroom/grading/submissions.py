"""Finds the notebooks in a folder or a zip, and whose they are. Nothing is written or unpacked."""

import io
import json
import re
import time
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any, NamedTuple

from nbformat import NotebookNode

from .roster import fault

LARGEST_FILE = 30 * 2**20  # also for all that one student's zip holds
LARGEST_CLASS = 8 * 2**30
MOST_FILES = 100_000
MOST_CELLS = 2_000
LITTER = re.compile(r"(^|/)(\.(?!\.?/)|__MACOSX/|__pycache__/)")
STAMP = re.compile(r'STUDENT = \\?["\']([^"\\\n]+)\\?["\']')
UNREADABLE = (OSError, EOFError, ValueError, RuntimeError, zipfile.BadZipFile, zlib.error)


class File(NamedTuple):
    name: str  # its path among the submissions
    changed: float
    content: bytes = b""
    problem: str = ""


class Cell(NamedTuple):
    """All that is taken from a submitted cell: outputs and other metadata stay behind."""

    is_code: bool
    source: str
    id: str
    grade_id: str
    checksum: str


@dataclass
class Submission:
    file: str
    changed: float
    student: str = ""
    cells: list[Cell] = field(default_factory=list)  # none, if there is nothing to grade
    statuses: list[str] = field(default_factory=list)
    by_folder: bool = False
    others: list[str] = field(default_factory=list)  # the duplicates that were passed over


def load(name: str, changed: float, size: int, read: Callable[[], bytes]) -> File:
    if size > LARGEST_FILE:
        return File(name, changed, problem="too large")
    try:
        return File(name, changed, read())
    except UNREADABLE:
        return File(name, changed, problem="corrupt")


def in_folder(folder: Path) -> Iterator[File]:
    for path in sorted(folder.rglob("*")):
        name = path.relative_to(folder).as_posix()
        if path.is_symlink():  # it could lead to the master
            yield File(name, 0, problem="no notebook")
        elif path.is_file():
            yield load(name, path.stat().st_mtime, path.stat().st_size, path.read_bytes)


def in_zip(archive: zipfile.ZipFile, prefix: str = "") -> Iterator[File]:
    for member in archive.infolist():

        def read(member: zipfile.ZipInfo = member) -> bytes:
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise ValueError("Other methods cannot be stopped at a given size.")
            with archive.open(member) as stream:
                return stream.read(member.file_size)

        if not member.is_dir():
            name = prefix + member.filename.replace("\\", "/")
            yield load(name, time.mktime((*member.date_time, 0, 0, -1)), member.file_size, read)


def opened(file: File) -> list[File]:
    """The file itself or, if a student handed in a zip, what that holds."""
    if file.problem or not file.name.lower().endswith(".zip"):
        return [file]
    try:
        with zipfile.ZipFile(io.BytesIO(file.content)) as archive:
            sizes = [member.file_size for member in archive.infolist()]
            if sum(sizes) > LARGEST_FILE or len(sizes) > 1000:
                return [File(file.name, file.changed, problem="too large")]
            return list(in_zip(archive, file.name[:-4] + "/"))
    except UNREADABLE:
        return [File(file.name, file.changed, problem="corrupt")]


def files(source: Path) -> Iterator[File]:
    if source.is_dir():
        yield from in_folder(source)
        return
    try:
        with zipfile.ZipFile(source) as archive:
            yield from in_zip(archive)
    except (zipfile.BadZipFile, FileNotFoundError):
        raise ValueError(f"{source} is not a folder or a whole zip file. Check it.") from None


def text(value: Any) -> str:
    joined = "".join(value) if isinstance(value, list) else str(value or "")
    return joined.encode(errors="replace").decode()


def parse(content: bytes) -> tuple[list[Cell], str, str]:
    """A notebook's cells, and the student and assignment that its metadata names."""
    notebook, cells = json.loads(content), []
    for cell in notebook["cells"]:
        marks = cell.get("metadata", {}).get("nbgrader") or {}
        parts = cell["source"], cell.get("id"), marks.get("grade_id"), marks.get("checksum")
        cells.append(Cell(cell["cell_type"] == "code", *map(text, parts)))
    stamp = notebook.get("metadata", {}).get("gridq", {})
    return cells, text(stamp.get("student")), text(stamp.get("assignment"))


def identify(
    file: File, name: str, stem: str, master: NotebookNode, roster: dict[str, str]
) -> Submission:
    """What this file is and whose. `roster` gives each id under its case-folded form."""
    path, problem, cells, stamped = PurePosixPath(file.name), file.problem, list[Cell](), ""
    is_notebook = path.suffix.lower() == ".ipynb"
    try:
        cells, stamped, assignment = parse(file.content)
        known = {cell.id for cell in master.cells}
        known |= {cell.metadata.get("nbgrader", {}).get("grade_id") for cell in master.cells}
        ours = any(cell.id in known or cell.grade_id in known for cell in cells)
        if assignment != name and (assignment or not ours):
            problem = "wrong notebook"
        elif not 0 < len(cells) <= MOST_CELLS:
            problem = "too large" if cells else "corrupt"
    except (ValueError, TypeError, KeyError, AttributeError, RecursionError):
        problem = problem or ("corrupt" if is_notebook else "no notebook")
    written = "\n".join(cell.source for cell in cells) or file.content.decode(errors="replace")
    claims = [claim for claim in (stamped, *STAMP.findall(written)[:1]) if claim]
    folders = [*path.parts[:-1], *[path.stem] * (path.suffix.lower() == ".zip")]
    folders = [folder for folder in folders if folder.casefold() in roster]
    student = next(iter(folders + claims), "")
    student = roster.get(student.casefold(), "" if fault(student) else student)
    found = {
        problem: bool(problem),
        "unknown student": student.casefold() not in roster,
        "id mismatch": bool(student) and any(c.casefold() != student.casefold() for c in claims),
        "renamed": not problem and not (is_notebook and stem.casefold() in path.name.casefold()),
    }
    statuses = [status for status, holds in found.items() if holds]
    cells = cells if student and not problem else []
    return Submission(text(file.name), file.changed, student, cells, statuses, bool(folders))


def merit(submission: Submission) -> tuple[Any, ...]:
    """Of one student's files, the one that sorts last is graded."""
    statuses = submission.statuses
    real = "no notebook" not in statuses, "wrong notebook" not in statuses
    sure = submission.by_folder, "id mismatch" not in statuses
    return bool(submission.cells), real, sure, submission.changed, submission.file


def collect(
    source: Path, name: str, stem: str, master: NotebookNode, students: list[str]
) -> list[Submission]:
    """One submission for each student who has any, then the notebooks that are nobody's."""
    roster = {student.casefold(): student for student in students}
    owned: dict[str, list[Submission]] = {}
    strays, size = [], 0
    for count, file in enumerate(inner for outer in files(source) for inner in opened(outer)):
        size += len(file.content)
        if count >= MOST_FILES or size > LARGEST_CLASS:
            raise ValueError(f"{source} holds over 100,000 files or 8 GB. Grade it in parts.")
        if not LITTER.search(file.name):
            found = identify(file, name, stem, master, roster)
            if found.student:
                owned.setdefault(found.student.casefold(), []).append(found)
            elif "no notebook" not in found.statuses:
                strays.append(found)
    chosen = []
    for candidates in owned.values():
        *rest, best = sorted(candidates, key=merit)
        best.others = [other.file for other in rest if other.cells or "corrupt" in other.statuses]
        best.statuses += ["duplicate"] * bool(best.others)
        chosen.append(best)
    if not chosen and not strays:
        raise ValueError(f"There are no notebooks in {source}. Check that it is the right place.")
    return chosen + strays
