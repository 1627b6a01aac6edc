"""What the labs should say, worked out with dense matrices and loops, and none of gridq's maths."""

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import spsolve


def exact_q(world, gamma):
    q = np.zeros((world.n_states, world.n_actions))
    for _ in range(20_000):
        onward = np.where(world.done, 0, q.max(axis=1)[world.next_state])
        q, old = (world.probability * (world.reward + gamma * onward)).sum(axis=2), q
        if np.array_equal(q, old):
            break
    return q


def ties(q):
    return np.isclose(q, q.max(axis=-1, keepdims=True), rtol=1e-11, atol=0)


def transitions(world, q, goals):
    """Under greedy moves with fair ties. Two more states stand for arriving and for other ends."""
    n, share = world.n_states, ties(q) / ties(q).sum(axis=1, keepdims=True)
    chances = share[..., None] * world.probability
    ending = np.where(np.isin(world.next_state, goals), n, n + 1)
    matrix = np.diag([0.0] * n + [1, 1])
    here = np.arange(n)[:, None, None]
    np.add.at(matrix, (here, np.where(world.done, ending, world.next_state)), chances)
    return matrix, (chances * world.reward).sum(axis=(1, 2))


def chance(world, q, goals=None):
    matrix, _ = transitions(world, q, world.goal_states if goals is None else goals)
    for _ in range(45):
        matrix, old = matrix @ matrix, matrix
        matrix /= matrix.sum(axis=1, keepdims=True)
        if np.array_equal(matrix, old):
            break
    return matrix[:-2, -2]


def value(world, q, gamma):
    matrix, reward = transitions(world, q, [])
    system = np.eye(world.n_states) - min(gamma, 1 - 1e-11) * matrix[:-2, :-2]
    mean = spsolve(csr_array(system), reward)[world.start_states].mean()
    return mean if abs(mean) < 1e8 else mean * np.inf


def sure(world, q, goals=None, lucky=False):
    """Where nothing slips: the states from which every choice among ties arrives, or some does."""
    following, done, best = world.next_state[:, :, 0], world.done[:, :, 0], ties(q)
    wins = done & np.isin(following, world.goal_states if goals is None else goals)
    known = np.zeros(world.n_states, bool)
    for _ in range(world.n_states):
        good = wins | (~done & known[following])
        known, old = (good & best).any(axis=1) if lucky else (good | ~best).all(axis=1), known
        if np.array_equal(known, old):
            break
    return known


def path(world, q, state):
    """The last state, the steps, and whether the episode ended, by the first best actions."""
    seen = []
    while state not in seen:
        seen.append(state)
        action = ties(q[state]).argmax()
        done, state = world.done[state, action, 0], world.next_state[state, action, 0]
        if done:
            return state, len(seen), True
    return state, len(seen), False
