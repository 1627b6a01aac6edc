"""Turns a flat list of outcomes into a world's table. Rules and arrays both end up here."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .. import checks
from .world import Array, World

BYTES_AN_OUTCOME = 25


class Outcomes(NamedTuple):
    """Equally long columns, with a row for each thing that can happen."""

    state: Array
    action: Array
    probability: Array
    next_state: Array
    reward: Array
    done: Array | bool = False


def check_table_size(states: int, actions: int, outcomes: int) -> None:
    checks.fits_in_memory(
        BYTES_AN_OUTCOME * states * actions * outcomes,
        f"A table of {states:,} states, {actions:,} actions and up to {outcomes:,} outcomes each",
        "Use fewer states or actions, or merge outcomes.",
    )


def start_chances(start: Any) -> dict[Hashable, float]:
    """From one state, a list of equally likely ones, or a dict of chances."""
    if not isinstance(start, Mapping):
        several = list(start) if isinstance(start, list | set | range | np.ndarray) else [start]
        start = dict.fromkeys(several, 1 / max(1, len(set(several))))
    chances = {s: checks.fraction(f"The chance of starting in {s!r}", p) for s, p in start.items()}
    if not np.isclose(total := sum(chances.values()), 1):
        raise ValueError(f"The chances of the starts must add up to 1, but they make {total:g}.")
    return {state: chance for state, chance in chances.items() if chance}


def tabulate(
    listed: Outcomes,
    states: Sequence[Hashable],
    actions: Sequence[Hashable],
    starts: Mapping[Any, float],
    goals: Array,
    **parts: Any,
) -> World:
    """Entering a goal, or a state with no action on offer, ends the episode."""
    n_states, n_actions = len(states), len(actions)

    def refuse(pair: int, fault: str) -> ValueError:
        state, action = divmod(int(pair), n_actions)
        return ValueError(
            f"For the action {actions[action]!r} in the state {states[state]!r}, {fault}"
        )

    pair = listed.state * n_actions + listed.action
    for wrong, fault in [
        (~(listed.probability >= 0), "a chance is below 0, or is not a number."),
        (~np.isfinite(listed.reward), "a reward is infinite, or is not a number."),
    ]:
        if wrong.any():
            raise refuse(pair[wrong][0], fault)
    counts = np.bincount(pair, minlength=n_states * n_actions)
    totals = np.bincount(pair, listed.probability, len(counts))
    if len(wrong := np.flatnonzero((counts > 0) & ~np.isclose(totals, 1))):
        raise refuse(wrong[0], f"the chances add up to {totals[wrong[0]]:g}. They must make 1.")

    offered = (counts > 0).reshape(n_states, n_actions)
    offered[goals] = False
    over = offered.sum(axis=1) == 0
    if ended := [states[start] for start in starts if over[start]]:
        raise ValueError(f"No episode can start in {ended[0]!r}: it is a goal, or has no action.")
    check_table_size(n_states, n_actions, width := int(counts.max()))

    order = np.argsort(pair, kind="stable")
    slot = np.empty_like(order)
    slot[order] = np.arange(len(pair)) - (counts.cumsum() - counts)[pair[order]]
    played = np.where(offered, np.arange(n_actions), offered.argmax(axis=1)[:, None])
    here = np.arange(n_states)[:, None]

    def table(column: Array, when_over: Any) -> Array:
        """Spare slots hold the first outcome again, so that no rounding error can invent one."""
        made = np.zeros((len(counts), width), column.dtype)
        made[pair[slot == 0]] = column[slot == 0, None]
        made[pair, slot] = column
        made = made.reshape(n_states, n_actions, width)[here, played]
        made[over] = when_over
        return made

    probability = table(listed.probability / totals[pair], np.arange(width) == 0)
    probability[~over] *= (
        np.arange(width) < counts.reshape(offered.shape)[here, played][~over, :, None]
    )
    offered[over], chances = True, np.array(list(starts.values()))
    return World(
        probability,
        table(listed.next_state, here[over, None]),
        table(listed.reward, 0),
        table(listed.done | over[listed.next_state], True),
        np.array(list(starts)),
        goals,
        tuple(map(str, actions)),
        start_chances=chances if np.ptp(chances) else None,
        offered=None if offered.all() else offered,
        **parts,
    )
