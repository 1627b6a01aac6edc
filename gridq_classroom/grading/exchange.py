"""The receipts by which `nbgrader release_feedback` returns each page to whoever handed in."""

import secrets
from pathlib import Path

from ..files import save
from .cells import digest
from .master import Master
from .submissions import Submission
from .uploads import LARGEST_FILE

TIME, SECRET = "timestamp.txt", "submission_secret.txt"


def collected(master: Master) -> dict[tuple[str, str], dict[str, bytes]]:
    """The receipt for each notebook that `nbgrader collect` brought, by student and digest."""
    receipts = {}
    for folder in master.root.glob(f"submitted/*/{master.name}"):
        if all(map(is_readable, (folder / TIME, folder / SECRET))):
            receipt = {name: (folder / name).read_bytes() for name in (TIME, SECRET)}
            for file in filter(is_readable, folder.rglob("*.ipynb")):
                receipts[folder.parent.name.casefold(), digest(file.read_bytes())] = receipt
    return receipts


def is_readable(file: Path) -> bool:
    return file.is_file() and file.stat().st_size <= LARGEST_FILE


def address_feedback(master: Master, found: list[Submission]) -> None:
    """A page gets only the receipt that came with the very file of which it speaks."""
    if not (receipts := collected(master)):
        return
    graded = {one.student: one.upload.digest for one in found}
    for page in sorted(master.root.glob(f"feedback/*/{master.name}/*.html")):
        student = page.parents[1].name
        if not (receipt := receipts.get((student.casefold(), graded.get(student, "")))):
            print(f"The exchange cannot return {student}'s feedback. Send them {page}")
            # With no receipt nbgrader would stop at this page. Nobody holds this one.
            receipt = {TIME: b"not collected", SECRET: secrets.token_hex(64).encode()}
        for name, content in receipt.items():
            save(page.with_name(name), content)
        page.chmod(0o644)  # nbgrader copies the mode, and another account must read the copy
