"""JSON, TOML and YAML, parsed within the limits."""

import re
from typing import Any, TypeVar

import msgspec
import yaml

from ingest import limits
from ingest.errors import BadFile
from ingest.formats.files import File

T = TypeVar("T")
_YamlLoader: Any = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


def json_keys(file: File) -> frozenset[str]:
    """The keys of a JSON object, or none if the file is something else. Broken JSON is rejected."""
    return file.once(_json_keys)


def _json_keys(file: File) -> frozenset[str]:
    is_object = re.match(r'\{\s*("|\}|$)', file.start)
    return frozenset(parse_json(file, dict[str, msgspec.Raw]) if is_object else ())


def parse_json(file: File, shape: type[T]) -> T:
    """The file as ``shape``, a msgspec type. A number may be written as a string."""
    data = file.utf8
    _check_values(data, b",[{")
    try:
        return msgspec.json.decode(data, type=shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadFile(f"has an unexpected value: {error}") from error
    except msgspec.DecodeError as error:
        place = re.search(r"\(byte (\d+)\)", str(error))
        line = data.count(b"\n", 0, int(place[1]) if place else len(data)) + 1
        raise BadFile(f"is not valid JSON: {error}", line) from error
    except RecursionError as error:
        raise _too_deep() from error


def parse_toml(file: File, shape: type[T]) -> T:
    _check_values(file.utf8, b",[{=")
    try:
        return msgspec.toml.decode(file.utf8.replace(b"\r\n", b"\n").replace(b"\r", b"\n"), type=shape)
    except msgspec.DecodeError as error:
        raise BadFile(f"is not valid TOML: {error}") from error
    except RecursionError as error:
        raise _too_deep() from error


def parse_yaml(file: File, shape: type[T]) -> T:
    """The file as ``shape``. Scalars stay as written, so an id keeps its leading zeros."""
    try:
        return msgspec.convert(_build(file.utf8), shape, strict=False)
    except msgspec.ValidationError as error:
        raise BadFile(f"has an unexpected value: {error}") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else None
        raise BadFile(f"is not valid YAML: {error.problem}", line) from error
    except yaml.YAMLError as error:
        raise BadFile(f"is not valid YAML: {str(error).splitlines()[0]}") from error


def _build(data: bytes) -> Any:
    """Builds from the parser's events, as PyYAML's own loaders bound neither depth nor what aliases add."""
    anchors: dict[str, tuple[Any, int]] = {}
    parents: list[tuple[list[Any], str | None, int]] = []
    items: list[Any] = []
    parts = 0
    for event in yaml.parse(data, _YamlLoader):
        anchor, before = getattr(event, "anchor", None), parts
        if isinstance(event, yaml.ScalarEvent):
            value: Any = None if not event.style and event.value in ("", "~", "null") else event.value
            parts += 1
        elif isinstance(event, yaml.CollectionStartEvent):
            parents.append((items, anchor, parts))
            items = []
            if len(parents) > limits.DOCUMENT_DEPTH:
                raise _too_deep()
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            value = _mapping(items) if isinstance(event, yaml.MappingEndEvent) else items
            items, anchor, before = parents.pop()
            parts += 1
        elif isinstance(event, yaml.AliasEvent):
            if anchor not in anchors:
                raise BadFile("is not valid YAML: an alias has no anchor")
            value, size = anchors[anchor]
            parts += size
        else:
            continue
        if parts > limits.DOCUMENT_PARTS:
            raise _too_many_values()
        if anchor:
            anchors[anchor] = value, parts - before
        items.append(value)
    if len(items) > 1:
        raise BadFile("holds more than one YAML document")
    return items[0] if items else None


def _mapping(items: list[Any]) -> dict[str, Any]:
    return {key: value for key, value in zip(items[::2], items[1::2], strict=True) if isinstance(key, str)}


def _check_values(data: bytes, marks: bytes) -> None:
    if len(data) > limits.DOCUMENT_PARTS and sum(map(data.count, marks)) > limits.DOCUMENT_PARTS:
        raise _too_many_values()


def _too_many_values() -> BadFile:
    return BadFile(f"holds more than the limit of {limits.DOCUMENT_PARTS:,} values")


def _too_deep() -> BadFile:
    return BadFile("is nested more deeply than the limit allows")
