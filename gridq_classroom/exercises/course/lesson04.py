"""Learning from experience."""

import numpy as np

from gridq_helpers.world import Array

from ..exercise import Edit, Exercise, Mistake, Question


def q_update(
    q: Array,
    state: int,
    action: int,
    reward: float,
    next_state: int,
    done: bool,
    alpha: float,
    gamma: float,
) -> None:
    max_q = 0.0 if done else max(q[next_state])
    target = reward + gamma * max_q
    q[state, action] += alpha * (target - q[state, action])


def update_case(q: list[list[float]], *rest: float) -> dict[str, object]:
    names = ["state", "action", "reward", "next_state", "done", "alpha", "gamma"]
    return {"q": np.array(q, float), **dict(zip(names, rest, strict=True))}


BUSY = [[1.5, -2, 30, 4], [7, 2.5, -1, 3], [-6, -3, -8, -4.5], [0.5, 2, 6, 11], [9, 1, 12, 5]]

Q_UPDATE = Exercise(
    "q_update",
    solution=q_update,
    cases=[
        update_case([[0, 0], [0, 0]], 0, 1, 5.0, 1, False, 1.0, 0.9),
        update_case([[0, 0], [8, 2]], 0, 1, 5.0, 1, False, 1.0, 0.9),
        update_case([[0, 0], [8, 2]], 0, 1, 5.0, 1, True, 1.0, 0.9),
        update_case([[0, 0], [0, 0]], 0, 1, 5.0, 1, False, 0.5, 0.9),
        update_case([[0, 4], [0, 0]], 0, 1, 10.0, 1, False, 0.25, 0.9),
        update_case([[0, 4], [8, 2]], 0, 1, 10.0, 1, True, 0.25, 0.9),
        update_case([[-5, -2], [0, 0]], 1, 0, -1.0, 0, False, 0.5, 0.8),
        update_case([[3, 6], [1, 1]], 0, 0, -1.0, 0, False, 0.5, 0.8),
        update_case([[3, 6], [1, 1]], 0, 1, -1.0, 0, False, 0.5, 1.0),
        update_case([[3, 6], [1, 2]], 0, 1, 2.0, 1, False, 0.0, 0.8),
        update_case([[3, 6], [1, 2]], 0, 1, 2.0, 1, False, 0.5, 0.0),
        update_case(BUSY, 1, 2, 0.0, 3, False, 0.3, 0.7),
        update_case(BUSY, 4, 0, -2.5, 2, False, 0.1, 0.95),
        update_case(BUSY, 3, 3, -100.0, 1, True, 0.6, 0.5),
        update_case(BUSY, 2, 1, 999.0, 4, False, 0.9, 0.99),
        update_case(BUSY, 0, 3, 0.0, 0, True, 0.2, 0.9),
    ],
    mistakes=[
        Mistake(
            "Your target still looks ahead after the episode has ended. With done=True it should "
            "be the reward alone.",
            Edit("0.0 if done else ", ""),
        ),
        Mistake(
            "You have `done` the wrong way round: look ahead only while the episode goes on.",
            Edit("if done", "if not done"),
        ),
        Mistake(
            "You skip the update when the episode ends, yet that last step often pays the most.",
            Edit("    target =", "    if done: return\n    target ="),
        ),
        Mistake(
            "When the episode ends you jump straight to the reward. Alpha applies to that step too.",
            Edit("    target =", "    if done: alpha = 1\n    target ="),
        ),
        Mistake(
            "You use `argmax`, the position of the best next value, where `max` is wanted.",
            Edit("max(q[", "np.argmax(q["),
        ),
        Mistake(
            "You take the best value of the state you left. Look ahead from `next_state`.",
            Edit("q[next_state]", "q[state]"),
        ),
        Mistake(
            "You take the max of the whole table. Only the row of `next_state` is within reach.",
            Edit("q[next_state]", "q.ravel()"),
        ),
        Mistake(
            "You look ahead to the same action in the next state, rather than to the best one.",
            Edit("max(q[next_state])", "q[next_state, action]"),
        ),
        Mistake(
            "You look ahead to the average of the next row, rather than to its best value.",
            Edit("max(q[", "np.mean(q["),
        ),
        Mistake(
            "Your best next value never goes below 0, but a whole row can be negative.",
            Edit("max(q[next_state])", "max(0, max(q[next_state]))"),
        ),
        Mistake(
            "Your target is only the reward. Q also counts what can be earned afterwards.",
            Edit(" + gamma * max_q", ""),
        ),
        Mistake("Your target leaves out the reward of this step.", Edit("reward + ", "")),
        Mistake(
            "Gamma is missing: the next state's value must be discounted.", Edit("gamma * ", "")
        ),
        Mistake(
            "Gamma is in the wrong place. It multiplies the next state's value and nothing else.",
            Edit("reward + gamma * max_q", "gamma * (reward + max_q)"),
            Edit("reward + gamma * max_q", "gamma * reward + max_q"),
            Edit("gamma * max_q", "gamma * (max_q - q[state, action]) + q[state, action]"),
        ),
        Mistake(
            "The old value is not subtracted, so the entry grows without end. Move by alpha times "
            "the error, which is the target minus the old value.",
            Edit("(target - q[state, action])", "(target)"),
        ),
        Mistake(
            "Your error has the wrong sign, so the entry moves away from its target.",
            Edit("target - q[state, action]", "q[state, action] - target"),
        ),
        Mistake(
            "Alpha is ignored: the entry jumps all the way to its target.", Edit("alpha * ", "")
        ),
        Mistake(
            "Alpha is the wrong way round. It is the share of the target, not of the old value.",
            Edit("alpha * ", "(1 - alpha) * "),
        ),
        Mistake(
            "Alpha multiplies only the target. It should multiply the whole error.",
            Edit("(target - q[state, action])", "target - q[state, action]"),
        ),
        Mistake("You replace the entry with the change. Add the change to it.", Edit("+=", "=")),
        Mistake(
            "Your new value is cut down to a whole number, as it would be in a table of integers.",
            Edit(
                "+= alpha * (target - q[state, action])",
                "= int((1 - alpha) * q[state, action] + alpha * target)",
            ),
        ),
        Mistake(
            "The table is unchanged. Changing a copy, or returning the new value, leaves `q` as it "
            "was: assign to `q[state, action]`.",
            Edit("    max_q =", "    q = q.copy()\n    max_q ="),
        ),
    ],
    hints=[
        "Take it in three steps: the best value ahead, then the target, then the move towards it.",
        "The best value ahead is the largest number in `q[next_state]`, or 0 if `done` is true.",
        "The target is `reward + gamma * max_q`. Add alpha times (target minus old value).",
    ],
    why="The target is a fresh guess at the move's worth: what it paid, plus the discounted best "
    "that can follow. Nothing follows the end of an episode. One experience may mislead, so the "
    "entry moves only a fraction alpha of the way.",
)

EXERCISES = [Q_UPDATE]
QUESTIONS: list[Question] = []
