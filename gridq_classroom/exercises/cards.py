"""The widget behind verdicts, quizzes and tallies, and the pieces of HTML that they share."""

import html
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import anywidget
import traitlets

# Bars and see-through tints under the theme's own text colour suit light and dark pages alike.
GREEN, ORANGE, GREY, BLUE = "0, 158, 115", "230, 130, 0", "136, 136, 136", "60, 140, 220"


class Card(anywidget.AnyWidget):
    """Shows `html` at first, then whatever `draw` returns after each press of a button.

    What `draw` returns travels as a message. Unlike a widget's state, that is never saved.
    """

    _esm = Path(__file__).with_suffix(".js").read_text("utf-8")
    _css = Path(__file__).with_suffix(".css").read_text("utf-8")
    html = traitlets.Unicode().tag(sync=True)

    def __init__(self, first: str, draw: Callable[[str], str]) -> None:
        super().__init__(html=first)
        self.draw = draw
        self.on_msg(lambda _, pressed, __: self.redraw(pressed))

    def redraw(self, pressed: str = "") -> None:
        self.send(self.draw(pressed))

    def bundle(self, text: str, still: str) -> dict[str, Any]:
        """The live card, with the forms that stand in for it where no kernel runs."""
        view = {"version_major": 2, "version_minor": 1, "model_id": self.model_id}
        live = "application/vnd.jupyter.widget-view+json"
        return {"text/plain": text, "text/html": still, live: view}


def prose(text: str) -> str:
    """Text as HTML. Only `backticks` mean anything."""
    return re.sub(r"`([^`]+)`", r"<code>\1</code>", html.escape(text))


def fixed(text: str) -> str:
    style = (
        "margin: 6px 0 0; padding: 0; background: transparent; "
        "white-space: pre-wrap; word-break: normal"
    )
    return f'<pre style="{style}">{html.escape(text)}</pre>' if text else ""


def box(colour: str, title: str, words: str, more: str = "") -> str:
    style = (
        f"border-left: 4px solid rgb({colour}); background-color: rgba({colour}, 0.12); "
        "padding: 6px 12px; margin: 4px 0; line-height: 1.5"
    )
    return f'<div style="{style}"><strong>{prose(title)}</strong> {prose(words)}{more}</div>'


def button(name: str, label: str, chosen: bool | None = None) -> str:
    pressed = "" if chosen is None else f' aria-pressed="{str(chosen).lower()}"'
    return f'<button type="button" data-name="{name}"{pressed}>{prose(label)}</button>'
