"""What the learner has done since the kernel started. None of it is saved."""

from collections import Counter
from collections.abc import Callable

from .exercise import Question

states: dict[str, str] = {}  # each exercise's latest verdict
hints_opened: Counter[str] = Counter()
choices: dict[Question, str] = {}
tallies: dict[tuple[str, ...], Callable[[], None]] = {}  # how to redraw each tally on show


def record(name: str, state: str) -> None:
    states[name] = state
    announce()


def announce() -> None:
    for redraw in tallies.values():
        redraw()
