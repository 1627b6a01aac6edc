"""Runs inside a student's kernel, and runs each test out of reach of what their cells changed."""

import ast
import builtins
import os
import sys
import traceback
from contextlib import redirect_stderr, redirect_stdout
from numbers import Real
from types import ModuleType
from typing import Any

from IPython.core.inputtransformer2 import TransformerManager
from IPython.display import publish_display_data

VERDICT = "application/x.gridq-verdict+json"
TEST = "<test>"
WATCHED = ("builtins", "math", "numpy", "gridq_helpers", "gridq_classroom")


def limit_memory(gigabytes: int) -> None:
    if sys.platform == "linux":
        import resource

        resource.setrlimit(resource.RLIMIT_AS, (gigabytes * 2**30,) * 2)
        resource.setrlimit(resource.RLIMIT_FSIZE, (2**27,) * 2)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def run(source: str, names: dict[str, Any]) -> Any:
    """Run a cell in silence, and return the value of its last line."""
    tree = ast.parse(TransformerManager().transform_cell(source))
    last: ast.expr = ast.Constant(None, lineno=1, col_offset=0)
    if tree.body and isinstance(final := tree.body[-1], ast.Expr):
        last, tree.body = final.value, tree.body[:-1]
    with open(os.devnull, "w", encoding="utf-8") as out, redirect_stdout(out), redirect_stderr(out):
        exec(compile(tree, TEST, "exec", optimize=0), names)
        return eval(compile(ast.Expression(last), TEST, "eval"), names)


def explain(error: BaseException) -> str:
    """What went wrong, in words that quote neither the test nor its data."""
    frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
    module = frames[-1].f_globals.get("__name__", "")
    if isinstance(error, AssertionError) and module.startswith((TEST, "gridq_classroom")):
        return str(error) or "The answer is not right."
    if isinstance(error, NotImplementedError):
        return "Not answered, or it needs a function that is not written yet."
    if isinstance(error, NameError) and frames[-1].f_code.co_filename == TEST:
        return f"`{error.name}` is not defined: the cell that should make it did not get that far."
    theirs = [f.f_code.co_name for f in frames if f.f_globals.get("__name__") == "__main__"]
    if theirs:
        return f"Your `{theirs[-1]}` stopped with {type(error).__name__}."
    return f"The answer is wrong, or not of the form asked for ({type(error).__name__})."


def prepare(setup: list[str], answers: dict[str, Any], gigabytes: int) -> None:
    """Call before any of the student's code. From then on `gridq_mark(test)` marks a test."""
    import numpy.testing  # noqa: F401 (numpy loads it late, and it must be watched)

    package = sys.modules["gridq_classroom"]  # so does this package, with `check`
    vars(package).update({name: getattr(package, name) for name in package.__all__})
    answers.update(exit=sys.exit, quit=sys.exit)  # IPython's own would stop the kernel later on
    limit_memory(gigabytes)
    first: dict[str, Any] = {"__name__": TEST}
    for source in setup:
        run(source, first)
    modules = {n: m for n, m in sys.modules.items() if n.partition(".")[0] in WATCHED}
    owners: list[Any] = list(modules.values())
    kinds = [value for m in owners for value in vars(m).values() if isinstance(value, type)]
    owners += {kind for kind in kinds if kind.__module__.startswith("gridq_")}
    originals = [
        (owner, name, value)
        for owner in owners
        for name, value in vars(owner).items()
        if callable(value) or isinstance(value, ModuleType | property)
        if name not in ("get_ipython", "input", "_")  # the kernel itself sets these for each cell
    ]
    reserved = {*vars(builtins), "__builtins__"}

    def restore() -> bool:
        sys.modules.update(modules)
        changed = [part for part in originals if part[0].__dict__.get(part[1]) is not part[2]]
        for part in changed:
            setattr(*part)
        return changed != []

    def mark(test: str) -> None:
        verdict: dict[str, Any] = {"replaced": restore(), "mistake": "", "score": None}
        names = {name: value for name, value in answers.items() if name not in reserved}
        names["__name__"] = TEST
        try:
            for source in setup:
                run(source, names)
            value = run(test, names)
            if not getattr(value, "passed", True):
                verdict["mistake"] = value.words
            elif isinstance(value, Real) and not isinstance(value, bool):
                verdict["score"] = float(value)  # nbgrader's way to give part of the points
        except (MemoryError, KeyboardInterrupt):
            raise
        except BaseException as error:
            verdict["mistake"] = explain(error)
        if restore():
            verdict.update(replaced=True, mistake="Your code replaced a library's function.")
        publish_display_data({VERDICT: verdict})

    vars(builtins)["gridq_mark"] = mark
