"""Downloads from the publishers, into a folder that the readers then load."""

from ingest.fetch.downloader import Downloader, Failure, Fetched

__all__ = ["Downloader", "Failure", "Fetched"]
