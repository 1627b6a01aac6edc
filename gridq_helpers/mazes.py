"""Mazes written as text."""

from typing import Any

from .grids import grid_world
from .world import World


def maze(text: str, **rules: Any) -> World:
    """A world from lines of `#` wall, `.` floor, `S` start, `G` goal, `H` trap and `C` cliff."""
    return grid_world([list(line) for line in text.split()], **rules)
