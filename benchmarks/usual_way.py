"""The treasure lab as notebooks usually build one: `interact`, a new figure, one plain agent."""

import matplotlib.pyplot as plt
import numpy as np

import gridq_helpers as gq

WORLD = gq.worlds.treasure_field()
NEXT, REWARD = WORLD.next_state[:, :, 0].tolist(), WORLD.reward[:, :, 0].tolist()
DOWN, RIGHT = np.array([[-1, 0, 1, 0], [0, -1, 0, 1]])


def train(gamma: float, alpha: float, epsilon: float) -> tuple[np.ndarray, list[int]]:
    q, rng, lengths = np.zeros((64, 4)), np.random.default_rng(0), []
    for _ in range(10):
        state, steps = int(rng.choice(WORLD.start_states)), 0
        while state != 63 and steps < 50_000:
            action = int(rng.integers(4) if rng.random() < epsilon else q[state].argmax())
            target = REWARD[state][action] + gamma * q[NEXT[state][action]].max()
            q[state, action] += alpha * (target - q[state, action])
            state, steps = NEXT[state][action], steps + 1
        lengths.append(steps)
        epsilon *= 0.95
    return q, lengths


def show(gamma: float = 0.8, alpha: float = 0.9, epsilon: float = 0.5) -> None:
    q, lengths = train(gamma, alpha, epsilon)
    _, axes = plt.subplots(1, 3, figsize=(8.8, 3.3))
    for ax, table in zip(axes, [q, gq.solve(WORLD, gamma)], strict=False):
        values, best = table.max(axis=1).reshape(8, 8), table.argmax(axis=1).reshape(8, 8)
        ax.imshow(values, cmap="Blues")
        for (row, column), value in np.ndenumerate(values):
            ax.text(column, row, f"{value:.0f}", ha="center", va="center", fontsize=7)
        ax.quiver(RIGHT[best], -DOWN[best])
        ax.plot(*np.transpose(gq.greedy_path(WORLD, table).cells)[::-1], color="orange")
        ax.set(title="Values", xlabel="column", ylabel="row")
    axes[2].semilogy(range(1, 11), lengths)
    axes[2].set(xlabel="episode", ylabel="steps")
    plt.show()
