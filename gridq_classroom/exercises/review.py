"""The end of a lesson: its multiple-choice questions, and a tally of what is done."""

import hashlib
from collections.abc import Sequence
from typing import Any

from IPython.display import display

from . import progress
from .cards import GREEN, GREY, ORANGE, Card, box, button, prose
from .course import lesson
from .exercise import Exercise, Question
from .verdict import NOT_STARTED, RIGHT, WRONG

Contents = int | Sequence[Exercise | Question]


def contents(which: Contents, kind: type) -> list[Any]:
    items = which if isinstance(which, list | tuple) else lesson(which)
    return [item for item in items if isinstance(item, kind)]


def shuffled(question: Question) -> list[str]:
    """The options in an order that gives nothing away and is the same everywhere."""
    return sorted(
        question.options,
        key=lambda option: hashlib.sha256((question.asks + option).encode()).digest(),
    )


def quiz(which: Contents) -> None:
    """Show the questions of a lesson, given its number, or a list of your own."""
    questions = contents(which, Question)
    options = {
        f"{n}{chr(ord('a') + place)}": (question, option)
        for n, question in enumerate(questions, 1)
        for place, option in enumerate(shuffled(question))
    }

    def page(choices: dict[Question, str] | None) -> str:
        parts = []
        for name, (question, option) in options.items():
            if name.endswith("a"):
                asks = prose(f"{name[:-1]}. {question.asks}")
                parts.append(f'<div style="margin: 12px 0 4px"><strong>{asks}</strong></div>')
            label = f"({name[-1]}) {option}"
            if choices is None:
                parts.append(f"<div>{prose(label)}</div>")
                continue
            parts.append(button(name, label, choices.get(question) == option))
            if choices.get(question) == option:
                colour, title = (GREEN, "Right.") if option == question.right else (ORANGE, "No.")
                parts.append(box(colour, title, question.options[option]))
        return "".join(parts)

    def draw(pressed: str) -> str:
        if pressed in options:
            progress.choices.update([options[pressed]])
            progress.announce()
        return page(progress.choices)

    text = "\n".join(
        (f"{name[:-1]}. {question.asks}\n" if name.endswith("a") else "")
        + f"   ({name[-1]}) {option}"
        for name, (question, option) in options.items()
    )
    display(Card(page({}), draw).bundle(text, page(None)), raw=True)


def tally(which: Contents) -> None:
    """Show how much of a lesson, or of your own list, is done. It keeps itself up to date."""
    names = [exercise.name for exercise in contents(which, Exercise)]
    questions = contents(which, Question)

    def summary() -> tuple[str, str, str]:
        states = {name: progress.states.get(name, NOT_STARTED) for name in names}
        done = list(states.values()).count(RIGHT)
        right = sum(progress.choices.get(question) == question.right for question in questions)
        title = f"Exercises: {done} of {len(names)} done."
        title += f" Questions: {right} of {len(questions)} right." if questions else ""
        words = " ".join(
            f"{state}: {', '.join(name for name in names if states[name] == state)}."
            for state in (WRONG, NOT_STARTED)
            if state in states.values()
        )
        return GREEN if not words and right == len(questions) else GREY, title, words

    card = Card(box(*summary()), lambda _: box(*summary()))
    progress.tallies[tuple(names)] = card.redraw
    display(card.bundle(" ".join(summary()[1:]).strip(), card.html), raw=True)
