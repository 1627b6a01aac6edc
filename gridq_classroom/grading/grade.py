"""`gridq grade`: every submission through nbgrader, side by side, and then the reports."""

import hashlib
import multiprocessing
import os
import signal
import sys
import tempfile
import threading
import warnings
from collections.abc import Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import nbformat
from tqdm import tqdm

from . import course, sandbox
from .autograding import autograde, read_record
from .feedback import write_feedback
from .kernel import kernel
from .repair import repair
from .results import summarise, tally, write_table
from .running import Limits
from .submissions import collect


def grade(root: Path, name: str, source: Path, limits: Limits, jobs: int | None) -> None:
    file = course.generate(root, name)  # again, so that a mended test counts
    stripped, students = nbformat.read(file, 4), course.enrolled(root, name)
    if not students:
        raise ValueError(f"{name} has not been released. Run `gridq release` first.")
    for own in (root / "autograded", root / "feedback", root / "release"):
        if source.is_relative_to(own) or own.is_relative_to(source):
            raise ValueError(f"Grading writes to {own}. Keep submissions in a folder apart.")
    found = collect(source, name, file.stem, course.personal(stripped, name, "", 0), students)
    master = (root / "source" / name / file.name).read_text(encoding="utf-8")
    conditions = repr((master, course.data_files(file), limits))

    work = []
    for submission in (submission for submission in found if submission.cells):
        student = submission.student
        notebook = course.personal(stripped, name, student, course.seed(root, name, student))
        submission.statuses += sorted(repair(notebook, submission.cells))
        text = nbformat.writes(notebook)
        digest = hashlib.sha256((conditions + text).encode()).hexdigest()
        if read_record(root, name, student).get("digest") != digest:
            work.append((submission, text, digest))
    print(f"Submissions: {len(found)}. To run: {len(work)}.", flush=True)

    confine = None
    if limits.confined and work:
        confine = sandbox.confinement([root, source], root / ".caches", file.parent, master)
    start = partial(kernel, confine, file.parent)
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1
    jobs = min(jobs or cores, len(students), 60)  # Windows cannot wait for more
    with workers(jobs) as pool:
        one = partial(autograde, root, name, file.name, start, limits)
        running = {pool.submit(one, s.student, text, digest): s for s, text, digest in work}
        for job in tqdm(as_completed(running), "Grading", len(work), disable=not work):
            if isinstance(job.exception(), BrokenExecutor):
                raise ValueError("A worker was killed. Run this again, with fewer --jobs.")
            if job.exception():
                running[job].statuses.append("not graded")
                tqdm.write(f"Could not grade {running[job].student}: {job.exception()}", sys.stderr)
        results = tally(root, name, file.stem, students, found)
        write_table(table := root / "grades" / f"{name}.csv", stripped, results)
        summarise(found, results)
        print("Writing feedback.", flush=True)
        shares = [results[n::jobs] for n in range(jobs)]
        list(pool.map(partial(write_feedback, root, name), shares))
    print(f"Grades: {table}\nFeedback: {root / 'feedback' / '<id>' / name}")


@contextmanager
def workers(jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Processes that stop as soon as this one does, and leave no files behind."""
    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        earlier = set(context.active_children())
        with ProcessPoolExecutor(jobs, context, start_worker, (scratch,)) as pool:
            try:
                yield pool
            except BaseException:
                for worker in set(context.active_children()) - earlier:
                    worker.kill()
                raise


def start_worker(scratch: str) -> None:
    def follow_parent() -> None:
        multiprocessing.parent_process().join()  # type: ignore[union-attr]
        os._exit(1)

    tempfile.tempdir = scratch
    warnings.filterwarnings("ignore", module="nbgrader")  # about its own use of the database
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow_parent, daemon=True).start()
