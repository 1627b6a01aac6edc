"""A learner's own copy of the lessons: unrun, with no masters, and never written over."""

import itertools
import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from ..files import save
from ..lessons import lessons
from .reopening import WIDGET


def load(file: Path) -> Any:
    return json.loads(file.read_bytes())


def edition(file: Path) -> str | None:
    """Which text of its lesson a notebook began as. `refresh` stamps it, and copies keep it."""
    try:
        return load(file)["metadata"]["gridq"]["edition"]
    except (OSError, ValueError, LookupError, TypeError):
        return None


def unrun(lesson: Path) -> bytes:
    """A lesson without the outputs that would answer its predictions.

    Whatever a learner did in it comes along: all text, verdicts, and the outputs of added cells.
    """
    try:
        notebook = load(lesson)
    except ValueError:
        raise ValueError(f"{lesson} is damaged. Restore it, or download it again") from None
    for cell in (cell for cell in notebook["cells"] if cell["cell_type"] == "code"):
        forms = [output.get("data", {}) for output in cell["outputs"]]
        texts = ["".join(data.get("text/plain", "")) for data in forms]
        if any(text.startswith(("Right.", "Not yet.")) for text in texts):
            for data in forms:
                data.pop(WIDGET, None)
        elif "slideshow" in cell["metadata"]:  # every cell of the course's own has a slide type
            cell.update(outputs=[], execution_count=None)
    return (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode()


def outdated(folder: Path) -> list[Path]:
    """The lessons of which the folder holds older editions only."""
    return [
        lesson
        for lesson in lessons()
        if edition(lesson) not in map(edition, folder.glob(f"{lesson.stem}*.ipynb"))
    ]


def copy_lessons(folder: Path, update_command: str) -> None:
    """Add the lessons that the folder lacks, and say which of the others have a newer version."""
    missing = [lesson for lesson in lessons() if not os.path.lexists(folder / lesson.name)]
    for lesson in missing:
        save(folder / lesson.name, unrun(lesson))
    print(f"Your lessons are in {folder}")
    if 0 < len(missing) < len(lessons()):
        print(f"Added {', '.join(lesson.name for lesson in missing)}.")
    if numbers := [lesson.name[:2] for lesson in outdated(folder)]:
        print(f"There is a newer version of lesson {', '.join(numbers)}. Yours have not changed.")
        print(f"To put the new ones beside yours: {update_command}")


def update_lessons(folder: Path, numbers: Sequence[int]) -> None:
    """Put a fresh copy beside each outdated lesson, or beside each one named."""
    known = {int(lesson.name[:2]): lesson for lesson in lessons()}
    if unknown := [number for number in numbers if number not in known]:
        raise ValueError(f"There is no lesson {unknown[0]}. Give numbers from 0 to {max(known)}")
    if not lessons(folder):
        raise ValueError(f"There are no lessons in {folder}. Give the folder that holds your copy")
    chosen = [known[number] for number in numbers] or outdated(folder)
    for lesson in chosen:
        later = (f"{lesson.stem}_v{version}.ipynb" for version in itertools.count(2))
        names = itertools.chain([lesson.name], later)
        target = next(folder / name for name in names if not os.path.lexists(folder / name))
        save(target, unrun(lesson))
        print(f"Wrote {target}")
    if not chosen:
        print("Every lesson is up to date. For a fresh copy of one, add its number.")
