"""`lab`: sliders that retrain a crowd of agents."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from ..driver import Algorithm
from ..grids import with_rules
from ..judging import greedy_path, reaches_goal, start_value
from ..learning import ALGORITHMS, q_learning
from ..pictures import draw_curves, draw_path, draw_values
from ..pictures.marks import short
from ..solving import best_actions, solve
from ..training import Runs
from ..world import Array, Cell, World
from .controls import cell_picker, new_seeds
from .live import Lab
from .settings import check_settings, first_values, for_algorithm, sliders_for, train_within_budget

CURVES = {"steps": "steps in the episode", "returns": "total reward"}


def lab(
    world: World,
    algorithm: Algorithm | Sequence[Algorithm] = q_learning,
    *,
    sliders: Sequence[str] = ("gamma", "alpha", "epsilon"),
    against: Algorithm | None = q_learning,
    curve: str = "steps",
    ylim: tuple[float, float] | None = None,
    **settings: Any,
) -> Lab:
    """Sliders that retrain 100 agents. Other keywords are `train`'s, and give the first values.

    One algorithm is shown beside the exact answer, a list of them beside each other. An algorithm
    of your own is drawn `against` one of ours. `curve` is "steps" or "returns".
    """
    shown = list(algorithm) if isinstance(algorithm, Sequence) else [algorithm]
    if curve not in CURVES or not 1 <= len(shown) <= 3:
        raise ValueError('A lab shows one to three algorithms, and the curve "steps" or "returns".')
    rivals = [against] if against and not any(one in ALGORITHMS for one in shown) else []
    trained = dict(zip(names_of(shown + rivals), shown + rivals, strict=True))
    first = first_values(world, {"runs": 100} | settings)
    check_settings(world, shown, first)
    controls = sliders_for(sliders, world, shown, first)
    pin: dict[str, Array] = {}

    @lru_cache(1)  # a click on a cell changes the path only
    def experiment(**moved: Any) -> tuple[World, Array, dict[str, Runs], str]:
        chosen = first | moved
        rules = {name: chosen.pop(name) for name in world.rules if name in chosen}
        place, results, notes = with_rules(world, **rules), {}, []
        for name, one in trained.items():
            own = for_algorithm(one, list(trained.values()), chosen)
            share = len(shown) if one in shown else 2
            results[name], note = train_within_budget(place, one, own, share)
            notes.append(note.replace("the lab", f"for {name} it") if len(trained) > 1 else note)
        return place, solve(place, chosen["gamma"]), results, "".join(notes)

    def draw(*axes: Axes, start: Cell, pinned: bool, **moved: Any) -> str:
        place, exact, results, note = experiment(**moved)
        names = list(results)[: len(shown)]
        tables = {name: results[name].q[0] for name in names}
        if len(shown) == 1:
            tables = {"One agent": tables[names[0]], "The exact answer": exact}
        blank = (first | moved).get("initial_q", 0.0)
        best = np.array([q.max(axis=1)[~place.terminal] for q in tables.values()])
        limits = best[np.isfinite(best)].min(), best.max()  # one scale, to compare by eye
        for ax, (title, q) in zip(axes, tables.items(), strict=False):
            unlearned = None if q is exact or np.ndim(blank) else blank
            draw_values(place, q, ax, blank=unlearned, limits=limits, title=title)
            if not place.terminal[place.state(start)]:
                draw_path(place, greedy_path(place, q, start), ax)

        curves = {name: getattr(runs, curve) for name, runs in results.items()}
        if not pinned:
            pin.clear()
        elif not pin:
            values = ", ".join(f"{moved[name]:g}" for name in moved if name != "seed")
            pin[f"pinned: {values}"] = curves[names[0]]
        if len(curves) == 1:
            curves = {"now" if pin else "": curves[names[0]]}
        log, smooth = curve == "steps", max(1, results[names[0]].steps.shape[1] // 100)
        draw_curves(curves | pin, axes[-1], ylabel=CURVES[curve], log=log, smooth=smooth, ylim=ylim)

        if len(shown) > 1:
            counts = ", ".join(f"{name} {arriving(place, results[name].q)}" for name in names)
            return f"Agents that reach the goal from {starts(place)}: {counts}.{note}"
        q, gamma = results[names[0]].q, (first | moved)["gamma"]
        return f"{outcome(place, q, exact, gamma)}{note}\n{about_cell(place, q[0], start)}"

    pin_button = widgets.ToggleButton(description="Pin", tooltip="Keep this curve to compare with")
    pin_button.layout.width = "auto"
    controls |= {
        "start": cell_picker(world),
        "seed": new_seeds(first["seed"]),
        "pinned": pin_button,
    }
    maps = [world] * max(2, len(shown))
    wide = world.shape[1] > 1.7 * world.shape[0] or len(maps) > 2
    return Lab(draw, (maps, "narrow") if wide else (*maps, "narrow"), controls, lines=3)


def names_of(algorithms: list[Algorithm]) -> list[str]:
    names = [getattr(one, "__name__", "algorithm") for one in algorithms]
    names = [n if a in ALGORITHMS else f"your {n}" for n, a in zip(names, algorithms, strict=True)]
    return [name + "′" * names[:n].count(name) for n, name in enumerate(names)]


def starts(world: World) -> str:
    return "every start" if len(world.start_states) > 1 else "the start"


def arriving(world: World, q: Array) -> str:
    arrive = int(reaches_goal(world, q)[:, world.start_states].all(axis=1).sum())
    return f"{arrive} of {len(q)}"


def outcome(world: World, q: Array, exact: Array, gamma: float) -> str:
    cells = ~world.terminal
    right = best_actions(exact)[np.arange(world.n_states), q.argmax(axis=-1)][:, cells].sum(axis=1)
    best = f"a best action in {right.mean():,.0f} of {cells.sum():,} cells"
    if not reaches_goal(world, exact)[world.start_states].all():  # so arriving proves nothing
        own, most = map(short, start_value(world, np.stack([q[0], exact]), gamma))
        who = "This agent takes" if len(q) == 1 else f"On average, {len(q)} agents take"
        return (
            f"Here even the best policy does not head straight for the goal. {who} {best}; "
            f"the policy shown has a mean return of {own}, and the best {most}."
        )
    if len(q) > 1:
        crowd = f"{arriving(world, q)} agents reach the goal from {starts(world)}"
        return f"{crowd}, and on average they take {best}."
    arrive = reaches_goal(world, q).sum()
    return (
        f"This agent reaches the goal from {arrive:,} of {cells.sum():,} cells, and takes {best}."
    )


def about_cell(world: World, q: Array, cell: Cell) -> str:
    """A cell's Q-values and the greedy path from it, in words."""
    state = world.state(cell)
    if world.terminal[state]:
        return f"No agent ever acts in {cell}. Click a free cell to see its values and its path."
    pairs = zip(world.action_names, q[state], strict=True)
    values = ", ".join(f"{name} {short(value)}" for name, value in pairs)
    return f"{greedy_path(world, q, cell)} Q at {cell}: {values}."
