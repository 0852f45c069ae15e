"""Typesets TeX as MathML Core, the part of MathML that browsers draw with no script or download."""

import contextlib
import html
import re
import unicodedata
from xml.etree.ElementTree import Element, tostring

from latex2mathml.converter import convert_to_element

_LONGEST = 4000
# A few macros can expand to gigabytes.
_EXPANDING = re.compile(r"\\(?:(?:re)?new[a-z]+|[egx]?def|let|DeclareMathOperator)(?![a-zA-Z])")
_RESPELLINGS = (  # What latex2mathml misreads, and a spelling that it reads.
    (r"(\\(?:begin|end))\{(?:aligned|align|split|eqnarray\*?)\}", r"\1{align*}"),
    (r"(\\(?:begin|end))\{gather(?:ed|\*)?\}", r"\1{matrix}"),
    (r"\\(?:begin|end)\{equation\*?\}|\\label\{[^{}]*\}|\\nonumber", ""),
    (r"(\\math(?:bb|bf|cal|frak|it|rm|scr|sf|tt)) +(\w)", r"\1{\2}"),
    (r"\\mathrm\{(\w)\}", r"\\mathrm{\1{}}"),
)
_ALPHABETS = {"script": "SCRIPT", "fraktur": "FRAKTUR", "bold-italic": "BOLD ITALIC"}
_OPENING, _CLOSING = set("([{⟨⌊⌈"), set(")]}⟩⌋⌉!")
_TIGHT = set("|‖/⊤")
_ACCENTS = {"^": "ˆ", "~": "˜"}
_LIMITS = re.compile(r"(?:arg)?(?:max|min)|lim|sup|inf")
_SCRIPTED = ("msub", "msup", "msubsup", "munder", "mover", "munderover")
_ROWS = ("mrow", "mtd", "mstyle", "msqrt")
_THIN = "0.167em"


def typeset(tex: str, *, display: bool) -> str:
    """MathML, or the source as code where it cannot be read."""
    if len(tex) <= _LONGEST and not _EXPANDING.search(tex):
        respelled = tex
        for pattern, spelling in _RESPELLINGS:
            respelled = re.sub(pattern, spelling, respelled)
        with contextlib.suppress(Exception):  # Its errors have no common base.
            math = convert_to_element(respelled, display="block" if display else "inline")
            for element in math.iter():
                _restyle(element)
            for row in [element for element in math.iter() if element.tag in _ROWS]:
                _space(row)
            return tostring(math, encoding="unicode")
    return f"<code>{html.escape(tex)}</code>"


def _restyle(element: Element) -> None:
    text = html.unescape(element.text or "")
    if (variant := element.get("mathvariant", "normal")) != "normal":
        text = "".join(_in_alphabet(letter, variant) for letter in text)
    element.text = text
    if element.tag == "mi" and text in ("⊤", "∞"):
        element.set("mathvariant", "normal")
    if element.tag == "msub" and _LIMITS.fullmatch(element[0].text or ""):
        element.tag, element[0].tag = "munder", "mo"
        element[0].set("movablelimits", "true")
    if element.tag == "msup" and html.unescape(element[-1].text or "") in ("′", "″", "‴"):
        element.tag = "mrow"  # Fonts raise a prime already.
    if element.tag == "mover" and (mark := element[-1]).tag == "mo":
        symbol = html.unescape(mark.text or "")
        if symbol in {*_ACCENTS, *"¯˙¨→"}:
            element.set("accent", "true")
            mark.set("stretchy", "false")
            mark.text = _ACCENTS.get(symbol, symbol)


def _in_alphabet(letter: str, variant: str) -> str:
    """Browsers ignore `mathvariant="bold"`, and expect Unicode's bold letters."""
    plain = re.sub(r"LATIN |GREEK |LETTER ", "", unicodedata.name(letter, ""))
    try:
        return unicodedata.lookup(f"MATHEMATICAL {_ALPHABETS.get(variant, variant)} {plain}")
    except KeyError:
        return letter


def _space(row: Element) -> None:
    """Spaces a row as TeX does, where a browser's own rules differ."""
    items = list(row)
    spaced = []
    for before, item, after in zip([None, *items], items, [*items[1:], None], strict=False):
        base = _base(item)
        text = base.text or ""
        if _is_function(item):
            base.attrib |= {"lspace": "0", "rspace": "0"}
            if before is not None and not _is_operator(before) and not _is_function(before):
                spaced.append(Element("mspace", width=_THIN))
            spaced.append(item)
            if after is not None and (_is_function(after) or not _is_fence(after)):
                spaced.append(Element("mspace", width=_THIN))
            continue
        is_sign = text in ("−", "+", "±") and before is not None and _is_operator(before)
        if base.tag == "mo" and (is_sign or text in _TIGHT):
            base.attrib |= {"lspace": "0", "rspace": "0"}
        beside_table = any(other is not None and other.tag == "mtable" for other in (before, after))
        if base.tag == "mo" and text in _TIGHT | _OPENING | _CLOSING:
            if beside_table:
                base.attrib |= {"stretchy": "true", "form": "postfix" if spaced else "prefix"}
            base.attrib.setdefault("stretchy", "true" if "minsize" in base.attrib else "false")
        spaced.append(item)
    row[:] = spaced


def _base(item: Element) -> Element:
    return _base(item[0]) if item.tag in _SCRIPTED and len(item) else item


def _is_function(item: Element) -> bool:
    base = _base(item)
    return base.tag in ("mi", "mo") and bool(re.fullmatch(r"[A-Za-z][A-Za-z\s]+", base.text or ""))


def _is_operator(item: Element) -> bool:
    """Whether what follows it starts an operand."""
    base = _base(item)
    return base.tag == "mo" and base.text not in _CLOSING | {"|", "‖", "…", "⋯"}


def _is_fence(item: Element) -> bool:
    first = item[0] if item.tag == "mrow" and len(item) else item
    return first.tag == "mo" and first.text in _OPENING | _CLOSING | {",", "."}
