"""The masters: solvable in every variant, and no marks without the work."""

import builtins
import re
from functools import cache
from itertools import takewhile

import nbformat
import numpy as np
import pytest
from class_of_students import (
    feedback,
    grade_id,
    grades,
    gridq,
    hand_in,
    handout,
    needs_bubblewrap,
    release,
    solved,
)
from nbgrader.utils import is_grade, is_locked, is_solution

import gridq_helpers as gq
from gridq_classroom.grading.cells import is_test, is_variant
from gridq_classroom.grading.course import MASTERS
from gridq_classroom.grading.referee import explain, run

OWN_NUMBERS = {  # the answers that are values, and the questions that they answer
    "a1_bellman": (
        "route_return backed_up_q backed_up_v best_order bicycle_worth worst_toll_rise",
        {"route_return", "backups", "order", "prices"},
    ),
    "a2_agent": ("best_return vault_q", {"best_return", "vault"}),
    "a3_experiment": (
        "pilot winner promised fresh delivered delivered_error",
        {"pilot", "retest"},
    ),
    "a4_debugging": (
        "by_hand charger_limit hint_limit my_rewards",
        {"by_hand", "limits", "design"},
    ),
    "a5_features": ("by_hand new_weights my_weights", {"targets", "update", "weights"}),
    "template": ("new_q", {"by_hand"}),
}
NAMES = list(OWN_NUMBERS)
SEEDS = [0, 2**32 - 1, 10242, *range(1, 13)]  # 10242 gives a vault that is hard to explore


@pytest.fixture(autouse=True)
def no_pictures(monkeypatch):
    for name in (name for name in dir(gq) if name.startswith("draw_")):
        monkeypatch.setattr(gq, name, lambda *_, **__: None)
    monkeypatch.setattr(gq, "panels", lambda *columns: columns)


@cache
def master(name):
    return nbformat.read(MASTERS / f"{name}.ipynb", 4)


@cache
def work(name, seed, old="", new="", until=""):
    """The names left by the master's solution, perhaps with one piece replaced, up to a test."""
    names = {"SEED": seed, "__name__": "__main__"}
    reached = takewhile(lambda c: not (is_test(c) and grade_id(c) == until), master(name).cells)
    cells = [c for c in reached if c.cell_type == "code" and not is_test(c)]
    assert any(old in cell.source for cell in cells if is_solution(cell))
    for cell in (cell for cell in cells if not is_variant(cell)):
        run(cell.source.replace(old, new) if is_solution(cell) else cell.source, names)
    return names


def mistakes(name, seed, answers, only=None):
    """What each failed test has to say."""
    setup = [c.source for c in master(name).cells if is_locked(c) and not is_grade(c)]
    said = {}
    for test in (
        c for c in master(name).cells if is_test(c) and grade_id(c) in (only or [grade_id(c)])
    ):
        names = answers | {"SEED": seed, "__name__": "<test>"}
        try:
            run("\n".join([*setup, test.source]), names)
        except Exception as error:
            said[grade_id(test)] = explain(error)
    return said


def test_these_are_all_the_masters():
    assert sorted(file.stem for file in MASTERS.glob("*.ipynb")) == NAMES


@pytest.mark.parametrize("name", NAMES)
def test_the_solution_passes_in_many_variants_and_a_classmates_values_do_not(name):
    values, questions = OWN_NUMBERS[name]
    for seed in SEEDS:
        assert mistakes(name, seed, work(name, seed)) == {}, seed
    for seed, other in zip(SEEDS[:6], SEEDS[1:], strict=False):
        copied = {value: work(name, other)[value] for value in values.split()}
        assert set(mistakes(name, seed, work(name, seed) | copied, questions)) == questions


@pytest.mark.parametrize("name", NAMES)
def test_the_rubric_adds_up_and_every_test_has_both_parts(name):
    cells = master(name).cells
    rubric = re.findall(r"^\| \d\. [^|]+ \| (\d+) \|", cells[0].source, re.MULTILINE)
    assert list(map(int, rubric)) == [c.metadata.nbgrader.points for c in cells if is_grade(c)]
    for test in filter(is_test, cells):
        for part in test.source.split("BEGIN HIDDEN TESTS", 1) + [""] * (
            "HIDDEN" not in test.source
        ):
            assert "assert" in part or "expect(" in part
    assert not set(work(name, 0)) & set(dir(builtins)) - {"__name__"}  # tests would not see them


FAULTS = [
    ("a1_bellman", "matrix", '"#" not in touched', '"#" != touched[0]', "corner"),
    ("a1_bellman", "habit", "< 1e-7", "< 1e-4", "settle"),
    ("a1_bellman", "sweep", "abs(best - V[state])", "best - V[state]", "up or down"),
    ("a1_bellman", "order", "np.argsort(-foot_V)", "np.arange(20)", "comes before"),
    ("a1_bellman", "order", "np.argsort(-foot_V)", "np.arange(20)[::-1]", "comes before"),
    ("a2_agent", "world", '"#" if has_key else "#G"', '"#"', "is locked"),
    ("a2_agent", "choice", "np.sqrt(1 + tries)", "(1 + tries)", "square root"),
    ("a2_agent", "agent", "if done else", "if done or steps == max_steps - 1 else", "cut off"),
    ("a2_agent", "agent", "steps < max_steps", "steps <= max_steps", "on time"),
    (
        "a2_agent",
        "agent",
        "q[state, action] += alpha * (target - q[state, action])",
        "gq.q_update(q, state, action, reward, next_state, done, alpha, gamma)",
        "finished q_update",
    ),
    ("a3_experiment", "regrets", "trained.q, gamma)", "trained.q, gamma, 0.3)", "perfect"),
    ("a3_experiment", "many_pilots", "- size + 1, size", "- size + 1, 2", "Not right"),
    ("a4_debugging", "diagnose", '2.125: "argmax"', '2.0: "argmax"', "misses 'argmax'"),
    (
        "a4_debugging",
        "episode",
        "next_state, done, alpha, gamma)\n        state,",
        "next_state, done or steps == max_steps - 1, alpha, gamma)\n        state,",
        "Running out",
    ),
    ("a4_debugging", "design", "5.0, -10.0", "5.0, -1.0", "Demand 3"),
    ("a5_features", "targets", "gamma**3 * estimates", "gamma**2 * estimates", "three times"),
    ("a5_features", "targets", "late + gamma**2 * estimates[5]", "late", "still has a future"),
    ("a5_features", "targets", "late + gamma**2", "late + gamma**3", "discounted twice"),
    ("a5_features", "update", "estimates[0]) * seen[0]", "estimates[0])", "its own feature"),
    ("a5_features", "features", "if crosses else", "if False else", "No weights"),
    (
        "a5_features",
        "features",
        "return [ups + (action == 0), sideways + (action in (1, 3)), downs + (action == 2)]",
        "return [(costs[:3] @ [ups, sideways, downs] + costs[action]) / 9]",
        "other costs",
    ),
    ("a5_features", "weights", "episodes=1500", "episodes=3", "0.5 off"),
    ("a5_features", "gradient", "1 - hidden**2", "1 - hidden", "inner slopes are wrong"),
    ("a5_features", "gradient", "errors / len(x)", "errors / len(outer)", "not averaged"),
    ("a5_features", "gradient", " * np.eye(outer.shape[1])[actions]", "", "The error is 3"),
    ("a5_features", "agent", "[weights.copy() for weights in net]", "net.copy()", "copy moves"),
    ("a5_features", "agent", "terminated, reward", "terminated | truncated, reward", "stored as"),
    ("a5_features", "agent", "integers(t + 1,", "integers(min(t + 1, 32),", "whole memory"),
    ("a5_features", "agent", "integers(t + 1,", "integers(max(t - 31, 0), t + 1,", "whole memory"),
    ("a5_features", "agent", ".max(axis=1)", ".max()", "whole batch"),
    ("a5_features", "agent", "if terminated or truncated", "if terminated", "new episode"),
]


@pytest.mark.parametrize(("name", "question", "old", "new", "words"), FAULTS)
def test_a_likely_slip_is_caught_and_named(name, question, old, new, words):
    for seed in (0, 1):
        answers = work(name, seed, old, new, until=question)
        assert words in mistakes(name, seed, answers, [question])[question]


def test_what_the_written_questions_expect_happens_in_every_variant():
    for seed in SEEDS:
        vault, study = work("a2_agent", seed), work("a3_experiment", seed)
        blind = np.tile(vault["forgetful_q"], (2, 1))
        states = vault["greedy_states"](vault["move"], vault["start"], blind)
        assert states[-1] in states[:-1] and min(vault["forgetful_lengths"]) < 200
        gap = study["deliveries"] - study["promises"]
        assert gap[0] > gap[-1] and (gap[:3] > 0).all()
        assert work("a4_debugging", seed)["old_q"].max() <= 0


def test_the_mended_network_learns_every_yard_and_the_inherited_one_none():
    for seed in SEEDS:
        names = work("a5_features", seed)
        inherited, mended, exact = (q[~names["yard"].terminal] for q in names["yard_q"].values())
        assert abs(mended - exact).mean() < min(0.06, abs(inherited - exact).mean() / 3)


def test_the_weights_are_the_costs_and_no_weights_fit_a_discounted_building():
    for seed in SEEDS:
        names = work("a5_features", seed)
        assert names["my_weights"] == pytest.approx(-names["costs"][:3], abs=0.03)
        free = ~names["home_world"].terminal
        moves = np.concatenate(names["moves"][free])
        values = gq.solve(names["home_world"], 0.9)[free].ravel()
        assert abs(moves @ np.linalg.lstsq(moves, values)[0] - values).max() > 0.5


OTHER_WAYS = [
    (
        "return [ups + (action == 0), sideways + (action in (1, 3)), downs + (action == 2)]",
        "across = goal[1] - landing[1]\n"
        "    return (*np.eye(4)[action], ups / 2, downs / 2, max(across, 0), max(-across, 0))",
    ),
    ("rng.integers(t + 1, size=32)", "(rng.random(32) * (t + 1)).astype(int)"),
    ("[weights.copy() for weights in net]", "net[0] + 0, net[1] + 0"),
]


@pytest.mark.parametrize(("old", "new"), OTHER_WAYS)
def test_other_designs_and_mends_earn_the_marks_too(old, new):
    for seed in (0, 1):
        assert mistakes("a5_features", seed, work("a5_features", seed, old, new)) == {}


@needs_bubblewrap
def test_the_solution_earns_every_automatic_mark_and_a_handout_none(tmp_path, tried_at_release):
    gridq("new-course", course := tmp_path / "course")
    for name in NAMES[:-1]:  # the template has a round of its own
        assert release(course, name, ["ada", "bob"]) == 0
        text = nbformat.writes(untouched := handout(course, name, "bob"))
        assert not re.search("SOLUTION|HIDDEN|image/png|import nbgrader", text)
        hand_in(solved(course, name, "ada"), tmp_path / name / "ada" / f"{name}.ipynb")
        hand_in(untouched, tmp_path / name / "bob" / f"{name}.ipynb")
        assert gridq("grade", course, name, tmp_path / name) == 0
        automatic = sum(c.metadata.nbgrader.points for c in master(name).cells if is_test(c))
        rows = [(row["score"], row["status"]) for row in grades(course, name).values()]
        assert rows == [(str(automatic), "ok"), ("0", "ok")]
        assert f"Score: {automatic} / 100" in feedback(course, name, "ada")
