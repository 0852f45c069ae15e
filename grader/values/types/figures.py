"""Figures. An answer's must show what the solution's shows, and may add labels and guide lines."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import msgspec
import numpy as np

from grader.values import figures
from grader.values.entry import Difference, ValueType, counted, is_library_class, shortened
from grader.values.figures import Figure, Panel
from grader.values.tables.record import Table
from grader.values.tolerance import folded

if TYPE_CHECKING:
    from grader.values.behaviour import Digester
    from grader.values.compare import Comparer
    from grader.values.packing import Packer, Unpacker

_FIELDS = tuple[dict[str, str], dict[str, str], list[str], dict[str, list[Any]], list[str]]
_EXTRAS = ("guide lines", "segments")  # An answer may add these, as it may add a grid.
_MOST_TABLES = 500
# A function may be plotted at other points than the solution's, if it looks the same.
_GRID_POINTS = 20
_END_SLACK = 0.02  # Of its width, since `arange` stops short of the end.
_CURVE_SLACK = 0.005  # Of its height.


class Figures(ValueType):
    tag = 26

    def claims(self, cls: type) -> bool:
        return (
            cls is Figure
            or is_library_class(cls, "matplotlib.figure", "Figure")
            or is_library_class(cls, "matplotlib.axes", "Axes")
            or is_library_class(cls, "seaborn", "FacetGrid", "JointGrid", "PairGrid")
        )

    def record(self, value: Any) -> Figure:
        return value if isinstance(value, Figure) else figures.read(value)

    def pack(self, value: Any, packer: Packer) -> Any:
        def copy() -> list[Any]:
            panels = self.record(value).panels
            return [self.tag, *packer.items(tuple(vars(panel).values()) for panel in panels)]

        return copy() if isinstance(value, Figure) else packer.both(value, copy)

    def unpack(self, parts: list[Any], unpacker: Unpacker) -> Any:
        panels = [Panel(*msgspec.convert(unpacker.record(part), _FIELDS)) for part in parts]
        tables = [table for panel in panels for each in panel.marks.values() for table in each]
        if len(tables) > _MOST_TABLES:
            raise ValueError(f"a figure of more than {_MOST_TABLES} lines")
        if not all(type(table) is Table and table.columns for table in tables):
            raise ValueError("a bad figure")
        return Figure(panels)

    def compare(
        self, returned: Any, expected: Any, comparer: Comparer, path: str
    ) -> Iterator[Difference]:
        count = len(expected.panels)
        if not isinstance(returned, Figure) or not returned.panels:
            yield _differs(path, returned, expected, "should be a figure with something drawn.")
        elif len(returned.panels) != count:
            fault = f"has {counted(len(returned.panels), 'plot')}, but should have {count}."
            yield _differs(path, returned, expected, fault)
        else:
            for number, panels in enumerate(zip(returned.panels, expected.panels, strict=True), 1):
                name = f"Plot {number} of the figure" if count > 1 else "The figure"
                for each in _panel_differences(panels[0], panels[1], comparer):
                    yield replace(each, path=f"{path} {number} {each.path}", name=each.name or name)

    def parts(self, value: Any) -> Iterable[tuple[str, Any]]:
        for panel in value.panels:
            for kind in sorted(panel.marks.keys() - _EXTRAS):
                if kind != "lines":
                    yield from (("", _unnamed(table)) for table in panel.marks[kind])
                elif not _has_bars(panel):  # Only what `_agree` needs to be the same.
                    lines = (line for line in panel.marks[kind] if _curve(line) is None)
                    yield from (("", replace(line, columns=line.columns[-1:])) for line in lines)

    def ignores_order(self, value: Any, ordered: bool) -> bool:
        return True

    def rule(self, value: Any) -> str:
        return "A figure is compared by its data, labels and scales, not by its style."

    def unfit(self, value: Any) -> str:
        if not value.panels:
            return "the figure is empty"
        for panel in value.panels:
            if panel.unread:
                return (
                    f"the figure shows {panel.unread[0]}, which cannot be compared. Leave that out "
                    "of the solution (in seaborn, pass `errorbar=None`), or mark the figure by hand"
                )
            if _has_bars(panel) and any(map(_is_error_bar, panel.marks.get("lines", ()))):
                return "seaborn's error bars are drawn at random. Pass `errorbar=None`"
        return ""

    def digest(self, value: Any, digester: Digester) -> bytes:
        marks = (table for panel in value.panels for each in panel.marks.values() for table in each)
        tables = sorted(digester.of(_unnamed(table)) for table in marks)
        described = [
            (*map(folded, p.words.values()), p.scales, bool(p.legend)) for p in value.panels
        ]
        return digester.items([*tables, *described])


def _panel_differences(
    returned: Panel, expected: Panel, comparer: Comparer
) -> Iterator[Difference]:
    # pandas gives a legend even to a single line, where nobody would ask for one.
    needs_legend = len(expected.legend) > 1
    by_name = needs_legend and bool(returned.legend) and not comparer.tolerance.any_labels
    shown = dict(returned.marks)
    if _has_bars(returned):
        shown["lines"] = [line for line in shown.get("lines", ()) if not _is_error_bar(line)]
    adds_points = "points" in shown and "points" not in expected.marks
    if adds_points and _places(shown["points"]) <= _places(shown.get("lines", [])):
        del shown["points"]  # Markers on a line are its style.
    has = [
        kind for kind in shown if shown[kind] and (kind not in _EXTRAS or kind in expected.marks)
    ]
    unread = [*returned.unread, *({"segments"} & shown.keys() - expected.marks.keys())]
    needed = expected.marks.items()
    if unread and any(len(shown.get(kind, ())) < len(tables) for kind, tables in needed):
        fault = f"shows {shortened(unread[0])}, where {' and '.join(expected.marks)} are expected."
        yield replace(_differs("kinds", has, list(expected.marks), fault), is_unread=True)
        return
    if set(has) != set(expected.marks):
        kinds = shortened(" and ".join(has)) or "something else"
        fault = f"shows {kinds}, but should show {' and '.join(expected.marks)}."
        yield _differs("kinds", has, list(expected.marks), fault)
        return
    for kind, tables in expected.marks.items():
        theirs, ours = shown[kind], tables
        if not by_name:
            theirs, ours = list(map(_unnamed, theirs)), list(map(_unnamed, ours))
        yield from _mark_differences(kind, theirs, ours, comparer)
    for axis, scale in expected.scales.items():
        if returned.scales.get(axis) != scale:
            fault = f"should have a {scale} scale on its {axis} axis."
            yield _differs(axis, returned.scales.get(axis), scale, fault)
    for what, text in expected.words.items():
        given = returned.words.get(what, "")
        if text and not given.strip():
            yield _differs(what, "", text, f"has no {what}.")
        elif text and not comparer.tolerance.any_labels and not _reads_as(given, text, comparer):
            fault = f"has the {what} {shortened(given)!r}"
            told = f"{fault}, but should have {text!r}."
            yield Difference(what, folded(given), text, fault=told, secret_fault=f"{fault}.")
    if needs_legend and not returned.legend:
        yield _differs("legend", "", expected.legend, "has no legend.")


def _mark_differences(
    kind: str, returned: list[Table], expected: list[Table], comparer: Comparer
) -> Iterator[Difference]:
    """Lines may be drawn in any order, and each from either end."""
    if len(returned) != len(expected):
        fault = f"has {counted(len(returned), kind[:-1])}, but should have {len(expected)}."
        yield _differs(kind, len(returned), len(expected), fault)
        return
    tolerance = comparer.tolerance
    ordered = kind in ("lines", "images") or (tolerance.ordered and kind.endswith("bars"))
    options = {"ordered": ordered, "text": tolerance.text or "forgiving"}
    inner = comparer.with_tolerance(msgspec.structs.replace(tolerance, **options))
    unmatched, lacking = list(returned), []
    for wanted in expected:
        ways = [wanted, _reversed(wanted)] if kind == "lines" else [wanted]
        fitting = (each for each in unmatched if any(_agree(each, way, inner) for way in ways))
        if (found := next(fitting, None)) is None:
            lacking.append(wanted)
        else:
            unmatched.remove(found)
    for table, wanted in zip(unmatched, lacking, strict=True):
        for difference in inner.compare(table, wanted, ""):
            name = "The data of one line" if kind == "lines" else f"The data of the {kind}"
            yield replace(difference, path=kind, name=name)


def _agree(returned: Table, expected: Table, comparer: Comparer) -> bool:
    """A category counts only where both figures label it."""
    tables = [returned, expected]
    places = [column for table in tables for column in table.columns if column.name == "x"]
    if returned.length == expected.length and [bool(x.choices) for x in places] == [True, True]:
        unlabelled = (places[0].values < 0) | (places[1].values < 0)
        for side, x in enumerate(places):
            masked = replace(x, values=np.where(unlabelled, -1, x.values))
            columns = tuple(masked if each is x else each for each in tables[side].columns)
            tables[side] = replace(tables[side], columns=columns)
    return comparer.agree(tables[0], tables[1], "") or _same_curve(returned, expected, comparer)


def _same_curve(returned: Table, expected: Table, comparer: Comparer) -> bool:
    """Whether two lines follow one function over one range, through different points."""
    theirs, ours = _curve(returned), _curve(expected)
    if theirs is None or ours is None or np.array_equal(theirs[0], ours[0]):
        return False
    names = [
        [column.cells(slice(1)) for column in line.columns[:-2]] for line in (returned, expected)
    ]
    width, height = np.ptp(ours[0]), np.ptp(ours[1])
    ends_apart = np.abs(theirs[0][[0, -1]] - ours[0][[0, -1]]).max()
    if not comparer.agree(names[0], names[1], "") or ends_apart > _END_SLACK * width:
        return False

    def gap(points: tuple[np.ndarray, np.ndarray], line: tuple[np.ndarray, np.ndarray]) -> float:
        x, y = points
        inside = (line[0][0] <= x) & (x <= line[0][-1])
        return float(np.abs(np.interp(x, *line) - y)[inside].max(initial=0))

    # The coarser line cuts the corners of the finer one, so it may stray further from it.
    nearer, further = sorted([gap(theirs, ours), gap(ours, theirs)])
    slack = _CURVE_SLACK * height + 1e-9 * np.abs(ours[1]).max()
    return bool(nearer <= slack and further <= 4 * slack)


def _curve(line: Table) -> tuple[np.ndarray, np.ndarray] | None:
    """Its points from left to right, if it is straight or plots a function on an even grid."""
    is_plain = [column.name for column in line.columns[-2:] if not column.sample] == ["x", "y"]
    if not is_plain or line.length < 2:
        return None
    x, y = (column.numbers for column in line.columns[-2:])
    if x is None or y is None or not np.isfinite([x, y]).all() or not np.ptp(x.real):
        return None
    order = np.argsort(x)
    x, y = x.real[order].astype(float), y.real[order].astype(float)
    if np.allclose(y, np.interp(x, x[[0, -1]], y[[0, -1]]), rtol=0, atol=1e-6 * np.ptp(y)):
        return x, y
    # At whole numbers a line shows data, of which no point may be left out.
    is_grid = (
        len(x) >= _GRID_POINTS and np.allclose(np.diff(x), x[1] - x[0], atol=0) and (x % 1).any()
    )
    return (x, y) if is_grid and abs(np.diff(order)).max() == 1 else None


def _differs(path: str, returned: Any, expected: Any, fault: str) -> Difference:
    return Difference(path, returned, expected, fault=fault, secret_fault=fault)


def _reads_as(given: str, text: str, comparer: Comparer) -> bool:
    return given == text if comparer.tolerance.text == "exact" else folded(given) == folded(text)


def _has_bars(panel: Panel) -> bool:
    return any(kind.endswith("bars") for kind in panel.marks)


def _is_error_bar(line: Table) -> bool:
    """seaborn draws one over each bar: an upright or level stroke, with gaps if it has caps."""
    cells = [column.cells() for column in line.columns[1:]] if line.length <= 8 else []
    has_gap = any(cell != cell for column in cells for cell in column)
    return has_gap or (line.length == 2 and any(first == last for first, last in cells))


def _places(tables: list[Table]) -> set[str]:
    columns = ([column.cells() for column in table.columns[1:]] for table in tables)
    return {str(row) for each in columns for row in zip(*each, strict=True)}


def _unnamed(table: Table) -> Table:
    return replace(table, columns=table.columns[1:])


def _reversed(table: Table) -> Table:
    columns = [replace(each, values=each.values[::-1]) for each in table.columns]
    return replace(table, columns=tuple(columns))
