"""The table of types. To add one, write a `ValueType` in `types/` and list it here."""

from functools import lru_cache

from grader.values.entry import ValueType
from grader.values.types import (
    containers,
    figures,
    numeric,
    objects,
    quantities,
    records,
    symbolic,
    tables,
    tensors,
    text,
    times,
)

# A class belongs to the first entry that claims it.
TYPES: tuple[ValueType, ...] = (
    objects.Nothing(),
    numeric.Truths(),
    containers.Lists(),
    records.NamedTuples(),
    containers.Tuples(),
    numeric.NumpyFloats(),
    text.Strings(),
    text.Bytes(),
    symbolic.Formulas(),
    times.Missing(),
    times.Times(),
    times.Spans(),
    numeric.Integers(),
    numeric.Floats(),
    numeric.Fractions(),
    numeric.Decimals(),
    numeric.OtherNumbers(),
    numeric.Arrays(),
    tables.Tables(),
    tables.PandasArrays(),
    tensors.Tensors(),
    tensors.TorchNames(),
    quantities.Quantities(),
    objects.Dtypes(),
    objects.Classes(),
    objects.Generators(),
    containers.Sets(),
    containers.Dicts(),
    containers.Iterators(),
    numeric.SparseMatrices(),
    figures.Figures(),
    records.Records(),
    records.Deques(),
    records.Paths(),
    objects.CopiedObjects(),
    objects.Objects(),
)
BY_TAG = {entry.tag: entry for entry in TYPES if entry.tag is not None}


@lru_cache(maxsize=1024)
def entry_for(cls: type) -> ValueType:
    return next(entry for entry in TYPES if entry.claims(cls))


def type_of(value: object) -> ValueType:
    cls: type = type(value)
    return entry_for(cls)
