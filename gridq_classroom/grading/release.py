"""`gridq release`: a hand-out for each student, from a master that is known to work."""

from functools import partial
from pathlib import Path

import nbformat

from .course import data_files, enrolled, generate, personal, save, seed
from .kernel import kernel
from .results import HEADINGS, questions
from .running import Limits, is_test, run_notebook


def release(root: Path, name: str, students: list[str]) -> None:
    file = generate(root, name)
    try_master(root / "source" / name / file.name, file.parent)
    stripped, data = nbformat.read(file, 4), data_files(file)
    known = {student.casefold(): student for student in enrolled(root, name)}
    students = [known.setdefault(student.casefold(), student) for student in students]
    save(root / "rosters" / f"{name}.txt", "".join(f"{s}\n" for s in known.values()).encode())
    folder, kept = root / "handouts" / name, set()
    for student in students:
        text = nbformat.writes(personal(stripped, name, student, seed(root, name, student)))
        for relative, content in (data | {Path(file.name): text.encode()}).items():
            target = folder / student / relative
            if not target.exists():
                save(target, content)
            elif target.read_bytes() != content:
                kept.add(student)
    print(f"{len(students) - len(kept)} hand-outs are ready in {folder}")
    if kept:
        raise ValueError(
            f"Kept {len(kept)} earlier hand-outs that differ from today's master, such as "
            f"{folder / min(kept)}. To replace them, delete them and release again."
        )


def try_master(file: Path, files: Path) -> None:
    """Mark the master's own solution, so that no class gets a test that cannot be passed."""
    master = nbformat.read(file, 4)
    names = {cell.metadata.nbgrader.grade_id for cell in questions(master)}
    if clash := names.intersection(HEADINGS):
        raise ValueError(f"{file}: the grades have a column {min(clash)!r}. Rename that question.")
    run_notebook(master, partial(kernel, None, files), Limits(120, 16, confined=False))
    for cell in filter(is_test, master.cells):
        for output in (output for output in cell.outputs if output.output_type == "error"):
            raise ValueError(
                f"The solution in {file} fails its test {cell.metadata.nbgrader.grade_id!r}: "
                f"{output.traceback[0]} Mend the master. A test sees the set-up cells and the "
                "answers, but no names from other tests."
            )
