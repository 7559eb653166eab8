"""Finds the member behind a name that Hansard prints in brackets, such as "Dr Vale"."""

from collections.abc import Iterable, Mapping
from functools import lru_cache

from ingest.sources.uk.commons import plain_name
from ingest.words import slug


class Directory:
    """The members who spoke or voted on one day. Which way anyone voted is not known here."""

    def __init__(self, names: Mapping[str, str]) -> None:
        self._words = {member: _words(name) for member, name in names.items()}

    def find(self, name: str, debaters: Iterable[str]) -> str | None:
        """The one member who fits best, those in the debate first. None if nobody fits, or several do."""
        words = _words(plain_name(name))
        fits = {
            member: _fit(words, other) for member, other in self._words.items() if other[-1] in "".join(words)
        }
        best = max(fits.values(), default=0)
        found = {member for member, fit in fits.items() if fit and fit == best}
        if len(found) > 1:
            found &= set(debaters)
        return found.pop() if len(found) == 1 else None


@lru_cache(maxsize=4096)
def _words(name: str) -> tuple[str, ...]:
    return tuple(slug(name[:200]).split("-"))


def _fit(printed: tuple[str, ...], known: tuple[str, ...]) -> int:
    if "".join(printed) == "".join(known):
        return 3
    if printed == known[-len(printed) :]:
        return 2  # The surname alone.
    if len(printed) < 2 or printed[-1] != known[-1]:
        return 0
    return (
        2
        if printed[0][:3] == known[0][:3]
        else int(_FULL.get(printed[0], printed[0]) == _FULL.get(known[0], known[0]))
    )


#: Short names that do not start as the full name does.
_FULL = {
    "bill": "william",
    "bob": "robert",
    "ed": "edward",
    "jim": "james",
    "kate": "catherine",
    "liz": "elizabeth",
    "mike": "michael",
    "tom": "thomas",
    "tony": "anthony",
}
