"""Cuts the text of a formula into the tokens of the grammar."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from grader.formulas.errors import FormulaError, ambiguous
from grader.formulas.names import Vocabulary
from grader.formulas.spelling import GREEK

_MAX_NESTING = 60
_MAX_BARS = 200


class Token(NamedTuple):
    kind: str
    text: str
    is_spaced: bool = False  # Whether white space comes before it.


_SUBSCRIPT = r"_(?:\{[\w\s,\\]*\}|[A-Za-z0-9]+|\\[A-Za-z]+)"
_VARIABLE = rf"\s*(\\[A-Za-z]+(?:{_SUBSCRIPT})?|[A-Za-z](?:{_SUBSCRIPT})?)\s*"
_D = r"\s*(?:d|\\partial)\s*"
_ORDER = r"(?:\^\s*\{?\s*(\d)\s*\}?)?"
_DERIVATIVE = re.compile(
    rf"\\frac\s*\{{{_D}{_ORDER}\s*\}}\s*\{{{_D}{_VARIABLE}{_ORDER}\s*\}}"
    rf"|{_D}{_ORDER}/{_D}(?![A-Za-z]{{2}}){_VARIABLE}{_ORDER}"
)
_LEIBNIZ = re.compile(rf"\\frac\s*\{{{_D}[^{{}}]+\}}\s*\{{{_D}{_VARIABLE}{_ORDER}\s*\}}")
_DIFFERENTIAL = re.compile(rf"d{_VARIABLE}(?![A-Za-ce-z])")
_TOKEN = re.compile(
    r"(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?)"
    r"|\\(?P<edge>begin|end)\s*\{(?P<environment>[a-zA-Z]+)\}(?:(?<=array\})\{[lcr| ]*\})?"
    r"|(?P<indexed>\\(?:sum|prod|int|log)(?![A-Za-z])|log(?=_))"
    rf"|\\(?P<command>[A-Za-z]+(?:\s*{_SUBSCRIPT})?)"
    rf"|(?P<word>[A-Za-z][A-Za-z0-9]*(?:{_SUBSCRIPT})*)"
    r"|(?P<sign>\*\*|//|[<>=!]=|!!|\.T\b|&&|\\[{}]|\S)"
)
_KINDS = {
    **dict.fromkeys(("+", "-", "±", "∓"), "SIGN"),
    **dict.fromkeys(("*", "/", "//", "%", "@"), "TIMES"),
    **dict.fromkeys(("^", "**"), "POWER"),
    **dict.fromkeys(("<", "<=", ">", ">=", "=", "==", "!="), "RELATION"),
    **dict.fromkeys(("!", "!!", "°", ".T"), "POSTFIX"),
    **dict.fromkeys(("⌊", "⌈", "⟦"), "FENCE"),
    **dict.fromkeys(("⌋", "⌉", "⟧"), "END_FENCE"),
    **dict.fromkeys(("&", "&&", "and"), "_AND"),
    **dict.fromkeys(("~", "not"), "_NOT"),
    **{"(": "ROUND", ")": "_END_ROUND", "[": "SQUARE", "]": "_END_SQUARE", "|": "BAR"},
    **{"{": "CURLY", "}": "_END_CURLY", "\\{": "SET", "\\}": "_END_SET"},
    **{",": "COMMA", "_": "_BELOW", "⏎": "_ROW", "or": "_OR", "√": "FUNCTION"},
    **{"\\frac": "FRACTION", "\\binom": "BINOMIAL", "\\sqrt": "ROOT", "\\int": "INTEGRAL"},
    **{"\\sum": "REPEAT", "\\prod": "REPEAT", "\\log": "FUNCTION", "log": "FUNCTION"},
}
_OPENING = frozenset({"ROUND", "SQUARE", "CURLY", "SET", "FENCE", "BEGIN"})
_CLOSING = frozenset({"_END_ROUND", "_END_SQUARE", "_END_CURLY", "_END_SET", "END_FENCE", "_END"})
_STARTS = _OPENING | {"NUMBER", "NAME", "CALL", "FUNCTION", "FRACTION", "BINOMIAL", "ROOT"}
_ENDS = _CLOSING | {"NUMBER", "NAME", "POSTFIX", "DIFFERENTIAL"}


def tokenize(text: str, vocabulary: Vocabulary) -> list[Token]:
    tokens = _pair_bars(list(_scan(text, vocabulary)))
    opened: list[str] = []
    result = []
    for index, token in enumerate(tokens):
        following = tokens[index + 1].kind if index + 1 < len(tokens) else ""
        if token.kind in _OPENING:
            opened.append(token.kind)
        elif token.kind in _CLOSING and opened:
            opened.pop()
        elif token.kind == "FUNCTION" and following in ("ROUND", "CURLY"):
            token = token._replace(kind="CALL")
        elif token.kind == "ROOT" and following == "SQUARE":
            token = token._replace(kind="NTH_ROOT")
        elif token.text == "&" and opened[-1:] == ["BEGIN"]:
            token = token._replace(kind="_CELL")
        elif token.kind == "COMMA" and opened[-1:] == ["BEGIN"]:
            continue
        elif token.kind == "COMMA" and not opened:
            _refuse_decimal_comma(tokens[max(index - 1, 0) : index + 2])
        elif token.kind == "_ROW" and following == "_END":
            continue
        if len(opened) > _MAX_NESTING:
            raise FormulaError(f"The formula nests brackets more than {_MAX_NESTING} deep.")
        result.append(token)
    if opened:
        raise FormulaError("A bracket is opened and never closed.")
    return result


def _refuse_decimal_comma(around: list[Token]) -> None:
    kinds = [token.kind for token in around]
    if kinds == ["NUMBER", "COMMA", "NUMBER"] and not around[2].is_spaced:
        left, right = around[0].text, around[2].text
        one_number = left + right if len(right) == 3 and left != "0" else f"{left}.{right}"
        raise ambiguous(f"{left},{right}", one_number, f"({left}, {right})")


def _scan(text: str, vocabulary: Vocabulary) -> Iterator[Token]:
    position = open_integrals = 0
    while match := _TOKEN.search(text, position):
        start, is_spaced = match.start(), match.start() > position
        if open_integrals and (found := _DIFFERENTIAL.match(text, start)):
            open_integrals -= 1
            position = found.end()
            yield Token("DIFFERENTIAL", _variable(found[1], vocabulary))
        elif (found := _DERIVATIVE.match(text, start)) and not vocabulary.symbol("d"):
            order, variable, _ = found.groups()[:3] if found[2] else found.groups()[3:]
            position = found.end()
            yield Token("DERIVATIVE", f"{order or 1}{_variable(variable, vocabulary)}", is_spaced)
        elif (found := _LEIBNIZ.match(text, start)) and not vocabulary.symbol("d"):
            raise ambiguous(found[0], "a quotient", r"a derivative, \frac{d}{dx}(...)")
        else:
            position = match.end()
            if match[0] == "\\int":
                open_integrals += 1
            for place, (kind, value) in enumerate(_meanings(match, vocabulary)):
                yield Token(kind, value, is_spaced and not place)


def _plain_word(word: str) -> str:
    return re.sub(r"[\\{}\s,]", "", word)


def _variable(word: str, vocabulary: Vocabulary) -> str:
    return vocabulary.symbol(_plain_word(word)) or _plain_word(word)


def _meanings(match: re.Match[str], vocabulary: Vocabulary) -> Iterator[tuple[str, str]]:
    text, after = match[0], match.string[match.end() : match.end() + 20]
    if match["number"]:
        yield "NUMBER", text
    elif match["edge"]:
        yield "BEGIN" if match["edge"] == "begin" else "_END", match["environment"]
    elif text in _KINDS and not vocabulary.symbol(text if text.isalpha() else ""):
        yield _KINDS[text], {"√": "sqrt", "\\log": "log"}.get(text, text)
    elif match["sign"]:
        raise FormulaError(f"The formula holds {text!r}, which has no meaning in it.")
    elif text == "S" and re.match(r"\(\d+\)", after) and not vocabulary.symbol("S"):
        return  # SymPy's S(1)/2.
    elif text in ("if", "for", "when") and "cases" in match.string:
        return
    elif (
        text == "j" and match.string[: match.start()][-1:].isdigit() and not vocabulary.symbol("j")
    ):
        yield "IMAGINARY", text
    else:
        word = _plain_word(text)
        is_called = after.lstrip().startswith("(") or (after.startswith("{") and word not in GREEK)
        for name in vocabulary.split(word, is_called=is_called, is_command=bool(match["command"])):
            if name.is_function:
                yield "FUNCTION", name.text
            else:
                yield "NUMBER" if name.text.isdigit() else "NAME", name.text


def _pair_bars(tokens: list[Token]) -> list[Token]:
    """Decides which `|` opens an absolute value, which closes one, and which means `or`."""
    kinds = ["", *(token.kind for token in tokens), ""]
    if "RELATION" in kinds:
        tokens = [
            token._replace(kind="_OR")
            if kinds[i : i + 3] == ["_END_ROUND", "BAR", "ROUND"]
            else token
            for i, token in enumerate(tokens)
        ]
    bars = [i for i, token in enumerate(tokens) if token.kind == "BAR"]
    if len(bars) > _MAX_BARS:
        raise FormulaError("The formula has too many | signs. Write abs(...).")

    @cache
    def pairings(done: int, depth: int, last: str) -> list[str]:
        """Up to two ways to read the remaining bars."""
        if done == len(bars):
            return [""] if depth == 0 else []
        before, after = kinds[bars[done]], kinds[bars[done] + 2]
        follows_value = last == "⟧" if before == "BAR" else before in _ENDS
        ways = []
        if follows_value and depth:
            ways += ["⟧" + rest for rest in pairings(done + 1, depth - 1, "⟧")]
        # In `|x| - 2|y|` nobody means the second bar to open.
        if after in _STARTS or after == "BAR" or (after == "SIGN" and not ways):
            ways += ["⟦" + rest for rest in pairings(done + 1, depth + 1, "⟦")]
        return ways[:2]

    ways = pairings(0, 0, "")
    if not ways:
        raise FormulaError("The | signs do not pair up. Write abs(...).")
    if len(ways) > 1:
        raise FormulaError("The | signs are ambiguous: they pair up in two ways. Write abs(...).")
    paired = list(tokens)
    for index, fence in zip(bars, ways[0], strict=True):
        paired[index] = Token(_KINDS[fence], fence, tokens[index].is_spaced)
    return paired
