import statistics
import time
from collections.abc import Callable
from typing import Any


def seconds(job: Callable[[], Any], repeats: int = 5) -> tuple[float, Any]:
    """The median time of a job after one warm-up, and its result."""
    result, times = job(), []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return statistics.median(times), result


def table(*headings: str) -> None:
    print(f"\n| {' | '.join(headings)} |\n{'|---' * len(headings)}|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def verdict(ratio: float, target: float, at_most: bool = False) -> str:
    met = ratio <= target if at_most else ratio >= target
    return f"{ratio:,.2f}x (target {'at most ' * at_most}{target:g}x: {'met' if met else 'MISSED'})"
