"""What a user can choose about outlook."""

from learners.options import Count, Options, Whole


class Settings(Options):
    MODEL = "outlook"

    #: In each link's plain forest. Its randomised forest has two-fifths more.
    trees: Count = 250
    #: Of each link's network. 0 leaves the networks out.
    epochs: Whole = 4
