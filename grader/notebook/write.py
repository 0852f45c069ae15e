"""Writes notebooks as Jupyter does, and the same bytes for the same cells."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class NewCell:
    id: str
    kind: str
    source: str
    metadata: dict[str, Any] = field(default_factory=dict)
    outputs: tuple[dict[str, Any], ...] = ()
    execution_count: int | None = None


def cell_json(cell: NewCell) -> dict[str, Any]:
    stored: dict[str, Any] = {
        "cell_type": cell.kind,
        "id": cell.id.replace(".", "-")[-64:],
        "metadata": cell.metadata,
        "source": cell.source.splitlines(keepends=True),
    }
    if cell.kind == "code":
        stored |= {"execution_count": cell.execution_count, "outputs": list(cell.outputs)}
    return stored


def notebook_bytes(cells: Sequence[NewCell], metadata: dict[str, Any] | None = None) -> bytes:
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    notebook = {
        "cells": [cell_json(cell) for cell in cells],
        "metadata": {"kernelspec": kernel, "language_info": {"name": "python"}, **(metadata or {})},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return (json.dumps(notebook, indent=1, sort_keys=True, ensure_ascii=False) + "\n").encode()
