"""Bytes into text: UTF-8, UTF-16 or UTF-32, with any byte that is none of them taken as Windows-1252.

The standard library tells the encoding, from the first four bytes. Statistical detectors misread short
tables, and choose one encoding for a table that was joined from two files.
"""

import codecs
import io
import json
import re
import unicodedata
from typing import IO

from ingest import limits
from ingest.errors import BadFile

#: Code points 128-159 are control characters that no source means; they stand for these Windows-1252 signs.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}
_CONTROLS = dict.fromkeys([*range(0x09), *range(0x0E, 0x1C), 0x7F, 0xFEFF])
_REPAIRS = _WINDOWS | _CONTROLS
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]*[A-Za-z]")
_NEEDS_REPAIR = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\ufeff]")


def _as_windows(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("windows", _as_windows)


def decode(data: bytes) -> str:
    return data.decode(json.detect_encoding(data), "windows")


def to_utf8(data: bytes) -> bytes:
    """The same text as UTF-8 with no byte order mark."""
    return data if data.isascii() and b"\0" not in data[:4] else decode(data).encode()


def text_stream(stream: IO[bytes], head: bytes) -> IO[str]:
    """Decodes a stream that starts with ``head``, leaving its line ends as they are."""
    return io.TextIOWrapper(stream, json.detect_encoding(head), "windows", newline="")


def tidy(text: str | None) -> str | None:
    """Text on one line with single spaces, composed accents and no control characters. None if empty."""
    if not text:
        return None
    if len(text) > limits.TEXT_LENGTH:
        raise BadFile(f"holds a text longer than the limit of {limits.TEXT_LENGTH:,} characters")
    if not text.isprintable() and _NEEDS_REPAIR.search(text):
        text = _COLOUR_CODE.sub("", text).translate(_REPAIRS)
    return unicodedata.normalize("NFC", " ".join(text.split())) or None
