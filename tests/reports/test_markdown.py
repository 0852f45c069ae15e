from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from grader.reports.markdown import render_markdown

PIECES = [
    *["$", "$$", "`", "\n\n", "<", ">", '"', "{", "}", "|", "\\text{", "\\href{", "\\style{", "x"],
    *["<script>", "<img src=x onerror=a()>", "<svg onload=a()>", "<b style=color:red>", "<!--"],
    *[
        "[a](javascript:a())",
        "![a](https://example.org/a.png)",
        "<a href=javascript:a()>",
        "\ud800",
    ],
]


def tags(html):
    found, parser = [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: found.append((tag, dict(attributes)))
    parser.feed(html)
    return found


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_no_text_runs_loads_or_styles_anything(text):
    for tag, attributes in tags(render_markdown(text)):
        assert tag not in ("script", "svg")
        assert attributes.keys().isdisjoint(["onerror", "onload", "style", "src", "href"])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (r"$\frac{a}{b}$", "<mfrac>"),
        (r"$$\begin{aligned} a &= b \\ c &= d \end{aligned}$$", "<mtable"),
        (r"$\mathbf{x}$", "𝐱"),
        (r"$\def\a{\a\a}\a$", "<code>"),
        ("x*y*z + 2*(a+b)*-c", "x*y*z + 2*(a+b)*-c"),
        ("x**2 + y**2 in __init__", "x**2 + y**2 in __init__"),
        ("It is **not** *so*.", "<strong>not</strong> <em>so</em>"),
        ("a<b and c>d", "a&lt;b and c&gt;d"),
        ("| a |\n|--:|\n| 1 |", '<td align="right">'),
        ("![a](data:image/png;base64,AAAA)", 'src="data:image/png;base64,AAAA"'),
        ("[" * 40_000, "<pre>[[["),
    ],
    ids=lambda text: text[:20],
)
def test_it_renders(text, expected):
    assert expected in render_markdown(text)
