"""Plays the runs in batches: compiled on threads, or as plain Python right here."""

import functools
import importlib
import math
import os
import warnings
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from contextlib import contextmanager, nullcontext
from numbers import Real
from types import FunctionType
from typing import Any

import numpy as np

from ..algorithms.learning import ALGORITHMS, Algorithm
from ..worlds.world import Array, World
from .arguments import further_parameters
from .loop import MISREPORTED, Agents, Plan, pick, play_runs
from .progress import progress

NO_BUDGET = 2**62


def fast(algorithm: Any) -> Algorithm:
    """Ask for your own algorithm to be compiled, as ours are. Indices stay checked.

    It is compiled when first trained, and again only if it or something that it uses has changed.
    Without numba it stays plain Python.
    """
    if algorithm in ALGORITHMS:
        return algorithm
    if not isinstance(algorithm, FunctionType):
        raise TypeError(f"gq.fast needs a function made with def, not {algorithm!r:.60}.")
    code, scope = algorithm.__code__, algorithm.__globals__
    marked: Any = FunctionType(code, scope, None, algorithm.__defaults__, algorithm.__closure__)
    functools.update_wrapper(marked, algorithm)
    marked.__kwdefaults__, marked.compiled_as = algorithm.__kwdefaults__, marked
    return marked


@functools.cache
def compiler() -> Any:
    """The `compiling` module, or None where there is no working numba."""
    try:
        return importlib.import_module(".compiling", __package__)
    except Exception as error:
        if not (isinstance(error, ModuleNotFoundError) and error.name == "numba"):
            slow = f"Training will be slow, as numba does not work ({error}). Install it again."
            warnings.warn(slow, stacklevel=1)
        return None


def is_compiled(algorithm: Algorithm) -> bool:
    asked = algorithm in ALGORITHMS or getattr(algorithm, "compiled_as", None) is algorithm
    return asked and compiler() is not None


def play_all(
    algorithm: Algorithm,
    world: World,
    recorded: World,
    plan: Plan,
    agents: Agents,
    budget: int,
    threads: int | None,
    compiled: bool,
) -> None:
    """Play every run: the first in the `recorded` world, and the others in watched copies."""
    runs, threads = len(agents.q), threads or os.cpu_count() or 1

    def play_batch(first: int, last: int) -> None:
        # Earlier runs may still be going, so this allows too much at worst; `train` trims it.
        left = budget if budget == NO_BUDGET else budget - int(agents.spent[:first].sum())
        if left <= 0:
            return
        place = recorded if first == 0 else world.watched()
        with nullcontext() if lean else generator(agents.luck[first]) as rng:
            loop(place, plan, pick(agents, slice(first, last)), rng, left)

    if compiled and is_compiled(algorithm):
        made = compiler().compiled_loop(algorithm, world, plan, agents)
        loop = functools.partial(made, compiler().tables_of(world))
        lean = made.lean  # if so, it needs no generator, and takes many runs at a time
        size = math.ceil(runs / (4 * threads)) if lean else 1
        edges = [0, *range(1 if len(recorded.log) else size, runs, size), runs]
        with progress(agents.steps.size, "episode") as report:
            on_threads(play_batch, edges, threads, plan, lambda: report(int(agents.played.sum())))
    else:
        with progress(agents.steps.size, "episode") as report:
            loop, lean = functools.partial(play_runs, as_plain(algorithm, report)), False
            for run in range(runs):
                play_batch(run, run + 1)


def on_threads(
    play_batch: Callable[[int, int], None],
    edges: list[int],
    threads: int,
    plan: Plan,
    meanwhile: Callable[[], None],
) -> None:
    pool = ThreadPoolExecutor(threads)
    try:
        waiting = {pool.submit(play_batch, *ends) for ends in zip(edges, edges[1:], strict=False)}
        while waiting:  # waking often lets the interrupt key through
            finished, waiting = wait(waiting, 0.1, FIRST_EXCEPTION)
            for job in finished:
                job.result()
            meanwhile()
    finally:
        plan.stop[0] = True
        pool.shutdown(wait=False, cancel_futures=True)


def as_plain(algorithm: Algorithm, report: Callable[[int], None]) -> Algorithm:
    """The algorithm as the loop calls it uncompiled: its answers checked, its progress reported."""
    keywords = [p.name for p in further_parameters(algorithm) if p.kind is p.KEYWORD_ONLY]
    episodes = 0

    def play(*arguments: Any) -> tuple[float, int]:
        nonlocal episodes
        split = len(arguments) - len(keywords)
        named = dict(zip(keywords, arguments[split:], strict=True))
        result: Any = algorithm(*arguments[:split], **named)
        pair = isinstance(result, tuple | list) and len(result) == 2
        if not pair or not all(isinstance(part, Real) for part in result):
            raise TypeError(f"{MISREPORTED} This one returned {result!r:.60}.")
        report(episodes := episodes + 1)
        return result

    return play


def first_luck(seed: int, runs: int) -> Array:
    """Row k seeds run k. Four words are used; the rest keep threads off each other's cache line."""
    return np.random.PCG64(seed).random_raw((runs, 16))


@contextmanager
def generator(luck: Array) -> Iterator[np.random.Generator]:
    """numpy's own generator for one run. Afterwards, `luck` is where it had got to."""
    bits: Any = np.random.SFC64(0)
    bits.state = {**bits.state, "state": {"state": luck[:4]}}
    yield np.random.Generator(bits)
    luck[:4] = bits.state["state"]["state"]
