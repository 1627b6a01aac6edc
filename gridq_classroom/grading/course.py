"""The course folder: its masters, its secret, and the hand-outs made from them."""

import copy
import hmac
import logging
import re
import secrets
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode
from nbgrader.api import Gradebook
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.coursedir import CourseDirectory
from traitlets.config import Config, PyFileConfigLoader

from ..lessons import NOTEBOOKS, write_new

MASTERS = NOTEBOOKS / "assignments"
SECRET = "secret.txt"  # not under source/, whose files go out with every hand-out
SETTINGS = "nbgrader_config.py"
VARIANT = "variant"  # the tag of the cell that says whose hand-out this is


def new_course(root: Path) -> None:
    check_path(root)
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (root / SECRET).exists() and not (root / "rosters").exists():
        (root / SECRET).touch(mode=0o600)
        (root / SECRET).write_text(secrets.token_hex(32) + "\n")
    course_id = re.sub(r"[^\w-]", "_", root.name)
    text = f"c = get_config()  # noqa: F821\nc.CourseDirectory.course_id = {course_id!r}\n"
    write_new({SETTINGS: text.encode()}, root)
    for master in sorted(MASTERS.glob("*.ipynb")):
        write_new({master.name: master.read_bytes()}, root / "source" / master.stem)
    print(f"Keep this folder private, and back up {SECRET}: every variant follows from it.")


def check_path(folder: Path) -> None:
    if re.search(r"[*?\[]", str(folder)):
        raise ValueError(f"nbgrader cannot work in {folder}. Use a path without *, ? or [.")


def seed(root: Path, name: str, student: str) -> int:
    secret = (root / SECRET).read_bytes().strip()
    return int.from_bytes(hmac.digest(secret, f"{name}/{student}".encode(), "sha256")[:4])


def settings(root: Path, **directory: str) -> Config:
    config = Config()
    if (root / SETTINGS).exists():
        config = PyFileConfigLoader(SETTINGS, str(root)).load_config()
    config.CourseDirectory.update(root=str(root), **directory)
    # Workers take turns at the gradebook, so each must be willing to wait.
    config.CourseDirectory.setdefault("db_url", f"sqlite:///{root / 'gradebook.db'}?timeout=300")
    return config


def gradebook(root: Path) -> Gradebook:
    return Gradebook(settings(root).CourseDirectory.db_url)


def converter(kind: Any, root: Path, name: str, **directory: str) -> Any:
    """One of nbgrader's converters, set up as its own command would be in this course."""
    config = settings(root, assignment_id=name, **directory)
    log = logging.Logger("nbgrader", logging.ERROR)
    log.addHandler(BufferingHandler(10_000))
    return kind(CourseDirectory(config=config), config=config, log=log, force=True)


def convert(converter: Any) -> None:
    """Run a converter. It only logs what went wrong, so the cause is fetched from there."""
    try:
        converter.start()
    except NbGraderException as error:
        logged = [record.getMessage() for record in converter.log.handlers[0].buffer]
        causes = [text.strip().splitlines()[-1] for text in logged if text.startswith("Traceback")]
        raise ValueError(causes[0] if causes else str(error)) from error


def generate(root: Path, name: str) -> Path:
    """Have nbgrader record the master and strip it. Returns the stripped notebook."""
    check_path(root / name)
    if not (root / SECRET).is_file() or not (root / SECRET).read_bytes().strip():
        raise ValueError(
            f"{root} has no {SECRET}. If you have released work from this course, restore that "
            "file from your backup. Otherwise make the course with `gridq new-course`."
        )
    names = sorted(folder.name for folder in root.glob("source/[!.]*") if folder.is_dir())
    if name not in names:
        raise ValueError(f"There is no assignment {name!r}. Pick one of: {', '.join(names)}.")
    masters = list((root / "source" / name).glob("[!.]*.ipynb"))
    if len(masters) != 1 or "+" in name:
        raise ValueError(f"source/{name} needs exactly one notebook, and no + in its own name.")
    try:
        convert(converter(GenerateAssignment, root, name))
    except ValueError as error:
        raise ValueError(f"nbgrader refuses {masters[0]}: {error}. Mend the master.") from error
    return root / "release" / name / masters[0].name


def is_variant(cell: NotebookNode) -> bool:
    return VARIANT in cell.metadata.get("tags", [])


def personal(stripped: NotebookNode, name: str, student: str, seed: int) -> NotebookNode:
    """The stripped master as one student gets it."""
    notebook = copy.deepcopy(stripped)
    notebook.nbformat_minor = 5
    notebook.metadata.pop("widgets", None)  # saved state could show the solution's results
    notebook.metadata.gridq = {"assignment": name, "student": student}
    source = f'# This copy is yours alone. Leave these lines as they are.\nSTUDENT = "{student}"'
    fixed = {"tags": [VARIANT], "editable": False, "deletable": False}
    mine = nbformat.v4.new_code_cell(f"{source}\nSEED = {seed}", id=VARIANT, metadata=fixed)
    place = next((n for n, cell in enumerate(notebook.cells) if is_variant(cell)), 0)
    notebook.cells = [cell for cell in notebook.cells if not is_variant(cell)]
    notebook.cells.insert(place, mine)
    for n, cell in enumerate(notebook.cells):
        cell.setdefault("id", f"cell-{n}")
    return notebook


def data_files(stripped: Path) -> dict[Path, bytes]:
    """The files that go out beside the notebook."""
    files = (file for file in sorted(stripped.parent.rglob("*")) if file.is_file())
    return {f.relative_to(stripped.parent): f.read_bytes() for f in files if f != stripped}


def enrolled(root: Path, name: str) -> list[str]:
    """Everyone to whom this assignment has been released."""
    file = root / "rosters" / f"{name}.txt"
    lines = file.read_text(encoding="utf-8").split("\n") if file.exists() else []
    return [line for line in lines if line]


def save(file: Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{file.name}.partial")
    partial.write_bytes(content)
    partial.replace(file)
