"""Writing files so that a cut-off copy never looks like work, and nobody's work is lost."""

from pathlib import Path


def save(file: Path, content: bytes) -> None:
    """Write a file whole or not at all."""
    file.parent.mkdir(parents=True, exist_ok=True)
    partial = file.with_name(f".{file.name}.partial")
    partial.write_bytes(content)
    partial.replace(file)


def save_new(file: Path, content: bytes) -> bool:
    """Write a file unless there is one. Returns whether it now holds this content."""
    if not file.exists():
        save(file, content)
    return file.read_bytes() == content


def say_kept(name: str | Path) -> None:
    print(f"Kept your {name}. For a fresh one, rename yours and run this again.")
