"""A student's Markdown, made safe to show: its pictures stay, and its HTML becomes text."""

import html
import re
import textwrap
from urllib.parse import unquote

from nbconvert.filters.markdown_mistune import IPythonRenderer, MarkdownWithMath
from nbformat import NotebookNode, from_dict

from .uploads import Cell

PICTURE = re.compile(r"!\[[^\[\]\n]*\]\(<?attachment:([^\n)>\"]+)[^\n)]*\)")


class Trial(IPythonRenderer):
    """The marking page's renderer, but that it fails on a link that could run a script there."""

    def link(self, text: str, url: str, title: str | None = None) -> str:
        if ":" in html.unescape(url) and not re.match(r"(?i)https?:|mailto:", url):
            raise ValueError(url)
        return super().link(text, url, title)


def fill(cell: NotebookNode, copy: Cell) -> None:
    """Give a cell the content of a student's."""
    cell.source = copy.source
    if cell.cell_type == "code":
        return
    used = [name for name in copy.pictures if f"attachment:{name}" in unquote(copy.source)]
    labels = {name: f"picture-{n}" for n, name in enumerate(used)}
    cell.attachments = from_dict({labels[name]: copy.pictures[name] for name in used})

    def shown(link: re.Match[str]) -> str:
        label = labels.pop(unquote(link[1].strip()), None)
        return f"![A pasted picture](attachment:{label})" if label else "*(picture not shown)*"

    # A space after `<` makes any HTML tag plain text, and leaves mathematics as it is.
    cell.source = re.sub(r"<(?=[A-Za-z/!?])", "< ", PICTURE.sub(shown, copy.source))
    # The rest were put in by other means, such as an <img> tag.
    below = "".join(f"\n\n![A pasted picture](attachment:{label})" for label in labels.values())
    try:
        MarkdownWithMath(Trial(escape=False, attachments=cell.attachments)).render(cell.source)
    except Exception:  # any other failure here would fail the whole marking page
        cell.source = textwrap.indent(cell.source, "    ")
    cell.source += below
