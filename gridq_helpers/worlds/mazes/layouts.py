"""Cuts text into rows of cells: plain characters, a table, a literal or a line drawing."""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Any

from ..grids import LARGEST_SIDE, check_size
from .legends import foreign, has_own_floor
from .symbols import BLANK, NUMBER, PADDING, listed, symbol

Rows = Sequence[Sequence[str]]
SUPPORTED = (
    "A maze can be a grid of characters, a table with one symbol a cell (CSV, or a Python or Java "
    "literal) or a +--+ line drawing, in a UTF-8 text file."
)
SEPARATORS = ";\t|,"
SIZE = r"\s*\d{1,3}([\s,;x×]+\d{1,3})?[\s,;]*"


def cut(lines: list[str], has_rules: bool) -> tuple[Rows, str]:
    """The rows of cells, and sentences on what was skipped or redrawn."""
    text = "\n".join(lines)
    if re.search(r"(?i)\bcell\W+[NSEW]\W+[NSEW]\W+[NSEW]\b", text[:1000]):
        raise ValueError(f"This lists each cell's walls, and is not a grid. {SUPPORTED}")
    if rows := unbracket(text):
        return listed_rows(rows), ""
    above, lines, below = without_titles([line for line in lines if line])
    notes = f" Skipped {listed(above + below)}." if above or below else ""
    top = next(line for line in lines if line.strip())
    post = re.match(r"([+oO.*])[^-|,;]*-.*\1", top.lstrip()[:50])
    if post and any("|" in line for line in lines):
        notes += f" The drawing's lines and its posts {post[1]!r} became blocks of '#'."
        return blocks(lines, post[1]), notes
    rows = split(lines)
    if any(not title.startswith("sep=") for title in above):
        refuse_gap(rows[0], "top")
    if below or has_rules:
        refuse_gap(rows[-1], "bottom")
    return rows, notes


def refuse_gap(row: Sequence[str], side: str) -> None:
    if set(row) == {BLANK}:
        raise ValueError(
            f"The empty row at the {side} of this table could be floor, or a gap beside other "
            "text. If it is a gap, delete it. If it is floor, delete that text, and give any "
            "rules as keywords."
        )


def unbracket(text: str) -> Rows:
    """The rows of a literal. Any other text has none."""
    text = re.sub(r"(#|//) *[\[{].*", "", text)  # rows that are commented out
    for brackets in (r"[\[{]([^\[\]{}]*)[\]}]", r"\(([^()]*)\)"):
        groups = [group for group in re.findall(brackets, text) if re.search(r"\S[,\s]", group)]
        if len(groups) == 1 and (strings := re.findall(r"""["']([^"'\n]{2,})["']""", groups[0])):
            return strings
        is_most = sum(map(len, groups)) > len("".join(text.split())) / 4
        if is_most and (len(groups) > 1 or re.search(r"\[\s*\[", text)):
            check_size(len(groups), len(cells_of(groups[0])))
            if len(re.findall(r"[\[{]\s*[\[{]", text)) > 1:
                raise ValueError("This holds more than one grid. Keep just one of them.")
            return [cells_of(group) for group in groups]
    return []


def cells_of(group: str) -> list[str]:
    if re.search("[\"']", group) or "," not in group:
        return re.findall(r"""'[^']*'|"[^"]*"|[^\s,;]+""", group)
    return group.strip().removesuffix(",").split(",")


def listed_rows(rows: Sequence[Sequence[Any]]) -> Rows:
    """Rows from a list. Its strings may be indented text, unless they are all of one length."""
    rows = [row for row in rows if len(row)]
    is_text = any(isinstance(row, str) for row in rows) and len(set(map(len, rows))) > 1
    return symbols_of(rows, spelled_out=not is_text)


def without_titles(lines: list[str]) -> tuple[list[str], list[str], list[str]]:
    """The titles above a maze, its own lines, and the titles below it."""
    bare = [line.strip(SEPARATORS + ' "') for line in lines]
    filled = [n for n, line in enumerate(bare) if line]
    if len(filled) > 3 * LARGEST_SIDE:  # too many even with titles, or a drawing's tall rooms
        check_size(len(filled), len(lines[filled[-1]]))
    body = [n for n in filled if not is_title(lines[n], lines[filled[len(filled) * 2 // 3]])]
    if not body:
        raise ValueError(f"There is no maze here. {SUPPORTED}")
    above, below = [n for n in filled if n < body[0]], [n for n in filled if n > body[-1]]
    own = lines[max(above, default=-1) + 1 : min(below, default=len(lines))]
    return [bare[n] for n in above], own, [bare[n] for n in below]


def is_title(line: str, typical: str) -> bool:
    """Words or a size. It takes two signs of a title, so that a row with a typo stays a row."""
    other_length = len(line.strip()) != len(typical.strip())
    if re.fullmatch(SIZE, line):
        width = len(re.split(f"[{SEPARATORS}]", line))
        if width > 2 and str(width) not in re.findall(r"\d+", line):
            return False  # a sheet's row with few numbers in it: a size would give the width
        return other_length or not re.search(r"\d", typical) and not set(line) <= set("01,; \t")
    if re.fullmatch(r"(?i)map|sep=.|```\w*", line.strip()):  # MovingAI, Excel and Markdown
        return True
    cells = [cell for cell in re.split(f"[{SEPARATORS}]", line[:200]) if cell.strip(PADDING)]
    if 2 * sum(len(symbol(cell)) == 1 for cell in cells) > max(2, len(cells)):
        return False
    words = re.sub(r"(?i)true|false|none", "", line[:200])
    signs = foreign(words) + other_length + bool(re.search("[A-Z][a-z]{2}", words))
    return signs >= 2 and bool(re.search(r"[^\W\d]{3}", words))


def split(lines: list[str]) -> Rows:
    filled = [line.strip() for line in lines if line.strip()]
    for separator in SEPARATORS:
        if 2 * sum(separator in line.strip(" ") for line in lines if line.strip()) > len(filled):
            return table(lines, separator)
    has_floor = any(re.search("[.01FOfo]", line) for line in filled)
    spaced = rf"(?i)\S|{NUMBER}|true|false|none|'.'"
    words = {word for line in filled[:20] for word in line.split()}
    if all(re.fullmatch(spaced, word) for word in words):
        if has_floor and " " in filled[0]:
            return symbols_of([line.split() for line in filled])
        if not has_floor and (rows := every_second_column(lines, filled)):
            return symbols_of(rows)
    if has_floor and len({len(line) for line in filled}) == 1 and " " not in "".join(filled):
        return symbols_of(filled)
    return symbols_of([line.rstrip("\t") for line in lines])


def every_second_column(lines: list[str], filled: list[str]) -> Rows:
    """The rows of a maze whose spaces are both floor and separators. Any other text has none."""
    flush = textwrap.dedent("\n".join(lines)).splitlines()
    if any(line[1::2].strip() for line in flush):
        return []
    boxed = "  " not in filled[0] and len({len(line) for line in filled}) == 1
    if boxed and len(filled[0]) > 3:
        return [line[::2] for line in flush]
    if len(filled) > 1 and any(re.search(r"\S \S \S", line) for line in filled):
        raise ValueError(
            "Every second column is empty, so it is unclear whether spaces separate the "
            "cells or are floor. Write the floor as '.'."
        )
    return []


def table(lines: list[str], separator: str) -> Rows:
    lines = [line for line in lines if separator in line or line.strip()]
    if separator == "|" and all(re.fullmatch(r"\|.*\|", line.strip()) for line in lines):
        lines = [line.strip()[1:-1] for line in lines]  # the outer bars are a frame
    return symbols_of([line.split(separator) for line in lines], spelled_out=True)


def blocks(lines: list[str], post: str) -> Rows:
    """A line drawing of n rooms a side, as 2n + 1 blocks a side."""
    lines = [
        line.replace(post, "+") if line.lstrip().startswith(post) else line
        for line in lines
        if line.strip()
    ]
    posts = sorted({found.start() for line in lines for found in re.finditer(r"\+", line)})
    check_size(2 * sum("+" in line for line in lines) - 1, 2 * len(posts) - 1)
    edges = [edge for place in posts for edge in (place, place + 1)]
    rows = []
    for _, band in groupby(lines, lambda line: "+" in line):  # a room may be several lines high
        line = re.sub("[-+|]", "#", "".join(map(max, zip_longest(*band, fillvalue=" "))))
        rows.append([re.sub("#+", "#", line[a:b]) for a, b in zip(edges, edges[1:], strict=False)])
    return symbols_of(rows, spelled_out=True)


def symbols_of(rows: Sequence[Sequence[Any]], spelled_out: bool = False) -> Rows:
    """Rows of symbols, which may differ in length.

    Blank edges are a margin, unless the floor is blank and separators have `spelled_out` each cell.
    """
    cells = set().union(*rows)
    blank = {cell for cell in cells if not str(cell).strip().strip(PADDING)}
    marked = [n for n, row in enumerate(rows) if not blank.issuperset(row)]
    if not marked:
        raise ValueError(f"There is no maze here. {SUPPORTED}")
    spans = [marked_span(rows[n], blank) for n in marked]
    left, right = min(first for first, _ in spans), max(end for _, end in spans)
    check_size(len(marked), right - left)
    spelling = {cell: symbol(cell) for cell in cells}

    has_gaps = any(not blank.isdisjoint(rows[n][left:right]) for n in marked)
    if spelled_out and (has_gaps or not has_own_floor(set(spelling.values()))):
        left, right = 0, max(map(len, rows))
    elif has_gaps:  # in plain text, a row of spaces as wide as the maze is floor
        inside = rows[marked[0] : marked[-1] + 1]
        rows = [row for row in inside if len(row) == right or not blank.issuperset(row)]
    else:
        rows = [rows[n] for n in marked]
    check_size(len(rows), right - left)
    return [[spelling[cell] for cell in row[left:right]] for row in rows]


def marked_span(row: Sequence[Any], blank: set[Any]) -> tuple[int, int]:
    """The slice of a row that is left when its blank ends are cut off."""
    first = next(n for n, cell in enumerate(row) if cell not in blank)
    return first, len(row) - next(n for n, cell in enumerate(reversed(row)) if cell not in blank)
