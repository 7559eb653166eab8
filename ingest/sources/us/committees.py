"""The standing committees of Congress, known by the words that actions use for them."""

import re
from functools import lru_cache

#: By chamber: each committee's code, its name, and a pattern for all its names since the 1990s.
_COMMITTEES = {
    "h": (
        ("HLIG", "Intelligence", r"Intelligence"),
        ("HSAG", "Agriculture", r"Agriculture"),
        ("HSAP", "Appropriations", r"Appropriations"),
        ("HSAS", "Armed Services", r"Armed Services|National Security"),
        ("HSBA", "Financial Services", r"(Banking and )?Financial Services"),
        ("HSBU", "Budget", r"Budget"),
        ("HSED", "Education and Workforce", r"Education"),
        ("HSFA", "Foreign Affairs", r"Foreign Affairs|International Relations"),
        ("HSGO", "Oversight", r"Oversight|Government Reform"),
        ("HSHA", "Administration", r"(House )?Administration|House Oversight"),
        ("HSHM", "Homeland Security", r"Homeland Security"),
        ("HSIF", "Energy and Commerce", r"(Energy and )?Commerce"),
        ("HSII", "Natural Resources", r"(Natural )?Resources"),
        ("HSJU", "Judiciary", r"Judiciary"),
        ("HSPW", "Transportation and Infrastructure", r"Transportation"),
        ("HSRU", "Rules", r"Rules"),
        ("HSSM", "Small Business", r"Small Business"),
        ("HSSO", "Ethics", r"Ethics|Standards of Official Conduct"),
        ("HSSY", "Science, Space, and Technology", r"Science"),
        ("HSVR", "Veterans' Affairs", r"Veterans"),
        ("HSWM", "Ways and Means", r"Ways and Means"),
    ),
    "s": (
        ("SLET", "Ethics", r"Ethics"),
        ("SLIA", "Indian Affairs", r"Indian Affairs"),
        ("SLIN", "Intelligence", r"Intelligence"),
        ("SPAG", "Aging", r"Aging"),
        ("SSAF", "Agriculture, Nutrition, and Forestry", r"Agriculture"),
        ("SSAP", "Appropriations", r"Appropriations"),
        ("SSAS", "Armed Services", r"Armed Services"),
        ("SSBK", "Banking, Housing, and Urban Affairs", r"Banking"),
        ("SSBU", "Budget", r"Budget"),
        ("SSCM", "Commerce, Science, and Transportation", r"Commerce"),
        ("SSEG", "Energy and Natural Resources", r"Energy"),
        ("SSEV", "Environment and Public Works", r"Environment"),
        ("SSFI", "Finance", r"Finance"),
        ("SSFR", "Foreign Relations", r"Foreign Relations"),
        ("SSGA", "Homeland Security and Governmental Affairs", r"Homeland Security|Governmental Affairs"),
        ("SSHR", "Health, Education, Labor, and Pensions", r"Health, Education|HELP|Labor and Human"),
        ("SSJU", "Judiciary", r"Judiciary"),
        ("SSRA", "Rules and Administration", r"Rules"),
        ("SSSB", "Small Business and Entrepreneurship", r"Small Business"),
        ("SSVA", "Veterans' Affairs", r"Veterans"),
    ),
}
_PATTERNS = {
    chamber: re.compile("|".join(rf"(?P<{code}>\b(?:{pattern})\b)" for code, _, pattern in listed))
    for chamber, listed in _COMMITTEES.items()
}
#: What follows the committees' names may be a subcommittee's, a member's, or the reason for a referral.
_NAMES = re.compile(
    r"(?:\bCommittees? on|^Referred to (?:House|Senate)) (.*?)(?:\.|Subcommittee|, for a period|$)"
)

NAMES = {
    code: f"{'House' if chamber == 'h' else 'Senate'} {name} Committee"
    for chamber, listed in _COMMITTEES.items()
    for code, name, _ in listed
}


def chamber_of(code: str) -> str | None:
    """``h`` or ``s``. A joint committee has neither."""
    return {"H": "h", "S": "s"}.get(code[:1])


@lru_cache(maxsize=4096)
def named_in(text: str, chamber: str) -> tuple[str, ...]:
    """The codes of the committees that an action names, in its order."""
    found = _NAMES.search(text)
    codes = [match.lastgroup for match in _PATTERNS[chamber].finditer(found[1] if found else "")]
    return tuple(dict.fromkeys(filter(None, codes)))
