"""Changes each exercise's solution in every small way, and lists the changes that still pass.

A survivor is either another right answer or a hole in the cases. Names may pick some exercises.
"""

import ast
import copy
import sys
from collections.abc import Iterator

from gridq_classroom import Exercise
from gridq_classroom.exercises.course import exercises, find
from gridq_classroom.exercises.trials import brief_patience, fault, trial

OPERATORS: list[list[type]] = [
    [ast.Add, ast.Sub, ast.Mult, ast.Div],
    [ast.FloorDiv, ast.Mod],
    [ast.Pow, ast.Mult],
    [ast.Lt, ast.LtE, ast.Gt, ast.GtE, ast.Eq, ast.NotEq],
    [ast.In, ast.NotIn],
    [ast.And, ast.Or],
    [ast.BitAnd, ast.BitOr],
]
FUNCTIONS = [
    ["max", "min", "sum"],
    ["max", "mean", "argmax"],
    ["mean", "median"],
    ["argmax", "argmin"],
    ["maximum", "minimum"],
    ["any", "all"],
    ["zeros", "ones"],
]


def relatives(item: object, families: list) -> list:
    return list({other: 0 for f in families if item in f for other in f if other != item})


def changed(node: ast.AST, **fields: object) -> ast.AST:
    twin = copy.copy(node)
    vars(twin).update(fields)
    return twin


def variations(node: ast.AST, variables: list[str]) -> Iterator[ast.AST]:
    """Everything that might stand in this node's place after one slip."""
    yield from (kind() for kind in relatives(type(node), OPERATORS))
    match node:
        case ast.Constant(bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(int(value) | float(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Name(name, ast.Load()):
            others = relatives(name, [variables, *FUNCTIONS])
            yield from (changed(node, id=other) for other in others)
        case ast.Attribute(attr=name):
            yield from (changed(node, attr=other) for other in relatives(name, FUNCTIONS))
        case ast.BinOp(left, _, right) | ast.IfExp(_, left, right):
            yield from (left, right)
        case ast.BoolOp(_, values):
            yield from values
        case ast.UnaryOp(_, operand) | ast.Call(ast.Name("abs"), [operand]):
            yield operand
        case ast.AugAssign(target, _, value):
            yield ast.Assign([target], value, lineno=0)
        case ast.If(test):
            yield changed(node, test=ast.UnaryOp(ast.Not(), test))
    if isinstance(node, ast.stmt) and not isinstance(node, ast.FunctionDef):
        yield ast.Pass()


def mutants(source: str) -> Iterator[str]:
    tree = ast.parse(source)
    nodes = list(ast.walk(tree))
    variables = [node.arg for node in nodes if isinstance(node, ast.arg)]
    variables += [n.id for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    for parent in nodes:
        for field, held in list(ast.iter_fields(parent)):
            children = held if isinstance(held, list) else [held]
            for place, child in enumerate(children):
                for other in variations(child, variables):
                    swapped = [*children[:place], other, *children[place + 1 :]]
                    setattr(parent, field, swapped if children is held else other)
                    yield ast.unparse(tree)
            setattr(parent, field, held)


def survives(exercise: Exercise, source: str) -> bool:
    mutant = exercise.compiled(source)
    for index in range(len(exercise.cases)):
        tried = trial(exercise, mutant, index, brief_patience(exercise, index))
        if fault(exercise, index, tried.result):
            return False
    return True


def survivors(exercise: Exercise) -> tuple[list[str], int]:
    """The changed line of each mutant that passes, and how many mutants were tried."""
    original = ast.unparse(ast.parse(exercise.solution_text))
    sources = [source for source in dict.fromkeys(mutants(original)) if source != original]
    lines = [
        next(
            new.strip()
            for new, old in zip(s.split("\n"), original.split("\n"), strict=False)
            if new != old
        )
        for s in sources
        if survives(exercise, s)
    ]
    return lines, len(sources)


def main(names: list[str]) -> None:
    try:
        chosen = [find(name) for name in names] or [e for e in exercises().values() if e.cases]
    except LookupError as error:
        sys.exit(str(error))
    for exercise in chosen:
        if not exercise.cases:
            sys.exit(f"{exercise.name} has no code to change. Name one whose answer is a function.")
        lines, tried = survivors(exercise)
        print(f"{exercise.name}: {len(lines)} of {tried} mutants pass", *lines, sep="\n    ")


if __name__ == "__main__":
    main(sys.argv[1:])
