"""The `gridq` command."""

import argparse
import sys
from pathlib import Path

from .lessons import copy_lessons, export_lessons, open_lessons

USAGE = """gridq FOLDER [--no-open] [JupyterLab's options]
       gridq open FOLDER      open lessons that are there already
       gridq export FOLDER    write the lessons as web pages
       gridq new-course | release | grade ...    assignments; each has its own --help"""


def main(arguments: list[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    if arguments[:1] in (["new-course"], ["release"], ["grade"]):
        from .grading.commands import main as grading

        return grading(arguments)
    verb = arguments[0] if arguments[:1] in (["open"], ["export"]) else None
    about = "Copies the lessons to FOLDER, never over a file of yours, and opens them."
    parser = argparse.ArgumentParser("gridq", USAGE, about, allow_abbrev=False)
    parser.add_argument("folder", metavar="FOLDER", type=lambda text: Path(text).expanduser())
    parser.add_argument("--no-open", action="store_true", help="copy only")
    given, options = parser.parse_known_args(arguments[bool(verb) :])
    if options and (not options[0].startswith("-") or verb == "export" or given.no_open):
        parser.error(f"unexpected {options[0]!r}. Put a folder's name in quotes if it has spaces.")
    try:
        if verb == "export":
            export_lessons(given.folder)
            return 0
        if verb is None:
            copy_lessons(given.folder)
        if not given.no_open:
            open_lessons(given.folder, options)
    except OSError as error:
        print(f"gridq: {error}. Pick a folder that you can write to.", file=sys.stderr)
        return 1
    return 0
