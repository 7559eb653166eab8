"""What a user can choose about outlook."""

from learners.options import Count, Options, Whole


class Settings(Options):
    MODEL = "outlook"

    #: In each milestone's plain forest. The other forests are in proportion.
    trees: Count = 250
    #: Of each link's network. 0 leaves the networks out.
    epochs: Whole = 4
