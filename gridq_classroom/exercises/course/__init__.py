"""The course's own exercises and questions: one module for each lesson."""

import difflib
from importlib import import_module
from pathlib import Path
from typing import Any

from ..exercise import Exercise, Question

LESSONS = [int(file.stem[-2:]) for file in sorted(Path(__file__).parent.glob("lesson??.py"))]


def lesson(number: Any) -> list[Exercise | Question]:
    """A lesson's exercises in the order of its notebook, and then its questions."""
    if number not in LESSONS:
        raise ValueError(
            f"Give a lesson's number, {LESSONS[0]} to {LESSONS[-1]}, not {number!r}. "
            "Your own exercises and questions go in a list, with [ ] around them."
        )
    module = import_module(f".lesson{number:02}", __name__)
    return [*module.EXERCISES, *module.QUESTIONS]


def exercises() -> dict[str, Exercise]:
    return {e.name: e for number in LESSONS for e in lesson(number) if isinstance(e, Exercise)}


def find(name: Any) -> Exercise:
    if not isinstance(name, str):
        raise LookupError('The name comes first, in quotes, as in check("q_update", my_q_update).')
    known = exercises()
    if name not in known:
        near = difflib.get_close_matches(name[:100].lower(), known, 1)
        mend = f'Did you mean "{near[0]}"?' if near else "Use the name that the lesson gives."
        raise LookupError(f"There is no exercise called {name[:100]!r}. {mend}")
    return known[name]
