"""A self-check's result as HTML. Styles are inline, since notebooks strip style sheets."""

import base64
import re
from collections.abc import Mapping
from html import escape

from grader.feedback.plot import plot_svg
from grader.feedback.text import still_waiting, tally
from grader.results import ProblemResult, Status, points

_GREEN, _AMBER, _RED, _GREY = "#2f9e44", "#d98a00", "#e03131", "#868e96"
_LOOKS: dict[Status, tuple[str, str]] = {
    "passed": ("✓", _GREEN),
    "partial": ("◐", _AMBER),
    "needs-review": ("…", _GREY),
    "unanswered": ("○", _GREY),
    "failed": ("✗", _RED),
    "error": ("✗", _RED),
    "timeout": ("✗", _RED),
}


def with_code(text: str) -> str:
    """Escapes the text, and sets what is between backticks as code."""
    return re.sub(r"`([^`\n]+)`", r"<code>\1</code>", escape(text))


def _icon(status: Status) -> str:
    symbol, colour = _LOOKS[status]
    return f'<span style="color:{colour}" title="{status}">{symbol}</span>'


def _card(colour: str, body: str) -> str:
    style = f"border-left:4px solid {colour};padding:4px 12px;margin:4px 0;line-height:1.5"
    # The classes keep MathJax off any dollar signs in a student's values.
    return f'<div class="tex2jax_ignore mathjax_ignore" style="{style}">{body}</div>'


def problem_html(problem_id: str, result: ProblemResult) -> str:
    parts = [f"<b>{escape(problem_id)} {escape(result.title)}</b> &emsp;{tally(result)}"]
    shown = set()
    for check in result.checks:
        waiting = check.status in ("unanswered", "needs-review") and check.detail
        line = check.detail if waiting else check.about
        if line not in shown and (check.status != "unanswered" or waiting):
            parts.append(f"<div>{_icon(check.status)} {with_code(line)}</div>")
        shown.add(line)
        if check.detail and not waiting:
            detail = escape(f"{check.detail}\n{check.raised}".rstrip().replace("`", ""))
            parts.append(f'<pre style="margin:2px 0 6px 1.3em;white-space:pre-wrap">{detail}</pre>')
        if check.plot:
            source = base64.b64encode(plot_svg(check.plot).encode()).decode()
            alt = "Your curve against the expected one"
            parts.append(f'<img alt="{alt}" src="data:image/svg+xml;base64,{source}">')
    parts += [f"<div><b>Hint:</b> {with_code(hint)}</div>" for hint in result.hints]
    parts += [f"<div>{escape(result.fault)}</div>"] if result.fault else []
    return _card(_LOOKS[result.status][1], "".join(parts))


def summary_html(results: Mapping[str, ProblemResult]) -> str:
    left = '<td style="text-align:left">'
    rows = "".join(
        f"<tr><td>{_icon(each.status)}</td>{left}{escape(id_)}</td>{left}{escape(each.title)}</td>"
        f"{left}{tally(each)}</td></tr>"
        for id_, each in results.items()
    )
    return _card(_GREY, f"<b>{summary_line(results)}</b><table>{rows}</table>")


def summary_line(results: Mapping[str, ProblemResult]) -> str:
    earned = sum(each.score or 0 for each in results.values())
    most = sum(each.max_score for each in results.values())
    later = still_waiting(results.values())
    return f"{points(earned)} of {points(most)} points on the practice cases{later}"
