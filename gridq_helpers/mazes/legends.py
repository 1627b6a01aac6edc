"""What a maze's symbols mean. Every convention is tried, and exactly one reading must be left."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, product
from typing import Any

import numpy as np

from ..world import CLIFF, FLOOR, GOAL, START, TRAP, WALL, Array, cell_on_grid

Legend = dict[str, str]  # from the maze's symbols to ours

# A maze picks one wall, one start and one goal from a row, and may use all of its floors.
CONVENTIONS = [
    # name, walls, floors, starts, goals
    ("a character grid", "#█■", ". _-", "SAP", "GEBTXF"),
    ("a character grid", "%*+@X", " ", "SAP", "GEBTXF"),
    ("a character grid", "%*+@X", ".", "SAP", "GEBTXF"),
    ("a table of letters", "X#W", "O", "SAP", "GEBTF"),
    ("a table of numbers", "1", "0", "2SA", "3GEBTXF"),
    ("a table of numbers", "0", "1", "2SA", "3GEBTXF"),
    ("a FrozenLake map", "", "F", "S", "G"),
    ("a Berkeley layout", "%", " GO1234", "P", "."),  # ghosts and capsules are left out
]
MOVING_AI = ("a MovingAI map", "@OTW", ".GS", "", "")  # known by its header; uses all its walls
ONLY_ONCE = "XFTB"  # a goal if there is just one; more are likely walls, ice or trees
RIM, PIECE = "a wall runs all round", "the floor is in one piece"
ROLES = {WALL: "wall", FLOOR: "floor", START: "start", GOAL: "goal", TRAP: "trap", CLIFF: "cliff"}


def foreign(line: str) -> int:
    """How many of a line's letters and digits are unknown to the convention that fits it best."""
    used = set(filter(str.isalnum, line.upper())) - {TRAP, CLIFF}
    return min(len(used - set("".join(row[1:]))) for row in (*CONVENTIONS, MOVING_AI))


def readings(
    counts: Counter[str], conventions: Sequence[Sequence[str]], walls: list[str] | None
) -> Iterator[tuple[str, Legend]]:
    """Every way to read the symbols. A symbol that a reading cannot explain is left out of it."""
    for name, its_walls, floors, starts, goals in conventions:
        solid = [[s] for s in its_walls if s in counts] + [[]]
        if walls is not None or name == MOVING_AI[0]:
            solid = [list(its_walls) if walls is None else walls]
        goals = "".join(s for s in goals if counts[s] == 1 or s not in ONLY_ONCE)
        marks = ([s for s in options if s in counts] + [""] for options in (starts, goals))
        for wall, start, goal in product(solid, *marks):
            if goal == "." and not (start and "%" in wall):  # only Berkeley's dots are goals
                continue
            if name == "a Berkeley layout" and "%" not in wall:
                continue
            legend = dict.fromkeys(floors, FLOOR) | {TRAP: TRAP, CLIFF: CLIFF}
            legend |= {str(start): START, str(goal): GOAL} | dict.fromkeys(wall, WALL)
            yield name, {s: role for s, role in legend.items() if s in counts}


def interpret(
    rows: Sequence[Sequence[str]],
    moving_ai: bool,
    given: dict[str, Any],
    walls: list[str] | None,
    call: str,
) -> tuple[Array, str]:
    """The grid in our symbols, and how it was read. `given` maps START and GOAL to cells."""
    counts, width = Counter(chain.from_iterable(rows)), max(map(len, rows))
    ends = {role: cell_on_grid(cell, (len(rows), width)) for role, cell in given.items()}
    if len(set(ends.values())) < len(ends):
        raise ValueError("The start and the goal are the same cell. Move one of them.")
    if absent := [s for s in walls or [] if s not in counts]:
        raise ValueError(f"walls= names {listed(absent)}, but the maze has only {listed(counts)}.")

    def missing(legend: Legend) -> list[str]:
        return [role for role in (START, GOAL) if role not in (*legend.values(), *ends)]

    def flaws(legend: Legend) -> tuple[int, int]:
        return len(counts) - len(legend), len(missing(legend))

    def translated(legend: Legend) -> Array:
        grid = np.full((len(rows), width), FLOOR if spaces else WALL)
        for line, row in zip(grid, rows, strict=True):
            line[: len(row)] = [legend.get(s, FLOOR) for s in row]
        grid[np.isin(grid, list(ends))] = FLOOR
        return grid

    def example(legend: Legend, roles: Sequence[str], with_walls: bool) -> str:
        grid, cells = translated(legend), dict[str, Any](ends)
        for role in roles:
            own, free = (np.argwhere(grid == s).tolist() for s in (role, FLOOR))
            cells[role] = tuple((own or free or [[0, 0]])[-(role == GOAL)])
        words = [call] + [f"{ROLES[role]}={cell}" for role, cell in cells.items()]
        solid = [s for s in counts if legend.get(s) == WALL]
        shown = "".join(solid) if all(len(s) == 1 for s in solid) else solid
        return ", ".join(words + [f"walls={shown!r:.60}"] * (with_walls or bool(walls))) + ")"

    spaces = " " in counts and " " not in (walls or [])
    every = list(readings(counts, [MOVING_AI] if moving_ai else CONVENTIONS, walls))
    fewest = min(flaws(legend) for _, legend in every)
    best = [(name, legend) for name, legend in every if flaws(legend) == fewest]
    legend = best[0][1]
    if fewest[0] and walls is None:
        unclear = [s for s in counts if s not in legend]
        row = next(n for n, row in enumerate(rows) if unclear[0] in row)
        solid = legend | {max(unclear, key=counts.__getitem__): WALL}
        raise ValueError(
            f"It is unclear what is meant by {listed(unclear)}, first met at "
            f"{(row, rows[row].index(unclear[0]))}. Take out any typo or heading, or name every "
            f"wall symbol, and the rest are floor: {example(solid, missing(legend), True)}"
        )
    if lacking := missing(legend):
        names = " and no ".join(ROLES[role] for role in lacking)
        rivals = {tuple(s for s in one if one[s] == WALL): one for _, one in best}.values()
        calls = " or ".join(example(one, lacking, len(rivals) > 1) for one in rivals)
        raise ValueError(
            f"This maze has no {names}. Mark {' and '.join(lacking)} in it, or give "
            f"(row, column), as in {calls}"
        )

    found: dict[bytes, tuple[str, Legend, Array]] = {}
    for name, legend in best:
        grid = translated(legend)
        if not (walled := [role for role, cell in ends.items() if grid[cell] == WALL]):
            for role, cell in ends.items():
                grid[cell] = role
            found.setdefault(grid.tobytes(), (name, dict.fromkeys(counts, FLOOR) | legend, grid))
    if not found:
        raise ValueError(
            f"The {ROLES[walled[0]]} {ends[walled[0]]} is on a wall. Pick a free cell, "
            "as (row, column) counted from 0 at the top left."
        )
    left, why = list(found.values()), ""
    if len(left) == 2 and {left[0][1].get("1"), left[1][1].get("1")} == {WALL, FLOOR}:
        one, other = (signs(grid) for _, _, grid in left)
        if decisive(max(one, other), min(one, other), left[0][2].size):
            left, why = [left[other > one]], f" That way {' and '.join(sorted(one ^ other))}."
    name, legend, grid = left[0]
    if len(left) > 1:
        meanings = {s: {one[s] for _, one, _ in left} for s in counts}
        unsure_of = {s: roles for s, roles in meanings.items() if len(roles) > 1}
        doubts = [
            f"{s!r} is {' or '.join(ROLES[r] for r in sorted(unsure_of[s]))}" for s in unsure_of
        ]
        roles = set().union(*unsure_of.values())
        settling = [role for role in (START, GOAL) if role in roles]
        calls = " or ".join({example(one, settling, WALL in roles): 0 for _, one, _ in left})
        raise ValueError(
            f"It is unclear whether {', and whether '.join(doubts)}. Say which: {calls}"
        )

    used = {role: [s for s in counts if legend[s] == role] for role in ROLES if role not in ends}
    parts = [f"{ROLES[role]} {listed(symbols)}" for role, symbols in used.items() if symbols]
    parts += [f"{ROLES[role]} {cell} as given" for role, cell in ends.items()]
    if min(map(len, rows)) < width:
        why += f" Short rows were filled out with {'floor' if spaces else 'wall'}."
    return grid, f"Read as {name}: {'; '.join(parts)}.{why}"


def signs(grid: Array) -> set[str]:
    """What speaks for one reading of a table, in which either 0 or 1 could be the wall."""
    from scipy import ndimage  # slow to import, and few mazes need it

    pieces, count = ndimage.label(grid != WALL)
    rim = np.concatenate([grid[0], grid[-1], grid[:, 0], grid[:, -1]])
    corners = grid[[0, 0, -1, -1], [0, -1, 0, -1]]
    tests = {
        "the start has a route to the goal": np.isin(pieces[grid == START], pieces[grid == GOAL]),
        PIECE: count == 1,
        RIM: FLOOR not in rim and (corners == WALL).all(),
    }
    return {sign for sign, holds in tests.items() if np.all(holds)}


def decisive(more: set[str], fewer: set[str], cells: int) -> bool:
    """A single extra sign is often chance: a rim could be the open edge of a field."""
    lone = {RIM: len(more) == 3, PIECE: cells >= 200}
    return more > fewer and (len(more - fewer) > 1 or lone.get(min(more - fewer), False))


def listed(symbols: Any) -> str:
    return " ".join(f"{s[:30]!r}" for s in list(symbols)[:8])
