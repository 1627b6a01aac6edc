"""A progress bar that appears only when there is a wait, and goes away after it."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager


@contextmanager
def progress(total: int, unit: str, delay: float = 1.5) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with the number done so far."""
    began, bar, closing = time.monotonic(), None, ExitStack()
    wanted = not os.environ.get("TQDM_DISABLE")  # saved outputs must not depend on the clock

    def report(done: int) -> None:
        nonlocal bar
        if bar is not None:
            bar.update(done - bar.n)
        elif wanted and time.monotonic() - began > delay:
            from tqdm.auto import tqdm  # tqdm's own delay would still make widgets at every call

            bar = closing.enter_context(tqdm(total=total, initial=done, unit=unit, leave=False))

    with closing:
        yield report
