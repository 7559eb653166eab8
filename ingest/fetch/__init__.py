"""Downloads from the publishers, into a folder that the readers then load."""

from ingest.fetch.downloader import Downloader, Failure, Fetched
from ingest.fetch.uk import fetch_uk
from ingest.fetch.us import fetch_us

__all__ = ["Downloader", "Failure", "Fetched", "fetch_uk", "fetch_us"]
