"""The course folder: its secret, its settings, its gradebook and its lock."""

import hmac
import re
import secrets
import sqlite3
import warnings
from collections.abc import Iterator
from contextlib import chdir, closing, contextmanager
from pathlib import Path

import nbgrader.api
from alembic.script import ScriptDirectory
from nbgrader.api import Gradebook
from nbgrader.dbutil import ALEMBIC_DIR
from traitlets.config import Config, PyFileConfigLoader

from ..files import save_new, say_kept
from ..lessons import NOTEBOOKS

MASTERS = NOTEBOOKS / "assignments"
SECRET = "secret.txt"  # not under source/, whose files go out with every hand-out
SETTINGS = "nbgrader_config.py"
OWN_GRADEBOOK = """
# nbgrader and gridq must open the same gradebook, whatever Jupyter's own settings name.
c.CourseDirectory.db_url = f"sqlite:///{__import__('os').path.dirname(__file__)}/gradebook.db"
"""


def new_course(root: Path) -> None:
    check_path(root)
    root.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (root / SECRET).exists() and not (root / "rosters").exists():
        (root / SECRET).touch(mode=0o600)
        (root / SECRET).write_text(secrets.token_hex(32) + "\n")
    course_id = re.sub(r"[^\w-]", "_", root.name)
    text = f"c = get_config()  # noqa: F821\nc.CourseDirectory.course_id = {course_id!r}\n"
    files = {Path(SETTINGS): (text + OWN_GRADEBOOK).encode()}
    for master in sorted(MASTERS.glob("*.ipynb")):
        files[Path("source", master.stem, master.name)] = master.read_bytes()
    for name, content in files.items():
        if not save_new(root / name, content):
            say_kept(name)
    print(f"The course is in {root}")
    print(f"Keep this folder private, and back up {SECRET}: every variant follows from it.")


def check_path(folder: Path) -> None:
    if re.search(r"[*?\[]", str(folder)):
        raise ValueError(f"nbgrader cannot work in {folder}. Use a path without *, ? or [.")


@contextmanager
def opened(root: Path) -> Iterator[None]:
    """Work inside the course, as nbgrader would, and keep any other command out meanwhile."""
    if not (root / SECRET).is_file() or not (root / SECRET).read_bytes().strip():
        raise ValueError(
            f"{root} has no {SECRET}. If you have released work from this course, restore that "
            "file from your backup. Otherwise make the course with `gridq new-course`."
        )
    # SQLite's lock works on every system, and ends with the process however that ends.
    try:
        lock = sqlite3.connect(root / ".lock", timeout=0)
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        raise ValueError(
            f"Another gridq command is at work in {root}, or you may not write there ({error}). "
            "Run this again when it has ended."
        ) from None
    with closing(lock), chdir(root):
        yield


def seed(root: Path, name: str, student: str) -> int:
    secret = (root / SECRET).read_bytes().strip()
    return int.from_bytes(hmac.digest(secret, f"{name}/{student}".encode(), "sha256")[:4])


def settings(root: Path) -> Config:
    if not (root / SETTINGS).exists():
        return Config()
    return PyFileConfigLoader(SETTINGS, str(root)).load_config()


@contextmanager
def gradebook(root: Path) -> Iterator[Gradebook]:
    if "db_url" not in settings(root).CourseDirectory:
        with open(root / SETTINGS, "a", encoding="utf-8") as file:
            file.write(OWN_GRADEBOOK)
    course = settings(root).CourseDirectory
    # For a new gradebook nbgrader would run `alembic`, which only an activated environment finds.
    nbgrader.api.get_alembic_version = lambda: str(ScriptDirectory(ALEMBIC_DIR).get_current_head())
    book = Gradebook(course.db_url, course.get("course_id", "default_course"))
    with book, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="nbgrader")  # about its own use of the database
        yield book
