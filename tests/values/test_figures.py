"""A figure is compared by what it shows, whichever library drew it."""

import random

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from round_trip import assert_refused_or_usable, first_difference, unlocks

from grader.values import figures
from grader.values.describe import diagnose
from grader.values.parts import unfit

sns = pytest.importorskip("seaborn")

DATA = pd.DataFrame({"x": [1, 2, 3, 4], "y": [2.0, 4.0, 1.0, 5.0], "kind": [*"abab"]})
MEANS = DATA.groupby("kind").y.mean()
GROUPS = dict(list(DATA.groupby("kind")))
SKEWED = pd.Series([1, 2, 3, 5, 8, 30], name="wait")
MONTHLY = pd.Series([1.0, 3.0, 2.0], pd.date_range("2024-01-31", periods=3, freq="ME"))
DAILY = MONTHLY.set_axis(pd.date_range("2024-01-05", periods=3))


def drawn_by(draw):
    axes = Figure().subplots()
    draw(axes)
    return figures.read(axes.figure)


def each_group(method):
    def draw(ax):
        for kind, rows in GROUPS.items():
            getattr(ax, method)(rows.x, rows.y, label=kind)
        ax.legend()

    return draw


def plot_sine(ax, x, height=1.0):
    ax.plot(x, height * np.sin(x))


# The first of each is the solution.
SAME = {
    "line": [
        lambda ax: ax.plot(DATA.x, DATA.y),
        lambda ax: (ax.plot([4, 3, 2, 1], [5, 1, 4, 2], "ro--"), ax.axhline(0), ax.set_title("A")),
        lambda ax: (ax.plot(DATA.x, DATA.y), ax.scatter(DATA.x, DATA.y)),
        lambda ax: DATA.plot(x="x", y="y", ax=ax),
        lambda ax: sns.lineplot(DATA, x="x", y="y", ax=ax),
    ],
    "points": [
        lambda ax: ax.scatter(DATA.x, DATA.y),
        lambda ax: ax.plot(DATA.x[::-1], DATA.y[::-1], "o"),
        lambda ax: DATA.plot.scatter("x", "y", ax=ax),
        lambda ax: sns.scatterplot(DATA, x="x", y="y", hue="kind", ax=ax),
    ],
    "groups of points": [
        each_group("scatter"),
        lambda ax: sns.scatterplot(DATA[::-1], x="x", y="y", hue="kind", ax=ax),
    ],
    "groups of lines": [
        each_group("plot"),
        lambda ax: sns.lineplot(DATA[::-1], x="x", y="y", hue="kind", ax=ax),
    ],
    "bars": [
        lambda ax: ax.bar(MEANS.index, MEANS),
        lambda ax: ax.bar([0, 1], MEANS[::-1], width=0.3, tick_label=["b", "a"]),
        lambda ax: MEANS.plot.bar(ax=ax),
        lambda ax: sns.barplot(DATA, x="kind", y="y", n_boot=5, capsize=0.1, ax=ax),
    ],
    "bars at numbers": [
        lambda ax: ax.barh(DATA.x, DATA.y),
        lambda ax: DATA.plot.barh(x="x", y="y", ax=ax),
    ],
    "histogram": [
        lambda ax: ax.hist(DATA.y, 5),
        lambda ax: DATA.y.plot.hist(bins=5, rwidth=0.8, ax=ax),
        lambda ax: ax.hist(DATA.y, 5, histtype="step"),
        lambda ax: ax.stairs(*np.histogram(DATA.y, 5), fill=True),
        lambda ax: sns.histplot(DATA.y, bins=5, element="step", ax=ax),
        lambda ax: sns.histplot(DATA.y, bins=5, ax=ax),
    ],
    "function": [
        lambda ax: plot_sine(ax, np.linspace(0, 2 * np.pi, 100)),
        lambda ax: plot_sine(ax, np.arange(0, 2 * np.pi, 0.1)),
        lambda ax: plot_sine(ax, np.linspace(0, 2 * np.pi, 1000)),
    ],
    "straight line": [
        lambda ax: ax.plot(DATA.y, 2 * DATA.y + 1),
        lambda ax: ax.plot([1, 5], [3, 11]),
    ],
    "months": [lambda ax: ax.plot(MONTHLY), lambda ax: MONTHLY.plot(ax=ax)],
    "days": [lambda ax: ax.plot(DAILY), lambda ax: DAILY.plot(ax=ax)],
    "categories": [lambda ax: ax.plot(MEANS), lambda ax: MEANS.plot(ax=ax)],
    "pie": [lambda ax: ax.pie(MEANS, labels=MEANS.index), lambda ax: MEANS[::-1].plot.pie(ax=ax)],
    "image": [lambda ax: ax.imshow(DATA[[*"xy"]]), lambda ax: sns.heatmap(DATA[[*"xy"]], ax=ax)],
    "one box": [
        lambda ax: ax.boxplot(SKEWED),
        lambda ax: SKEWED.plot.box(ax=ax),
        lambda ax: sns.boxplot(y=SKEWED, ax=ax),
    ],
    "boxes": [
        lambda ax: (ax.boxplot([rows.y for rows in GROUPS.values()]), ax.set_xticklabels("ab")),
        lambda ax: sns.boxplot(DATA, x="kind", y="y", ax=ax),
    ],
}


@pytest.mark.parametrize("name", SAME)
def test_the_library_that_drew_it_does_not_matter(name):
    solution, *answers = map(drawn_by, SAME[name])
    assert not unfit(solution)
    for answer in answers:
        assert first_difference(answer, solution) is None
    assert unlocks(answers[-1], solution)


def labelled(ax, y=DATA.y, xlabel="Time", yscale="log"):
    ax.plot(DATA.x, y)
    ax.set(xlabel=xlabel, yscale=yscale)


@pytest.mark.parametrize(
    ("draw", "sentence"),
    [
        (lambda ax: None, "The result should be a figure with something drawn."),
        (lambda ax: ax.scatter(DATA.x, DATA.y), "The figure shows points, but should show lines."),
        (lambda ax: labelled(ax, y=[2, 4, 1, 6]), "The data of one line is wrong in 1 row of 4."),
        (lambda ax: (labelled(ax), labelled(ax)), "The figure has 2 lines, but should have 1."),
        (lambda ax: labelled(ax, xlabel=""), "The figure has no x label."),
        (
            lambda ax: labelled(ax, xlabel="t"),
            "The figure has the x label 't', but should have 'Time'.",
        ),
        (
            lambda ax: labelled(ax, yscale="linear"),
            "The figure should have a log scale on its y axis.",
        ),
    ],
)
def test_a_wrong_figure_is_told_what_is_wrong(draw, sentence):
    assert diagnose(first_difference(drawn_by(draw), drawn_by(labelled))) == sentence


def test_labels_legends_and_the_order_of_bars_count_as_asked():
    reworded = drawn_by(lambda ax: labelled(ax, xlabel="t"))
    assert first_difference(reworded, drawn_by(labelled), labels="any") is None
    swapped = drawn_by(
        lambda ax: (
            each_group("plot")(ax),
            [line.set_label(k) for line, k in zip(ax.lines, "ba", strict=True)],
            ax.legend(),
        )
    )
    assert first_difference(swapped, drawn_by(each_group("plot")))
    bars, turned = (drawn_by(draw) for draw in SAME["bars"][:2])
    assert first_difference(turned, bars, ordered=True)


@pytest.mark.parametrize(
    ("end", "points", "height"),
    [(2, 100, 1.001), (2, 300, 1.05), (1.9, 300, 1), (2, 8, 1), (2, 2, 1)],
)
def test_another_function_or_range_or_too_few_points_is_wrong(end, points, height):
    drawn = drawn_by(lambda ax: plot_sine(ax, np.linspace(0, end * np.pi, points), height))
    assert first_difference(drawn, drawn_by(SAME["function"][0]))


def test_other_points_beside_a_line_and_another_box_are_wrong():
    beside = drawn_by(lambda ax: (ax.plot(DATA.x, DATA.y), ax.scatter(DATA.y, DATA.x)))
    assert first_difference(beside, drawn_by(SAME["line"][0]))
    without_outlier = drawn_by(lambda ax: ax.boxplot(SKEWED, showfliers=False))
    for box in (without_outlier, drawn_by(lambda ax: ax.boxplot(SKEWED + 1))):
        assert first_difference(box, drawn_by(SAME["one box"][0]))


def test_a_solution_may_not_show_what_cannot_be_compared():
    assert "filled area" in unfit(drawn_by(lambda ax: ax.fill_between(DATA.x, DATA.y)))
    assert "errorbar=None" in unfit(drawn_by(SAME["bars"][-1]))


def test_a_damaged_figure_is_refused_or_compared():
    assert_refused_or_usable(drawn_by(each_group("bar")), random.Random(0), tries=300)
