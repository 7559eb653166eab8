"""A polite HTTP client: it says who it is, paces itself, backs off, and stops when it is refused."""

import datetime as dt
import time
from collections.abc import Callable, Mapping
from email.utils import parsedate_to_datetime
from importlib.metadata import version
from typing import IO

import httpx

from ingest import limits

USER_AGENT = f"whipgraph/{version('whipgraph')} (open-source research tool for legislative data)"
ATTEMPTS = 4
#: A publisher that asks for a longer pause, in seconds, is left alone until the next run.
LONGEST_WAIT = 300
_BUSY = (408, 429, 500, 502, 503, 504)


class DownloadError(Exception):
    """One address gave nothing of use."""


class Unavailable(DownloadError):
    """The publisher refuses us or is down, so its other addresses are not worth asking for."""


class Client:
    """``delay`` is the least time between requests in seconds, and the unit of backoff."""

    def __init__(self, delay: float, sleep: Callable[[float], object] = time.sleep) -> None:
        self._delay = delay
        self._sleep = sleep
        self._next_request = 0.0
        self._http = httpx.Client(headers={"User-Agent": USER_AGENT}, timeout=60, follow_redirects=True)

    def close(self) -> None:
        self._http.close()

    def get(self, url: str, body: IO[bytes], headers: Mapping[str, str] | None = None) -> httpx.Response:
        """Writes the content to ``body``. Returns a response of status 200, 304, 404 or 410, or raises."""
        for attempt in range(1, ATTEMPTS + 1):
            asked = 0.0
            try:
                response = self._request(url, body, headers)
            except (httpx.TransportError, httpx.DecodingError) as error:
                cause = f"no complete answer: {error or type(error).__name__}"
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                raise DownloadError(str(error)) from error
            else:
                if response.status_code not in _BUSY:
                    return _checked(response)
                cause, asked = _status(response), _retry_after(response)
            if asked > LONGEST_WAIT:
                raise Unavailable(f"{cause}; the publisher asks for a pause of {asked / 60:.0f} minutes")
            self._next_request = time.monotonic() + max(asked, self._delay * 2**attempt)
        raise DownloadError(f"{cause} (tried {ATTEMPTS} times)")

    def _request(self, url: str, body: IO[bytes], headers: Mapping[str, str] | None) -> httpx.Response:
        if (wait := self._next_request - time.monotonic()) > 0:
            self._sleep(wait)
        self._next_request = time.monotonic() + self._delay
        body.seek(0)
        body.truncate()
        with self._http.stream("GET", url, headers=headers) as response:
            for chunk in response.iter_bytes() if response.status_code == 200 else ():
                body.write(chunk)
                if body.tell() > limits.FILE_BYTES:
                    raise DownloadError(f"is larger than the limit of {limits.megabytes(limits.FILE_BYTES)}")
        return response


def _checked(response: httpx.Response) -> httpx.Response:
    if response.status_code in (401, 403):
        raise Unavailable(f"{_status(response)}; if you may, download the files yourself and ingest them")
    if response.status_code not in (200, 304, 404, 410):
        raise DownloadError(_status(response))
    return response


def _status(response: httpx.Response) -> str:
    return f"HTTP {response.status_code} {httpx.codes.get_reason_phrase(response.status_code)}".strip()


def _retry_after(response: httpx.Response) -> float:
    """The pause that the server asks for, which it may give in seconds or as a date."""
    text = response.headers.get("Retry-After", "").strip()
    try:
        if text.isdecimal():
            return float(text)
        return (parsedate_to_datetime(text) - dt.datetime.now(dt.UTC)).total_seconds()
    except (TypeError, ValueError):
        return 0.0
