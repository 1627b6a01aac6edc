"""The processes in which students' notebooks run side by side."""

import multiprocessing
import os
import signal
import sys
import tempfile
import threading
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from typing import Any

from tqdm import tqdm

START_METHOD = "fork" if sys.platform == "linux" else "spawn"


@contextmanager
def workers(jobs: int | None, students: int) -> Iterator[ProcessPoolExecutor]:
    """Processes that stop as soon as this one does, and leave no files behind."""
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    context: Any = multiprocessing.get_context(START_METHOD)
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        earlier = set(context.active_children())
        jobs = min(jobs or cores, students, 60)  # Windows cannot wait for more
        with ProcessPoolExecutor(jobs, context, start_worker, (scratch,)) as pool:
            try:
                yield pool
            except BrokenExecutor:
                raise ValueError(
                    "A worker was killed. Run this again, with fewer --jobs."
                ) from None
            except BaseException:
                for worker in set(context.active_children()) - earlier:
                    worker.kill()
                raise


def start_worker(scratch: str) -> None:
    def follow_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    tempfile.tempdir = scratch
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()


def finished(jobs: dict[Future[Any], str], doing: str) -> Iterator[tuple[str, Any]]:
    """Each student with their job's result, as it ends. A job that fails is named and left out."""
    hidden = not jobs or None  # None keeps the bar out of a log file
    for job in tqdm(as_completed(jobs), doing, len(jobs), disable=hidden):
        student = jobs.pop(job)
        if job.exception() and not isinstance(job.exception(), BrokenExecutor):
            tqdm.write(f"{doing} failed for {student}: {job.exception()!r}", sys.stderr)
        else:
            yield student, job.result()
