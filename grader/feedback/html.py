"""A check's details as HTML, for pages and for notebooks."""

import base64
import itertools
import re
from collections.abc import Callable, Iterable
from html import escape

from grader.details import Detail, Message, Picture, Plot, TableDiff, TextDiff
from grader.feedback.plot import plot_svg
from grader.feedback.rows import DIFF_LEGEND, DIFF_SIGNS, more_rows, table_lines
from grader.feedback.text import detail_lines

# Turns the name of a style into an attribute. A page may have no `style`, and a notebook no sheet.
Styling = Callable[[str], str]


def by_class(name: str) -> str:
    return f'class="{name}"'


def with_code(text: str) -> str:
    """Escapes the text, and sets what is between backticks as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def details_html(details: Iterable[Detail], styled: Styling = by_class) -> str:
    """A call and what came of it share one block of code."""
    blocks = []
    for is_code, run in itertools.groupby(details, key=_is_code):
        if is_code:
            text = escape("\n".join(detail_lines(run)))
            blocks.append(f"<pre {styled('tried')}>{text}</pre>")
        else:
            blocks += [_block(detail, styled) for detail in run]
    return "".join(blocks)


def _is_code(detail: Detail) -> bool:
    return not isinstance(detail, Message | TableDiff | TextDiff | Plot | Picture)


def _block(detail: Detail, styled: Styling) -> str:
    match detail:
        case TableDiff():
            return _table(detail, styled)
        case TextDiff():
            return _text_diff(detail, styled)
        case Plot():
            svg = plot_svg(detail).encode()
            return _image("image/svg+xml", svg, "Your curve against the expected one", styled)
        case Picture():
            return _image("image/png", detail.png, "The figure that the answer drew", styled)
    assert isinstance(detail, Message)
    return f"<div {styled('message')}>{with_code(detail.text)}</div>"


def _image(media_type: str, content: bytes, description: str, styled: Styling) -> str:
    source = f"data:{media_type};base64,{base64.b64encode(content).decode()}"
    return f'<img {styled("picture")} alt="{description}" src="{source}">'


def _table(table: TableDiff, styled: Styling) -> str:
    titles = "".join(f"<th>{escape(title)}</th>" for title in (table.index_name, *table.columns))
    rows = []
    for line in table_lines(table):
        differs = styled("returned" if line.side == "yours" else "expected")
        cells = "".join(
            f"<td {differs}>{escape(text)}</td>" if is_different else f"<td>{escape(text)}</td>"
            for text, is_different in line.cells
        )
        side = f"<td {styled('caption')}>{line.side}</td>"
        rows.append(f"<tr>{side}<th>{escape(line.label)}</th>{cells}</tr>")
    more = f"<div {styled('caption')}>{more_rows(table)}</div>" if table.more_rows else ""
    return (
        f"<div {styled('rows')}><table><thead><tr><td></td>{titles}</tr></thead>"
        f"<tbody>{''.join(rows)}</tbody></table></div>{more}"
    )


def _text_diff(diff: TextDiff, styled: Styling) -> str:
    lines = []
    for line in diff.lines:
        text = escape(f"{DIFF_SIGNS[line.found_in]} {line.text}")
        is_common = line.found_in == "both"
        lines.append(text if is_common else f"<span {styled(line.found_in)}>{text}</span>")
    block = "\n".join(lines)
    return (
        f"<div {styled('caption')}>{with_code(diff.subject)} ({DIFF_LEGEND})</div>"
        f"<pre {styled('tried')}>{block}</pre>"
    )
