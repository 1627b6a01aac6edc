"""Worlds from Gymnasium's environments, and environments from worlds."""

from dataclasses import replace
from typing import Any

import numpy as np

from .. import checks
from .world import CLIFF, FLOOR, GOAL, START, Array, World

ACTIONS = {
    "FrozenLakeEnv": ("left", "down", "right", "up"),
    "CliffWalkingEnv": ("up", "right", "down", "left"),
    "TaxiEnv": ("south", "north", "east", "west", "pick up", "drop off"),
}
CHECKING_ONLY = ("OrderEnforcing", "PassiveEnvChecker")  # `gymnasium.make` adds these wrappers
RESETS = 1000  # to find the starts of an environment that does not list them


def from_gymnasium(env: Any) -> World:
    """The world in an environment's table `P`, with the same state and action numbers."""
    inner = getattr(env, "unwrapped", env)
    if isinstance(getattr(inner, "world", None), World):
        return replace(inner.world, about=(inner.world.about + left_behind(env)).strip())
    if isinstance(env, str):
        raise ValueError(f"Make the environment first: gq.from_gymnasium(gymnasium.make({env!r})).")
    if not hasattr(inner, "P"):
        raise ValueError(
            f"{type(inner).__name__} has no table of outcomes, env.unwrapped.P, to make a world "
            "from. FrozenLake, CliffWalking and Taxi have one. Play others through reset and step."
        )
    kind = next((c.__name__ for c in type(inner).__mro__ if c.__name__ in ACTIONS), "")
    grid = grid_of(inner, kind)
    probability, next_state, reward, done = outcomes(inner.P, meant_is_second=grid is not None)
    name = getattr(getattr(env, "spec", None), "id", type(inner).__name__)
    about = f"Gymnasium's {name}.{left_behind(env)}"
    chances = getattr(inner, "initial_state_distrib", None)
    if chances is None:
        firsts = [inner.reset(seed=seed)[0] for seed in range(RESETS)]
        chances = np.bincount(firsts) / RESETS
        if chances.max() < 1:
            about += f" The chances of its starts are estimated from {RESETS:,} resets."
    starts = np.flatnonzero(chances)
    chances = np.asarray(chances, float)[starts]
    names = ACTIONS.get(kind, tuple(f"action {a}" for a in range(reward.shape[1])))
    world = World(probability, next_state, reward, done, starts, starts[:0], names, grid)
    if np.ptp(chances) > 1e-12:
        world = replace(world, start_chances=chances)

    # `P` lists moves out of states in which every episode has ended. Here they lead nowhere.
    endings = (probability > 0) & world.done & world.reachable[:, None, None]
    over = np.isin(np.arange(world.n_states), next_state[endings]) & ~world.reachable
    goals = np.unique(next_state[endings & (reward == reward[endings].max(initial=-np.inf))])
    pays = None
    if grid is not None:
        over |= ~np.isin(grid, [FLOOR, START]).ravel()
        goals, pays = np.flatnonzero(grid == GOAL), np.full(grid.shape, reward[~over].min())
        np.maximum.at(pays.reshape(-1), next_state[~over].astype(int), reward[~over])
    next_state[over], reward[over], done[over] = np.flatnonzero(over)[:, None, None], 0, True
    tables: Any = dict(next_state=next_state, reward=reward, done=done, goal_states=goals)
    world = replace(world, **tables, pays=pays, about=about, settings=settings_for(world))
    # Off a grid the goals are only the best-paid endings, and some starts may have other aims.
    return replace(world, goal_states=goals[:0]) if grid is None and world.blocked else world


def left_behind(env: Any) -> str:
    """A sentence on what changes the environment's play and is not in its table, if any does."""
    inner, parts = getattr(env, "unwrapped", env), []
    while env is not inner and hasattr(env, "env"):
        if type(env).__name__ not in CHECKING_ONLY:
            parts.append(f"the wrapper {type(env).__name__}")
        env = env.env
    if getattr(inner, "fickle_passenger", False):
        parts.append("the fickle passenger")
    return f" Left behind: {', '.join(parts)}." if parts else ""


def outcomes(table: Any, meant_is_second: bool) -> Array:
    """`P` as four arrays. The move that was meant comes first, so that paths follow it."""
    try:
        lists = [[list(table[s][a]) for a in range(len(table[s]))] for s in range(len(table))]
        most = max(len(listed) for row in lists for listed in row)
        for listed in (listed for row in lists for listed in row):
            if meant_is_second and len(listed) == 3:
                listed.insert(0, listed.pop(1))
            listed += [(0.0, *listed[-1][1:])] * (most - len(listed))
        arrays = np.array(lists, float).reshape(len(lists), -1, most, 4).transpose(3, 0, 1, 2)
    except (LookupError, TypeError, ValueError) as error:
        raise ValueError(
            "P[state][action] must list (probability, next state, reward, terminated) for every "
            "state and action, both numbered from 0."
        ) from error
    arrays[0] = arrays[0].round(15)  # FrozenLake's three thirds differ in the last digit
    return arrays


def settings_for(world: World) -> dict[str, Any]:
    """Settings under which Q-learning learns Gymnasium's own environments."""
    settings = {"gamma": 0.99, "alpha": 0.9, "episodes": max(500, 10 * world.n_states)}
    if world.chancy:  # a shrinking alpha averages the luck away
        episodes = max(3000, 20 * world.n_states)
        settings |= {"alpha": 0.5, "alpha_decay": 0.999, "alpha_min": 0.02, "episodes": episodes}
    if world.reward.min() >= 0:  # with no costs to push it on, the agent needs hope to explore
        settings["initial_q"] = float(world.reward.max())
    return settings


def grid_of(env: Any, kind: str) -> Array | None:
    if kind == "FrozenLakeEnv":
        return np.where(env.desc == b"F", FLOOR, env.desc.astype(str))
    if kind == "CliffWalkingEnv":
        grid = np.full(env.shape, FLOOR)
        grid[-1] = [START, *CLIFF * (env.shape[1] - 2), GOAL]
        return grid
    return None


def to_gymnasium(world: World, max_steps: int | None = None) -> Any:
    """A Gymnasium environment. Episodes are truncated after `max_steps`, if that is given."""
    if not isinstance(world, World):
        raise TypeError(f"to_gymnasium needs a world, such as gq.maze(...), not {world!r:.60}.")
    try:
        from gymnasium.wrappers import TimeLimit
    except ImportError as error:
        raise ImportError("This needs Gymnasium. Install it with: pip install gymnasium") from error
    from .environment import WorldEnv

    env = WorldEnv(world)
    return env if max_steps is None else TimeLimit(env, checks.whole("max_steps", max_steps))
