"""Draws the student's curve against the expected one, as SVG."""

from collections.abc import Sequence
from html import escape

from grader.details import Plot

_WIDTH, _HEIGHT = 440, 220
_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 430, 26, 196
_EXPECTED, _RETURNED = "#2f81d6", "#d9480f"


def plot_svg(plot: Plot) -> str:
    expected = [y for y in plot.expected if y is not None] or [0.0]
    low, high = min(expected), max(expected)
    # Points far from the expected curve are left out, or they would flatten it.
    margin = 2 * (high - low or 1.0)
    seen = [y for y in plot.returned if y is not None and low - margin <= y <= high + margin]
    low, high = min([low, *seen]), max([high, *seen])
    high = high if high > low else low + max(1.0, abs(low))

    def across(x: float) -> float:
        return _LEFT + (x - plot.x[0]) / (plot.x[-1] - plot.x[0] or 1) * (_RIGHT - _LEFT)

    def up(y: float) -> float:
        return _BOTTOM - (y - low) / (high - low) * (_BOTTOM - _TOP)

    def curve(ys: Sequence[float | None], style: str) -> str:
        steps, pen = [], "M"
        for x, y in zip(plot.x, ys, strict=True):
            if y is not None and low <= y <= high:
                steps.append(f"{pen}{across(x):.1f} {up(y):.1f}")
            pen = "L" if y is not None and low <= y <= high else "M"
        return f'<path d="{"".join(steps)}" fill="none" {style}/>'

    def label(x: float, y: float, text: str, anchor: str, colour: str = "#808890") -> str:
        return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{text}</text>'

    xs, ys = (plot.x[0], plot.x[len(plot.x) // 2], plot.x[-1]), (low, (low + high) / 2, high)
    name = escape(plot.answer)
    parts = [
        f'<path d="M{_LEFT} {_TOP}V{_BOTTOM}H{_RIGHT}" fill="none" stroke="#808890"/>',
        *(label(across(x), _BOTTOM + 16, f"{x:.3g}", "middle") for x in xs),
        *(label(_LEFT - 6, up(y) + 4, f"{y:.3g}", "end") for y in ys),
        curve(plot.expected, f'stroke="{_EXPECTED}" stroke-width="2.5"'),
        curve(plot.returned, f'stroke="{_RETURNED}" stroke-width="2" stroke-dasharray="6 4"'),
        label(_LEFT, 14, "── expected", "start", _EXPECTED),
        label(_LEFT + 110, 14, f"- - your {name}", "start", _RETURNED),
    ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" role="img" '
        f'width="{_WIDTH}" height="{_HEIGHT}" font-family="sans-serif" font-size="12">'
        f"<title>{name} against the expected curve</title>{''.join(parts)}</svg>"
    )
