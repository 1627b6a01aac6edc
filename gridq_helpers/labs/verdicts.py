"""What every lab says about its agents: whether they arrive, and what their policies are worth."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..exact.judging import chance_of_goal, start_value
from ..exact.paths import endings, greedy_path, tied_moves
from ..exact.solving import best_actions, solve
from ..pictures.marks import short
from ..words import percent
from ..worlds.graphs import distances, leads_to
from ..worlds.world import Array, World

MOST_LISTED = 6  # actions in a sentence


class Judge:
    """The best policy for a world and a gamma, and sentences that hold agents up against it."""

    def __init__(self, world: World, gamma: float) -> None:
        self.world, self.gamma, self.exact = world, gamma, solve(world, gamma)
        self.best = best_actions(self.exact)
        self.best_value = float(world.at_start(self.exact.max(axis=1)))
        self.aim, self.goal = aim_of(world, self.best)
        offered = True if world.offered is None else world.offered
        self.matters = ~world.terminal & (offered & ~self.best).any(axis=1)  # a choice can be wrong
        self.remark = self.about_the_best()

    def verdict(self, crowds: dict[str, Array]) -> str:
        """On one stack of tables, or on several by name."""
        best = short(self.best_value)
        crowds = {name: self.world.choices(q, many=True) for name, q in crowds.items()}
        if len(crowds) > 1:
            lines = [f"{name}: {self.arrival(q)}{self.worth(q)}." for name, q in crowds.items()]
            return "\n".join([*lines, f"The best policy is worth {best}. {self.remark}".strip()])
        (q,) = crowds.values()
        words = f"{self.arrival(q)}{self.worth(q)}, and the best {best}."
        return " ".join(filter(None, [words, self.choices(q), self.remark]))

    def arriving(self, q: Array) -> tuple[Array, Array]:
        """For each agent and start: the chance of arriving, and whether ties decide the path."""
        starts, best = self.world.start_states, best_actions(q)
        ways = endings(self.aim, best, moves := tied_moves(self.aim, best))
        may_arrive, may_fail = (
            leads_to(moves, last).reshape(len(q), -1)[:, starts]
            for last in (ways["goal"], ways["trap"] | ways["bump"] | ways["loop"])
        )
        # Where nothing slips, the chance is 0 or 1 unless ties decide it.
        chance = chance_of_goal(self.aim, q)[:, starts] if self.world.slippery else 1.0 * may_arrive
        return chance, may_arrive & may_fail

    def share(self, chance: Array) -> str:
        """The agents' mean chance, with each start weighed by its own."""
        mean = np.average(chance.mean(axis=0), weights=self.world.start_chances)
        return percent(1 if (chance == 1).all() else mean)

    def arrival(self, q: Array) -> str:
        if not len(self.world.goal_states):
            return ""
        chance, tied = self.arriving(q)
        sure, (agents, starts) = (chance == 1) & ~tied, chance.shape
        undecided = tied.any(axis=1)
        if self.world.slippery:
            who = "This agent reaches" if agents == 1 else f"The {agents} agents reach"
            words = f"{who} {self.goal} {self.share(chance)} of the time"
            ties = "its path" if agents == 1 else f"the paths of {undecided.sum()}"
        elif agents > 1:
            where = "the start" if starts == 1 else "every start"
            words = f"{sure.all(axis=1).sum()} of {agents} agents reach {self.goal} from {where}"
            undecided &= (sure | tied).all(axis=1)
            ties = f"whether {undecided.sum()} more {'does' if undecided.sum() == 1 else 'do'}"
        elif starts > 1:
            words = f"This agent reaches {self.goal} from {sure.sum()} of {starts} starts"
            ties = f"{tied.sum()} more"
        else:
            does = "reaches" if sure.all() else "may wander to" if tied.all() else "never reaches"
            words, ties = f"This agent {does} {self.goal}", "its path"
        return f"{words}; ties decide {ties}. " if undecided.any() else f"{words}. "

    def worth(self, q: Array) -> str:
        values = start_value(self.world, q, self.gamma)
        if len(q) == 1:
            return f"The agent's policy is worth {short(values[0])}"
        if self.gamma < 1:  # at 1, a single policy that dawdles can drag the mean anywhere
            return f"The average policy is worth {short(values.mean())}"
        return f"The median policy is worth {short(np.sort(values)[(len(q) - 1) // 2])}"

    def choices(self, q: Array) -> str:
        """A cell counts only if the agent acts best however its ties fall."""
        if not self.matters.any():
            return ""
        right = (self.best | ~best_actions(q))[:, self.matters].all(axis=2).sum(axis=1)
        noun = "cells" if self.world.is_maze else "states"
        who = "It acts" if len(q) == 1 else "On average they act"
        which = "" if self.matters.sum() == (~self.world.terminal).sum() else " where it matters"
        return f"{who} best in {right.mean():,.0f} of {self.matters.sum():,} {noun}{which}."

    def about_the_best(self) -> str:
        """Where the best policy is not sure to arrive, arriving proves less."""
        if not len(self.world.goal_states):
            return ""
        chance, tied = self.arriving(self.exact[None])
        if tied.any():
            mend = "Lower gamma, or charge for steps"
            if self.gamma < 1:
                mend = "A larger gamma tells far cells apart"
            return (
                f"At gamma {self.gamma:g} even the exact Q cannot tell moves apart, "
                f"so ties decide its path. {mend}."
            )
        if (chance == 1).all():
            return ""
        if not chance.any():
            return "Here even the best policy never reaches the goal."
        return f"The best policy arrives {self.share(chance)} of the time."


def aim_of(world: World, best: Array) -> tuple[World, str]:
    """The world with only the goals that the best policy heads for, and what to call them."""
    if len(world.goal_states) < 2:
        return world, "the goal"
    following, ends = world.likeliest
    on_the_way = np.isfinite(distances(tied_moves(world, best), world.start_states))
    goals = np.intersect1d(following[best & ends & on_the_way[:, None]], world.goal_states)
    if len(goals) in (0, len(world.goal_states)):
        return world, "a goal"
    named = f"the best goal {world.label(goals[0])}" if len(goals) == 1 else "a best goal"
    return replace(world, goal_states=goals), named


def about_state(world: World, q: Array, name: Any) -> str:
    """A state's Q-values and the greedy path from it, in words."""
    state = world.state(name)
    if world.terminal[state]:
        return (
            f"No agent ever acts in {world.label(state)}. Pick another to see its values and path."
        )
    row = world.choices(q)[state]
    listed = sorted(np.argsort(-row, kind="stable")[:MOST_LISTED])
    on_offer = [n for n in listed if world.offered is None or world.offered[state, n]]
    joint = " " if world.is_maze else " = "  # other actions may have numbers for names
    values = ", ".join(f"{world.action_names[n]}{joint}{short(row[n])}" for n in on_offer)
    which = "The highest Q" if np.isfinite(row).sum() > MOST_LISTED else "Q"
    return f"{greedy_path(world, q, name)} {which} at {world.label(state)}: {values}."
