"""Fills the templates, and wraps a fragment as a page that needs no other file."""

import functools
from importlib import resources

import jinja2
from markupsafe import Markup

from grader.feedback.notebook import with_code
from grader.feedback.plot import plot_svg
from grader.reports.markdown import render_markdown
from grader.results import Status, points

STATUS_WORDS: dict[Status, str] = {
    "passed": "Right",
    "partial": "Partly right",
    "failed": "Not right",
    "error": "Error",
    "timeout": "Out of time",
    "needs-review": "To be marked",
    "unanswered": "No answer",
}


def fragment(template: str, **values: object) -> Markup:
    return Markup(_templates().get_template(template).render(values))


def page(title: str, body: Markup) -> bytes:
    return fragment("page.html", title=title, body=body).encode(errors="replace")


def _counted(count: float, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{points(count)} {noun}s"


@functools.cache
def _templates() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("grader.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    templates.filters |= {
        "points": points,
        "percent": "{:.0%}".format,
        "counted": _counted,
        "in_words": STATUS_WORDS.get,
        "with_code": lambda text: Markup(with_code(text)),
        "plot": lambda plot: Markup(plot_svg(plot)),
        "markdown": render_markdown,
        # A whole class shares its prompts and hints, so each is typeset once.
        "shared_markdown": functools.lru_cache(maxsize=1024)(render_markdown),
        # A hint is a docstring, in which p**L is a power and __init__ a name.
        "hint": functools.lru_cache(maxsize=1024)(
            functools.partial(render_markdown, emphasis=False)
        ),
    }
    style = resources.files("grader.reports").joinpath("style.css").read_text(encoding="utf-8")
    templates.globals["style"] = Markup(style)
    return templates
