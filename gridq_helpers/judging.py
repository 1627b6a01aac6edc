"""How good a Q-table is: where its greedy path leads, and how it compares with the exact one."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .solving import best_actions, policy, policy_value, solve
from .world import CLIFF, MOVES, WALL, Array, World


@dataclass(frozen=True, repr=False)
class Path:
    cells: list[Any]  # from the start on; state numbers if the world has no grid
    actions: list[int]
    ending: str  # "goal", "loop", "bump" or "trap"
    outcome: str  # the ending in words
    start: str

    @property
    def reached_goal(self) -> bool:
        return self.ending == "goal"

    def __repr__(self) -> str:
        return f"The greedy path from {self.start} {self.outcome}."


def count(n: int, noun: str) -> str:
    return f"{n:,} {noun}" + ("" if n == 1 else "s")


def likeliest(world: World, states: Any, actions: Any) -> tuple[Any, Any]:
    """The next state, and whether the episode ends, if all goes as it most often does."""
    outcome = world.probability[states, actions].argmax(axis=-1)
    return world.next_state[states, actions, outcome], world.done[states, actions, outcome]


def greedy_path(world: World, q: ArrayLike, start: Any = None) -> Path:
    """Follow the first best action, and its likeliest outcome, until it ends or repeats."""
    choice = world.table(q).argmax(axis=1)
    state = int(world.start_states[0]) if start is None else world.state(start)
    done = state in world.goal_states
    if world.terminal[state] and not done:
        raise ValueError(
            f"No path can start at {world.place(state)}: it is a wall, a trap or a cliff. "
            f"Pick a free cell, such as {world.place(world.start_states[0])}."
        )
    following, ends = likeliest(world, np.arange(world.n_states), choice)
    states, seen = [state], set()
    while not done and state not in seen:
        seen.add(state)
        state, done = int(following[state]), ends[state]
        states.append(state)
    actions = [int(choice[state]) for state in states[:-1]]
    here, steps = world.place(state), count(len(actions), "step")
    if done and state in world.goal_states:
        ending, outcome = "goal", f"reaches the goal in {steps}"
    elif done:
        ending, outcome = "trap", f"ends in a trap at {here}"
    elif state == states[-2]:
        states.pop()
        ending, outcome = "bump", f"walks into {obstacle(world, state, actions[-1])} at {here}"
    else:
        ending, outcome = "loop", f"loops for ever through {here}"
    cells = states if world.grid is None else [world.cell(state) for state in states]
    return Path(cells, actions, ending, outcome, world.place(states[0]))


def obstacle(world: World, state: int, action: int) -> str:
    move = MOVES.get(world.action_names[action]) if world.grid is not None else None
    if world.grid is None or move is None:
        return "a dead end"
    row, column = np.add(world.cell(state), move)
    if not (0 <= row < world.shape[0] and 0 <= column < world.shape[1]):
        return "the edge"
    return {WALL: "a wall", CLIFF: "the cliff"}.get(world.grid[row, column], "the wind")


def reaches_goal(world: World, q: ArrayLike) -> Array:
    """For each state, whether its greedy path ends at a goal. False for terminal states.

    This and the functions below take one table or a stack, such as `runs.q` or `runs.snapshots`.
    """
    choice = world.table(q, many=True).argmax(axis=-1)
    following, ends = likeliest(world, np.arange(world.n_states), choice)
    won = ends & np.isin(following, world.goal_states) & ~world.terminal
    following = np.where(ends, np.arange(world.n_states), following)
    for _ in range(world.n_states.bit_length()):  # each pass doubles how far ahead we look
        following = np.take_along_axis(following, following, axis=-1)
    return np.take_along_axis(won, following, axis=-1)


def acts_best(world: World, q: ArrayLike, gamma: float) -> Array:
    """For each state, whether its greedy action is an optimal one. False for terminal states."""
    choice = world.table(q, many=True).argmax(axis=-1)
    return best_actions(solve(world, gamma))[np.arange(world.n_states), choice] & ~world.terminal


def q_error(world: World, q: ArrayLike, gamma: float) -> Array:
    """The largest distance from the exact Q, over the states an agent can come to."""
    errors = abs(world.table(q, many=True) - solve(world, gamma))
    return errors[..., world.reachable, :].max(axis=(-2, -1))


def start_value(world: World, q: ArrayLike, gamma: float, epsilon: float = 0.0) -> Array:
    """The exact expected return of an episode played epsilon-greedily on q, with no learning."""
    values = policy_value(world, policy(world.table(q, many=True), epsilon), gamma)
    return values[..., world.start_states].mean(axis=-1)
