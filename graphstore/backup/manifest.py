"""What a backup says about itself."""

import datetime as dt
from zipfile import ZipFile

import msgspec

from graphstore import schema

FORMAT_VERSION = 1
NAME = "manifest.json"


class BackupError(Exception):
    """A backup cannot be written or restored."""


class Part(msgspec.Struct, frozen=True):
    """One table. ``names`` are its nodes' labels, or the one type of its relationships."""

    file: str
    names: list[str]
    rows: int


class _Versions(msgspec.Struct, frozen=True):
    format_version: int
    schema_version: int


class Manifest(_Versions, frozen=True):
    made_at: dt.datetime
    #: Nodes are numbered from 0 through these tables in order, and relationships name them by number.
    nodes: list[Part]
    relationships: list[Part]


def read_manifest(archive: ZipFile) -> Manifest:
    """The manifest of an archive that is whole, and that this version can restore."""
    try:
        text = archive.read(NAME)
        found = msgspec.json.decode(text, type=_Versions)
        if found.format_version > FORMAT_VERSION or found.schema_version > schema.VERSION:
            raise BackupError("written by a newer whipgraph; upgrade to restore it")
        manifest = msgspec.json.decode(text, type=Manifest)
    except (KeyError, msgspec.MsgspecError) as error:
        raise BackupError(f"not a whipgraph backup: it has no readable {NAME}") from error
    missing = {part.file for part in manifest.nodes + manifest.relationships} - set(archive.namelist())
    if damaged := min(missing, default=None) or archive.testzip():
        raise BackupError(f"damaged: {damaged} is missing or has changed")
    return manifest
