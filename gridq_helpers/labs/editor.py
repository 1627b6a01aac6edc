"""`editor`: paint a maze, and watch agents learn it as you paint."""

from functools import lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any

import ipywidgets as widgets
import numpy as np
from matplotlib.axes import Axes

from ..algorithms.learning import q_learning
from ..exact.paths import greedy_path
from ..pictures import draw_curves, draw_path, draw_values, draw_world, marks
from ..pictures.board import signed
from ..pictures.sheets import centres
from ..training.runs import Runs
from ..worlds.grids import check_unedited, grid_world
from ..worlds.mazes import maze_text, random_maze, save_maze
from ..worlds.world import CLIFF, FLOOR, GOAL, MOVES, START, TRAP, WALL, Cell, World
from .controls import Group, button, sized, slider
from .drawings import BARE, History, drawing_of, in_view
from .live import Lab
from .settings import check_settings, highest_gamma, suited, train_alike
from .verdicts import Judge

BRUSHES = dict(wall=WALL, floor=FLOOR, start=START, goal=GOAL, trap=TRAP, reward=FLOOR)
LARGEST_SIDE = 64
BUDGET_SHARE = 8  # a drag makes many more changes than a click on a slider
HINT = "Click or drag to paint."


class Editor(Lab):
    """A maze to paint on, starting from `world` or a random one. Keywords are `train`'s.

    What is drawn is in `.world` and `.text`, and `.save(path)` writes it to a new file.
    """

    def __init__(self, world: World | None = None, **settings: Any) -> None:
        first = random_maze(7, 11) if world is None else world
        if not getattr(first, "rules", None) or max(first.shape) > LARGEST_SIDE:
            raise ValueError(
                f"The editor takes a maze of up to {LARGEST_SIDE}x{LARGEST_SIDE}, from gq.maze, "
                "gq.read_maze or gq.worlds."
            )
        check_unedited(first, "Opening it in the editor")
        self.rules = {} if world is None else world.rules
        self.settings = {"runs": 20} | first.settings | settings
        check_settings(random_maze(3, 3), [q_learning], self.settings)
        gamma = self.settings.get("gamma", max(0.99, suited(first)["gamma"]))
        rows, columns = first.shape
        controls = {
            "brush": widgets.ToggleButtons(options=list(BRUSHES), style={"button_width": "auto"}),
            "reward": slider(-5, -20, 20, 1),
            "rows": slider(rows, 3, max(rows, 25), 1),
            "columns": slider(columns, 3, max(columns, 41), 1),
            "gamma": slider(float(gamma), high=highest_gamma(first)),
            "drawing": Group(value=drawing_of(first)),
        }
        self.file = widgets.Text("my_maze.txt", description="file", **sized("200px"))
        controls["drawing"].children = [
            button("Undo", self.undo),
            button("Random maze", self.shuffle),
            button("Clear", lambda: self.set(drawing={})),
            self.file,
            button("Save", self.press_save, "Save under this name. No file is ever replaced"),
        ]
        self.history = History()
        self.cursor: Cell | None = None
        self.seed, self.news = 0, ""
        self.stroke: int | None = None  # the number of the stroke that is being painted
        self.trained = lru_cache(1)(self.train)
        room = random_maze(max(rows, 7), max(columns, 11))
        super().__init__(self.show, (room, "narrow"), controls, lines=4)
        self.screen.drags = True

    @property
    def world(self) -> World:
        """The drawing, as far as the size sliders show it."""
        values = self.values
        shown = in_view(values["drawing"], (values["rows"], values["columns"]))
        grid = np.reshape([symbol for symbol, _ in shown.values()], (values["rows"], -1))
        rewards = {cell: reward for cell, (_, reward) in shown.items() if reward is not None}
        wind = self.rules.get("wind") and (self.rules["wind"] + [0] * LARGEST_SIDE)[: len(grid.T)]
        changes: Any = {"rewards": rewards, "wind": wind}
        return grid_world(grid, **self.rules | changes)

    @property
    def text(self) -> str:
        return maze_text(self.world)

    def save(self, path: str | Path) -> None:
        save_maze(self.world, path)

    def press_save(self) -> None:
        name = self.file.value.strip()
        try:
            if not name:
                raise ValueError("Type a name for the file first, such as my_maze.txt.")
            self.save(name)
            self.news = f"Saved. Load it with gq.read_maze({name!r})."
        except (OSError, ValueError) as error:
            cause = getattr(error, "strerror", None)
            self.news = f"Not saved: {f'{cause}. Try another name.' if cause else error}"
        self.refresh()

    def shuffle(self) -> None:
        self.seed += 1
        size = (max(3, side) for side in self.world.shape)
        made = random_maze(next(size), next(size), self.seed)
        self.set(drawing=drawing_of(made), rows=made.shape[0], columns=made.shape[1])

    def undo(self) -> None:
        self.set(**self.history.back())

    def apply(self, *cells: Cell) -> None:
        """Paint cells with the brush. The start moves, and the last start or goal is spared."""
        brush, shown, drawing = self.values["brush"], drawing_of(self.world), self.values["drawing"]
        paint = BRUSHES[brush], float(self.values["reward"]) if brush == "reward" else None
        ends = {end: {cell for cell in shown if shown[cell][0] == end} for end in (START, GOAL)}
        # A start or goal that stands in for one out of view never joins the drawing.
        lacking = ends.keys() - {symbol for symbol, _ in drawing.values()}
        drawing = drawing | {cell: shown[cell] for end in lacking for cell in ends[end]}
        for cell in (cell for cell in cells if cell in shown):
            old = shown[cell][0]
            if old in ends and drawing.get(cell, BARE)[0] != old and brush == "reward":
                self.news = "That one stands in for one out of view. Make the maze larger first."
            elif brush == "reward" and old in (START, GOAL, TRAP, CLIFF):
                drawing[cell] = old, paint[1]
            elif ends.get(old) == {cell} and old != paint[0]:
                self.news = "A maze needs a start and a goal. Paint one elsewhere first."
            else:
                ends.get(old, set()).discard(cell)
                if brush == "start":
                    drawing |= {c: (FLOOR, r) for c, (s, r) in drawing.items() if s == START}
                drawing[cell] = paint
        self.set(drawing=drawing)

    def clicked(self, change: Any) -> None:
        """Paint a whole stroke again each time it grows, as one step for Undo."""
        points = [self.cell_at(point) for point in change.new["points"]]
        cells = [point for point in points[:1] if point]
        for a, b in pairwise(points):  # a quick drag jumps over cells
            if b:
                steps = 1 + int(abs(np.subtract(b, a or b)).max())
                cells += map(tuple, np.linspace(a or b, b, steps).round().astype(int).tolist())
        self.stroke, self.cursor = change.new["number"], None
        self.apply(*cells)
        self.stroke = None

    def pressed(self, key: str) -> None:
        row, column = np.add(self.cursor or (0, 0), MOVES.get(key, (0, 0)) if self.cursor else 0)
        rows, columns = self.world.shape
        first, self.cursor = not self.cursor, (int(row % rows), int(column % columns))
        if key in MOVES or first:
            self.news = f"The cursor is at {self.cursor}. Space paints it."
            self.refresh()
        else:
            self.apply(self.cursor)

    def train(self, text: str, gamma: float) -> tuple[Runs, str]:
        """`text` is there for the cache: a new brush or cursor needs no new agents."""
        world = self.world
        if world.blocked:
            raise ValueError(f"{world.blocked} Paint some floor to open one.")
        judge, settings = Judge(world, gamma), suited(world) | self.settings | {"gamma": gamma}
        (runs,), note = train_alike(world, [q_learning], settings, BUDGET_SHARE)
        return runs, judge.verdict({"": runs.q}) + note

    def show(self, ax: Axes, chart: Axes, gamma: float, **values: Any) -> str:
        self.history.note({n: values[n] for n in ("drawing", "rows", "columns")}, self.stroke)
        world, news, self.news = self.world, self.news or HINT, ""
        try:
            runs, verdict = self.trained(maze_text(world), gamma)
        except ValueError as error:  # nothing to learn, but the maze must stay there to be mended
            draw_world(world, ax, title="No route" if world.blocked else "No finite answer")
            chart.set_axis_off()
            words = str(error)
        else:
            path = greedy_path(world, runs.q[0])
            draw_values(world, runs.q[0], ax, title="One agent")
            draw_path(world, path, ax)
            tag_rewards(world, ax)
            chart.set_axis_on()
            still = (1, 100 * world.n_states)  # axes that hold still need no redrawing
            draw_curves(runs.steps, chart, ylabel="steps in the episode", log=True, ylim=still)
            words = f"{verdict} {path}"
        if self.cursor and all(np.less(self.cursor, world.shape)):
            marks.outline(ax, *self.cursor)
        return f"{words}\n{news}"


def tag_rewards(world: World, ax: Axes) -> None:
    """Write the floor's painted rewards in the corners of their cells."""
    own = {world.state(cell): signed(pay) for cell, pay in world.rules["rewards"].items()}
    own = {state: text for state, text in own.items() if not world.terminal[state]}
    pixels = marks.frame(ax, world.shape, ("row", "column"))
    xy = centres(world, np.array(list(own), int)) + (0.27, -0.3)
    marks.stamp(ax, [marks.DISC] * len(xy), xy, 0.22 * pixels, "#7a3b9e")
    marks.write(ax, list(own.values()), xy, 0.26 * pixels, 0.4 * pixels, "white")


editor = Editor
