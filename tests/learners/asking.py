from learners.tasks.member_vote.ahead import Ahead
from learners.tasks.member_vote.draft import with_draft
from learners.tasks.member_vote.practice import Practices


def ask_draft(view, draft, day, kind=None):
    """A view that holds the draft, and the question of a vote on it."""
    supposed, bill = with_draft(view, draft, day, draft.chamber)
    return supposed, Ahead(Practices(view), day, supposed=supposed).question(bill, draft.chamber, kind)
