"""Lesson 20's figures and claims. Training magnifies rounding errors, so the margins are wide."""

import ast
from copy import deepcopy

import gymnasium
import numpy as np
import plain_truth as truth
import pytest
from lab_claims import numbers
from lesson_tools import functions, numbered, run_lesson

import gridq_helpers as gq
from tools.lesson_runs import code_cells

BOTH, REPLAY, FROZEN, NEITHER = ("on", "on"), ("on", "off"), ("off", "on"), ("off", "off")


@pytest.fixture(scope="module")
def lesson():
    labs, scope = run_lesson(numbered(20))
    return type("Lesson", (), scope | {"lab": labs[0], "scope": scope})


def arriving(world, stack):
    return np.array([truth.sure(world, q)[~world.terminal].sum() for q in stack])


def errors(world, stack):
    misses = (stack - truth.exact_q(world, 0.9))[..., ~world.terminal, :]
    return np.linalg.norm(misses, axis=(-2, -1)) / np.sqrt(4 * (~world.terminal).sum())


def show_switches(lab, values, scope, _):
    maze, agent = scope["maze"], values["agent"]
    last = scope["results"][values["replay"], values["frozen"]][:, -1]
    counts, misses = arriving(maze, last), errors(maze, last)
    said = numbers("Agent # arrives from # of # cells, with an error of #", lab.sentence)
    said += numbers("median of # cells, and a median error of #", lab.sentence)
    right = [agent, counts[agent], 46, misses[agent], np.median(counts), np.median(misses)]
    assert said == pytest.approx(right, abs=0.00501)
    framed = [patch for patch in lab.canvas.axes[0].patches if patch.get_linewidth() == 1.3]
    cells = {(round(patch.get_y() + 0.46), round(patch.get_x() + 0.46)) for patch in framed}
    stranded = np.flatnonzero(~truth.sure(maze, last[agent]) & ~maze.terminal)
    assert cells == {maze.cell(state) for state in stranded}


def test_the_maze_is_the_dyna_maze_and_a_flat_ramp_walks_into_its_walls(lesson):
    assert np.array_equal(lesson.maze.next_state, gq.worlds.dyna_maze().next_state)
    assert lesson.features[lesson.maze.state((0, 6))].tolist() == [1, -2, 1]
    for cell in [(2, 1), (2, 6), (4, 4)]:
        assert gq.greedy_path(lesson.maze, lesson.summed, cell).ending == "bump"


def test_the_tiny_network_has_the_numbers_in_the_prose(lesson):
    assert lesson.q_values(lesson.tiny, np.array([1, -2, 1])).tolist() == [1.5, -3]
    inner, outer = lesson.gradient(lesson.tiny, *lesson.one_move)
    assert inner.tolist() == [[-1, 0], [2, 0], [-1, 0]] and outer.tolist() == [[-6, 0], [0, 0]]


@pytest.mark.parametrize("seed", range(5))
def test_the_gradient_agrees_with_an_imaginary_nudge(lesson, seed):
    """f(w + ih) has the imaginary part h f'(w), with none of a difference's rounding."""
    net = lesson.new_network(3, 4, np.random.default_rng(seed))
    x, actions, targets = lesson.every_move
    slopes = lesson.gradient(net, x, actions, targets)
    for layer in (0, 1):
        for place in list(np.ndindex(net[layer].shape))[seed::5]:
            nudged = [weights.astype(complex) for weights in net]
            nudged[layer][place] += 1e-20j
            sums = x @ nudged[0]
            taken = (sums * (sums.real > 0) * nudged[1].T[actions]).sum(axis=1)
            slope = np.mean((targets - taken) ** 2).imag / 2e-20
            assert slopes[layer][place] == pytest.approx(slope, abs=1e-12)
    assert 20 < abs(slopes[1]).mean() / abs(slopes[0]).mean() < 100


def test_adam_is_the_published_rule_and_moves_by_alpha_at_any_scale(lesson):
    slopes = np.random.default_rng(0).normal(1, 1, (30, 1)) * [1e-3, 1, 1e3]
    net = [np.zeros(3)]
    averages = lesson.new_averages(net)
    for count in range(1, 31):
        before, ages = net[0].copy(), np.arange(count)[::-1]
        lesson.adam(net, [slopes[count - 1]], averages, count, 0.01)
        mean = np.average(slopes[:count], 0, 0.9**ages)
        size = np.average(slopes[:count] ** 2, 0, 0.999**ages) ** 0.5
        assert before - net[0] == pytest.approx(0.01 * mean / (size + 1e-8))
    assert net[0] == pytest.approx([net[0][1]] * 3, rel=1e-4) and -0.3 < net[0][1] < -0.15


@pytest.mark.parametrize("seed", range(3))
def test_a_network_holds_shuffled_answers_and_forgets_sorted_ones(lesson, seed):
    maze, examples = lesson.maze, np.random.default_rng(seed).integers(184, size=64_000)
    nets = lesson.fit(examples, seed), lesson.fit(np.sort(examples), seed)
    held, lost = (lesson.q_values(net, lesson.features) for net in nets)
    assert errors(maze, held) < 0.025 and errors(maze, lost) > 0.1
    misses = abs(lost - lesson.exact)
    assert misses[:7].mean() > 1.3 * misses[-7:].mean()
    here, there = maze.state((4, 2)), maze.state((4, 3))
    slopes = lesson.gradient(nets[0], lesson.features[[here]], [3], 1.0)
    moved = [weights - 0.001 * slope for weights, slope in zip(nets[0], slopes, strict=True)]
    after = lesson.q_values(moved, lesson.features)
    target_gain = 0.9 * (after[there].max() - held[there].max())
    assert 0.3 < target_gain / (after[here, 3] - held[here, 3]) < 1.1


def test_the_obvious_agents_gain_little_and_lose_it(lesson):
    counts = lesson.arrivals(lesson.tables(lesson.obvious))
    assert np.median(counts[:, -1]) <= 8
    assert np.median(counts.max(axis=1) - counts[:, -1]) >= 5


def test_with_both_switches_off_dqn_is_the_obvious_agent(lesson):
    ours = lesson.results[NEITHER][:, 0]
    assert ours == pytest.approx(lesson.tables(lesson.obvious)[:, 0], abs=1e-6)


@pytest.mark.parametrize(
    ("switches", "cells", "error"),
    [
        (BOTH, (40, 46), (0.015, 0.03)),
        (REPLAY, (0, 28), (0.05, 0.3)),
        (FROZEN, (0, 9), (0.12, 0.4)),
        (NEITHER, (0, 9), (0.12, 0.6)),
    ],
)
def test_each_setting_of_the_switches_ends_as_described(lesson, switches, cells, error):
    last = lesson.results[switches][:, -1]
    assert cells[0] <= np.median(arriving(lesson.maze, last)) <= cells[1]
    assert error[0] < np.median(errors(lesson.maze, last)) < error[1]


def test_replay_alone_finds_the_way_only_for_a_time_and_thinks_too_well_of_it(lesson):
    q = lesson.results[REPLAY]
    counts = lesson.arrivals(q)
    assert (counts.max(axis=1) > 23).sum() >= 2 >= (counts[:, -10:].min(axis=1) > 23).sum()
    excess = (q[:, -1].max(axis=-1) - lesson.exact.max(axis=-1))[:, lesson.free].mean(axis=1)
    assert (excess > 0).sum() >= 5
    assert (errors(lesson.maze, q)[:, :5].max(axis=1) > 10).sum() >= 3
    assert errors(lesson.maze, lesson.results[BOTH]).max() < 1
    assert errors(lesson.maze, lesson.results[FROZEN]).max() < 3


def test_with_both_the_values_jitter_by_about_the_lead_of_the_best_action(lesson):
    q = lesson.results[BOTH]
    counts, misses = lesson.arrivals(q), errors(lesson.maze, q[:, -1])
    assert counts[:, -1].min() < 46 and (np.ptp(counts[:, -10:], axis=1) > 0).sum() >= 6
    assert misses[counts[:, -1].argmin()] < 1.5 * np.median(misses)
    leads = [np.diff(np.unique(row.round(9)))[-1] for row in lesson.exact[::9]]
    assert leads == pytest.approx([0.03] * 6, abs=0.01)
    assert 0.01 < np.median(misses) < 0.04
    assert (
        5 < np.median(errors(lesson.maze, lesson.results[FROZEN][:, -1])) / np.median(misses) < 20
    )


def test_a_time_out_is_not_stored_as_an_ending_and_old_steps_make_way(lesson):
    maze, settings = lesson.maze, lesson.switches(*BOTH) | {"steps": 400}
    hurried = gq.to_gymnasium(maze, max_steps=2)
    memory = lesson.dqn(hurried, lesson.in_maze[1], 0, **settings)["memory"][:400]
    moves = memory["state"], memory["action"], 0
    assert np.array_equal(memory["done"], maze.done[moves]) and memory["done"].any()
    assert np.array_equal(memory["next_state"], maze.next_state[moves])
    assert (memory["state"][1:] != memory["next_state"][:-1]).mean() > 0.4
    assert len(lesson.dqn(*lesson.in_maze, 0, **settings | {"keep": 7})["memory"]) == 7


def test_the_copy_holds_still_between_renewals(lesson, monkeypatch):
    seen = []

    def noted(net, frozen, *rest):
        seen.append(deepcopy((net[1], frozen[1])))
        return lesson.batch_slopes(net, frozen, *rest)

    monkeypatch.setitem(lesson.scope, "batch_slopes", noted)
    lesson.dqn(*lesson.in_maze, 0, **lesson.switches(*BOTH) | {"steps": 250})
    assert all(np.array_equal(frozen, seen[t - t % 100][0]) for t, (_, frozen) in enumerate(seen))
    assert not np.array_equal(*seen[-1])


def test_the_table_wins_in_the_maze_and_needs_replay_to_win_in_the_room(lesson):
    network, table, replayed = lesson.contests["The maze"].values()
    assert table.mean() > network.mean() and min(table.min(), replayed.min()) > 97
    network, table, replayed = lesson.contests["The room"].values()
    assert 70 < np.median(network) < 97 and 30 < np.median(table) < 50
    assert (network > table).sum() >= 6 and network.min() < 60
    assert np.median(replayed) > 99
    for agent, share in zip(lesson.roamers, replayed, strict=True):
        assert share > 90 or agent["memory"]["done"].sum() < 10
    last = lesson.tables(lesson.roamers, lesson.room_features)[:, -1]
    assert 0.05 < np.median(errors(lesson.room, last)) < 0.12
    assert (~lesson.room.terminal).sum() == 440


def test_in_the_room_the_frozen_target_matters_far_less(lesson):
    agents = lesson.crowd(lesson.dqn, *lesson.in_room, runs=5, **lesson.switches(*REPLAY))
    last = lesson.tables(agents, lesson.room_features)[:, -1]
    assert np.median(arriving(lesson.room, last)) > 0.6 * 440


def test_every_pole_is_balanced_and_a_perfect_network_gets_worse(lesson):
    lengths = np.array(list(lesson.lengths.values()))
    assert (lengths[:, 0] < 100).all() and (lengths.max(axis=1) > 200).all()
    assert np.median(lengths[:, -5:]) > 100
    assert ((np.maximum.accumulate(lengths, axis=1) == 500) & (lengths < 350)).any()
    limit = gymnasium.make("CartPole-v1").unwrapped.theta_threshold_radians
    assert (round(limit, 2), round(np.degrees(limit))) == (0.21, 12)


def test_the_whole_agent_is_seven_functions_and_a_loop_in_under_60_lines():
    written = {f.name: f for source in code_cells(numbered(20)) for f in functions(source)}
    used = ["dqn"]
    for name in used:
        names = {node.id for node in ast.walk(written[name]) if isinstance(node, ast.Name)}
        used += names & written.keys() - set(used)
    assert len(used) == 1 + 7
    assert sum(written[name].end_lineno - written[name].lineno + 1 for name in used) < 60
