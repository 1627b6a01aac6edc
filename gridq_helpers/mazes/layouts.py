"""Cuts text into rows of cells: plain characters, a table, a literal or a line drawing."""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby, zip_longest
from typing import Any

from ..grids import LARGEST_SIDE, check_size
from .legends import foreign, listed

Rows = Sequence[Sequence[str]]
SUPPORTED = (
    "A maze can be a grid of characters, a table with one symbol a cell (CSV, or a Python or Java "
    "literal) or a +--+ line drawing, in a UTF-8 text file."
)
SEPARATORS = ";\t|,"
NUMBER = r"-?\d+\.?\d*(e[+-]\d+)?"
SIZE = r"\s*\d{1,3}([\s,;x×]+\d{1,3})?[\s,;]*"


def cut(text: str) -> tuple[Rows, str]:
    """The rows of cells, and sentences on what was skipped or redrawn."""
    if "\0" in text:
        raise ValueError(f"This is a picture, a workbook or UTF-16 text. {SUPPORTED}")
    if re.search(r"(?i)\bcell\W+[NSEW]\W+[NSEW]\W+[NSEW]\b", text[:1000]):
        raise ValueError(f"This lists each cell's walls, and is not a grid. {SUPPORTED}")
    lines = [line for line in unbracket(text).replace("\xa0", " ").splitlines() if line]
    filled = [n for n, line in enumerate(lines) if line.strip(SEPARATORS + ' "')]
    if len(filled) > 3 * LARGEST_SIDE:  # too many even with titles, or a drawing's tall rooms
        check_size(len(filled), len(lines[filled[-1]]))
    body = [n for n in filled if not is_title(lines[n], lines[filled[len(filled) * 2 // 3]])]
    if not body:
        raise ValueError(f"There is no maze here. {SUPPORTED}")
    titles = [lines[n].strip(SEPARATORS + " ") for n in filled if not body[0] <= n <= body[-1]]
    notes = f" Skipped {listed(titles)}." if titles else ""
    lines = lines[body[0] : body[-1] + 1]
    if re.match(r"\+[^-]*-.*\+", lines[0].lstrip()[:50]) and any("|" in line for line in lines):
        return blocks(lines), f"{notes} The lines of the drawing became blocks of '#'."
    return split(lines), notes


def unbracket(text: str) -> str:
    """A literal, rewritten with one row a line. Any other text is left as it is."""
    for brackets in (r"[\[{]([^\[\]{}]*)[\]}]", r"\(([^()]*)\)"):
        groups = [group for group in re.findall(brackets, text) if re.search(r"\S[,\s]", group)]
        if len(groups) == 1 and (strings := re.findall(r"""["']([^"'\n]{2,})["']""", groups[0])):
            return "\n".join(strings)
        if len(groups) > 1 and sum(map(len, groups)) > len("".join(text.split())) / 4:
            return "\n".join(" ".join(group.split()) for group in groups)
    return text


def is_title(line: str, typical: str) -> bool:
    """Words or a size. It takes two signs of a title, so that a row with a typo stays a row."""
    other_length = len(line.strip()) != len(typical.strip())
    if re.fullmatch(SIZE, line):
        return other_length or not re.search(r"\d", typical) and not set(line) <= set("01,; \t")
    if re.fullmatch(r"(?i)map|sep=.|```\w*", line.strip()):  # MovingAI, Excel and Markdown
        return True
    cells = re.findall(f"[^{SEPARATORS}]+", line[:200])
    if 2 * sum(len(symbol(cell)) == 1 for cell in cells) > max(2, len(cells)):
        return False
    words = re.sub(r"(?i)true|false", "", line[:200])
    signs = foreign(words) + other_length + bool(re.search("[A-Z][a-z]{2}", words))
    return signs >= 2 and bool(re.search(r"[^\W\d]{3}", words))


def split(lines: list[str]) -> Rows:
    filled = [line.strip() for line in lines if line.strip()]
    for separator in SEPARATORS:
        if 2 * sum(separator in line.strip(" ") for line in lines) > len(filled):
            return tidy([line.split(separator) for line in lines])
    has_floor = any(re.search("[.01FOfo]", line) for line in filled)
    spaced = rf"(?i)\S|{NUMBER}|true|false|'.'"
    words = {word for line in filled[:20] for word in line.split()}
    if " " in filled[0] and all(re.fullmatch(spaced, word) for word in words):
        if has_floor:
            return tidy([line.split() for line in filled])
        flush = textwrap.dedent("\n".join(lines)).splitlines()
        boxed = "  " not in filled[0] and len({len(line) for line in filled}) == 1
        if boxed and len(filled[0]) > 3 and not any(line[1::2].strip() for line in flush):
            return tidy([line[::2] for line in flush])
    if has_floor and len({len(line) for line in filled}) == 1 and " " not in "".join(filled):
        return tidy(filled)
    return tidy([line.rstrip("\t") for line in lines])


def blocks(lines: list[str]) -> Rows:
    """A line drawing of n rooms a side, as 2n + 1 blocks a side."""
    posts = sorted({post.start() for line in lines for post in re.finditer(r"\+", line)})
    check_size(2 * sum("+" in line for line in lines) - 1, 2 * len(posts) - 1)
    edges = [edge for post in posts for edge in (post, post + 1)]
    rows = []
    for _, band in groupby(lines, lambda line: "+" in line):  # a room may be several lines high
        line = re.sub("[-+|]", "#", "".join(map(max, zip_longest(*band, fillvalue=" "))))
        rows.append([re.sub("#+", "#", line[a:b]) for a, b in zip(edges, edges[1:], strict=False)])
    return tidy(rows)


def symbol(cell: Any) -> str:
    """One spelling for a cell: "s" is S, 1.0 and True are 1, and nothing is a space."""
    text = str(cell).strip().strip("\"'").strip().upper()
    if re.fullmatch(r"\d([.,]0*)?(E\+00)?", text):
        return text[0]
    return {"TRUE": "1", "FALSE": "0", "": " "}.get(text, text)


def tidy(rows: Sequence[Sequence[Any]]) -> Rows:
    """Rows of symbols, without the blank margins. Rows may still differ in length."""
    spelling = {cell: symbol(cell) for cell in set().union(*rows)}
    blank = {cell for cell, spelled in spelling.items() if spelled == " "}
    marked = [row for row in rows if not blank.issuperset(row)]
    if not marked:
        raise ValueError(f"There is no maze here. {SUPPORTED}")
    left = min(next(n for n, cell in enumerate(row) if cell not in blank) for row in marked)
    right = max(
        len(row) - next(n for n, cell in enumerate(reversed(row)) if cell not in blank)
        for row in marked
    )
    # Where blank cells are the floor, a blank row of the full width is floor too.
    if any(not blank.isdisjoint(row[left:right]) for row in marked):
        marked = [row for row in rows if len(row) == right or not blank.issuperset(row)]
    check_size(len(marked), right - left)
    return [[spelling[cell] for cell in row[left:right]] for row in marked]
