"""Failures that reach the user as a plain message."""


class LearnerError(Exception):
    """The data or the settings do not allow what was asked. The message says what to change."""
