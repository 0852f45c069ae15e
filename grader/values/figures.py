"""Reads a Matplotlib figure as plain data: what it shows, whichever calls drew it.

Colours, sizes and styles are left out. Matplotlib is imported only if it has been already.
"""

import contextlib
import importlib
import sys
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from typing import Any

import numpy as np

from grader.values.tables.record import Column, Table

_DAY = np.timedelta64(1, "D")


@dataclass(frozen=True, eq=False)
class Panel:
    """One pair of axes."""

    words: dict[str, str]  # The title and the labels of the axes.
    scales: dict[str, str]
    legend: list[str]
    # By kind, such as "bars". Each table's first column is the series that the legend names.
    marks: dict[str, list[Table]]
    unread: list[str]  # What it shows that has no plain form.


@dataclass(frozen=True, eq=False)
class Figure:
    panels: list[Panel]

    def __repr__(self) -> str:
        kinds = [" and ".join([*panel.marks, *panel.unread[:1]]) for panel in self.panels[:6]]
        return f"<a figure with {'; '.join(kinds) or 'nothing'}>"


def drawn() -> Figure | None:
    """All that pyplot's open figures show. It closes them."""
    pyplot = sys.modules.get("matplotlib.pyplot")
    if pyplot is None:
        return None
    panels = [panel for n in pyplot.get_fignums() for panel in read(pyplot.figure(n)).panels]
    pyplot.close("all")
    return Figure(panels) if panels else None


def read(drawing: Any) -> Figure:
    """From a figure, one pair of axes, or a grid of seaborn's."""
    every = [drawing] if hasattr(drawing, "xaxis") else drawing.figure.axes
    every = [axes for axes in every if axes.get_label() != "<colorbar>"]
    every.sort(key=lambda axes: (-round(axes.get_position().y1, 1), axes.get_position().x0))
    panels = (_PanelReader(axes).panel(is_alone=len(every) == 1) for axes in every)
    return Figure([panel for panel in panels if panel.marks or panel.unread])


class _PanelReader:
    def __init__(self, axes: Any) -> None:
        self._axes = axes
        self._rows: dict[str, list[list[np.ndarray]]] = defaultdict(list)
        self._marks: dict[str, list[Table]] = defaultdict(list)
        self._unread: list[str] = []
        legend = axes.get_legend() or next(iter(axes.figure.legends), None)
        self._legend = [text.get_text() for text in legend.get_texts()] if legend else []
        handles = legend.legend_handles if legend else []
        pairs = zip(handles, self._legend, strict=False)
        self._by_colour = {_colours(handle)[0]: text for handle, text in pairs}

    def panel(self, is_alone: bool) -> Panel:
        axes = self._axes
        try:
            if axes.name == "3d":
                self._unread.append("three dimensions")
            else:
                self._read_marks()
        except (ValueError, TypeError, AttributeError, IndexError):
            self._unread.append("an unusual kind of plot")
        titles = [axes.get_title(side) for side in ("center", "left", "right")]
        title = next(filter(None, titles), axes.figure.get_suptitle() if is_alone else "")
        words = {"title": title, "x label": axes.get_xlabel(), "y label": axes.get_ylabel()}
        scales = {"x": axes.get_xscale(), "y": axes.get_yscale()}
        return Panel(words, scales, self._legend, dict(self._marks), self._unread)

    def _read_marks(self) -> None:
        axes, bars = self._axes, set[int]()
        for container in axes.containers:
            if type(container).__name__ == "BarContainer":
                self._bars(container)
                bars.update(map(id, container.patches))
        for line in axes.lines:
            self._line(line)
        for collection in axes.collections:
            self._collection(collection)
        for image in axes.images:
            self._image(image.get_array())
        for patch in axes.patches:
            if id(patch) not in bars:
                self._patch(patch)
        for kind, groups in self._rows.items():
            self._add_table(kind, [np.concatenate(column) for column in zip(*groups, strict=True)])

    def _bars(self, container: Any) -> None:
        boxes = np.array([[*bar.get_xy(), bar.get_width(), bar.get_height()] for bar in container])
        x, y, width, height = boxes.astype(float).reshape(-1, 4).T
        kind, columns = "bars", [x + width / 2, height, y]
        if container.orientation == "horizontal":
            kind, columns = "horizontal bars", [width, y + height / 2, x]
        # Libraries differ on whether an empty bar is drawn.
        shown = np.nan_to_num(height if kind == "bars" else width) != 0
        if shown.any():
            series = self._series(container.patches[0], container.get_label())
            self._add_rows(kind, series, *(column[shown] for column in columns))

    def _line(self, line: Any) -> None:
        points = np.asarray(line.get_xydata(), float).reshape(-1, 2)
        if not line.get_visible() or not np.isfinite(points).all(axis=1).any():
            return
        series, (x, y) = self._series(line), points.T
        if type(line).__name__ == "AxLine":
            self._unread.append("an `axline`")
        elif line.get_transform() != self._axes.transData:  # From `axhline` or `axvline`.
            is_level = line.get_transform() == self._axes.get_yaxis_transform()
            level, place = (y[:1], [np.nan]) if is_level else ([np.nan], x[:1])
            self._add_rows("guide lines", series, place, level)
        elif line.get_linestyle() in ("None", "", " "):
            if line.get_label() != "_nolegend_" or line.get_marker() not in ("_", "|"):
                self._add_rows("points", series, x, y)
        elif self._has_boxes and len(points) == 2:
            self._add_rows("box plots", "", [x.mean()], [y.mean()])
        elif not (self._has_boxes and np.array_equal(points[0], points[-1])):
            self._add_table("lines", [np.full(len(x), series, object), x, y])

    def _collection(self, collection: Any) -> None:
        kind = type(collection).__name__
        if kind == "PathCollection":
            x, y = np.ma.filled(collection.get_offsets().astype(float), np.nan).T
            self._add_rows("points", self._series(collection), x, y)
        elif kind in ("Quiver", "Barbs"):
            self._unread.append("arrows")
        elif kind == "QuadMesh":
            self._image(collection.get_array())
        elif kind == "LineCollection":
            for segment in collection.get_segments():
                self._add_rows("segments", "", *np.reshape(segment, (-1, 2)).T)
        elif any(
            len(p.vertices) > 4 and not self._steps(collection, p) for p in collection.get_paths()
        ):
            self._unread.append("a filled area or contours")

    def _patch(self, patch: Any) -> None:
        kind = type(patch).__name__
        if kind == "Wedge":
            share = np.array([(patch.theta2 - patch.theta1) / 360], np.float32)
            self._add_rows("wedges", self._series(patch), [patch.get_label()], share)
        elif kind == "Rectangle" and patch.get_width() == patch.get_height() == 0:
            pass  # seaborn's stand-in for an entry of the legend.
        elif kind in ("Polygon", "StepPatch") and self._steps(patch, patch.get_path()):
            pass
        elif kind != "Shadow" and not (kind == "PathPatch" and self._has_boxes):
            self._unread.append(f"a shape ({kind})")

    def _steps(self, artist: Any, path: Any) -> bool:
        """Reads the outline of a histogram as its bars. False if the path is not such a one."""
        x, y = np.asarray(path.vertices, float).T
        is_level = np.diff(x) != 0
        if y.min(initial=0) < 0 or not (y == 0).any() or np.diff(y)[is_level].any():
            return False
        is_top = is_level & (y[1:] != 0)
        middles, heights = ((x[1:] + x[:-1]) / 2)[is_top], y[1:][is_top]
        self._add_rows("bars", self._series(artist), middles, heights, np.zeros(len(heights)))
        return True

    def _image(self, array: Any) -> None:
        pixels = np.ma.filled(np.ma.atleast_2d(array).astype(float), np.nan)
        columns = pixels.reshape(len(pixels), -1).T
        numbered = tuple(Column(place, column.copy()) for place, column in enumerate(columns))
        series = Column.of("series", [""] * len(pixels))
        self._marks["images"].append(Table("polars", False, len(pixels), (), (series, *numbered)))

    @cached_property
    def _has_boxes(self) -> bool:
        """A box plot is a box, and five strokes for its whiskers, their caps and its median."""
        lines = [np.asarray(line.get_xydata()) for line in self._axes.lines]
        strokes = sum(len(line) == 2 and (line[0] == line[1]).any() for line in lines)
        has_outline = any(len(line) > 4 and (line[0] == line[-1]).all() for line in lines)
        has_patch = any(type(patch).__name__ == "PathPatch" for patch in self._axes.patches)
        return strokes >= 5 and (has_outline or has_patch)

    def _series(self, artist: Any, label: str | None = None) -> Any:
        """Its name in the legend. seaborn gives none but the colour, even to each point."""
        if (label := str(label or artist.get_label())) in self._legend:
            return label
        names = [self._by_colour.get(colour, "") for colour in _colours(artist)]
        return names[0] if len(set(names)) == 1 else names

    def _add_rows(self, kind: str, series: Any, *columns: Any) -> None:
        arrays = [np.asarray(column) for column in columns]
        if len(arrays[0]):
            self._rows[kind].append([np.resize(np.array(series, object), len(arrays[0])), *arrays])

    def _add_table(self, kind: str, arrays: list[np.ndarray]) -> None:
        series, x, y, *start = arrays
        if kind == "points":
            shown = np.isfinite(x) & np.isfinite(y)
            series, x, y = series[shown], x[shown], y[shown]
        if kind.endswith("bars"):  # In the order in which they stand, not that of the calls.
            order = np.argsort(x if kind == "bars" else y, kind="stable")
            series, x, y, start = series[order], x[order], y[order], [start[0][order]]
        if kind == "wedges":
            columns = [Column.of("label", x.tolist()), Column("share", y)]
        else:
            is_dodged = kind.endswith(("bars", "box plots"))
            columns = [
                Column("x", x)
                if kind == "horizontal bars"
                else _on(self._axes.xaxis, x, is_dodged),
                Column("y", y) if kind == "bars" else _on(self._axes.yaxis, y, is_dodged),
                *(Column("from", each) for each in start),
            ]
        strokes = self._rows.get("box plots", ())
        if len(strokes) == 5 and kind in ("box plots", "points"):
            # Libraries differ on where a single box stands, and on whether they name it.
            across = 0 if np.allclose([each[1] for each in strokes], strokes[0][1]) else 1
            columns[across] = Column("xy"[across], np.zeros(len(series)))
        named = (Column.of("series", series.tolist()), *columns)
        self._marks[kind].append(Table("polars", False, len(series), (), named))


def _colours(artist: Any) -> list[bytes]:
    colours = importlib.import_module("matplotlib.colors")
    getter = getattr(artist, "get_facecolor", None) or getattr(artist, "get_color", list)
    return [row.tobytes() for row in colours.to_rgba_array(getter())[:, :3].round(3)] or [b""]


def _on(axis: Any, places: np.ndarray, is_dodged: bool) -> Column:
    """Places on an axis, as the numbers, dates or categories that a reader would see there."""
    name, formatter = axis.axis_name, axis.get_major_formatter()
    kind = type(formatter).__name__
    if "Date" in kind:
        return Column(name, _dates(places, getattr(formatter, "freq", None)))
    has_own_ticks = type(axis.get_major_locator()).__name__ == "FixedLocator"
    is_categorical = kind == "StrCategoryFormatter"
    if not is_categorical and not (has_own_ticks and kind in ("FixedFormatter", "FuncFormatter")):
        return Column(name, places)
    ticks = np.asarray(axis.get_majorticklocs(), float)
    texts = formatter.format_ticks(ticks)
    labels = [_label(text) for text in texts if text]
    ticks = ticks[[bool(text) for text in texts]]
    if not labels or len(ticks) * len(places) > 10**7:
        return Column(name, places)
    distances = np.abs(places[:, None] - ticks)
    spacing = np.diff(np.sort(ticks)).min() if len(ticks) > 1 else 1
    is_labelled = distances.min(axis=1) <= (0.49 if is_dodged or is_categorical else 1e-9) * spacing
    if not is_labelled.all() and not (
        "" in texts and np.array_equal(places, np.arange(len(places)))
    ):
        return Column(name, places)
    # Along a line over categories, pandas labels only some of the points.
    return Column(name, np.where(is_labelled, distances.argmin(axis=1), -1), labels)


def _label(text: str) -> Any:
    """pandas and seaborn write numbers and dates as categories, where pyplot would not."""
    with contextlib.suppress(ValueError):
        return float(text)
    with contextlib.suppress(ValueError):
        return datetime.fromisoformat(text)
    return text


def _dates(places: np.ndarray, frequency: Any) -> np.ndarray:
    known = np.isfinite(places)
    dates = np.full(len(places), np.datetime64("NaT", "s"))
    if frequency is None:
        epoch = np.datetime64(importlib.import_module("matplotlib.dates").get_epoch(), "s")
        dates[known] = epoch + np.round(places[known] * 86400).astype("m8[s]")
    else:  # pandas counts in periods, and does not keep which end of each the data named.
        pandas = importlib.import_module("pandas")
        periods = pandas.PeriodIndex.from_ordinals(places[known].astype(int), freq=frequency)
        starts, ends = periods.start_time, periods.end_time.normalize()
        dates[known] = np.maximum(starts.to_numpy(), ends.to_numpy())
    for unit in ("M8[Y]", "M8[M]"):  # So the first day of each year or month is read as its last.
        periods = dates.astype(unit)
        if len(dates) > 1 and (periods == dates).all():
            return np.asarray((periods + 1).astype("M8[s]") - _DAY)
    return dates
