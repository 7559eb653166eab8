"""Keeps local copies of the publishers' files. A copy is replaced only by a new one that reads soundly."""

import filecmp
import io
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from ingest.errors import quoted
from ingest.fetch.client import Client, DownloadError, Unavailable
from ingest.formats.files import UNPACKING_ERRORS
from ingest.outcomes import Outcome, Rejected, Skipped

#: After this many addresses in a row give no answer, a publisher is taken to be down.
_PATIENCE = 2


@dataclass(frozen=True)
class Failure:
    url: str
    cause: str


@dataclass
class Fetched:
    #: The files to ingest. After a failure they include the earlier copy, if there is one.
    paths: list[Path] = field(default_factory=list)
    downloaded: int = 0
    unchanged: int = 0
    #: Addresses that may well not exist, and do not.
    missing: list[str] = field(default_factory=list)
    failures: list[Failure] = field(default_factory=list)


class Downloader:
    """Downloads into ``folder``, and notes in ``fetched`` how each address fared.

    ``read`` tries each download before it is kept.
    """

    def __init__(
        self,
        folder: Path,
        delay: float,
        read: Callable[[Path], Iterable[Outcome]],
        progress: Callable[[str], object] = lambda text: None,
    ) -> None:
        self.folder = folder
        self.fetched = Fetched()
        self._client = Client(folder / ".cache" / "http.db", delay)
        self._read = read
        self._progress = progress
        self._unanswered = Counter[str]()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._client.close()

    def add(
        self, base: str, address: str, path: str, *, optional: bool = False, companion: bool = False
    ) -> None:
        """Fetches one file. A ``companion`` is not ingested itself: another file's reader opens it."""
        local = self.folder / path
        if self.refresh(base, address, local, may_skip=companion) is False:
            url = _url(base, address)
            if optional:
                self.fetched.missing.append(url)
            else:
                self.fetched.failures.append(Failure(url, "the publisher has no such file"))
        if local.exists() and not companion:
            self.fetched.paths.append(local)

    def refresh(self, base: str, address: str, local: Path, *, may_skip: bool = False) -> bool | None:
        """Brings a copy up to date. False if the publisher has no such file, None after a failure."""
        if self.has_given_up(base):
            return None
        url = _url(base, address)
        try:
            return self._download(base, url, local, may_skip)
        except DownloadError as error:
            self._unanswered[base] += _PATIENCE if isinstance(error, Unavailable) else 1
            rest = f". Nothing more was asked of {base}" if self.has_given_up(base) else ""
            self.fetched.failures.append(Failure(url, f"{error}{rest}"))
            return None

    def has_given_up(self, base: str) -> bool:
        return self._unanswered[base] >= _PATIENCE

    def listing(self, base: str) -> str:
        """The page that lists a folder's files. Empty where the server offers none."""
        body = io.BytesIO()
        try:
            self._client.get(_url(base, ""), body)
        except DownloadError:
            return ""
        return body.getvalue().decode(errors="replace")

    def _download(self, base: str, url: str, local: Path, may_skip: bool) -> bool | None:
        local.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".download-", dir=local.parent) as scratch:
            new = Path(scratch, local.name)
            with new.open("wb") as body:
                found = self._client.get(url, body)
            self._unanswered[base] = 0
            if not found or _is_empty_zip(new):
                return False
            if local.exists() and filecmp.cmp(new, local, shallow=False):
                self.fetched.unchanged += 1
                return True
            self._progress(f"Downloaded {local.name}")
            if fault := _fault(new, self._read(new), may_skip):
                self._client.distrust(url)
                kept = "; the earlier copy is kept" if local.exists() else ""
                self.fetched.failures.append(Failure(url, f"{fault}{kept}"))
                return None
            new.replace(local)
        self.fetched.downloaded += 1
        return True


def _url(base: str, address: str) -> str:
    return f"{base.rstrip('/')}/{address}"


def _is_empty_zip(path: Path) -> bool:
    return path.suffix == ".zip" and path.stat().st_size < 100 and zipfile.is_zipfile(path)


def _fault(path: Path, outcomes: Iterable[Outcome], may_skip: bool) -> str | None:
    """Why a download is of no use. A sound archive may hold a bad file, which ingest will report."""
    for outcome in outcomes:
        if outcome.file != str(path):
            return _damaged_member(path)
        if isinstance(outcome, Rejected):
            return outcome.cause
        if isinstance(outcome, Skipped) and not may_skip:
            return outcome.reason
    return None


def _damaged_member(path: Path) -> str | None:
    try:
        with zipfile.ZipFile(path) as archive:
            name = archive.testzip()
    except (*UNPACKING_ERRORS, RuntimeError) as error:
        return f"is a damaged zip: {error}"
    return name and f"is damaged at {quoted(name)}"
