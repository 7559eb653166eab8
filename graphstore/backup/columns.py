"""Properties as Parquet columns. Neo4j lets one key hold several types, so a column is named ``type:key``."""

import io
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq
from neo4j.spatial import CartesianPoint, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time

from graphstore.backup.manifest import BackupError

Properties = Mapping[str, Any]
Convert = Callable[[Any], Any]

_PLAIN = ("bool", "int", "float", "str", "bytes", "empty")
#: To Parquet and back. Times are ISO 8601 text, which keeps their nanoseconds and offsets.
_CONVERTED: dict[str, tuple[Convert, Convert]] = {
    **{kind.__name__: (kind.iso_format, kind.from_iso_format) for kind in (Date, DateTime, Time, Duration)},
    **{kind.__name__: (list, kind) for kind in (CartesianPoint, WGS84Point)},
}


def encode(rows: Sequence[Properties], **numbers: Sequence[int]) -> bytes:
    """A table of these properties, with ``numbers`` as further columns."""
    columns: dict[tuple[str, str], list[Any]] = defaultdict(lambda: [None] * len(rows))
    for place, row in enumerate(rows):
        for key, value in row.items():
            columns[_type(value), key][place] = value
    table = {f"{kind}:{key}": _convert(kind, values, 0) for (kind, key), values in columns.items()}
    file = io.BytesIO()
    pq.write_table(pa.table({**numbers, **table}), file, compression="zstd")
    return file.getvalue()


def decode(data: bytes, size: int) -> tuple[list[dict[str, Any]], dict[str, list[int]]]:
    """The properties and the numbers that ``encode`` was given."""
    rows: list[dict[str, Any]] = [{} for _ in range(size)]
    numbers = {}
    for name, values in pq.read_table(io.BytesIO(data)).to_pydict().items():
        kind, is_property, key = name.partition(":")
        if not is_property:
            numbers[name] = values
            continue
        for row, value in zip(rows, _convert(kind, values, 1), strict=True):
            if value is not None:
                row[key] = value
    return rows, numbers


def _type(value: Any) -> str:
    if type(value) is list:
        return f"{type(value[0]).__name__ if value else 'empty'}[]"
    return type(value).__name__


def _convert(kind: str, values: list[Any], way: int) -> list[Any]:
    item = kind.removesuffix("[]")
    if item in _PLAIN:
        return values
    if item not in _CONVERTED:
        raise BackupError(f"a backup cannot hold a property of type {item}")
    convert = _CONVERTED[item][way]
    if item == kind:
        return [None if value is None else convert(value) for value in values]
    return [None if value is None else list(map(convert, value)) for value in values]
