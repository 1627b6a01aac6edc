"""Right answers to the course's exercises, each written unlike its solution."""

import itertools
import random
import statistics
from collections import defaultdict
from fractions import Fraction

import numpy as np
from scipy import stats

import gridq_helpers as gq

RIGHT = defaultdict(list)


def answers(name):
    def keep(function):
        RIGHT[name].append(function)
        return function

    return keep


@answers("move")
def move(state, down, right, rows, columns):
    grid = np.pad(np.arange(rows * columns).reshape(rows, columns), 1, constant_values=state)
    return grid[state // columns + 1 + down, state % columns + 1 + right]


@answers("move")
def move_clipped(s, dy, dx, h, w):
    return min(max(s // w + dy, 0), h - 1) * w + min(max(s % w + dx, 0), w - 1)


@answers("best_moves")
def best_moves(R, allowed, state):
    return {
        s for s in np.flatnonzero(allowed[state]) if R[state, s] == R[state, allowed[state]].max()
    }


@answers("best_moves")
def best_moves_backward(R, allowed, state):
    row = np.ma.array(R[state], mask=~allowed[state])
    return np.ma.where(row == row.max())[0][::-1]


@answers("all_returns")
def all_returns(rewards, gamma):
    return np.array([np.polyval(rewards[t:][::-1], gamma) for t in range(len(rewards))])


@answers("all_returns")
def all_returns_consuming(rewards, gamma):
    while rewards:
        yield round(sum(r * gamma**t for t, r in enumerate(rewards)), 2)
        rewards.pop(0)


@answers("policy_values")
def policy_values(policy, R, gamma, sweeps):
    def value(state, left):
        if state not in policy or not left:
            return 0
        return R[state][policy[state]] + gamma * value(policy[state], left - 1)

    return [value(state, sweeps) for state in range(len(R))]


@answers("stuck_table")
def stuck_table(first, trips, alpha):
    weights = alpha * (1 - alpha) ** np.arange(len(trips))[::-1]
    return (first * (1 - alpha) ** len(trips) + weights @ trips).astype(np.float32)


@answers("q_update")
def mixture(table, s, a, r, s2, over, lr, discount):
    table[s][a] = (1 - lr) * table[s][a] + lr * (r + discount * np.max(table[s2]) * (1 - over))
    return table


@answers("q_update")
def returns_the_error(q, state, action, reward, next_state, done, alpha=0.1, gamma=0.9, log=None):
    error = reward - q[state, action]
    if not done:
        error += gamma * q[next_state, q[next_state].argmax()]
    q[state, action] = round(q[state, action] + alpha * error, 4)
    return error


@answers("epsilon_greedy")
def by_chances(values, epsilon, rng):
    return rng.choice(len(values), p=gq.policy(values, epsilon))


@answers("epsilon_greedy")
def global_generator(values, epsilon, rng):
    if np.random.rand() >= epsilon:
        return np.random.choice(np.where(values == values.max())[0])
    return np.random.randint(len(values))


@answers("epsilon_greedy")
def standard_library(values, epsilon, rng):
    order = random.sample(range(len(values)), len(values))
    return order[0] if random.random() < epsilon else max(order, key=lambda a: values[a])


@answers("epsilon_greedy")
def tickets(values, epsilon, rng):
    return np.int32(
        np.argmax(rng.random(len(values)) * ((values == max(values)) | rng.binomial(1, epsilon)))
    )


@answers("schedule")
def schedule(epsilon, decay, floor, episodes):
    found = []
    while len(found) < episodes:
        found.append(epsilon)
        epsilon = max(epsilon * decay, floor)
    return tuple(found)


@answers("episode")
def episode(world, q, rng, alpha, gamma, epsilon, max_steps):
    state, rewards = gq.reset(world, rng), []
    for _ in range(max_steps):
        action = rng.choice(4, p=gq.policy(q[state], epsilon))
        after, reward, done = gq.step(world, state, action, rng)
        mixture(q, state, action, reward, after, done, alpha, gamma)
        rewards.append(reward)
        if done:
            break
        state = after
    return [np.sum(rewards), len(rewards)]


@answers("directions")
def directions(q, rows, columns, state, goal):
    states, actions = [state], []
    while states[-1] != goal and len(set(states)) == len(states):
        action = q[states[-1]].argmax()
        after = move(states[-1], *[(-1, 0), (0, -1), (1, 0), (0, 1)][action], rows, columns)
        if after == states[-1]:
            break
        states.append(after)
        actions.append(action)
    return np.array(actions)


@answers("training_loop")
def training_loop(world, q, rng, choose, episodes, epsilon, decay):
    for now in epsilon * decay ** np.arange(episodes):
        state, done = gq.reset(world, rng), False
        while not done:
            action = choose(q[state], now, rng)
            after, reward, done = gq.step(world, state, action, rng)
            state = (mixture(q, state, action, reward, after, done, 0.9, 0.8), after)[1]
    return q


@answers("fair_test")
def fair_test(world, q, rng, max_steps):
    return gq.q_learning(world, q, rng, 0, 1, 0, max_steps)[1]


@answers("shaped_rewards")
def shaped_rewards(rewards, potentials, gamma):
    potentials[-1] = 0
    return rewards + gamma * np.array(potentials[1:]) - potentials[:-1]


@answers("own_alpha")
def own_alpha(q, counts, state, action, target):
    n = counts[state, action]
    q[state, action], counts[state, action] = (n * q[state, action] + target) / (n + 1), n + 1
    return q[state, action]


@answers("sarsa_update")
def sarsa_update(q, s, a, r, s2, a2, done, alpha, gamma):
    q[s, a] = (1 - alpha) * q[s, a] + alpha * (r + gamma * q[s2, a2] * (not done))


@answers("replay")
def replay(q, steps, alpha, gamma):
    while steps:
        mixture(q, *steps.pop(), alpha, gamma)


@answers("false_memory")
def false_memory(q, model, alpha, gamma):
    for row in range(model.tried.sum()):
        at = tuple(model.pairs[row])
        mixture(q, *at, model.reward[at], model.next_state[at], model.done[at], alpha, gamma)


@answers("row_number")
def row_number(measurements, low, high, levels):
    bands = np.digitize(measurements, np.linspace(low, high, levels + 1)[1:-1])
    return np.ravel_multi_index(bands, [levels] * len(bands))


RIGHT["q_update"].append(gq.q_update)
RIGHT["epsilon_greedy"].append(gq.epsilon_greedy)
RIGHT["episode"].append(gq.q_learning)
RIGHT["signposts"] += [
    lambda V, R, ok, s, gamma: max(np.flatnonzero(ok[s]), key=lambda n: R[s, n] + gamma * V[n])
]
RIGHT["gap"] += [
    lambda a, b: round(abs(a.mean() - b.mean()) / max(stats.sem(a), stats.sem(b)), 2),
    lambda a, b: min(abs(a.mean() - b.mean()) / (1e-300 + stats.sem(x)) for x in (a, b)),
]
RIGHT["spread"] += [
    lambda w, chances, a: np.bincount(
        w.next_state[:, a].ravel(), (chances[:, None] * w.probability[:, a]).ravel(), w.n_states
    )
]
RIGHT["double_target"] += [
    lambda picker, judge, r, done, gamma: (
        r if done else r + gamma * max(zip(picker, judge, strict=True))[1]
    )
]
RIGHT["two_tables"] += [
    lambda states, actions, guess: np.zeros((2, states, actions)) + guess,
    lambda states, actions, guess: tuple(guess * np.ones((states, actions)) for _ in "ab"),
]
RIGHT["expected_max"] += [
    lambda outcomes, n: statistics.mean(
        Fraction(max(d)) for d in itertools.product(outcomes, repeat=n)
    )
]
RIGHT["better_model"] += [
    lambda q, seen, gamma: np.mean([r + gamma * q[s].max() * (1 - done) for r, s, done in seen])
]
RIGHT["breadcrumbs"] += [dict(enumerate(gq.solve(gq.worlds.bait_maze(), 0.8).max(axis=1) - 1))]
del RIGHT["breadcrumbs"][0][4], RIGHT["breadcrumbs"][0][8]
RIGHT["middle_path"] += [np.array([0, 0, 100, 0, -120]), (5, 20, 0, -20)]
RIGHT["faint_hope"] += [0.01, np.float64(0.8)]
RIGHT["lucky_seed"] += [np.int64(34), 37.0]
RIGHT["detour"] += [{(0, 1): -100, (2, 2): 0.5}]
RIGHT["half_cautious"] += [-0.027, -0.023]
RIGHT["wide_berth"] += [-5000]
RIGHT["long_way"] += ["\n  S#...\n  .#.#.\n  .#.#.\n  .#.#.\n  ...#G\n"]
