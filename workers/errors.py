"""Failures that reach the user as a plain message."""


class JobError(Exception):
    """A job failed, or cannot go on. The message says why and what to do."""


class RequestError(JobError):
    """What was asked makes no sense, whatever the data."""
