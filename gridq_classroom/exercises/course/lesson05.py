"""Explore or exploit."""

import numpy as np
from numpy.random import Generator

from gridq_helpers.world import Array

from ..exercise import Edit, Exercise, Mistake, Question


def epsilon_greedy(values: Array, epsilon: float, rng: Generator) -> int:
    if rng.random() < epsilon:
        return int(rng.integers(len(values)))
    best = np.flatnonzero(values == max(values))
    return int(best[rng.integers(len(best))])


def action_chances(values: Array, epsilon: float) -> dict[int, float]:
    best = values == values.max()
    return dict(enumerate(epsilon / len(values) + (1 - epsilon) * best / best.sum()))


EPSILON_GREEDY = Exercise(
    "epsilon_greedy",
    solution=epsilon_greedy,
    chances=action_chances,
    cases=[
        {"values": np.array(values, float), "epsilon": epsilon}
        for values, epsilon in [
            ([1.5, 7.5, 2.5, 0.5], 0.0),
            ([1.5, 7.5, 2.5, 0.5], 1.0),
            ([0, 0, 0, 0], 0.0),
            ([-2.5, -9.5, -2.501, -2.5], 0.0),
            ([1.5, 2.5, 7.5, 0.5], 0.05),
            ([4.5, 1.5], 0.7),
            ([0.5, 3.5, 3.5, -1.5, 0.5, 3.5], 0.4),
        ]
    ],
    mistakes=[
        Mistake(
            "Epsilon is reversed. It is the chance of exploring, not of taking the best action.",
            Edit("< epsilon", "> epsilon"),
        ),
        Mistake("You never explore, whatever epsilon is.", Edit("rng.random() < epsilon", "False")),
        Mistake("You always explore, whatever epsilon is.", Edit("rng.random() < epsilon", "True")),
        Mistake(
            "You compare epsilon with a bell-shaped random number. `rng.random()` is spread evenly "
            "from 0 to 1.",
            Edit("rng.random()", "rng.normal()"),
        ),
        Mistake(
            "Ties always go to the first of the best actions, as they do with `argmax`. Pick among "
            "them at random.",
            Edit("rng.integers(len(best))", "0"),
        ),
        Mistake(
            "Ties always go to the last of the best actions. Pick among them at random.",
            Edit("rng.integers(len(best))", "-1"),
        ),
        Mistake(
            "You return a place in the list of best actions, rather than the action found there.",
            Edit("best[rng.integers(len(best))]", "rng.integers(len(best))"),
        ),
        Mistake(
            "Exploring leaves out the last action. `rng.integers(n)` already stops short of n.",
            Edit("integers(len(values))", "integers(len(values) - 1)"),
        ),
        Mistake(
            "Exploring leaves out action 0. Actions are counted from 0.",
            Edit("integers(len(values))", "integers(1, len(values))"),
        ),
        Mistake(
            "Exploring leaves out the best action. It should pick from all of them, the best too.",
            Edit(
                "rng.integers(len(values))",
                "(np.argmax(values) + rng.integers(1, len(values))) % len(values)",
            ),
            Edit(
                "rng.integers(len(values))",
                "rng.choice(np.flatnonzero(values < max(values)) if np.ptp(values) else 4)",
            ),
        ),
        Mistake(
            "You explore among four actions, however many there are. Use `len(values)`.",
            Edit("integers(len(values))", "integers(4)"),
        ),
        Mistake("You pick the smallest value, not the largest.", Edit("== max(", "== min(")),
        Mistake(
            "You return a value from the row. Return the action: the position of that value.",
            Edit("int(best[rng.integers(len(best))])", "max(values)"),
            Edit("int(rng.integers(len(values)))", "values[rng.integers(len(values))]"),
            Edit("return int(", "return values.item("),
        ),
    ],
    hints=[
        "First decide whether to explore: `rng.random() < epsilon` is true with chance epsilon.",
        "To explore, pick any position in the row: `rng.integers(len(values))`.",
        "Otherwise list the positions that hold the largest value, and pick one of those at random.",
    ],
    why="Exploring picks from every action, the best included. Ties need a random choice too: a new "
    "table is all ties, and `argmax` would send the agent the same way from every cell.",
)

EXERCISES = [EPSILON_GREEDY]
QUESTIONS: list[Question] = []
