"""The state-to-state functions of lessons 01 and 03, word for word, for the lessons after them."""

import numpy as np

from ..worlds.world import Array, World
from .matrix_guards import refusing_what_r_cannot_hold, taking_any_table


def neighbours(state: int, rows: int, columns: int) -> list[int]:
    """The states next door: up, left, down and right, as far as the grid goes."""
    row, column = divmod(state, columns)
    up, down = (row - 1, column), (row + 1, column)
    left, right = (row, column - 1), (row, column + 1)
    around = [up, left, down, right]
    return [r * columns + c for r, c in around if 0 <= r < rows and 0 <= c < columns]


@refusing_what_r_cannot_hold
def reward_matrix(maze: World) -> tuple[Array, Array]:
    """R, the reward for each move from state to state, and which moves are allowed."""
    cells, pays = np.ravel(maze.grid), np.ravel(maze.pays)  # type: ignore[arg-type]
    n = len(cells)
    R = np.full((n, n), -1.0)  # -1 marks "no such move"
    allowed = np.zeros((n, n), dtype=bool)
    for state in range(n):
        if cells[state] not in ".S":  # nobody moves out of an obstacle or the goal
            continue
        for next_state in neighbours(state, *maze.shape):
            is_open = cells[next_state] != "#"
            R[state, next_state] = pays[next_state] if is_open else -10
            allowed[state, next_state] = is_open
    return R, allowed


@taking_any_table(square=False)
def state_values(Q: Array, allowed: Array) -> Array:
    """V: the best allowed entry in each row of Q, or 0 where there is no move."""
    V = np.zeros(len(Q))
    for state in range(len(Q)):
        if allowed[state].any():
            V[state] = Q[state, allowed[state]].max()
    return V


@taking_any_table(square=True)
def bellman_sweep(Q: Array, R: Array, allowed: Array, gamma: float) -> Array:
    """A new Q-table: one backup of every allowed move, all from the old table."""
    V = state_values(Q, allowed)
    new_Q = np.zeros(Q.shape)
    for state, next_state in np.argwhere(allowed):
        new_Q[state, next_state] = R[state, next_state] + gamma * V[next_state]
    return new_Q


@taking_any_table(square=True)
def value_iteration(R: Array, allowed: Array, gamma: float) -> Array:
    """Sweep from a table of zeros until it stops changing."""
    Q = np.zeros(R.shape)
    for _ in range(10_000):
        new_Q = bellman_sweep(Q, R, allowed, gamma)
        if abs(new_Q - Q).max() < 1e-9:
            return new_Q
        Q = new_Q
    raise ValueError("The values have not settled. Use a smaller gamma.")


@taking_any_table(square=True)
def greedy_route(Q: Array, allowed: Array, state: int) -> list[int]:
    """The states visited by always making the best move, until they end or repeat."""
    route = [state]
    while allowed[state].any() and route.count(state) == 1:
        state = int(np.where(allowed[state], Q[state], -np.inf).argmax())
        route.append(state)
    return route
