"""Worlds from the arrays that toolboxes and tutorials use."""

from collections.abc import Hashable, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from .tabulating import Outcomes, start_chances, tabulate
from .world import Array, World

Names = Sequence[Hashable] | None


def from_arrays(
    P: Any,
    R: Any,
    *,
    start: Any = None,
    goal: Any = None,
    states: Names = None,
    actions: Names = None,
) -> World:
    """A world from P[action][state, next_state], dense or sparse, as pymdptoolbox has it.

    R has the shape (states, actions), (states,), or that of P. A row of zeros in P means that the
    action is not on offer. A state that only ever leads to itself for nothing ends the episode.
    `states` and `actions` name them. With no `start`, episodes begin anywhere that has an action.
    """
    try:
        chances = [sparse.coo_array(p if sparse.issparse(p) else np.asarray(p, float)) for p in P]
        (shape,) = {matrix.shape for matrix in chances}
        (n_states, _), n_actions = shape, len(chances)
    except (TypeError, ValueError):
        shape = ()
    if not shape or shape[0] != shape[1]:
        raise ValueError("P needs the shape (actions, states, states): a square for each action.")
    action = np.repeat(np.arange(n_actions), [matrix.nnz for matrix in chances])
    state, after, chance = (
        np.concatenate([getattr(matrix, part) for matrix in chances])
        for part in ("row", "col", "data")
    )
    state, after = state.astype(int), after.astype(int)
    reward = rewards_of(R, (n_actions, n_states, n_states), action, state, after)
    goes_on = np.isin(state, state[(after != state) | (reward != 0) | ~np.isclose(chance, 1)])
    listed = Outcomes(*(column[goes_on] for column in (state, action, chance, after, reward)))
    actions = names("actions", actions, n_actions) or [f"action {n}" for n in range(n_actions)]
    return numbered_world(listed, n_states, states, actions, start, goal)


def rewards_of(R: Any, shape: tuple[int, ...], action: Array, state: Array, after: Array) -> Array:
    R = R.toarray() if sparse.issparse(R) else R
    if isinstance(R, list | tuple) and any(map(sparse.issparse, R)):
        R = sparse.vstack(list(R), format="csr")
        if R.shape == (shape[0] * shape[1], shape[2]):
            return np.asarray(R[action * shape[1] + state, after], float).ravel()
    elif np.shape(R) in (shape, shape[1::-1], shape[1:2]):
        R = np.asarray(R, float)
        return R[{1: (state,), 2: (state, action), 3: (action, state, after)}[R.ndim]]
    raise ValueError(
        f"R has the shape {np.shape(R)}. For this P it needs {shape[1::-1]}, which is "
        f"(states, actions), or {shape}, like P."
    )


def from_reward_matrix(
    R: Any, goal: Any = None, *, start: Any = None, states: Names = None
) -> World:
    """A world from R[state, next_state], as tutorials type it: -1 is no move.

    Action j leads to state j, and entering the goal ends the episode.
    """
    R = np.asarray(R, float)
    if R.ndim != 2 or R.shape[0] != R.shape[1]:
        raise ValueError(f"R needs a row and a column for each state, not the shape {R.shape}.")
    state, after = np.nonzero(R != -1)
    listed = Outcomes(state, after, np.ones(len(state)), after, R[state, after])
    actions = [f"to {name}" for name in names("states", states, len(R)) or range(len(R))]
    return numbered_world(listed, len(R), states, actions, start, goal)


def names(what: str, given: Names, wanted: int) -> tuple[Hashable, ...]:
    if given is not None and not len(given) == len(set(given)) == wanted:
        raise ValueError(f"{what} needs {wanted} different names, one for each of the {what}.")
    return () if given is None else tuple(given)


def numbered_world(
    listed: Outcomes, n_states: int, states: Names, actions: Any, start: Any, goal: Any
) -> World:
    """`start` and `goal` are names if the states have any, and otherwise numbers."""
    named = names("states", states, n_states)
    numbers = {state: number for number, state in enumerate(named or range(n_states))}

    def number(state: Hashable) -> int:
        if state not in numbers:
            first, *_, last = [*numbers] * 2
            raise ValueError(f"There is no state {state!r}. They go from {first!r} to {last!r}.")
        return numbers[state]

    goals = np.array(sorted(map(number, () if goal is None else start_chances(goal))), int)
    if start is None:
        starts = start_chances(np.setdiff1d(listed.state, goals).tolist() or 0)
    else:
        starts = {number(state): chance for state, chance in start_chances(start).items()}
    return tabulate(listed, list(numbers), actions, starts, goals, state_names=named)
