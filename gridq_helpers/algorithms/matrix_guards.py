"""Checks around the functions in `matrices`, whose bodies must stay the lessons' own text."""

import inspect
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar

import numpy as np

from .. import checks
from ..worlds.world import CLIFF, Array, World

Builder = Callable[[World], tuple[Array, Array]]
Result = TypeVar("Result")


def refusing_what_r_cannot_hold(build: Builder) -> Builder:
    @wraps(build)
    def checked(maze: World) -> tuple[Array, Array]:
        n = maze.n_states
        checks.fits_in_memory(
            9 * n * n,
            f"A reward matrix for {n:,} states has {n:,} x {n:,} entries, so it",
            f"Nearly all of them say 'no such move': a table of {n:,} x 4 actions holds the same.",
        )
        if maze.grid is not None and maze.pays is not None:
            R, allowed = build(maze)
            if not maze.chancy and moves_of(maze) == moves_in(R, allowed):
                return R, allowed
        raise ValueError(
            f"A reward matrix cannot hold this world's {beyond_r(maze)}. It has one sure reward "
            "for each move to a cell next door. Use gq.solve(world, gamma), which takes any world."
        )

    return checked


def moves_of(world: World) -> set[tuple[Any, ...]]:
    """Each (state, next state, reward, done), but for bumps: to R they are no move at all."""
    state = np.indices(world.reward.shape)[0]
    is_bump = (world.next_state == state) & ~world.done
    is_move = (world.probability > 0) & ~is_bump & ~world.terminal[state]
    columns = (state, world.next_state, world.reward, world.done)
    return set(zip(*(column[is_move] for column in columns), strict=True))


def moves_in(R: Array, allowed: Array) -> set[tuple[Any, ...]]:
    state, next_state = np.nonzero(allowed)
    done = ~np.isin(next_state, state)  # no move leads on from there
    return set(zip(state, next_state, R[state, next_state], done, strict=True))


def beyond_r(world: World) -> str:
    """What keeps this world out of a reward matrix, in words."""
    if world.grid is None:
        return "states, which lie on no grid"
    causes = [rule for rule in ("slip", "wind", "noise") if np.any(world.rules.get(rule))]
    if not causes and world.chancy:
        causes.append("moves of chance")
    if CLIFF in world.grid:
        causes.append("cliff")
    return " or ".join(causes) or "edited moves or rewards"


def taking_any_table(square: bool) -> Callable[[Callable[..., Result]], Callable[..., Result]]:
    """Let `R`, `Q` and `allowed` be typed as tutorials do: as lists or np.matrix, with 0 and 1."""

    def decorate(function: Callable[..., Result]) -> Callable[..., Result]:
        signature = inspect.signature(function)

        @wraps(function)
        def checked(*arguments: Any, **keywords: Any) -> Result:
            given = signature.bind(*arguments, **keywords).arguments
            allowed = as_mask(given["allowed"], square)
            tables = {name: as_table(name, given[name]) for name in ("R", "Q") if name in given}
            for name, table in tables.items():
                if table.shape != allowed.shape:
                    raise ValueError(
                        f"{name} has the shape {table.shape} and allowed has {allowed.shape}. "
                        f"Give allowed one entry for each entry of {name}."
                    )
            return function(**given | tables | {"allowed": allowed})

        return checked

    return decorate


def as_table(name: str, rows: Any, kind: type | None = float) -> Array:
    wanted = f"{name} must be a table of numbers, with a row for each state, all of one length."
    try:
        table: Array = np.asarray(rows, kind)
    except (TypeError, ValueError) as error:
        raise ValueError(wanted) from error
    if table.ndim != 2:
        raise ValueError(wanted)
    return table


def as_mask(rows: Any, square: bool) -> Array:
    allowed = as_table("allowed", rows, kind=None)
    if allowed.dtype != bool and not np.isin(allowed, (0, 1)).all():
        raise ValueError(
            "allowed must hold only True and False, or 1 and 0. If -1 marks 'no such move' in R, "
            "use np.array(R) != -1."
        )
    if square and allowed.shape[0] != allowed.shape[1]:
        raise ValueError(
            f"These tables need a row and a column for each state, but allowed has the shape "
            f"{allowed.shape}. For a world with a column for each action, use gq.solve."
        )
    return allowed.astype(bool, copy=False)
