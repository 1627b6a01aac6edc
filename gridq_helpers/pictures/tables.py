"""A world with no map, as a labelled table: a row for each state and a column for each action."""

import math
from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba

from ..worlds.world import Array, World
from . import marks
from .figures import BLANK, FAINT, INK, ORANGE, PIXELS_PER_INCH

NAMES = 2  # the states' names take the width of so many columns, or a fifth of the table
ROW_NEEDS, COLUMN_NEEDS = 13, 24  # pixels, to hold a number
rows_shown: WeakKeyDictionary[Axes, list[int]] = WeakKeyDictionary()


def draw_table(
    world: World,
    ax: Axes,
    values: Array,
    states: Sequence[Any] | None = None,
    *,
    best: Array | None = None,
    unlearned: Array | None = None,
    limits: tuple[float, float] | None = None,
    numbers: bool = True,
    mark: tuple[int, int] | None = None,
) -> None:
    """`values` has a column for each action, or just one. The `best` entries are boxed."""
    rows = np.flatnonzero(~world.terminal) if states is None else list(map(world.state, states))
    rows_shown[ax], table = list(rows), values[rows]
    headings = world.action_names if values.shape[1] == world.n_actions else ("value",)
    left = max(NAMES, len(headings) / 4)
    heading = max(1, len(rows) / 14)
    ax.set(gid="table", aspect="auto", xlim=(-0.5 - left, len(headings) - 0.5))
    ax.set_ylim(len(rows) - 0.5, -0.5 - heading)
    ax.set_axis_off()
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    size = np.array(box.size) / ax.figure.dpi * PIXELS_PER_INCH
    width, height = size / (len(headings) + left, len(rows) + heading)

    on_offer = (
        table > -np.inf if world.offered is None or len(headings) == 1 else world.offered[rows]
    )
    on_offer = on_offer & ~world.terminal[rows, None]
    learned = on_offer if unlearned is None else on_offer & ~unlearned[rows, None]
    colors = np.where(on_offer[..., None], to_rgba(BLANK), to_rgba("white"))
    colors[learned] = marks.shade(table[learned], limits)
    if mark is not None and mark[0] in rows:
        colors[rows_shown[ax].index(mark[0]), mark[1]] = to_rgba(ORANGE)
    marks.paint(ax, colors, min(width, height))

    across = np.arange(0, len(headings), math.ceil(COLUMN_NEEDS / width))
    down = np.arange(0, len(rows), math.ceil(ROW_NEEDS / height))
    type_size, room = min(max(0.62 * height, 10), 15), 0.94 * max(width, COLUMN_NEEDS)
    xy = np.c_[across, np.full(len(across), -0.5 - heading / 2)]
    marks.write(ax, [f"{headings[n]:.24}" for n in across], xy, min(type_size, 13), room)
    xy = np.c_[np.full(len(down), -0.5 - left / 2), down]
    marks.write(ax, [world.label(rows[n]) for n in down], xy, type_size, 0.94 * left * width)
    legible = width >= COLUMN_NEEDS and height >= ROW_NEEDS
    if legible and numbers:
        for cells, ink in ((learned, INK), (on_offer & ~learned, FAINT)):
            texts = [marks.short(value, 3 if width > 36 else 2) for value in table[cells]]
            marks.write(ax, texts, np.argwhere(cells)[:, ::-1], type_size, 0.84 * width, ink)
    if best is not None and height >= 2:
        xy = np.argwhere(best[rows] & learned)[:, ::-1]
        if legible:
            corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1), (-1, -1), (np.nan, np.nan)])
            boxes = xy[:, None] + corners * (0.5 - 1.5 / np.array([width, height]))
            marks.line(ax, boxes.reshape(-1, 2), color=INK, linewidth=1.2, zorder=3)
        else:
            marks.stamp(ax, [marks.DISC] * len(xy), xy, max(1.2, 0.3 * min(width, height)), INK)


def light_rows(ax: Axes, states: Sequence[int], color: str = ORANGE) -> None:
    """A stripe beside each of these states that the table on `ax` shows."""
    wanted = set(states)
    rows = [row for row, state in enumerate(rows_shown.get(ax, ())) if state in wanted]
    stripes = [(-0.58, y) for row in rows for y in (row - 0.42, row + 0.42, np.nan)]
    if stripes:
        marks.line(ax, stripes, color=color, linewidth=4, solid_capstyle="butt", zorder=3)
