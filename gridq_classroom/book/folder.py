"""A book's folder. A list of checksums tells the export's own files from everyone else's."""

import hashlib
import json
import os
from contextlib import suppress
from pathlib import Path

from ..files import save, say_kept

LIST = ".gridq-book.json"
SET_ASIDE = "earlier-export"


def checksum(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


class Folder:
    def __init__(self, path: Path) -> None:
        path.mkdir(parents=True, exist_ok=True)
        self.path = path.resolve()
        self.wanted: set[str] = set()
        self.own: dict[str, str] = {}
        if (path / LIST).exists():
            try:
                self.own = dict(json.loads((path / LIST).read_bytes())["files"])
            except (ValueError, LookupError, TypeError):
                raise ValueError(f"{path / LIST} is damaged. Export to a new folder") from None
        self.save()

    def save(self) -> None:
        save(self.path / LIST, json.dumps({"format": 1, "files": self.own}, indent=0).encode())

    def read(self, name: str) -> bytes | None:
        """A file that the export wrote, if it is still as it was written."""
        file = self.path / name
        if name in self.own and file.resolve() == file and self.path in file.parents:
            with suppress(OSError):
                content = file.read_bytes()
                return content if checksum(content) == self.own[name] else None
        return None

    def write(self, name: str, content: bytes) -> None:
        file = self.path / name
        if file.parent.resolve() != file.parent:
            raise ValueError(f"{file.parent} is a link to elsewhere. Export to a new folder")
        self.wanted.add(name)
        if not (file.is_file() and file.read_bytes() == content):
            if is_plain_export(file) and not os.path.lexists(self.path / SET_ASIDE / name):
                (self.path / SET_ASIDE).mkdir(exist_ok=True)
                file.rename(self.path / SET_ASIDE / name)
                print(f"Moved the earlier export's {name} to {SET_ASIDE}/")
            if os.path.lexists(file) and self.read(name) is None:
                say_kept(name)
                return
            save(file, content)
        elif name not in self.own and name.endswith(".ipynb"):
            return  # it may be the very notebook that is being exported
        self.own[name] = checksum(content)

    def sweep(self) -> list[str]:
        """Remove the export's own files that this one has no use for, and give their names."""
        stale = sorted(self.own.keys() - self.wanted)
        removed = [name for name in stale if self.read(name) is not None]
        for name in removed:
            (self.path / name).unlink()
            with suppress(OSError):  # it holds other files
                (self.path / name).parent.rmdir()
        self.own = {name: self.own[name] for name in self.own if name in self.wanted}
        return removed


def is_plain_export(file: Path) -> bool:
    """Whether this is a page of gridq 0.1's export, which kept no list: nbconvert's, unprompted."""
    if file.suffix != ".html" or not file.is_file():
        return False
    page = file.read_text("utf-8", "replace")
    signs = f"<title>{file.stem}</title>", '<body class="jp-Notebook"'
    return all(sign in page for sign in signs) and '<div class="jp-InputPrompt' not in page
