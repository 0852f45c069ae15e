"""A notebook as its student saved it, reduced to text, images and sanitised Markdown."""

import base64
import re
from collections.abc import Iterator

import msgspec
from markupsafe import Markup
from msgspec import Struct

from grader.limits import Limits
from grader.notebook.read import Cell, Unreadable, read_notebook
from grader.reports.markdown import render_markdown

_LONGEST_TEXT = 20_000  # Of one cell or output.
_MOST_OUTPUTS = 30  # Of one cell.
_MOST_MARKDOWN = 200_000  # In all, since it is slow to typeset. The rest is shown as it was typed.
_COST_OF_A_BLOCK = 200
_IMAGES = ("image/png", "image/jpeg", "image/gif")
_BASE64 = re.compile(r"[A-Za-z0-9+/=]+")
_PACKED = re.compile(r"[A-Za-z0-9+/=]{400,}")  # Such as the set-up cell's practice cases.
_COLOUR = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")

_Bundle = dict[str, object]  # By media type.


class _Output(Struct):
    text: str | list[str] = ""
    data: _Bundle = {}
    ename: str = ""
    evalue: str = ""


class _Extras(Struct):
    outputs: list[_Output] = []
    attachments: dict[str, _Bundle] = {}


def shown_cells(filename: str, content: bytes, limits: Limits) -> dict[int, list[Markup]]:
    """By number: the source, and then the outputs."""
    try:
        cells = read_notebook(filename, content, limits, outputs=True).cells
    except Unreadable:
        return {}
    typesetter = _Typesetter()
    return {cell.number: list(typesetter.cell(cell, _extras(cell))) for cell in cells}


def _extras(cell: Cell) -> _Extras:
    try:
        return msgspec.convert({"outputs": cell.outputs, "attachments": cell.attachments}, _Extras)
    except msgspec.ValidationError:  # Not as Jupyter writes them: the source is still shown.
        return _Extras()


class _Typesetter:
    def __init__(self) -> None:
        self._room = _MOST_MARKDOWN

    def cell(self, cell: Cell, extras: _Extras) -> Iterator[Markup]:
        yield self._prose(cell.source) if cell.kind == "markdown" else _plain(cell.source, "code")
        yield from filter(None, map(_image, extras.attachments.values()))
        yield from map(self._output, extras.outputs[:_MOST_OUTPUTS])
        if len(extras.outputs) > _MOST_OUTPUTS:
            yield _plain(f"and {len(extras.outputs) - _MOST_OUTPUTS} more outputs")

    def _output(self, output: _Output) -> Markup:
        """HTML is the last resort, since most of it needs the styles and scripts that it loses."""
        texts = {kind: _joined(value) for kind, value in output.data.items()}
        typeset = texts.get("text/markdown") or texts.get("text/latex")
        plain = texts.get("text/plain", _joined(output.text))
        plain = f"{output.ename}: {output.evalue}" if output.ename else plain
        if not plain or plain.startswith("<IPython."):
            typeset = typeset or texts.get("text/html")
        return _image(output.data) or (self._prose(typeset) if typeset else _plain(plain))

    def _prose(self, text: str) -> Markup:
        self._room -= _COST_OF_A_BLOCK + len(_PACKED.sub("", text))
        if self._room < 0:
            return _plain(text)
        return Markup('<div class="prose">{}</div>').format(render_markdown(text))


def _plain(text: str, kind: str = "output") -> Markup:
    text = _COLOUR.sub("", _PACKED.sub("…", text))
    if len(text) > _LONGEST_TEXT:
        text = text[:_LONGEST_TEXT] + "\n…"
    return Markup('<pre class="{}">{}</pre>').format(kind, text)


def _image(bundle: _Bundle) -> Markup | None:
    """As an image, SVG runs no script and loads nothing."""
    encoded = {kind: "".join(_joined(bundle.get(kind)).split()) for kind in _IMAGES}
    encoded["image/svg+xml"] = base64.b64encode(
        _joined(bundle.get("image/svg+xml")).encode()
    ).decode()
    for kind, data in encoded.items():
        if _BASE64.fullmatch(data):
            return Markup('<img alt="A saved picture" src="data:{};base64,{}">').format(kind, data)
    return None


def _joined(value: object) -> str:
    lines = value if isinstance(value, list) else [value]
    return "".join(line for line in lines if isinstance(line, str))
