"""Renders Markdown with mathematics as HTML that is safe, whoever wrote it, and loads nothing."""

import functools
import re
from collections.abc import Sequence
from typing import Any

import nh3
from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin

from grader.reports.mathematics import typeset

_LONGEST_PROSE = 30_000  # Past these, the text is shown as it was typed.
_LONGEST_WITH_IMAGES = 5_000_000
_IMAGE = re.compile(r"data:image/(?:png|jpeg|gif);base64,[A-Za-z0-9+/=]+")
_LINK = re.compile(r"https?://|mailto:", re.I)
_NOT_EMPHASIS = re.compile(r"(?<=[a-zA-Z0-9α-ω)\]'])\*+(?=[a-zA-Z0-9α-ω(\[\\]|-\w)|__[a-z]+__")
_TAG = re.compile(r"""</?(\w+)(?:\s+[\w-]+\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'>]+))*\s*/?>""")

_HTML = """a b blockquote br center code del details div em font h1 h2 h3 h4 h5 h6 hr i img kbd li
    ol p pre s small span strong sub summary sup table tbody td th thead tr u ul"""
_MATHML = """math menclose mfrac mi mmultiscripts mn mo mover mpadded mphantom mprescripts mroot
    mrow mspace msqrt mstyle msub msubsup msup mtable mtd mtext mtr munder munderover"""
_MATHML_ATTRIBUTES = """accent accentunder columnalign columnspan display displaystyle fence form
    largeop linebreak linethickness lspace mathvariant maxsize minsize movablelimits notation
    rspace scriptlevel stretchy symmetric width"""
_SIZES = ("linethickness", "lspace", "maxsize", "minsize", "rspace", "width")
_MODEST = re.compile(r"-?\d(?:\.\d*)?(?:em|ex|pt|px)?")


def render_markdown(text: str, *, emphasis: bool = True) -> Markup:
    text = text.encode(errors="replace").decode()  # JSON can carry half of a surrogate pair.
    images: dict[str, str] = {}

    def set_aside(image: re.Match[str]) -> str:
        stand_in = f"data:image/png;base64,{len(images)}"
        images[stand_in] = image[0]
        return stand_in

    # The parser is slow on long runs of base64, so it never sees them.
    prose = _IMAGE.sub(set_aside, text[:_LONGEST_WITH_IMAGES])
    if len(text) > _LONGEST_WITH_IMAGES or len(prose) > _LONGEST_PROSE:
        return Markup("<pre>{}</pre>").format(text[:_LONGEST_WITH_IMAGES])
    html = _cleaner().clean(_parser(emphasis).render(prose))
    return Markup(_IMAGE.sub(lambda image: images.pop(image[0], image[0]), html))


@functools.cache
def _parser(emphasis: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"])
    parser.disable(["html_block", "reference"])  # One long reference can be cited many times.
    if not emphasis:
        parser.disable("emphasis")
    parser.inline.ruler.before("emphasis", "arithmetic", _arithmetic)
    parser.use(
        dollarmath_plugin,
        allow_labels=False,
        allow_blank_lines=False,
        double_inline=True,
        renderer=lambda tex, options: typeset(tex, display=options["display_mode"]),
    )
    parser.use(amsmath_plugin, renderer=lambda tex: typeset(tex, display=True))
    parser.add_render_rule("html_inline", _known_tag)
    parser.add_render_rule("math_inline_double", _displayed)
    for cell in ("th_open", "td_open"):
        parser.add_render_rule(cell, _aligned_cell)
    return parser


def _arithmetic(state: StateInline, silent: bool) -> bool:
    """In x*y*z, x**2 and __init__, the marks are not emphasis."""
    if not (match := _NOT_EMPHASIS.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        state.pending += match[0]
    state.pos = match.end()
    return True


def _known_tag(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """Other angle brackets stay text, so that nothing of `a<b and c>d` is lost."""
    source = tokens[index].content
    tag = _TAG.fullmatch(source)
    known = source.startswith("<!--") or (tag and tag[1].lower() in _HTML.split())
    return source if known else str(escape(source))


def _displayed(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    return typeset(tokens[index].content.strip(), display=True)


def _aligned_cell(_: Any, tokens: Sequence[Token], index: int, *rest: Any) -> str:
    """A strict content security policy forbids the usual `style` attribute."""
    side = str(tokens[index].attrs.get("style", "left")).removeprefix("text-align:")
    return f'<{tokens[index].tag} align="{side}">'


@functools.cache
def _cleaner() -> nh3.Cleaner:
    attributes = {tag: set(_MATHML_ATTRIBUTES.split()) for tag in _MATHML.split()}
    attributes |= {tag: {"align", "colspan", "rowspan"} for tag in ("td", "th")}
    attributes |= {"a": {"href"}, "img": {"src", "alt"}, "ol": {"start"}}
    return nh3.Cleaner(
        tags={*_HTML.split(), *_MATHML.split()},
        attributes=attributes,
        attribute_filter=_harmless,
        url_schemes={"data", "http", "https", "mailto"},
    )


def _harmless(tag: str, attribute: str, value: str) -> str | None:
    if attribute == "href":
        return value if _LINK.match(value) else None
    if attribute == "src":
        return value if _IMAGE.fullmatch(value) else None
    if attribute in _SIZES:
        return value if _MODEST.fullmatch(value) else None
    return value
