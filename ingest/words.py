"""The words that sources use for votes and for seats on committees, and the slugs that go into ids."""

import re
import unicodedata
from functools import lru_cache

from graphstore.vocabulary import Choice, SeatRole

_VOTE_WORDS: dict[Choice, str] = {
    "yes": "yes y aye ayes yea yeas yay for in-favour in-favor content guilty",
    "no": "no n noe noes nay nays against not-content not-guilty",
    "present": "present abstain abstained abstention present-not-voting present-giving-live-pair",
    "absent": "absent not-voting no-vote did-not-vote not-present nv excused paired",
    "both": "both",
    "other": "other",
}
_CHOICES = {word: choice for choice, words in _VOTE_WORDS.items() for word in words.split()}
_CHAIR = "(chair(man|woman|person)?|president)"
_SEAT_ROLES: dict[str, SeatRole] = {
    f"(co-?|acting-)?{_CHAIR}": "chair",
    f"(vice|deputy)-?{_CHAIR}": "vice-chair",
    "ranking(-minority)?(-member)?": "ranking-member",
    "ex-officio(-member)?": "ex-officio",
    "member": "member",
}


@lru_cache(maxsize=16_384)
def slug(text: str) -> str:
    """``Sinn Féin`` gives ``sinn-fein``. Letters of other scripts stay."""
    plain = re.sub("[\u0300-\u036f'’]", "", unicodedata.normalize("NFKD", text.casefold()))
    parts = "".join(sign if unicodedata.category(sign)[0] in "LMN" else " " for sign in plain).split()
    return unicodedata.normalize("NFC", "-".join(parts))


def vote_choice(word: str) -> Choice | None:
    """What a vote word means, in any letter case. None for a word that is not known."""
    return _CHOICES.get(slug(word))


def seat_role(title: str | None) -> SeatRole | None:
    """What a title on a committee means. None for one that is not known."""
    return next((role for words, role in _SEAT_ROLES.items() if re.fullmatch(words, slug(title or ""))), None)


@lru_cache(maxsize=16_384)
def is_placeholder(member_id: str | None) -> bool:
    """Whether a member id is missing or stands for nobody, as ``0000000``, ``S000`` and ``unknown`` do."""
    text = (member_id or "").strip().lower()
    return bool(re.fullmatch(r"[a-z]?0+(\.0+)?|[\W_]*|n/?a|#n/a|nan|none|null|unknown", text))
